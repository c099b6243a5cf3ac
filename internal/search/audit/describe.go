package audit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/internal/search/outline"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// describe returns the report of a new cause, which was found in the play p.
func (s *search) describe(c *cause, p *Played, short story, consequences []symptom) result.Cause {
	named := c.circumstances
	switch {
	case short.flaky:
		named = []circumstance{flaky}
	case len(named) == 0:
		named = []circumstance{noFault}
	}
	advice := remedyFor(c.symptom, named)
	report := result.Cause{
		ID: idOf(c.symptom, named), Title: titleOf(c.symptom, named), Finding: c.symptom.finding,
		Target: s.Target, Kind: c.symptom.kind, Needs: needOf(c.circumstances),
		Check: whatToCheck(c.symptom, named), Remedy: advice.text, Incident: advice.incident,
	}
	for _, other := range consequences {
		if other.finding != report.Finding && !slices.Contains(report.Also, other.finding) {
			report.Also = append(report.Also, other.finding)
		}
	}
	report.Story = result.Failure{
		Finding: report.Finding, Iteration: p.Number, Seed: p.Spec.Seed, Violation: *s.violationOf(&short.outcome, c.symptom), Flaky: short.flaky,
		Before: p.Size(p.Spec), After: short.outcome.Size(short.spec),
		History: short.outcome.History, Scenario: string(savedScenario(report, short).Marshal()),
	}
	return report
}

// savedScenario returns the file of a cause. It expects none of the cause's finding, so that it fails until that is fixed, and
// tolerates the rest of what its story shows.
func savedScenario(report result.Cause, short story) scenarios.Spec {
	spec := short.spec
	spec.Name, spec.Description, spec.Targets = report.ID, report.Title, []string{report.Target}
	spec.Expect = map[result.Finding]result.Expectation{}
	for _, other := range short.symptoms {
		spec.Expect[other.finding] = result.Any
	}
	spec.Expect[report.Finding] = result.None
	return spec
}

// A harm is a symptom, whatever its kind of object.
type harm struct {
	finding result.Finding
	manner  outline.Manner
}

// predicates says each harm of an object.
var predicates = map[harm]string{
	{result.Leak, ""}:                       "leaks a resource whose ID it never stored",
	{result.Leak, outline.Forgotten}:        "leaks a resource whose ID it once had",
	{result.Leak, outline.LeftBehind}:       "goes and leaves its resource behind",
	{result.WrongDelete, ""}:                "loses a resource that it still needs",
	{result.WrongDelete, outline.NotItsOwn}: "deletes a resource that is not its own",
	{result.Stuck, ""}:                      "never gets ready",
	{result.Stuck, outline.Deleting}:        "can never be deleted",
	{result.Stuck, outline.LeftBehind}:      "stays after the object that it was made for",
	{result.Duplicate, ""}:                  "gets more than it needs",
	{result.Halted, ""}:                     "halts until a person finds its resource",
	{result.NeedlessHalt, ""}:               "halts with nothing to look for",
	{result.StaleStatus, ""}:                "goes on claiming health wrongly",
	{result.HandleLeak, ""}:                 "mishandles its clients of the cloud",
	{result.GraceViolation, ""}:             "acts within its grace period",
	{result.PendingViolation, ""}:           "creates without a pending stamp of its own",
	{result.Panic, ""}:                      "makes its reconcile panic",
	{result.SharedResource, ""}:             "shares its resource with another object",
	{result.Churn, ""}:                      "never stops calling",
	{result.LostSecret, ""}:                 "is ready without a value that only the create returns",
}

// titleOf returns a sentence such as "Network never gets ready when a create fails".
func titleOf(s symptom, circumstances []circumstance) string {
	subject := cmp.Or(s.kind, "The controller")
	title := subject + " " + cmp.Or(predicates[harm{s.finding, s.manner}], "breaks "+string(s.finding))
	switch circumstances[0] {
	case flaky:
		return title + " in some plays of one seed, and not in others"
	case noFault:
		return title + " with no fault at all"
	}
	var clauses []string
	for _, c := range circumstances {
		clauses = append(clauses, meanings[c.position()].clause)
	}
	last := len(clauses) - 1
	if last == 0 {
		return title + " when " + clauses[0]
	}
	return title + " when " + strings.Join(clauses[:last], ", ") + " and " + clauses[last]
}

// whatToCheck says how the target or its description could be behind a cause. It is empty where a fault has to fire, since all went
// well without that.
func whatToCheck(s symptom, circumstances []circumstance) string {
	switch {
	case slices.Equal(circumstances, []circumstance{manyObjects}):
		return "The copies of your objects differ only in their names. If a spec holds something that must be unique, put $(SUFFIX) in it. " +
			"If they are meant to share a resource, set soak.Kind.Shared."
	case slices.Equal(circumstances, []circumstance{edit}):
		return "Check that soak.Kind.Edit makes a change which the controller should apply, and set EditReplaces if that takes a new resource."
	case circumstances[0] != noFault:
		return ""
	case s.finding == result.Leak || s.finding == result.Duplicate:
		return "Check that the target's soak.Kind says where the ID is kept, and that the description's replies have the shape and the type of ID " +
			"that the client decodes."
	case s.finding == result.Stuck:
		return "Check that the target's soak.Kind says where the ID is kept and how the object shows that it is ready, that the fixtures " +
			"have all that it refers to, and that the description reports the state which the controller waits for."
	case s.finding == result.StaleStatus || s.finding == result.Churn:
		return "Check that the description stores and shows each field as the real cloud does, and that soak.Kind.Wants asks for the same."
	}
	return "Check that the target's soak.Kind describes this kind of object: the story's first line names any field that may be missing."
}
