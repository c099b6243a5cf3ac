package iteration

import (
	"context"
	"errors"
	"net"
	"net/http"
	"slices"
	"time"

	eventsv1 "k8s.io/api/events/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/controller"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/internal/iteration/recording"
	"github.com/soaksim/soaksim/internal/kube"
	"github.com/soaksim/soaksim/sim"
)

// opsByVerb gives the name under which each kind of request appears in the history.
var opsByVerb = map[kube.Verb]history.Op{
	kube.Get: history.KubeGet, kube.List: history.KubeList, kube.WatchVerb: history.KubeWatch,
	kube.Create: history.KubeCreate, kube.Update: history.KubeUpdate, kube.Patch: history.KubePatch,
	kube.Delete: history.KubeDelete, kube.DeleteCollection: history.KubeDelete,
}

// A kubeTransport carries one process's HTTP requests to the API server, as simulated calls.
type kubeTransport struct {
	world   *world
	replica *replica
}

// RoundTrip implements http.RoundTripper. It turns injected errors into the responses that a real API server would give.
func (t *kubeTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	r := t.world.target.Types.Parse(req)
	response, err := t.send(req.Context(), r)
	throttled, isThrottled := errors.AsType[*fault.ThrottledError](err)
	_, fromNetwork := errors.AsType[*net.OpError](err)
	switch {
	case isThrottled:
		response = kube.Failure(apierrors.NewTooManyRequests(err.Error(), int(throttled.RetryAfter.Seconds())))
	case errors.Is(err, sim.ErrAmbiguous):
		response = kube.Failure(apierrors.NewInternalError(err))
	case errors.Is(err, sim.ErrRejected):
		response = kube.Failure(apierrors.NewForbidden(schema.GroupResource{Group: r.Group, Resource: r.Kind}, r.Name, err))
	case fromNetwork:
		t.reseedJitter()
		return nil, err
	case err != nil:
		return nil, err
	case response.Unsupported != "":
		t.world.refuse(errors.New("the API server model refused a request: " + response.Unsupported))
	case response.Watch != nil:
		context.AfterFunc(req.Context(), response.Watch.Break)
	}
	if response.Code >= http.StatusBadRequest || isLease(r.Group, r.Kind) {
		t.reseedJitter()
	}
	return response.HTTP(req), nil
}

// reseedJitter is called where client-go is about to wait for a jittered time: after an error, and
// between two renewals of a lease.
func (t *kubeTransport) reseedJitter() {
	if !t.replica.Process.Dead() {
		controller.ReseedJitter()
	}
}

func isLease(group, kind string) bool { return kind == "Lease" && group == "coordination.k8s.io" }
func isEvent(group, kind string) bool {
	return kind == "Event" && (group == "" || group == eventsv1.GroupName)
}

// send gets the API server's response to a request, in the way that suits its kind.
func (t *kubeTransport) send(ctx context.Context, r *kube.Request) (*kube.Response, error) {
	switch {
	case r.Verb == kube.Discovery:
		// The REST mapper holds a mutex across discovery, so any wait here could stop virtual time.
		return t.world.target.Types.Discover(r), nil
	case r.IsServerSideApply() && !t.world.tracksFieldOwners:
		return nil, t.startOverWithFieldOwners()
	case isEvent(r.Group, r.Kind):
		return t.sendEvent(r)
	case isLease(r.Group, r.Kind):
		return t.sendLease(ctx, r)
	default:
		return t.sendRecorded(ctx, r)
	}
}

// startOverWithFieldOwners stops the iteration at its first server-side apply, so that the
// Runner can play it again with field ownership tracked. It returns once the process is killed.
func (t *kubeTransport) startOverWithFieldOwners() error {
	t.world.needsFieldOwners.Store(true)
	t.world.sim.Stop()
	t.replica.Process.Do("apply", nil)
	return sim.ErrKilled
}

