package soak

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/search/audit"
	"github.com/soaksim/soaksim/internal/search/explore"
	"github.com/soaksim/soaksim/internal/search/shrink"
	"github.com/soaksim/soaksim/internal/worker"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// AuditOptions say how to audit. The zero value is the default audit, on every core.
type AuditOptions struct {
	// For limits the search's wall time. Shrinking what it has found may take a little longer.
	Options
	// Budget is the most plays of the search, not counting those that shrink failures. With neither that nor For, it is 10,000.
	Budget int
	// Settings, if set, gives the seed, the controller's settings and checks, and the cloud's features and bounds.
	// Its workload, faults and expectations play no part.
	Settings *scenarios.Spec
	// OnCause, if set, is called for each cause as soon as it has been found.
	OnCause func(result.Cause)
}

// Audit looks for what can go wrong with a target, with no scenario, and groups what it finds into causes. The report fails if
// there is one that is not a halt. An error means bad input. If the context ends, the report is partial.
func Audit(ctx context.Context, t *Target, o AuditOptions) (*result.Report, error) {
	if o.Budget < 0 {
		return nil, errors.New("the budget may not be negative")
	}
	if o.Budget == 0 && o.For == 0 {
		o.Budget = audit.DefaultBudget
	}
	settings := *cmp.Or(o.Settings, new(scenarios.New("audit")))
	if !t.Applies(settings) {
		return nil, settings.Errorf("targets", "it is for %q, and not for %s", settings.Targets, t.Name)
	}
	settings.Faults, settings.Expect, settings.Swarm, settings.Workload = nil, nil, false, scenarios.New("").Workload
	s, err := newSession(t, []scenarios.Spec{settings}, o.Options)
	if err != nil {
		return nil, err
	}
	defer s.pool.Close()

	tally := s.newAuditTally(settings, o.Budget)
	summary, causes := audit.Search(ctx, s.auditConfig(settings, o, tally))
	run := tally.finish()
	run.Audit, run.Planned = &summary, run.Iterations
	if ctx.Err() != nil {
		// Planning more than finished is what marks an interrupted run as partial.
		run.Planned++
		summary.Stopped = "it was interrupted"
	}
	for i := range causes {
		causes[i].Story = explain.Trim(s.finishFailure(causes[i].Story, settings), keptEvents)
	}
	report := &result.Report{Shard: o.Shard, Runs: []result.Run{run}, Causes: causes}
	verdict.Judge(report)
	return report, nil
}

// newAuditTally returns the tally of an audit's plays. It tolerates every finding, since the causes decide the verdict.
func (s *session) newAuditTally(settings scenarios.Spec, budget int) *tally {
	named := settings
	named.Name, named.Case, named.Description, named.Swept, named.Strict = "audit", "", "", nil, true
	t := s.newTally(named, true /* hasFaults */)
	for f := range t.run.Expect {
		t.run.Expect[f] = result.Any
	}
	// A bound of 0s changes the search, although a scenario that is written out leaves it out.
	sum := sha256.Sum256(fmt.Append(nil, fingerprint(s.target, named, true /* timed */), budget, explore.GeneralBound(settings)))
	t.run.Fingerprint = hex.EncodeToString(sum[:8])
	return t
}

// auditConfig ties the search to the session's workers, and to a tally.
func (s *session) auditConfig(settings scenarios.Spec, o AuditOptions, into *tally) audit.Config {
	jobOf := func(r shrink.Request) worker.Job {
		job := s.jobFor(r)
		job.Outline = true
		return job
	}
	c := audit.Config{
		Target: s.target.Name, Settings: settings, Can: s.abilities(settings), Budget: o.Budget, Shard: s.shard, Jobs: s.pool.Size(),
		Play: func(ctx context.Context, number int, r shrink.Request) (worker.Outcome, error) {
			p := s.playOne(ctx, trial{iteration: number, job: jobOf(r)})
			return p.Outcome, p.err
		},
		Replay:   func(ctx context.Context, r shrink.Request) (worker.Outcome, error) { return s.pool.Do(ctx, jobOf(r)) },
		OnPlayed: func(p audit.Played) { s.countAuditPlay(p, into) },
		OnCause:  func(result.Cause) {},
	}
	if o.OnCause != nil {
		c.OnCause = o.OnCause
	}
	if o.For > 0 {
		c.Deadline = time.Now().Add(o.For)
	}
	if o.Shard == nil {
		s.progress.Total = o.Budget
	}
	return c
}

// countAuditPlay adds a play to the tally, and reports progress.
func (s *session) countAuditPlay(p audit.Played, into *tally) {
	played := playedTrial{trial: trial{iteration: p.Number, job: worker.Job{Seed: p.Spec.Seed}}, Outcome: p.Outcome}
	if p.Counts {
		into.add(played)
		// Each cause names its leak. A list of them all would repeat that a thousand times.
		into.run.Leaks = nil
	}
	s.progress.Done++
	s.progress.Scenario = p.Stage
	if s.options.Progress != nil {
		s.options.Progress(s.progress)
	}
}

// abilities returns what an audit can try on the session's target.
func (s *session) abilities(settings scenarios.Spec) audit.Abilities {
	pending := s.target.withOwnSettings(settings).Controller.PendingAnnotation
	return audit.Abilities{
		Pages: s.facts.Capabilities.Pages, Operations: s.facts.Capabilities.Operations, Namespaces: s.facts.InNamespaces,
		Immediate:      s.facts.Capabilities.Immediate,
		Clock:          slices.Contains(s.target.Honours, clockSetting),
		ClearableHalts: pending != nil && *pending && s.facts.RecordsIDs,
		IDAnnotations:  s.facts.IDAnnotations,
	}
}
