package reports

import (
	"encoding/xml"
	"slices"
	"strconv"
	"strings"

	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/internal/text/humanize"
	"github.com/soaksim/soaksim/reports/internal/describe"
	"github.com/soaksim/soaksim/result"
)

// junitCounts holds the attributes that <testsuites> and <testsuite> share: a name, and the totals of their cases.
type junitCounts struct {
	Name     string       `xml:"name,attr"`
	Tests    int          `xml:"tests,attr"`
	Failures int          `xml:"failures,attr"`
	Errors   int          `xml:"errors,attr"`
	Skipped  int          `xml:"skipped,attr"`
	Time     junitSeconds `xml:"time,attr"`
}

// junitSuites is the root element of junit.xml.
type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

// A junitSuite holds the test cases of one scenario.
type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

// A junitCase is one run, or one case that did not apply to the target. At most one of
// Failure, Error and Skipped is set, and none is if the run passed.
type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    junitSeconds  `xml:"time,attr"`
	Failure *junitOutcome `xml:"failure"`
	Error   *junitOutcome `xml:"error"`
	Skipped *junitOutcome `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

// A junitOutcome is a <failure>, <error> or <skipped> element, which says why a test case did not pass.
type junitOutcome struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// junitSeconds is a time that is written without an exponent, which JUnit's schema forbids.
type junitSeconds float64

func (s junitSeconds) MarshalText() ([]byte, error) {
	return strconv.AppendFloat(nil, float64(s), 'f', 3, 64), nil
}

// renderJUnit returns the contents of junit.xml: a suite for each scenario, and a test case for each run.
func renderJUnit(r *result.Report) ([]byte, error) {
	root := junitSuites{junitCounts: junitCounts{Name: "soaksim"}}
	root.addAudit(r)
	for _, run := range describe.Runs(r) {
		if run.Audit == nil {
			root.addCase(run.Scenario, junitCaseOf(run))
		}
	}
	for _, skipped := range r.NotApplicable {
		name, reason := describe.NotApplicable(skipped)
		root.addCase(skipped.Scenario, junitCase{
			Name:    name,
			Class:   junitClassName(skipped.Target, skipped.Scenario),
			Skipped: &junitOutcome{Message: reason},
		})
	}
	if len(r.Runs) == 0 {
		// CI systems show a file of nothing but skips as green, so this one gets an error.
		outcome := &junitOutcome{Message: strings.Join(describe.Caveats(r), " "), Type: string(result.Undecided)}
		root.addCase("soaksim", junitCase{Name: "no runs", Class: "soaksim", Error: outcome})
	}
	data, err := xml.MarshalIndent(root, "", "  ")
	return slices.Concat([]byte(xml.Header), data, []byte("\n")), err
}

// addCase adds a test case to the suite of a scenario, which it creates if need be.
func (s *junitSuites) addCase(scenario string, testCase junitCase) {
	name := escape.Line(scenario)
	i := slices.IndexFunc(s.Suites, func(suite junitSuite) bool { return suite.Name == name })
	if i < 0 {
		i = len(s.Suites)
		s.Suites = append(s.Suites, junitSuite{junitCounts: junitCounts{Name: name}})
	}
	suite := &s.Suites[i]
	suite.Cases = append(suite.Cases, testCase)
	suite.countCase(testCase)
	s.countCase(testCase)
}

// countCase adds a test case to the totals.
func (c *junitCounts) countCase(testCase junitCase) {
	c.Tests++
	c.Time += testCase.Time
	switch {
	case testCase.Failure != nil:
		c.Failures++
	case testCase.Error != nil:
		c.Errors++
	case testCase.Skipped != nil:
		c.Skipped++
	}
}

// junitClassName returns the name by which CI systems group test cases.
func junitClassName(target, scenario string) string { return escape.Line(target + "." + scenario) }

// junitCaseOf returns the test case of a run. A failed run is a JUnit failure, and an undecided one is an error.
func junitCaseOf(run describe.Run) junitCase {
	testCase := junitCase{
		Name:   run.Name,
		Class:  junitClassName(run.Target, run.Scenario),
		Time:   junitSeconds(run.WallSeconds),
		Output: junitOutput(run),
	}
	outcome := &junitOutcome{
		Message: strings.Join(run.VerdictReasons(), "; "),
		Type:    string(run.Verdict),
		Text:    plainExplanation(run),
	}
	switch run.Verdict {
	case result.Failed:
		testCase.Failure = outcome
	case result.Undecided:
		testCase.Error = outcome
	}
	return testCase
}

// junitOutput returns the <system-out> of a run: its size and seed, the rates of its
// findings, how often its faults fired, and its warnings.
func junitOutput(run describe.Run) string {
	var p printer
	p.writeLines(0, humanize.Count(run.Iterations, "iteration")+", seed "+strconv.FormatInt(run.Seed, 10))
	for _, row := range run.FindingRows() {
		// A run without iterations has a row with no count.
		if row.Count != "" {
			p.writeLines(0, row.Finding+" in "+row.Count+", "+row.Rate+"; expected "+row.Expected+" "+row.Remark)
		}
	}
	for _, total := range describe.FaultTotals(run.Run) {
		p.writeLines(0, total.Fault+" "+total.HowOften())
	}
	for _, warning := range run.Warnings() {
		p.writeLines(0, "Warning: "+warning.Text)
	}
	return p.out.String()
}