// sendEvent serves a request about an Event at once, and keeps it out of the history. Event
// recorders write from goroutines that race, and nothing that is judged depends on them. The recorder
// of events.k8s.io holds a mutex across its writes, so those must not wait for the scheduler.
func (t *kubeTransport) sendEvent(r *kube.Request) (*kube.Response, error) {
	var response *kube.Response
	serve := func() { response = t.serve(r, history.Ref{}) }
	var served bool
	if r.Group == eventsv1.GroupName && (r.Verb == kube.Create || r.Verb == kube.Patch) {
		served = t.replica.Process.DoAtOnce(serve)
	} else {
		served = t.replica.Process.Do("event", serve)
	}
	if !served {
		return nil, sim.ErrKilled
	}
	return response, nil
}

// sendLease keeps leader election out of the history, and out of the calls that faults count.
// Outages and pauses still reach it.
func (t *kubeTransport) sendLease(ctx context.Context, r *kube.Request) (*kube.Response, error) {
	var response *kube.Response
	var outageError error
	call := t.newCall(r)
	call.Background = true
	call.Serve = func() {
		outageError = t.world.faults.OutageError(call.Record.Op)
		if outageError == nil {
			response = t.serve(r, history.Ref{})
		}
	}
	if err := t.replica.Process.Call(ctx, call); err != nil {
		time.Sleep(time.Duration(t.replica.leaseLossDelay.Swap(0)))
		return nil, err
	}
	return response, outageError
}

// sendRecorded sends an ordinary request, which has latency, can meet faults, and goes into the history.
func (t *kubeTransport) sendRecorded(ctx context.Context, r *kube.Request) (*kube.Response, error) {
	var response *kube.Response
	call := t.newCall(r)
	record := call.Record
	call.Arrive = func() { t.world.cluster.completeRecord(r, record) }
	call.Serve = func() {
		response = t.serve(r, record.For)
		record.Outcome = history.OK
		if response.Code >= http.StatusBadRequest {
			record.Outcome = string(response.Reason)
		}
	}
	if err := t.replica.Process.Call(ctx, call); err != nil {
		return nil, err
	}
	return response, nil
}

// newCall returns the call for a request, without its functions.
func (t *kubeTransport) newCall(r *kube.Request) recording.Call {
	op := opsByVerb[r.Verb]
	if r.Subresource == "status" && r.Verb != kube.Get {
		op = history.KubeStatus
	}
	return recording.Call{Record: &history.Call{Op: op, Kind: r.Kind, Name: r.Name}, Server: "kube", Latency: t.world.spec.Kube.Latency}
}

// serve hands a request to the API server, on the scheduler's goroutine. madeFor is the object on
// whose behalf it was made, if that is known.
func (t *kubeTransport) serve(r *kube.Request, madeFor history.Ref) *kube.Response {
	c := t.world.cluster
	c.writer = writer{name: t.replica.Process.Name(), isController: true, madeFor: madeFor}
	response := c.server.Do(r)
	if response.Watch != nil {
		t.replica.watches = append(slices.DeleteFunc(t.replica.watches, (*kube.Watch).Closed), response.Watch)
		t.delayEvents(response.Watch, r.Kind)
	}
	return response
}

// delayEvents delivers each event of a watch after the scenario's watch delay, but never ahead of an earlier one.
func (t *kubeTransport) delayEvents(watch *kube.Watch, kind string) {
	w := t.world
	var deliverAt time.Duration
	watch.OnEvent(func() {
		delay := inject.DrawLag(w.sim, fault.WatchDelay, kind+" "+w.cluster.writer.name, w.spec.Kube.WatchDelay)
		deliverAt = max(deliverAt, w.sim.Now()+delay)
		w.cluster.watchesBusyUntil = max(w.cluster.watchesBusyUntil, deliverAt+time.Nanosecond)
		t.replica.Process.After(deliverAt-w.sim.Now(), watch.Release)
	})
}
