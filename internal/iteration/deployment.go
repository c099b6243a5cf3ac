package iteration

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/cloud/httpapi"
	"github.com/soaksim/soaksim/internal/controller"
	"github.com/soaksim/soaksim/internal/controller/network"
	"github.com/soaksim/soaksim/internal/kube"
	"github.com/soaksim/soaksim/result"
)

// A deployment keeps the controller's replicas running, and restarts each that ends, as a Kubernetes Deployment would.
type deployment struct {
	world *world
	// slots has an entry for each replica that the scenario asks for. It holds the latest
	// process in that place, which may be dead, or nil before the first.
	slots []*replica

	// longestFailedLife is the greatest age at which a process has stopped with an error that a fault excused.
	longestFailedLife time.Duration
	// mu guards started, which holds every process so far, and which any goroutine may read.
	mu      sync.Mutex
	started []*replica
}

// A replica is one process of the controller, with its connections to the rest of the world.
type replica struct {
	*controller.Host
	slot      int
	startedAt time.Duration
	clock     *controller.Clock
	cloud     *httpapi.Transport
	watches   []*kube.Watch
	// stopping is set once the process has been asked to stop.
	stopping bool
	// leaseLossDelay is a time.Duration: how late the process learns of its next failure to renew its lease.
	leaseLossDelay atomic.Int64
}

func newDeployment(w *world) *deployment {
	return &deployment{world: w, slots: make([]*replica, w.spec.Controller.Replicas)}
}

// startReplicas plans the first start of each replica. Each start is a step of its own, so
// that two never draw from the libraries' global randomness at once.
func (d *deployment) startReplicas() {
	for slot := range d.slots {
		d.world.sim.After(0, func() { d.start(slot) })
	}
}

// start starts a new process in a slot.
func (d *deployment) start(slot int) {
	w := d.world
	controller.Reseed(w.sim.Bits("libraries", strconv.Itoa(slot)))
	r := d.newReplica(slot)
	d.slots[slot] = r
	d.mu.Lock()
	d.started = append(d.started, r)
	d.mu.Unlock()

	r.Process.Go(func() {
		if w.target.Reset != nil {
			w.target.Reset()
		}
		err := r.Run()
		r.Process.Do("exit", func() { d.onManagerExit(r, err) })
	})
}

// newReplica records the start of a process, and connects it to the API server and the cloud. It does not run it.
func (d *deployment) newReplica(slot int) *replica {
	w := d.world
	settings := w.spec.Controller
	r := &replica{slot: slot, startedAt: w.sim.Now(), clock: controller.NewClock()}
	if settings.ClockOffset != nil {
		r.clock.Step(w.sim.Draw("controller.clockOffset", strconv.Itoa(slot), *settings.ClockOffset))
	}
	r.Host = &controller.Host{
		Sim:            w.sim,
		Process:        w.sim.StartProcess("controller#" + strconv.Itoa(len(d.started)+1)),
		Kube:           &kubeTransport{world: w, replica: r},
		Mapper:         w.mapper,
		Scheme:         w.target.Scheme,
		Options:        w.target.Options,
		LeaderElection: settings.LeaderElection,
		Identify:       w.cluster.identify,
		Refuse:         w.refuse,
		TieGoroutines:  w.target.TieGoroutines,
		OnWebhook:      func(path string) { w.webhooks.Store(path, true) },
	}
	if settings.Workers != nil {
		r.DefaultWorkers = *settings.Workers
	}
	r.cloud = &httpapi.Transport{
		API: w.target.API, Cloud: w.cloud.Conn(r.Process, r.Workers),
		Refuse: w.refuse, Warn: func(text string) { w.warnings.Store(text, true) },
	}
	env := Env{Cloud: r.cloud.Cloud, Transport: r.cloud, Clock: r.clock, Settings: settings}
	if w.loopback != nil {
		r.cloud.Loopback = w.loopback.Addr()
		env.URL = w.cloudURL()
	}
	r.Setup = func(mgr manager.Manager) error { return w.target.Setup(mgr, env) }
	r.WrapContext = func(ctx context.Context) context.Context {
		return w.loopback.WithTrace(ctx, network.Sender{Transport: r.cloud, WaitForTurn: r.waitToSend})
	}
	return r
}

// waitToSend blocks until the calling goroutine is the only one that may use the loopback server.
// It returns a context that ties the request to the object which that goroutine is reconciling.
func (r *replica) waitToSend() context.Context {
	ctx := r.ContextOfGoroutine()
	r.Process.Do("send "+controller.ObjectOf(ctx).String(), nil)
	return ctx
}

// faultAftermath is for how long after its end a fault can still make a manager fail. It covers the
// longest backoff of an informer, and the 30 seconds for which a manager waits for its controllers to stop.
const faultAftermath = 90 * time.Second

// onManagerExit deals with a manager that has returned, by restarting it. But an error that no fault can
// have caused means that some controller did not run, so that a verdict would not cover it. Only a recent
// fault, in the life of this very process, can have.
func (d *deployment) onManagerExit(r *replica, err error) {
	earliestCause := max(r.startedAt, d.world.sim.Now()-faultAftermath-r.RenewDeadline())
	if err != nil && !d.world.faults.DisturbedSince(earliestCause) {
		d.world.fail(result.SetupFailed, err)
		return
	}
	if err != nil {
		d.longestFailedLife = max(d.longestFailedLife, d.world.sim.Now()-r.startedAt)
		d.world.logs.RecordExit(r.Host, err)
	}
	d.restart(r, history.Exited)
}

// restart ends a process in the given way, and plans the start of its successor. It does nothing to a dead one.
func (d *deployment) restart(r *replica, how history.Lifecycle) {
	if r.Process.Dead() {
		return
	}
	r.Process.End(how)
	r.closeWatches()
	delay := d.world.sim.Draw("controller.restartDelay", strconv.Itoa(r.slot), d.world.spec.Controller.RestartDelay)
	// Some time must pass, or a process that dies as it starts would keep the clock from advancing.
	d.world.sim.After(max(delay, time.Millisecond), func() { d.start(r.slot) })
}

// shutDown kills every process once the iteration is over. The history does not show it.
func (d *deployment) shutDown() {
	for _, r := range d.alive() {
		r.Process.Kill()
		r.closeWatches()
	}
}

func (r *replica) closeWatches() {
	for _, watch := range r.watches {
		watch.Break()
	}
	r.watches = nil
}

// alive returns the processes that have started and not ended, in the order of their slots.
func (d *deployment) alive() []*replica {
	return slices.DeleteFunc(slices.Clone(d.slots), func(r *replica) bool { return r == nil || r.Process.Dead() })
}

// atRest reports whether every slot has a process that is running normally. Each must have outlived those
// that stopped with an error, or a fault could excuse one that would have come anyway.
func (d *deployment) atRest() bool {
	return !slices.ContainsFunc(d.slots, func(r *replica) bool {
		return r == nil || r.Process.Dead() || r.Process.Paused() || r.stopping ||
			(d.longestFailedLife > 0 && d.world.sim.Now()-r.startedAt < d.longestFailedLife+settleCheckInterval)
	})
}
