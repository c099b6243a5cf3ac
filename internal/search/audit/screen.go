package audit

import (
	"context"
	"slices"

	"github.com/soaksim/soaksim/internal/search/shrink"
)

// A play that leaks would wait out all of "settle", in case the controller cleans up. Most such plays only repeat a known
// cause, so plays are screened: they cut that wait short. No cause rests on a screened play.

// trustsScreening reports whether a screened play may stand for the whole one. That ends with the first that has not, since
// the controller then does something late in the wait, such as collecting what has leaked.
func (k *knownCauses) trustsScreening() bool { return !k.misled }

// confirm returns a play as it is, unless it was cut short and has a symptom that no cause explains, or a circumstance in which
// no leak has yet been waited out. Then it returns the whole play. Like the play that it is given, that is nil if the context has ended.
func (s *search) confirm(ctx context.Context, known *knownCauses, p *Played) *Played {
	if p == nil || !p.CutShort {
		return p
	}
	occurrences := occurrencesIn(p.Spec, p.Outline)
	untried := slices.DeleteFunc(namesOf(occurrences), func(c circumstance) bool { return slices.Contains(known.confirmedIn, c) })
	isNew := func(found symptom) bool { return known.explain(found, occurrences) == nil }
	if p.Problem == nil && known.trustsScreening() && len(untried) == 0 && !slices.ContainsFunc(s.symptomsOf(&p.Outcome, occurrences), isNew) {
		return p
	}

	known.confirmedIn = append(known.confirmedIn, untried...)
	out, err := s.Play(ctx, p.Number, shrink.Request{Spec: p.Spec})
	if err != nil {
		return nil
	}
	if p.Problem != nil || out.Problem != nil || !slices.Equal(s.symptomsOf(&p.Outcome, occurrences), s.symptomsOf(&out, occurrences)) {
		known.misled = true
	}
	return &Played{Number: p.Number, Stage: p.Stage, Spec: p.Spec, Outcome: out}
}
