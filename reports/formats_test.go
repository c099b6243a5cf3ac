package reports_test

import (
	"encoding/xml"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/testutil/sample"
	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
)

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// A junitSuite is a <testsuite>, or the <testsuites> around them.
type junitSuite struct {
	Name     string       `xml:"name,attr"`
	Tests    int          `xml:"tests,attr"`
	Failures int          `xml:"failures,attr"`
	Errors   int          `xml:"errors,attr"`
	Skipped  int          `xml:"skipped,attr"`
	Time     string       `xml:"time,attr"`
	Suites   []junitSuite `xml:"testsuite"`
	Cases    []struct {
		Name    string        `xml:"name,attr"`
		Class   string        `xml:"classname,attr"`
		Failure *junitOutcome `xml:"failure"`
		Error   *junitOutcome `xml:"error"`
		Skipped *junitOutcome `xml:"skipped"`
	} `xml:"testcase"`
}

func (s junitSuite) counts() []int { return []int{s.Tests, s.Failures, s.Errors, s.Skipped} }

func parseJUnit(dir string) (all junitSuite) {
	GinkgoHelper()
	Expect(xml.Unmarshal([]byte(readFile(dir, "junit.xml")), &all)).To(Succeed())
	return all
}

// mixedReport has a run with each verdict, and a case that does not apply.
func mixedReport() *result.Report {
	failed := sample.Leaky("lost-reply", 50, result.None)
	passed := sample.Run("lost-reply", nil, nil)
	frozen := sample.Run("locks", nil, nil)
	failed.Case, passed.Case = "plain", "token"
	failed.Faults = []result.FaultCount{{Fault: "{kind: lose-reply}", Fired: 52, Iterations: 50}}
	passed.Faults = []result.FaultCount{{Fault: "{kind: lose-reply}", Fired: 40, Iterations: 40}}
	frozen.Problems = []result.Problem{{Kind: result.Frozen, Iteration: 3, Seed: 77, Message: "a lock is held", Stack: "main.observe()\n\tmain.go:12"}}
	r := sample.Report(passed, frozen, failed)
	r.NotApplicable = []result.NotApplicable{{Scenario: "locks", Case: "upstream", Target: "runtime", Targets: []string{"crossplane"}}}
	return r
}

var _ = Describe("junit.xml", func() {
	It("has a suite for each scenario and a case for each run", func() {
		all := parseJUnit(writeReport(mixedReport()))
		Expect(all.counts()).To(Equal([]int{4, 1, 1, 1}))
		Expect(all.Time).To(Equal("9.300"))
		Expect(all.Suites).To(HaveExactElements(HaveField("Name", "lost-reply"), HaveField("Name", "locks")))
		Expect(all.Suites[0].counts()).To(Equal([]int{2, 1, 0, 0}))

		passed, failed := all.Suites[0].Cases[0], all.Suites[0].Cases[1]
		frozen, skipped := all.Suites[1].Cases[0], all.Suites[1].Cases[1]
		Expect([]*junitOutcome{passed.Failure, passed.Error, passed.Skipped}).To(HaveEach(BeNil()))
		Expect(failed.Class + " " + failed.Name).To(Equal("runtime.lost-reply lost-reply/plain"))
		Expect(failed.Failure.Message).To(Equal("leak in 50 of 1000 iterations; expected none"))
		Expect(failed.Failure.Text).To(And(ContainSubstring("<- fault: lose-reply"), ContainSubstring("failures/lost-reply-plain-leak.yaml")))
		Expect(frozen.Error.Text).To(And(ContainSubstring("seed 77"), ContainSubstring("main.go:12")))
		Expect(skipped.Skipped.Message).To(Equal("meant for crossplane, not runtime"))
	})

	It("is not green when nothing ran", func() { Expect(parseJUnit(writeReport(sample.Report())).Errors).To(Equal(1)) })
})

var _ = Describe("summary.md", func() {
	It("leads with what went wrong, and folds the rest away", func() {
		open, folded, _ := strings.Cut(readFile(writeReport(mixedReport()), "summary.md"), "<details>")
		Expect(open).To(HavePrefix("## soaksim: failed on `runtime`\n\n3 runs (1 failed, 1 undecided), 3,000 iterations"))
		Expect(open).To(ContainSubstring("| **failed** | `lost-reply/plain` | 1,000 | `leak` | 50 | 5% [3.7%..6.6%] | `none` **unmet** |\n"))
		Expect(open).To(ContainSubstring("LEAK  vpc-0a1f"))
		Expect(folded).To(And(ContainSubstring("`lost-reply/token`"), ContainSubstring("fired 92 times"), ContainSubstring("locks/upstream")))
	})

	It("fits a pull request's comment, however much there is to say", func() {
		r, long := sample.Report(), strings.Repeat("é`", 300)
		for i := range 100 {
			name := fmt.Sprint(i, long)
			r.Runs = append(r.Runs, sample.WithUserText(name).Runs[0], sample.Run(name, nil, nil))
			r.NotApplicable = append(r.NotApplicable, result.NotApplicable{Scenario: name})
		}
		reports.Compare(r, sample.Report())
		summary := readFile(writeReport(r), "summary.md")
		Expect(len(summary)).To(BeNumerically("~", 45_000, 10_000))
		Expect(withoutCode(summary)).To(MatchRegexp(`And \d+ more in report.html`))
	})
})

var _ = DescribeTable("the text, the page and the summary",
	func(build result.Build, isNamed bool) {
		r := mixedReport()
		r.Runs[0].Build = build
		dir := writeReport(r)
		for _, text := range []string{renderText(r, reports.Style{}), readFile(dir, "report.html"), readFile(dir, "summary.md")} {
			Expect(strings.Contains(text, "instrumented")).To(Equal(isNamed))
		}
	},
	Entry("name the instrumented build", result.InstrumentedBuild, true),
	Entry("say nothing of a plain one", result.PlainBuild, false),
)
