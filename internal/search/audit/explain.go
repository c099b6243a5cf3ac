package audit

import (
	"cmp"
	"context"
	"slices"

	"github.com/soaksim/soaksim/internal/judge/verdict"
)

// explain puts each symptom of a play down to a cause, which it finds by shrinking unless a known one fits. It adds the
// play to the coverage, and reports whether it showed nothing but what shows with no fault too.
func (s *search) explain(ctx context.Context, known *knownCauses, p *Played) (harmless bool) {
	occurrences := occurrencesIn(p.Spec, p.Outline)
	if p.Counts {
		s.coverage.addPlay(occurrences)
	}
	harmless = true
	for _, found := range s.symptomsOf(&p.Outcome, occurrences) {
		e := known.explain(found, occurrences)
		if e == nil {
			e = s.findCause(ctx, known, p, found)
		}
		s.coverage.addFailure(*e, occurrences)
		harmless = harmless && len(e.circumstances) == 0
	}
	return harmless
}

// findCause shrinks a play to what one symptom takes. The story is then either of a new cause, or shows that a known
// one has more symptoms or more forms than was known.
func (s *search) findCause(ctx context.Context, known *knownCauses, p *Played, found symptom) *explanation {
	short := s.shorten(ctx, p, found)
	root := found
	for _, graver := range short.symptoms[:slices.Index(short.symptoms, found)] {
		// What shows with no fault is in every story, and so is no consequence of this one's fault.
		e := known.explain(graver, short.occurrences)
		sameFault := len(short.occurrences) > 0 && (e == nil || len(e.circumstances) > 0)
		// A namespace, for one, stays because of what is in it.
		if found.follows(graver, sameFault || !slices.Contains(s.coverage.kinds, found.kind)) {
			root = graver
			break
		}
	}
	circumstances := short.circumstancesOf(root)
	c := cmp.Or(known.inRut(root, s.rutOf(short, root), circumstances), known.alike(root, circumstances))
	if e := cmp.Or(known.explain(root, short.occurrences), known.brokenDeletion(root, short.occurrences)); e != nil {
		c = e.cause
	}
	if c == nil {
		c = s.addCause(known, p, short, root)
	}
	known.add(found, circumstances, c)
	return &known.explanations[len(known.explanations)-1]
}

// rutOf returns the rut of a story's first violation that has a symptom.
func (s *search) rutOf(short story, of symptom) string {
	return short.outcome.Outline.Ruts[s.indexOf(&short.outcome, of)]
}

// addCause makes a story that of a new cause, and puts the symptoms that follow from its root down to that too.
func (s *search) addCause(known *knownCauses, p *Played, short story, root symptom) *cause {
	c := &cause{symptom: root, circumstances: short.circumstancesOf(root), rut: s.rutOf(short, root), story: short.spec}
	known.add(root, c.circumstances, c)
	var consequences []symptom
	for _, other := range short.symptoms[slices.Index(short.symptoms, root)+1:] {
		if other.follows(root, len(c.circumstances) > 0) && known.explain(other, short.occurrences) == nil {
			known.add(other, c.circumstances, c)
			consequences = append(consequences, other)
		}
	}
	c.report = s.describe(c, p, short, consequences)
	// Another story of it may have been found already. The one that needs less is kept.
	switch i := slices.IndexFunc(s.found, func(other *cause) bool { return other.report.ID == c.report.ID }); {
	case i < 0:
		s.found = append(s.found, c)
		s.OnCause(c.report)
	case verdict.RankOf(c.report.Needs) < verdict.RankOf(s.found[i].report.Needs):
		s.found[i] = c
	}
	return c
}
