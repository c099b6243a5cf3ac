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

type junitCounts struct {
	Name     string  `xml:"name,attr"`
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Skipped  int     `xml:"skipped,attr"`
	Time     seconds `xml:"time,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    seconds       `xml:"time,attr"`
	Failure *junitOutcome `xml:"failure"`
	Error   *junitOutcome `xml:"error"`
	Skipped *junitOutcome `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// seconds is written without an exponent, which JUnit's schema forbids.
type seconds float64

func (s seconds) MarshalText() ([]byte, error) {
	return strconv.AppendFloat(nil, float64(s), 'f', 3, 64), nil
}

func renderJUnit(r *result.Report) ([]byte, error) {
	all := junitSuites{junitCounts: junitCounts{Name: "soaksim"}}
	for _, run := range describe.Runs(r) {
		all.add(run.Scenario, runCase(run))
	}
	for _, n := range r.NotApplicable {
		name, why := describe.Skipped(n)
		all.add(n.Scenario, junitCase{Name: name, Class: class(n.Target, n.Scenario), Skipped: &junitOutcome{Message: why}})
	}
	if len(r.Runs) == 0 {
		// CI systems show a file of nothing but skips as green.
		why := &junitOutcome{Message: strings.Join(describe.Caveats(r), " "), Type: string(result.Undecided)}
		all.add("soaksim", junitCase{Name: "no runs", Class: "soaksim", Error: why})
	}
	data, err := xml.MarshalIndent(all, "", "  ")
	return slices.Concat([]byte(xml.Header), data, []byte("\n")), err
}

func (s *junitSuites) add(scenario string, c junitCase) {
	name := escape.Line(scenario)
	i := slices.IndexFunc(s.Suites, func(suite junitSuite) bool { return suite.Name == name })
	if i < 0 {
		i, s.Suites = len(s.Suites), append(s.Suites, junitSuite{junitCounts: junitCounts{Name: name}})
	}
	s.Suites[i].Cases = append(s.Suites[i].Cases, c)
	s.Suites[i].count(c)
	s.count(c)
}

func (n *junitCounts) count(c junitCase) {
	n.Tests++
	n.Time += c.Time
	switch {
	case c.Failure != nil:
		n.Failures++
	case c.Error != nil:
		n.Errors++
	case c.Skipped != nil:
		n.Skipped++
	}
}

func class(target, scenario string) string { return escape.Line(target + "." + scenario) }

func runCase(run describe.Run) junitCase {
	c := junitCase{Name: run.Name, Class: class(run.Target, run.Scenario), Time: seconds(run.WallSeconds), Output: facts(run)}
	outcome := &junitOutcome{Message: strings.Join(run.Why(), "; "), Type: string(run.Verdict), Text: explanation(run)}
	switch run.Verdict {
	case result.Failed:
		c.Failure = outcome
	case result.Undecided:
		c.Error = outcome
	}
	return c
}

// explanation says why a run did not pass, for a reader who is away from the terminal.
func explanation(run describe.Run) string {
	var p printer
	p.explain(run)
	for _, f := range run.UnmetFailures() {
		if file := describe.SavedFile(f); file != "" {
			p.lines(1, "Saved beside this report: "+file)
		}
	}
	return p.out.String()
}

func facts(run describe.Run) string {
	var p printer
	p.lines(0, humanize.Count(run.Iterations, "iteration")+", seed "+strconv.FormatInt(run.Seed, 10))
	for _, t := range run.Tallies() {
		if t.Count != "" {
			p.lines(0, t.Finding+" in "+t.Count+", "+t.Rate+"; expected "+t.Expected+" "+t.Remark)
		}
	}
	for _, f := range describe.Firings(run.Run) {
		p.lines(0, f.Fault+" "+f.Often())
	}
	for _, note := range run.Warnings() {
		p.lines(0, "Warning: "+note.Text)
	}
	return p.out.String()
}
