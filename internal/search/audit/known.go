package audit

import (
	"cmp"
	"slices"

	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/search/outline"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// A cause is one thing to fix.
type cause struct {
	// symptom is the gravest that it brings about, and circumstances are what its shortest story takes.
	symptom       symptom
	circumstances []circumstance
	// rut is that of its violation, if it has one.
	rut string
	// story is the play of that story.
	story  scenarios.Spec
	report result.Cause
}

// An explanation says that a symptom, in a play that has these circumstances, comes from a cause.
type explanation struct {
	symptom       symptom
	circumstances []circumstance
	cause         *cause
}

// knownCauses holds what the opening, or one round, knows of why plays fail. It saves shrinking each of them.
type knownCauses struct {
	explanations []explanation
	// misled is set once a screened play has shown other symptoms than the whole one.
	misled bool
	// confirmedIn holds the circumstances of the screened plays that have been played whole too.
	confirmedIn []circumstance
}

func (k *knownCauses) clone() *knownCauses {
	return &knownCauses{explanations: slices.Clone(k.explanations), misled: k.misled, confirmedIn: slices.Clone(k.confirmedIn)}
}

func (k *knownCauses) add(s symptom, circumstances []circumstance, c *cause) {
	k.explanations = append(k.explanations, explanation{symptom: s, circumstances: circumstances, cause: c})
}

// explain returns the first explanation that fits a symptom of a play, or nil.
func (k *knownCauses) explain(s symptom, occurrences []occurrence) *explanation {
	for i, e := range k.explanations {
		if e.symptom == s && amountTo(occurrences, e.circumstances) {
			return &k.explanations[i]
		}
	}
	return nil
}

// showsWithNoFault reports whether all of some symptoms are known to show with nothing out of the ordinary.
func (k *knownCauses) showsWithNoFault(symptoms []symptom) bool {
	return !slices.ContainsFunc(symptoms, func(s symptom) bool { return k.explain(s, nil) == nil })
}

// isEnough reports whether some circumstances are known to do harm with no other.
func (k *knownCauses) isEnough(circumstances []circumstance) bool {
	return slices.ContainsFunc(k.explanations, func(e explanation) bool {
		return len(e.circumstances) > 0 && !slices.ContainsFunc(e.circumstances, func(c circumstance) bool { return !slices.Contains(circumstances, c) })
	})
}

// brokenDeletion returns a known cause that keeps objects of a kind from cleaning up, in a play with these occurrences, or nil.
// A resource whose ID was never stored, because its object was deleted first, then leaks for the same reason as any other.
func (k *knownCauses) brokenDeletion(s symptom, occurrences []occurrence) *explanation {
	if s.finding != result.Leak || s.manner != "" || !amountTo(occurrences, []circumstance{deletion}) {
		return nil
	}
	return cmp.Or(
		k.explain(symptom{finding: result.Leak, kind: s.kind, manner: outline.LeftBehind}, occurrences),
		k.explain(symptom{finding: result.Stuck, kind: s.kind, manner: outline.Deleting}, occurrences),
	)
}

// inRut returns a known cause that needs no more, and that leaves an object of the same kind stuck in the same rut, or nil. However
// the object got there, the fix is to get past that.
func (k *knownCauses) inRut(s symptom, rut string, circumstances []circumstance) *cause {
	for _, e := range k.explanations {
		if c := e.cause; rut != "" && c.rut == rut && c.symptom.kind == s.kind && needsNoMore(c.circumstances, circumstances) {
			return c
		}
	}
	return nil
}

func needsNoMore(these, than []circumstance) bool {
	return verdict.RankOf(needOf(these)) <= verdict.RankOf(needOf(than))
}

// alike returns a known cause of which a story that takes several circumstances is only another form, or nil. That is one with
// the same symptom, which needs no more and has a circumstance in common with it. A halt is the same however it comes about.
func (k *knownCauses) alike(s symptom, circumstances []circumstance) *cause {
	if len(circumstances) < 2 {
		return nil
	}
	isShared := func(c circumstance) bool { return c != manyObjects && slices.Contains(circumstances, c) }
	for _, e := range k.explanations {
		if e.symptom == s && (verdict.IsHalt(s.finding) || (needsNoMore(e.cause.circumstances, circumstances) && slices.ContainsFunc(e.circumstances, isShared))) {
			return e.cause
		}
	}
	return nil
}
