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
	"github.com/soaksim/soaksim/sim"
)

// A fleet keeps the controller's replicas running, as a Deployment would.
type fleet struct {
	w *world
	// slots holds each replica's latest process.
	slots []*replica

	mu  sync.Mutex
	all []*replica
}

// A replica is one process of the controller.
type replica struct {
	*controller.Host
	slot     int
	clock    *controller.Clock
	cloud    *httpapi.Transport
	watches  []*kube.Watch
	stopping bool
	// denial is how long, after a pause, the process goes on believing that it leads.
	denial atomic.Int64
}

func newFleet(w *world) *fleet {
	return &fleet{w: w, slots: make([]*replica, w.spec.Controller.Replicas)}
}

func (f *fleet) begin() {
	for slot := range f.slots {
		// One start a step, so that two never draw from the libraries' randomness at once.
		f.w.sim.After(0, func() { f.start(slot) })
	}
}

func (f *fleet) start(slot int) {
	w := f.w
	controller.Reseed(w.sim.Bits("libraries", strconv.Itoa(slot)))
	r := f.build(slot)
	f.slots[slot] = r
	f.mu.Lock()
	f.all = append(f.all, r)
	f.mu.Unlock()

	r.Process.Go(func() {
		if w.target.Reset != nil {
			w.target.Reset()
		}
		err := r.Run()
		r.Process.Turn("exit", func() { f.exited(r, err) })
	})
}

func (f *fleet) build(slot int) *replica {
	w, settings := f.w, f.w.spec.Controller
	r := &replica{slot: slot, clock: controller.NewClock(0)}
	if settings.ClockOffset != nil {
		r.clock.Step(w.sim.Draw("controller.clockOffset", strconv.Itoa(slot), *settings.ClockOffset))
	}
	r.Host = &controller.Host{
		Sim: w.sim, Process: w.sim.Start("controller#" + strconv.Itoa(len(f.all)+1)),
		Kube: &kubeTransport{w: w, replica: r}, Mapper: w.mapper, Scheme: w.target.Scheme, Options: w.target.Options,
		LeaderElection: settings.LeaderElection, Resolve: w.cluster.resolve,
	}
	if settings.Workers != nil {
		r.DefaultWorkers = *settings.Workers
	}
	r.cloud = &httpapi.Transport{API: w.target.API, Cloud: w.cloud.Conn(r.Process, r.Workers), Refuse: w.refuse}
	env := Env{Cloud: r.cloud.Cloud, Transport: r.cloud, Clock: r.clock, Settings: settings}
	if w.loopback != nil {
		r.cloud.Loopback, env.URL = w.loopback.Addr(), "http://"+w.loopback.Addr()
	}
	r.Setup = func(mgr manager.Manager) error { return w.target.Setup(mgr, env) }
	r.Decorate = func(ctx context.Context) context.Context {
		return w.loopback.Trace(ctx, network.Sender{Transport: r.cloud, Wait: r.waitToSend})
	}
	return r
}

func (r *replica) waitToSend() context.Context {
	ref := r.Working()
	r.Process.Turn("send "+ref.String(), nil)
	return r.WithSubject(context.Background(), ref)
}

// exited deals with a manager that has returned. An error that no fault can have
// caused means that some controller never ran, so a verdict would not cover it.
func (f *fleet) exited(r *replica, err error) {
	if err != nil && !f.w.faults.Fired() {
		f.w.fail(result.SetupFailed, err)
		return
	}
	if err != nil {
		f.w.journal.Exit(r.Host, err)
	}
	f.end(r, history.Exited)
}

// end kills a process and plans its successor.
func (f *fleet) end(r *replica, how history.Lifecycle) {
	if r.Process.Dead() {
		return
	}
	r.Process.End(how)
	r.breakWatches()
	delay := f.w.sim.Draw("controller.restartDelay", strconv.Itoa(r.slot), f.w.spec.Controller.RestartDelay)
	// Some time must pass, or a process that dies as it starts would stop the clock.
	f.w.sim.After(max(delay, time.Millisecond), func() { f.start(r.slot) })
}

func (f *fleet) shutDown() {
	for _, r := range f.running() {
		r.Process.End("")
		r.breakWatches()
	}
}

func (r *replica) breakWatches() {
	for _, watch := range r.watches {
		watch.Break()
	}
	r.watches = nil
}

func (f *fleet) running() []*replica {
	return slices.DeleteFunc(slices.Clone(f.slots), func(r *replica) bool { return r == nil || r.Process.Dead() })
}

func (f *fleet) atRest() bool {
	return !slices.ContainsFunc(f.slots, func(r *replica) bool {
		return r == nil || r.Process.Dead() || r.Process.Paused() || r.stopping
	})
}

// of returns the replica of a process, or nil. Any goroutine may call it.
func (f *fleet) of(p *sim.Process) *replica {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, r := range slices.Backward(f.all) {
		if r.Process == p {
			return r
		}
	}
	return nil
}

// callingHost returns the host of the calling goroutine, or nil.
func (f *fleet) callingHost() *controller.Host {
	if r := f.of(f.w.sim.Caller()); r != nil {
		return r.Host
	}
	return nil
}

// subject returns the object that a call is for. Where its context does not say,
// the goroutine may: a worker's own calls are for the object that it reconciles.
// The goroutines that it starts may serve many objects, and are tied to none.
func (f *fleet) subject(ctx context.Context) history.Ref {
	if ref := controller.Subject(ctx); ref != (history.Ref{}) {
		return ref
	}
	if h := f.callingHost(); h != nil {
		return h.Working()
	}
	return history.Ref{}
}

// sender returns the replica behind a request, or nil. With nothing else to go
// by, it answers only while there has been a single process: a guess could let a
// dead one write.
func (f *fleet) sender(ctx context.Context) *replica {
	if h := controller.From(ctx); h != nil {
		return f.of(h.Process)
	}
	if r := f.of(f.w.sim.Caller()); r != nil {
		return r
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.all) == 1 {
		return f.all[0]
	}
	return nil
}
