package soak

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/soaksim/soaksim/internal/worker"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// replayCheckInterval says how often an iteration is played twice, to check that its seed repeats it: one
// in this many is.
const replayCheckInterval = 200

// A session is a target and the pool of child processes that play its iterations, for the length
// of one call of Run, Audit, Replay, Explore or Threshold.
type session struct {
	target   *Target
	options  Options
	shard    result.Shard
	pool     *worker.Pool
	progress Progress
	facts    facts
}

// A trial is one iteration to play.
type trial struct {
	iteration int
	// spec is the run as the scenario gives it. The job's spec also has the target's own settings filled in.
	spec *scenarios.Spec
	job  worker.Job
}

// A playedTrial is a trial and what came of it. err is set if the context ended first.
type playedTrial struct {
	trial
	worker.Outcome
	err error
}

// newSession checks the options, the target and the specs, and prepares the workers. The caller closes the
// pool.
func newSession(t *Target, specs []scenarios.Spec, o Options) (*session, error) {
	s := &session{target: t, options: o, shard: result.Shard{Count: 1}}
	if o.Shard != nil {
		s.shard = *o.Shard
	}
	switch {
	case s.shard.Index < 0 || s.shard.Index >= s.shard.Count:
		return nil, fmt.Errorf("there is no shard %d/%d: shards count from 0 to one less than their number", s.shard.Index, s.shard.Count)
	case o.Jobs < 0 || o.For < 0:
		return nil, errors.New("neither the number of jobs nor the wall time may be negative")
	}
	facts, err := t.validate(specs)
	if err := errors.Join(t.checkRegistered(), err); err != nil {
		return nil, err
	}
	s.facts = facts
	s.pool = worker.NewPool(t.program(), t.Name, cmp.Or(o.Jobs, runtime.GOMAXPROCS(0)), t.Isolate)
	return s, nil
}

// playTrials plays trials side by side until nthTrial returns false. It adds them to the tally in their
// own order, so that a report does not depend on the number of workers, and stops at the first that cannot
// be judged. onJudged, which may be nil, is called for each that can.
//
// It returns how many trials it started, and whether it got to the end without being stopped.
func (s *session) playTrials(ctx context.Context, into *tally, nthTrial func(n int) (trial, bool), onJudged func(playedTrial)) (issued int, complete bool) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// The queue's length bounds memory, and lets workers run on past a slow iteration.
	queue := make(chan chan playedTrial, 4*s.pool.Size())
	go func() {
		defer close(queue)
		for {
			t, more := nthTrial(issued)
			if !more || ctx.Err() != nil {
				return
			}
			done := make(chan playedTrial, 1)
			queue <- done
			issued++
			go func() { done <- s.playOne(ctx, t) }()
		}
	}()
	for done := range queue {
		p := <-done
		if p.err != nil || (ctx.Err() != nil && into.stopped) {
			into.stopped = true
			continue
		}
		into.add(p)
		if p.Problem != nil {
			stop()
		} else if onJudged != nil {
			onJudged(p)
		}
		s.reportProgress(into)
	}
	return issued, ctx.Err() == nil
}

// reportProgress counts a finished iteration, and tells the caller if it asked.
func (s *session) reportProgress(t *tally) {
	s.progress.Done++
	s.progress.Scenario = t.run.Scenario
	s.progress.Case = t.run.Case
	if s.options.Progress != nil {
		s.options.Progress(s.progress)
	}
}

// playOne plays a trial on a worker. Now and then it plays one again, and warns if the two differ.
// A problem in the second play, such as a freeze, counts as if the first had met it.
func (s *session) playOne(ctx context.Context, t trial) playedTrial {
	job := t.job
	twice := t.iteration%replayCheckInterval == 0
	job.History = job.History || twice
	out, err := s.pool.Do(ctx, job)
	if twice && err == nil && out.Problem == nil {
		switch again, err := s.pool.Do(ctx, job); {
		case err != nil:
		case again.FatalProblem() != nil:
			out = again
		case again.Digest != out.Digest && out.FatalProblem() == nil:
			out.Warning = describeDivergence(out, again, s.facts.Build)
		}
	}
	return playedTrial{trial: t, Outcome: out, err: err}
}
