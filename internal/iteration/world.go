package iteration

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/cloud"
	"github.com/soaksim/soaksim/internal/controller"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/internal/iteration/recording"
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// A world is everything that exists during one iteration. Unless a comment says otherwise,
// only the scheduler's goroutine touches it.
type world struct {
	*Runner
	spec       *scenarios.Spec
	sim        *recording.Sim
	cloud      *cloud.Ledger
	cluster    *cluster
	deployment *deployment
	workload   *workload
	faults     *inject.Injector
	logs       *controller.Logs
	tracker    *state.Tracker
	// faultsBusyUntil is a time by which every step that a fault has put off will be over.
	faultsBusyUntil     time.Duration
	invariantViolations []result.Violation
	complaints          Complaints
	// shapes is nil unless Iteration.KeepShapes is set.
	shapes map[string]time.Duration
	// writes is nil unless Iteration.KeepWrites is set.
	writes []Write
	// screened is Iteration.Screened, and cutShort Outcome.CutShort.
	screened, cutShort bool
	// webhooks holds, as keys, the path of each webhook that the controller has registered. Any goroutine may add one.
	webhooks sync.Map
	// warnings holds, as keys, what the cloud's API has warned of. Any goroutine may add one.
	warnings sync.Map
	// problem is the first reason not to judge the iteration. Any goroutine may set it.
	problem atomic.Pointer[result.Problem]
}

// newWorld returns a world in which nothing exists or runs yet. Call it inside the iteration's bubble.
func newWorld(runner *Runner, it Iteration) *world {
	w := &world{Runner: runner, spec: it.Spec, sim: recording.New(it.Seed), tracker: state.NewTracker(state.HaltPatience)}
	if w.spec.Swarm {
		w.spec = new(inject.SwarmLags(w.sim, *w.spec))
	}
	w.cloud = cloud.New(w.sim, w.spec.Cloud, w.target.Resources)
	w.cloud.OnUnsupported = w.refuse
	w.cloud.RecorderOf = w.recorderOf
	w.cluster = newCluster(w)
	w.cloud.OnChange = w.cluster.onResourceChange
	w.deployment = newDeployment(w)
	w.workload = newWorkload(w)
	w.sim.ObjectOf = w.deployment.objectOf
	if w.target.TieGoroutines {
		w.sim.InBackground = w.deployment.inBackground
	}
	if it.KeepShapes {
		w.shapes = map[string]time.Duration{}
	}
	if it.KeepWrites {
		w.writes = []Write{}
	}
	w.screened = it.Screened
	w.sim.OnWait = it.OnWait
	w.logs = &controller.Logs{Start: time.Now(), KeepLines: it.KeepLogs, Caller: w.deployment.callingHost}
	return w
}

// createFixtures creates the resources and objects that exist before the controller starts.
func (w *world) createFixtures() error {
	for _, r := range w.target.Existing {
		if err := w.cloud.AddExisting(r, slices.Contains(w.target.Leftovers, r.Name)); err != nil {
			return err
		}
	}
	for _, o := range w.target.Fixtures {
		if err := w.cluster.create(history.User, w.fillInCloudURL(o)); err != nil {
			return fmt.Errorf("creating the fixture %s/%s: %w", o.GetKind(), o.GetName(), err)
		}
	}
	return nil
}

// settleAfter plans a step that the iteration must wait for before it is judged.
func (w *world) settleAfter(d time.Duration, do func()) {
	w.faultsBusyUntil = max(w.faultsBusyUntil, w.sim.Now()+d+time.Nanosecond)
	w.sim.After(d, do)
}

// state returns the state that the history has led to so far.
func (w *world) state() *state.State { return w.tracker.CatchUp(w.sim.History().Events, w.sim.Now()) }

// recorderOf returns an object that records a resource, or the zero Ref.
func (w *world) recorderOf(k fakecloud.Key) history.Ref {
	if o := w.state().Recorder(k.Kind, k.ID); o != nil {
		return o.Ref
	}
	return history.Ref{}
}

// failIfRefused takes the result of one of the simulator's own writes to the API server, and ends the iteration if that failed.
func (w *world) failIfRefused(err error) {
	if err != nil {
		w.fail(result.SetupFailed, fmt.Errorf("the API server refused a write by %s: %w", w.cluster.writer.name, err))
	}
}

// refuse ends the iteration because the controller did something that is not modelled. Any goroutine may call it.
func (w *world) refuse(err error) { w.fail(result.Unsupported, err) }

// fail ends the iteration, and keeps it from being judged. Any goroutine may call it.
func (w *world) fail(kind result.ProblemKind, err error) {
	w.problem.CompareAndSwap(nil, &result.Problem{Kind: kind, Message: err.Error()})
	w.sim.Stop()
}
