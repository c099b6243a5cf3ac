package reports_test

import (
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/soaksim/soaksim/internal/testutil/sample"
	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
)

var _ = Describe("The report of an audit", func() {
	It("ends with a short list, in which causes that differ only in their kind share a line", func() {
		Expect(renderText(sample.Audit("Subnet"), reports.Style{})).To(MatchRegexp(
			`Causes\n  1-2\. new   Each of Network and Subnet leaks\n    3\. halt  Network halts\n\nFAILED  3 causes \(2 new, 1 halt\), 1,000 plays`))
	})

	It("shows what held, what failed, what was never reached and what was left", func() {
		r := sample.Audit("Subnet")
		Expect(renderText(r, reports.Style{})).To(And(
			MatchRegexp(`FAULT +Network +Subnet\n +read-lag +failed \(1, 3\) +never reached\n +Every kind held under: edit\.`),
			ContainSubstring("Left untried, for lack of budget or time: pairs of faults (300)."),
		))
		dir := writeReport(r)
		Expect(readFile(dir, "summary.md")).To(ContainSubstring("never reached"))
		Expect(readFile(dir, "report.html")).To(MatchRegexp(`(?s)id="causes".*id="cause-1".*issues/802.*id="covered-0".*held.*failed.*never reached`))
	})

	It("has a JUnit case for each cause, of which only the new ones fail", func() {
		r := sample.Audit("Subnet")
		reports.Accept(r, []string{"leak-other"})
		Expect(readFile(writeReport(r), "junit.xml")).To(ContainSubstring(`name="soaksim" tests="4" failures="1" errors="0" skipped="2"`))
	})

	It("saves each story under the ID of its cause, and removes it once that is fixed", func() {
		r := sample.Audit("Subnet")
		dir := writeReport(r)
		Expect(reports.Read(dir)).To(HaveField("Causes", ContainElement(HaveField("Failure", "failures/leak-other.yaml"))))
		r.Causes = []result.Cause{}
		Expect(reports.Write(dir, r)).To(Succeed())
		Expect(listFiles(dir)).NotTo(ContainElement(HavePrefix("failures/")))
		Expect(readFile(dir, "report.json")).To(ContainSubstring(`"causes": []`))
	})

	It("keeps a user's text as text", func() {
		r := sample.Audit("<img src=x> \x1b[31m `a` | [l](http://x.test) \u202e\n# h ]]>")
		r.Causes[0].Incident.Source = "javascript:alert(1)"
		dir := writeReport(r)
		Expect(renderText(r, reports.Style{})).To(Satisfy(isTerminalSafe))
		for _, file := range []string{"report.html", "junit.xml", "report.json"} {
			Expect(readFile(dir, file)).To(And(Satisfy(isTerminalSafe), Not(ContainSubstring("<img"))), file)
		}
		Expect(readFile(dir, "report.html")).NotTo(ContainSubstring("javascript"))
		Expect(withoutCode(readFile(dir, "summary.md"))).NotTo(MatchRegexp(`<img|\[l\]|# h`))
		Expect(reports.ReadAccepted(filepath.Join(dir, "causes.txt"))).To(HaveLen(3))
	})

	It("is refused if a cause is of no audit in it", func() {
		dir := writeReport(sample.Audit("Subnet"))
		writeFile(dir, "report.json", strings.Replace(readFile(dir, "report.json"), `"target": "runtime"`, `"target": "other"`, 1))
		Expect(reports.Read(dir)).Error().To(MatchError(ContainSubstring(`causes.0.target is "other", of which the report has no audit`)))
	})
})

var _ = Describe("Accepting causes", func() {
	It("passes an audit only if all that are no halts are listed, and names those that have gone", func() {
		r := sample.Audit("Subnet")
		reports.Accept(r, []string{"leak-network", "leak-fixed"})
		Expect(r).To(And(HaveField("Verdict", result.Failed), HaveField("Unseen", ConsistOf("leak-fixed"))))
		reports.Accept(r, []string{"leak-network", "leak-other"})
		Expect(r).To(And(HaveField("Verdict", result.Passed), HaveField("Unseen", BeEmpty())))
	})

	It("leaves an audit that has stopped undecided, and does not say that anything has gone", func() {
		r := sample.Audit("Subnet")
		r.Runs[0].Audit.Stopped = "it was interrupted"
		reports.Accept(r, []string{"leak-network", "leak-other", "leak-unknown"})
		Expect(r).To(And(HaveField("Verdict", result.Undecided), HaveField("Unseen", BeEmpty())))
	})

	read := func(text string) ([]string, error) {
		dir := GinkgoT().TempDir()
		writeFile(dir, "accepted.txt", text)
		return reports.ReadAccepted(filepath.Join(dir, "accepted.txt"))
	}
	inUTF16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("leak-a\r\nleak-b\r\n")

	DescribeTable("reads a list", func(text string) { Expect(read(text)).To(Equal([]string{"leak-a", "leak-b"})) },
		Entry("with comments and empty lines", "# known\n\n  leak-a  # why\n\tleak-b"),
		Entry("from Notepad", "\ufeffleak-a\r\nleak-b\r\n"),
		Entry("from PowerShell", inUTF16),
		Entry("as YAML, or in capitals", "- leak-a\n- \"LEAK-B\"\n"),
	)

	It("refuses anything else, by its line", func() {
		Expect(read("leak-a\nleak-b, leak-c\n")).Error().To(MatchError(MatchRegexp(`accepted.txt:2: "leak-b, leak-c" is not the ID of a cause`)))
		Expect(read(strings.Repeat("#", 1<<20+1))).Error().To(MatchError(ContainSubstring("larger than the limit of 1 MiB")))
	})

	It("takes the report of an audit for a list, but not that of a run", func() {
		Expect(reports.ReadAccepted(filepath.Join(writeReport(sample.Audit("Subnet")), "report.json"))).To(HaveLen(3))
		Expect(reports.ReadAccepted(filepath.Join(writeReport(sample.WithUserText("a")), "report.json"))).Error().To(MatchError(ContainSubstring("not the report of an audit")))
	})
})
