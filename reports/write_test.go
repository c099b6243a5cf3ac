package reports_test

import (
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

func leaky(scenario string) *result.Report {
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
			put(dir, obstacle, "")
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
		run.Case, run.Description = "no-grace", `brackets {[ and "quotes", \ too: ]}`
		r := sample.Report(run)
		dir := written(r)
		Expect(r.Runs[0].Failures[0].File).To(Equal("failures/read-lag-no-grace-lag-1-5s-leak.yaml"))
		Expect(files(dir)).To(ConsistOf("report.json", "junit.xml", "report.html", "summary.md", r.Runs[0].Failures[0].File))
		Expect(contents(dir, r.Runs[0].Failures[0].File)).To(Equal(sample.LostReply().Scenario))
		Expect(reports.Read(dir)).To(Equal(r))
	})

	It("gives scripts a list of runs and a map of params, even when they are empty", func() {
		Expect(contents(written(sample.Report()), "report.json")).To(ContainSubstring(`"runs": []`))
		Expect(contents(written(sample.Report(result.Run{Scenario: "s"})), "report.json")).To(ContainSubstring(`"params": {}`))
	})

	It("bounds a long history in report.json, but not in the caller's report", func() {
		r := leaky("s")
		f := &r.Runs[0].Failures[0]
		*f = sample.Churn(2000)
		f.History.Choices = []history.Choice{{What: "latency"}}
		events := len(f.History.Events)
		data := contents(written(r), "report.json")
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
		Expect(files(filepath.Join(written(r), "failures"))).To(ConsistOf(
			"a-b-leak.yaml", "a-b-leak-2.yaml", "scenario-leak.yaml", long[:40]+"-leak.yaml", long[:40]+"-leak-2.yaml"))
	})

	It("saves no file for a failure without a scenario", func() {
		r := leaky("s")
		r.Runs[0].Failures[0].Scenario, r.Runs[0].Failures[0].File = "", "failures/old.yaml"
		Expect(files(written(r))).To(HaveLen(4))
		Expect(r.Runs[0].Failures[0].File).To(BeEmpty())
	})

	Context("over an earlier report", func() {
		var dir string
		BeforeEach(func() { dir = written(leaky("old")) })
		saved := func() []string { return files(filepath.Join(dir, "failures")) }

		It("removes its own stale failures, and nothing else", func() {
			put(dir, "notes.txt", "mine")
			put(dir, "failures/mine.yaml", "mine")
			Expect(reports.Write(dir, leaky("new"))).To(Succeed())
			Expect(saved()).To(ConsistOf("mine.yaml", "new-leak.yaml"))
			Expect(contents(dir, "notes.txt")).To(Equal("mine"))
		})

		It("replaces its own failure", func() {
			r := leaky("old")
			r.Runs[0].Failures[0].Scenario = "name: smaller\n"
			Expect(reports.Write(dir, r)).To(Succeed())
			Expect(saved()).To(ConsistOf("old-leak.yaml"))
			Expect(contents(dir, "failures/old-leak.yaml")).To(Equal("name: smaller\n"))
		})

		It("neither replaces nor removes a failure that was edited", func() {
			put(dir, "failures/old-leak.yaml", "edited")
			for range 2 {
				Expect(reports.Write(dir, leaky("old"))).To(Succeed())
				Expect(saved()).To(ConsistOf("old-leak.yaml", "old-leak-2.yaml"))
			}
			Expect(reports.Write(dir, sample.Report())).To(Succeed())
			Expect(saved()).To(ConsistOf("old-leak.yaml"))
			Expect(contents(dir, "failures/old-leak.yaml")).To(Equal("edited"))
		})

		It("does not adopt someone's copy of a failure", func() {
			put(dir, "failures/new-leak.yaml", sample.LostReply().Scenario)
			Expect(reports.Write(dir, leaky("new"))).To(Succeed())
			Expect(reports.Write(dir, sample.Report())).To(Succeed())
			Expect(saved()).To(ConsistOf("new-leak.yaml"))
		})

		It("removes nothing when it cannot read that report", func() {
			put(dir, "report.json", "{")
			Expect(reports.Write(dir, leaky("new"))).To(Succeed())
			Expect(saved()).To(ConsistOf("old-leak.yaml", "new-leak.yaml"))
		})

		It("removes nothing outside failures/, whatever that report lists", func() {
			put(dir, "mine.yaml", sample.LostReply().Scenario)
			put(dir, "report.json", strings.Replace(contents(dir, "report.json"), "failures/old-leak.yaml", "failures/../mine.yaml", 1))
			Expect(reports.Write(dir, sample.Report())).To(Succeed())
			Expect(files(dir)).To(ContainElement("mine.yaml"))
		})

		It("leaves a link in failures/ alone", func() {
			link := filepath.Join(dir, "failures", "new-leak.yaml")
			Expect(os.Symlink("nowhere", link)).To(Succeed())
			Expect(reports.Write(dir, leaky("new"))).To(Succeed())
			Expect(os.Readlink(link)).To(Equal("nowhere"))
		})

		DescribeTable("gives every file the mode that the umask allows, whatever mode it had",
			func(umask int, want os.FileMode) {
				Expect(os.Chmod(filepath.Join(dir, "report.json"), 0o400)).To(Succeed())
				previous := syscall.Umask(umask)
				defer syscall.Umask(previous)
				Expect(reports.Write(dir, leaky("old"))).To(Succeed())
				Expect(files(dir)).To(HaveLen(5))
				for _, name := range files(dir) {
					Expect(os.Stat(filepath.Join(dir, name))).To(HaveField("Mode()", want), name)
				}
			},
			Entry("readable by all", 0o022, os.FileMode(0o644)),
			Entry("writable by the group", 0o002, os.FileMode(0o664)),
			Entry("private", 0o077, os.FileMode(0o600)),
		)

		It("lets a reader finish the old file", func() {
			before := contents(dir, "report.json")
			reader, err := os.Open(filepath.Join(dir, "report.json"))
			Expect(err).NotTo(HaveOccurred())
			defer reader.Close()
			Expect(reports.Write(dir, leaky("new"))).To(Succeed())
			Expect(io.ReadAll(reader)).To(BeEquivalentTo(before))
		})
	})
})
