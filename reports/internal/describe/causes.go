package describe

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/internal/text/humanize"
	"github.com/soaksim/soaksim/result"
)

// IsAudit reports whether a report is that of an audit.
func IsAudit(r *result.Report) bool { return r.Causes != nil }

// A Cause is a result.Cause that is ready to be shown.
type Cause struct {
	// Number counts the report's causes from 1.
	Number int
	// Title ends with the target if the report has several.
	ID, Title, Target string
	// Status is "new", "accepted" or "halt". Only a new one Fails.
	Status string
	Fails  bool
	// Findings names those that it brings about, and Needs what it needs.
	Findings, Needs string
	Check, Remedy   string
	// Incident names a like incident and its scenario, and IncidentURL is its thread. Both may be empty.
	Incident, IncidentURL string
	Story                 result.Failure

	kind, predicate string
}

// A Group is one or more causes that differ only in their kind of object. It takes one line of the list of causes.
type Group struct {
	// Cause is the first of them, but with a Title that names all their kinds.
	Cause
	// Numbers is that of the first cause, or a range such as "3-5".
	Numbers string
	Others  []Cause
}

// Groups returns the causes of a report, in groups.
func Groups(r *result.Report) []Group {
	var groups []Group
	for _, c := range Causes(r) {
		last := len(groups) - 1
		if last < 0 || c.kind == "" || c.predicate != groups[last].predicate || c.Status != groups[last].Status || c.Needs != groups[last].Needs {
			groups = append(groups, Group{Cause: c, Numbers: strconv.Itoa(c.Number)})
			continue
		}
		g := &groups[last]
		kinds := []string{g.kind}
		for _, other := range g.Others {
			kinds = append(kinds, other.kind)
		}
		g.Others = append(g.Others, c)
		g.Numbers = fmt.Sprintf("%d-%d", g.Number, c.Number)
		g.Title = "Each of " + strings.Join(kinds, ", ") + " and " + c.kind + c.predicate
	}
	return groups
}

var sourcePattern = regexp.MustCompile(`^([\w.-]+/[\w.-]+)#(\d+)$`)

// Causes returns the causes of a report.
func Causes(r *result.Report) []Cause {
	causes := make([]Cause, len(r.Causes))
	for i, c := range r.Causes {
		findings := []string{string(c.Finding)}
		for _, f := range c.Also {
			findings = append(findings, string(f))
		}
		shown := Cause{
			Number: i + 1, ID: escape.Line(c.ID), Title: escape.Line(c.Title), Target: escape.Line(c.Target), Status: "new", Fails: verdict.Fails(c),
			Findings: escape.Line(strings.Join(findings, ", ")), Needs: escape.Line(string(c.Needs)),
			Check: escape.Line(c.Check), Remedy: escape.Line(c.Remedy), Story: c.Story,
		}
		switch {
		case c.Accepted:
			shown.Status = "accepted"
		case !verdict.Fails(c):
			shown.Status = "halt"
		}
		if len(r.Runs) > 1 {
			shown.Title += " (" + shown.Target + ")"
		}
		shown.kind = escape.Line(c.Kind)
		shown.predicate = strings.TrimPrefix(shown.Title, shown.kind)
		if c.LagFrom > 0 {
			shown.Needs += " of " + explain.FormatDuration(c.LagFrom) + " or more"
		}
		if m := sourcePattern.FindStringSubmatch(c.Incident.Source); m != nil {
			shown.Incident, shown.IncidentURL = escape.Line(c.Incident.Scenario), "https://github.com/"+m[1]+"/issues/"+m[2]
		}
		causes[i] = shown
	}
	return causes
}

// CauseTotals counts the causes of an audit, as in "5 causes (2 new, 1 accepted, 2 halts)".
func CauseTotals(r *result.Report) string {
	if len(r.Causes) == 0 {
		return "no cause"
	}
	counts := map[string]int{}
	for _, c := range Causes(r) {
		counts[c.Status]++
	}
	parts := []string{humanize.Number(counts["new"]) + " new"}
	if n := counts["accepted"]; n > 0 {
		parts = append(parts, humanize.Number(n)+" accepted")
	}
	if n := counts["halt"]; n > 0 {
		parts = append(parts, humanize.Count(n, "halt"))
	}
	return humanize.Count(len(r.Causes), "cause") + " (" + strings.Join(parts, ", ") + ")"
}

// UnseenLine names the accepted causes that an audit did not find. It returns "" if there are none.
func UnseenLine(r *result.Report) string {
	if len(r.Unseen) == 0 {
		return ""
	}
	return escape.Line("Accepted, but no longer found: " + strings.Join(r.Unseen, ", ") + ".")
}

// auditCaveats is Caveats for an audit.
func auditCaveats(r *result.Report) []string {
	var caveats []string
	if r.Partial {
		caveats = append(caveats, "This report is partial: the audit was interrupted, and lists the causes that it had found by then.")
	}
	if s := r.Shard; s != nil {
		caveats = append(caveats, fmt.Sprintf("This is shard %d/%d. Merging the shards gives all the causes, and all that was covered.", s.Index, s.Count))
	}
	return caveats
}
