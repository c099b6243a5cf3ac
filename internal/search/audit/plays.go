package audit

import (
	"context"
	"fmt"

	"github.com/soaksim/soaksim/internal/search/shrink"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// maxFreezes is how many plays may hang or run into a limit before the search stops. Each costs many seconds.
const maxFreezes = 3

// A play is one that is planned.
type play struct {
	stage string
	spec  scenarios.Spec
	// rank is low for the plays that most often find something. Those go first, and a small budget goes to them.
	rank int
	// scouts is set on a play that is made only to learn its calls. Its violations are left to a later play of the same.
	scouts bool
}

// A judgedPlay is a play whose violations have been put down to their causes.
type judgedPlay struct {
	Played
	rank int
	// harmless is set if it showed nothing but what shows with no fault too.
	harmless bool
}

// playAll plays side by side, numbering the plays from first, and takes them in in their own order. It adds the
// causes of their violations to known. It returns those that could be judged.
func (s *search) playAll(ctx context.Context, known *knownCauses, first int, plays []play) []judgedPlay {
	playing, stop := context.WithCancel(ctx)
	defer stop()
	// The workers run on this far ahead while a failure is being shrunk.
	pending := make([]chan *Played, 0, len(plays))
	ahead := 4 * s.Jobs
	var judged []judgedPlay
	for i := 0; i < len(plays) && s.goesOn(ctx); i++ {
		for n := len(pending); n < min(len(plays), i+ahead); n++ {
			pending = append(pending, s.start(playing, first+n, plays[n], known.trustsScreening()))
		}
		if p := s.confirm(ctx, known, <-pending[i]); p != nil && s.count(p) {
			harmless := known.showsWithNoFault(s.symptomsOf(&p.Outcome, nil))
			if !plays[i].scouts || harmless {
				harmless = s.explain(ctx, known, p)
			}
			judged = append(judged, judgedPlay{Played: *p, rank: plays[i].rank, harmless: harmless})
		}
	}
	return judged
}

// start begins a play. Its result is nil if the context ends first.
func (s *search) start(ctx context.Context, number int, p play, screened bool) chan *Played {
	done := make(chan *Played, 1)
	go func() {
		defer close(done)
		if out, err := s.Play(ctx, number, shrink.Request{Spec: p.spec, Screened: screened}); err == nil {
			done <- &Played{Number: number, Stage: p.stage, Spec: p.spec, Outcome: out}
		}
	}()
	return done
}

// count adds a play to the totals, and reports whether it can be judged.
func (s *search) count(p *Played) bool {
	inOpening := p.Stage != stagePairs && p.Stage != stageSwarm
	p.Counts = !inOpening || p.Number%s.Shard.Count == s.Shard.Index
	if p.Counts {
		s.stage(p.Stage).Played++
	}
	if problem := p.Problem; problem != nil {
		spec := p.Spec
		spec.Name, spec.Targets = string(problem.Kind), []string{s.Target}
		problem.Scenario = string(spec.Marshal())
		if problem.Kind == result.Frozen || problem.Kind == result.LimitReached {
			s.freezes++
		}
	}
	if s.freezes == maxFreezes {
		s.stopped = fmt.Sprintf("%d plays hung or ran into a limit", maxFreezes)
	}
	s.OnPlayed(*p)
	return p.Problem == nil
}
