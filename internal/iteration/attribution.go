package iteration

import (
	"cmp"
	"context"
	"slices"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/controller"
	"github.com/soaksim/soaksim/internal/iteration/recording"
)

// These methods work out which process, and which object, is behind a call that does not say so.
// Any goroutine may call them.

// replicaOf returns the replica that runs as a process, or nil.
func (d *deployment) replicaOf(p *recording.Process) *replica {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, r := range slices.Backward(d.started) {
		if r.Process == p {
			return r
		}
	}
	return nil
}

// callingHost returns the host that the calling goroutine belongs to, or nil.
func (d *deployment) callingHost() *controller.Host {
	if r := d.replicaOf(d.world.sim.Caller()); r != nil {
		return r.Host
	}
	return nil
}

// objectOf returns the object that a call is for, or the zero Ref. Where the call's context does
// not say, its goroutine may: the calls of a controller's worker are for the object that it is
// reconciling. The goroutines that a worker starts may serve many objects, and are tied to none
// unless the target asks for it.
func (d *deployment) objectOf(ctx context.Context) history.Ref {
	if ref := controller.ObjectOf(ctx); ref != (history.Ref{}) {
		return ref
	}
	if host := d.callingHost(); host != nil {
		return host.ObjectOfCaller(ctx)
	}
	return history.Ref{}
}

// inBackground reports whether a call comes from another goroutine than a controller's worker.
func (d *deployment) inBackground(ctx context.Context) bool {
	host := cmp.Or(controller.HostOf(ctx), d.callingHost())
	return host != nil && !host.IsWorker(ctx)
}

// senderOf returns the replica behind a request, going by its context or else by the calling
// goroutine. If neither tells, it answers only while there has been a single process, since a
// wrong guess could let a dead one write. Otherwise it returns nil.
func (d *deployment) senderOf(ctx context.Context) *replica {
	if host := controller.HostOf(ctx); host != nil {
		return d.replicaOf(host.Process)
	}
	if r := d.replicaOf(d.world.sim.Caller()); r != nil {
		return r
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.started) == 1 {
		return d.started[0]
	}
	return nil
}
