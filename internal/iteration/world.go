// Package iteration builds one iteration from a scenario and a target, and plays it
// through its phases.
package iteration

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/cloud"
	"github.com/soaksim/soaksim/internal/controller"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/internal/judge/check"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/sim"
)

const (
	// settleStep is how often settling looks whether it is done.
	settleStep = 5 * time.Second
	// lullWait is how long past its limit settling looks for a moment with no call in flight.
	lullWait, lullStep = time.Minute, 10 * time.Millisecond
	// drainTime lets the goroutines of dead processes run out of retries.
	drainTime = 10 * time.Minute
)

// An Iteration says what to play. The controller's settings in Spec are final.
type Iteration struct {
	Spec *scenarios.Spec
	Seed int64
	// Logs keeps the controller's log lines.
	Logs bool
	// OnPark, if set, is called by each goroutine that calls out of its process.
	OnPark func()
}

// An Outcome is a played and judged iteration.
type Outcome struct {
	History history.History
	check.Judgement
	// Complaint is the controller's own word on what went wrong last, if it gave one.
	Complaint string
	// Problem, if set, kept the iteration from being judged.
	Problem *result.Problem
	// Strays is set when goroutines were left behind.
	Strays bool
}

// A world is one iteration under way. Unless noted, only the scheduler's goroutine touches it.
type world struct {
	*Stage
	spec    *scenarios.Spec
	sim     *sim.Sim
	cloud   *cloud.Ledger
	cluster *cluster
	fleet   *fleet
	work    *workload
	faults  *inject.Injector
	journal *controller.Journal
	state   *check.World
	// busyUntil is when the last delayed act of an actor will be over.
	busyUntil  time.Duration
	inspected  []result.Violation
	complaints complaints
	// problem may be set from any goroutine.
	problem atomic.Pointer[result.Problem]
}

func newWorld(stage *Stage, it Iteration) *world {
	w := &world{Stage: stage, spec: it.Spec, sim: sim.New(it.Seed), state: check.NewWorld()}
	w.cloud = cloud.New(w.sim, w.cloudConfig(), w.target.Resources)
	w.cloud.OnUnsupported = w.refuse
	w.cloud.Recorder = func(k fakecloud.Key) history.Ref { return w.current().Recorder(k.Kind, k.ID) }
	w.cluster, w.fleet, w.work = newCluster(w), newFleet(w), newWorkload(w)
	w.sim.Subject, w.sim.OnPark = w.fleet.subject, it.OnPark
	w.journal = &controller.Journal{Start: time.Now(), Keep: it.Logs, Caller: w.fleet.callingHost}
	return w
}

// cloudConfig applies swarm's switches to the cloud's lags.
func (w *world) cloudConfig() scenarios.Cloud {
	c := w.spec.Cloud
	if !w.spec.Swarm {
		return c
	}
	off := func(lag string) bool { return w.sim.Chance("swarm", lag, 0.5) }
	if off("cloud.readDelay") {
		c.ReadDelay = scenarios.Range{}
	}
	if off("cloud.listDelay") && c.ListDelay != nil {
		c.ListDelay = &scenarios.Range{}
	}
	if off("cloud.writeDelay") {
		c.WriteDelay = scenarios.Range{}
	}
	return c
}

func (w *world) play() Outcome {
	controller.Begin(w.journal)
	if err := w.furnish(); err != nil {
		w.fail(result.SetupFailed, err)
	} else {
		w.begin()
		if err := w.sim.Run(); err != nil {
			w.fail(result.LimitReached, err)
		}
	}
	out := Outcome{History: w.sim.History(), Complaint: w.complaints.first, Problem: w.problem.Load()}
	out.History.Logs = w.journal.Lines()
	w.fleet.shutDown()
	time.Sleep(drainTime)
	if out.Problem == nil {
		out.Judgement = check.Judge(out.History, w.rules())
		w.complaints.explain(out.Violations)
		out.Violations = append(out.Violations, w.inspected...)
	}
	return out
}

func (w *world) furnish() error {
	for _, r := range w.target.Existing {
		if err := w.cloud.Seed(r); err != nil {
			return err
		}
	}
	for _, o := range w.target.Fixtures {
		if err := w.cluster.create(history.User, o); err != nil {
			return fmt.Errorf("creating the fixture %s/%s: %w", o.GetKind(), o.GetName(), err)
		}
	}
	return nil
}

func (w *world) begin() {
	w.sim.Enter(history.Chaos)
	w.fleet.begin()
	w.work.begin()
	w.faults = inject.Arm(w.sim, w.spec.Faults, w.spec.Swarm, w.actors())
	w.sim.After(w.spec.Duration, func() {
		w.sim.Enter(history.Settle)
		w.settle(func() {
			w.inspect(history.Teardown)
			w.work.tearDown()
			w.settle(func() {
				w.inspect(history.End)
				w.sim.Stop()
			})
		})
	})
}

// settle calls then once the world has converged, or the scenario's patience has run out.
func (w *world) settle(then func()) {
	limit := w.sim.Now() + w.spec.Settle
	var look func()
	look = func() {
		switch now := w.sim.Now(); {
		case w.atRest() && w.current().Settled():
			then()
		case now < limit:
			w.sim.After(min(settleStep, limit-now), look)
		case w.sim.Busy() && now < limit+lullWait:
			// A create whose ID is still on its way back is no leak.
			w.sim.After(lullStep, look)
		default:
			then()
		}
	}
	w.sim.After(min(settleStep, w.spec.Settle), look)
}

func (w *world) atRest() bool {
	return !w.sim.Busy() && w.sim.Now() >= w.busyUntil && w.cloud.AtRest() && w.cluster.atRest() && w.fleet.atRest() && w.faults.AtRest()
}

// current returns the state that the history has reached.
func (w *world) current() *check.World {
	w.state.Advance(w.sim.History().Events, w.sim.Now())
	return w.state
}

// inspect enters a phase at whose start the world is judged.
func (w *world) inspect(phase history.Phase) {
	w.sim.Enter(phase)
	w.complaints.collect(w)
	if w.target.Inspect == nil {
		return
	}
	for _, v := range w.target.Inspect(w.sim.History(), w.cluster.snapshot(), w.cloud.Resources()) {
		v.At = w.sim.Now()
		w.inspected = append(w.inspected, v)
	}
}

func (w *world) rules() check.Rules {
	c := w.spec.Controller
	rules := check.Rules{Pool: w.target.Pool, StaleAfter: w.spec.Checks.StaleAfter}
	if c.GracePeriod != nil {
		rules.GracePeriod = *c.GracePeriod
	}
	rules.PendingAnnotation = c.PendingAnnotation != nil && *c.PendingAnnotation
	return rules
}

// refuse ends the iteration over a call that is not modelled. Any goroutine may call it.
func (w *world) refuse(err error) { w.fail(result.Unsupported, err) }

// fail ends the iteration without a judgement. Any goroutine may call it.
func (w *world) fail(kind result.ProblemKind, err error) {
	w.problem.CompareAndSwap(nil, &result.Problem{Kind: kind, Message: err.Error()})
	w.sim.Stop()
}
