package reports_test

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/testutil/sample"
	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
)

// leakyReport returns a failed report with one run, in which two iterations leaked.
func leakyReport(scenario string) *result.Report {
	return sample.Report(sample.Leaky(scenario, 2, result.None))
}

var _ = Describe("Prepare", func() {
	It("makes the folder, and leaves nothing in it", func() {
		dir := filepath.Join(GinkgoT().TempDir(), "a", "b")
		Expect(reports.Prepare(dir)).To(Succeed())
		Expect(os.ReadDir(dir)).To(BeEmpty())
	})

	DescribeTable("refuses a folder that Write could not fill",
		func(obstacle, why string) {
			dir := GinkgoT().TempDir()
			writeFile(dir, obstacle, "")
			Expect(reports.Prepare(filepath.Join(dir, "out"))).To(MatchError(MatchRegexp("^cannot write reports to .*/out: " + why)))
		},
		Entry(nil, "out", "not a directory"),
		Entry(nil, "out/failures", "failures: not a directory"),
		Entry(nil, "out/junit.xml/x", "junit.xml is a folder"),
	)
})

var _ = Describe("Write", func() {
	It("writes every file, and a report that reads back as it was", func() {
		run := sample.At(sample.Leaky("Read Lag", 2, result.None), "lag", "1.5s")
		run.Case = "no-grace"
		run.Description = `brackets {[ and "quotes", \ too: ]}`
		r := sample.Report(run)
		dir := writeReport(r)
		Expect(r.Runs[0].Failures[0].File).To(Equal("failures/read-lag-no-grace-lag-1-5s-leak.yaml"))
		Expect(listFiles(dir)).To(ConsistOf("report.json", "junit.xml", "report.html", "summary.md", r.Runs[0].Failures[0].File))
		Expect(readFile(dir, r.Runs[0].Failures[0].File)).To(Equal(sample.LostReply().Scenario))
		Expect(reports.Read(dir)).To(Equal(r))
	})

	It("gives scripts a list of runs and a map of params, even when they are empty", func() {
		Expect(readFile(writeReport(sample.Report()), "report.json")).To(ContainSubstring(`"runs": []`))
		Expect(readFile(writeReport(sample.Report(result.Run{Scenario: "s"})), "report.json")).To(ContainSubstring(`"params": {}`))
	})

	It("bounds a long history in report.json, but not in the caller's report", func() {
		r := leakyReport("s")
		f := &r.Runs[0].Failures[0]
		*f = sample.Churn(2000)
		f.History.Choices = []history.Choice{{What: "latency"}}
		events := len(f.History.Events)
		data := readFile(writeReport(r), "report.json")
		var withoutIndentation bytes.Buffer
		Expect(json.Compact(&withoutIndentation, []byte(data))).To(Succeed())
		Expect(withoutIndentation.Len()).To(BeNumerically("<", 80_000))
		Expect(len(data)).To(BeNumerically("<", 130_000))
		Expect(f.History.Events).To(HaveLen(events))

		var read result.Report
		Expect(json.Unmarshal([]byte(data), &read)).To(Succeed())
		kept := read.Runs[0].Failures[0]
		Expect(len(kept.History.Events) + kept.EventsOmitted).To(Equal(events))
		Expect(len(kept.History.Events)).To(BeNumerically("<=", 300))
		Expect(kept.History.Choices).To(BeEmpty())
	})

	It("gives failures with like or long names short files of their own", func() {
		long := strings.Repeat("x", 500)
		r := sample.Report(
			sample.Leaky("a b", 1, result.None), sample.Leaky("A/B", 1, result.None), sample.Leaky("網", 1, result.None),
			sample.Leaky(long+"1", 1, result.None), sample.Leaky(long+"2", 1, result.None))
		Expect(listFiles(filepath.Join(writeReport(r), "failures"))).To(ConsistOf(
			"a-b-leak.yaml", "a-b-leak-2.yaml", "scenario-leak.yaml", long[:40]+"-leak.yaml", long[:40]+"-leak-2.yaml"))
	})

	It("saves no file for a failure without a scenario", func() {
		r := leakyReport("s")
		r.Runs[0].Failures[0].Scenario = ""
		r.Runs[0].Failures[0].File = "failures/old.yaml"
		Expect(listFiles(writeReport(r))).To(HaveLen(4))
		Expect(r.Runs[0].Failures[0].File).To(BeEmpty())
	})

	Context("over an earlier report", func() {
		var dir string
		BeforeEach(func() { dir = writeReport(leakyReport("old")) })
		saved := func() []string { return listFiles(filepath.Join(dir, "failures")) }

		It("removes its own stale failures, and nothing else", func() {
			writeFile(dir, "notes.txt", "mine")
			writeFile(dir, "failures/mine.yaml", "mine")
			Expect(reports.Write(dir, leakyReport("new"))).To(Succeed())
			Expect(saved()).To(ConsistOf("mine.yaml", "new-leak.yaml"))
			Expect(readFile(dir, "notes.txt")).To(Equal("mine"))
		})

		It("replaces its own failure", func() {
			r := leakyReport("old")
			r.Runs[0].Failures[0].Scenario = "name: smaller\n"
			Expect(reports.Write(dir, r)).To(Succeed())
			Expect(saved()).To(ConsistOf("old-leak.yaml"))
			Expect(readFile(dir, "failures/old-leak.yaml")).To(Equal("name: smaller\n"))
		})

		It("neither replaces nor removes a failure that was edited", func() {
			writeFile(dir, "failures/old-leak.yaml", "edited")
			for range 2 {
				Expect(reports.Write(dir, leakyReport("old"))).To(Succeed())
				Expect(saved()).To(ConsistOf("old-leak.yaml", "old-leak-2.yaml"))
			}
			Expect(reports.Write(dir, sample.Report())).To(Succeed())
			Expect(saved()).To(ConsistOf("old-leak.yaml"))
			Expect(readFile(dir, "failures/old-leak.yaml")).To(Equal("edited"))
		})

		It("does not adopt someone's copy of a failure", func() {
			writeFile(dir, "failures/new-leak.yaml", sample.LostReply().Scenario)
			Expect(reports.Write(dir, leakyReport("new"))).To(Succeed())
			Expect(reports.Write(dir, sample.Report())).To(Succeed())
			Expect(saved()).To(ConsistOf("new-leak.yaml"))
		})

		It("removes nothing when it cannot read that report", func() {
			writeFile(dir, "report.json", "{")
			Expect(reports.Write(dir, leakyReport("new"))).To(Succeed())
			Expect(saved()).To(ConsistOf("old-leak.yaml", "new-leak.yaml"))
		})

		It("removes nothing outside failures/, whatever that report lists", func() {
			writeFile(dir, "mine.yaml", sample.LostReply().Scenario)
			writeFile(dir, "report.json", strings.Replace(readFile(dir, "report.json"), "failures/old-leak.yaml", "failures/../mine.yaml", 1))
			Expect(reports.Write(dir, sample.Report())).To(Succeed())
			Expect(listFiles(dir)).To(ContainElement("mine.yaml"))
		})

		It("leaves a link in failures/ alone", func() {
			link := filepath.Join(dir, "failures", "new-leak.yaml")
			Expect(os.Symlink("nowhere", link)).To(Succeed())
			Expect(reports.Write(dir, leakyReport("new"))).To(Succeed())
			Expect(os.Readlink(link)).To(Equal("nowhere"))
		})

		DescribeTable("gives every file the mode that the umask allows, whatever mode it had",
			func(umask int, want os.FileMode) {
				Expect(os.Chmod(filepath.Join(dir, "report.json"), 0o400)).To(Succeed())
				previous := syscall.Umask(umask)
				defer syscall.Umask(previous)
				Expect(reports.Write(dir, leakyReport("old"))).To(Succeed())
				Expect(listFiles(dir)).To(HaveLen(5))
				for _, name := range listFiles(dir) {
					Expect(os.Stat(filepath.Join(dir, name))).To(HaveField("Mode()", want), name)
				}
			},
			Entry("readable by all", 0o022, os.FileMode(0o644)),
			Entry("writable by the group", 0o002, os.FileMode(0o664)),
			Entry("private", 0o077, os.FileMode(0o600)),
		)

		It("lets a reader finish the old file", func() {
			before := readFile(dir, "report.json")
			reader, err := os.Open(filepath.Join(dir, "report.json"))
			Expect(err).NotTo(HaveOccurred())
			defer reader.Close()
			Expect(reports.Write(dir, leakyReport("new"))).To(Succeed())
			Expect(io.ReadAll(reader)).To(BeEquivalentTo(before))
		})
	})
})
