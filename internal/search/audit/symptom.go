package audit

import (
	"cmp"
	"slices"

	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/search/outline"
	"github.com/soaksim/soaksim/internal/worker"
	"github.com/soaksim/soaksim/result"
)

// A symptom is what a violation has in common with the others that one mistake brings about.
type symptom struct {
	finding result.Finding
	kind    string
	manner  outline.Manner
}

// symptomAt returns the symptom of one of an outcome's violations. One that names no object is put down to the
// only kind of object that has resources, if there is just one.
func (s *search) symptomAt(out *worker.Outcome, i int) symptom {
	v := out.Violations[i]
	found := symptom{finding: v.Finding, kind: v.Object.Kind, manner: out.Outline.Manners[i]}
	if found.kind == "" && len(s.coverage.kinds) == 1 {
		found.kind = s.coverage.kinds[0]
	}
	return found
}

// symptomsOf returns an outcome's symptoms, each once, with the gravest first. Of those that are equally grave, the
// ones of a kind that a fault reached come first.
func (s *search) symptomsOf(out *worker.Outcome, occurrences []occurrence) []symptom {
	var all []symptom
	for i := range out.Violations {
		if found := s.symptomAt(out, i); !slices.Contains(all, found) {
			all = append(all, found)
		}
	}
	remoteness := func(of symptom) int {
		if slices.ContainsFunc(occurrences, func(o occurrence) bool { return o.kind == of.kind }) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(all, func(a, b symptom) int {
		return cmp.Or(verdict.CompareGravity(a.finding, b.finding), cmp.Compare(remoteness(a), remoteness(b)))
	})
	return all
}

// violationOf returns an outcome's first violation that has a symptom, or nil.
func (s *search) violationOf(out *worker.Outcome, wanted symptom) *result.Violation {
	if i := s.indexOf(out, wanted); i >= 0 {
		return &out.Violations[i]
	}
	return nil
}

// indexOf returns the index of that violation, or -1.
func (s *search) indexOf(out *worker.Outcome, wanted symptom) int {
	for i := range out.Violations {
		if s.symptomAt(out, i) == wanted {
			return i
		}
	}
	return -1
}

// follows reports whether a symptom is a usual consequence of a graver one in the same story. sameFault says that the two
// come from one fault. An object that then fails to converge is taken for a consequence, whatever its kind.
func (s symptom) follows(graver symptom, sameFault bool) bool {
	isOneOf := func(f result.Finding, findings ...result.Finding) bool { return slices.Contains(findings, f) }
	if sameFault && isOneOf(s.finding, result.Stuck, result.StaleStatus) && graver.finding != result.Churn {
		return true
	}
	lostItsID := graver.finding == result.Leak && graver.manner != outline.LeftBehind
	switch {
	case s.kind != graver.kind:
		return false
	case isOneOf(s.finding, result.Duplicate, result.GraceViolation, result.PendingViolation):
		return lostItsID || isOneOf(graver.finding, result.Duplicate, result.GraceViolation)
	case s.finding == result.Stuck:
		return (lostItsID && s.manner == "") || isOneOf(graver.finding, result.Panic, result.Stuck)
	case s.finding == result.StaleStatus:
		return lostItsID || isOneOf(graver.finding, result.Panic, result.Stuck)
	}
	return s.finding == result.Churn && graver.finding == result.SharedResource
}
