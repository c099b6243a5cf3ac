package iteration

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/controller"
	"github.com/soaksim/soaksim/internal/kube"
	"github.com/soaksim/soaksim/sim"
)

var kubeOps = map[kube.Verb]history.Op{
	kube.Get: history.KubeGet, kube.List: history.KubeList, kube.WatchVerb: history.KubeWatch,
	kube.Create: history.KubeCreate, kube.Update: history.KubeUpdate, kube.Patch: history.KubePatch,
	kube.Delete: history.KubeDelete, kube.DeleteCollection: history.KubeDelete,
}

// A kubeTransport carries one process's requests to the API server.
type kubeTransport struct {
	w       *world
	replica *replica
}

func (t *kubeTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	r := t.w.target.Types.Parse(req)
	response, err := t.send(req.Context(), r)
	switch {
	case errors.Is(err, sim.ErrAmbiguous):
		response = kube.Failure(apierrors.NewInternalError(err))
	case errors.Is(err, sim.ErrRejected):
		response = kube.Failure(apierrors.NewForbidden(schema.GroupResource{Group: r.Group, Resource: r.Kind}, r.Name, err))
	case err != nil:
		return nil, err
	case response.Unsupported != "":
		t.w.refuse(errors.New("the API server model refused a request: " + response.Unsupported))
	case response.Watch != nil:
		context.AfterFunc(req.Context(), response.Watch.Break)
	}
	if (response.Code >= http.StatusBadRequest || isLease(r)) && !t.replica.Process.Dead() {
		controller.ReseedJitter()
	}
	return response.HTTP(req), nil
}

func isLease(r *kube.Request) bool { return r.Kind == "Lease" && r.Group == "coordination.k8s.io" }

func (t *kubeTransport) send(ctx context.Context, r *kube.Request) (*kube.Response, error) {
	switch {
	case r.Verb == kube.Discovery:
		// The REST mapper holds a mutex across discovery, so any wait here could stop the clock.
		return t.w.target.Types.Discover(r), nil
	case r.Applies() && !t.w.owned:
		t.w.needsOwners.Store(true)
		t.w.sim.Stop()
		t.replica.Process.Turn("apply", nil)
		return nil, sim.ErrCutOff
	case r.Kind == "Event" && (r.Group == "" || r.Group == "events.k8s.io"):
		// Recorders write from racing goroutines, and nothing that is judged depends on them.
		var response *kube.Response
		if !t.replica.Process.Turn("event", func() { response = t.serve(r) }) {
			return nil, sim.ErrCutOff
		}
		return response, nil
	case isLease(r):
		return t.sendLease(ctx, r)
	}
	var response *kube.Response
	request := t.request(r)
	request.Arrive = func(call *history.Call) { t.w.cluster.arrive(r, call) }
	request.Serve = func(call *history.Call) {
		response = t.serve(r)
		if call.Outcome = history.OK; response.Code >= http.StatusBadRequest {
			call.Outcome = string(response.Reason)
		}
	}
	if err := t.replica.Process.Call(ctx, request); err != nil {
		return nil, err
	}
	return response, nil
}

// sendLease keeps leader election out of the history and of faults' counts.
// Outages and pauses still reach it.
func (t *kubeTransport) sendLease(ctx context.Context, r *kube.Request) (*kube.Response, error) {
	var response *kube.Response
	request := t.request(r)
	request.Background = true
	request.Serve = func(call *history.Call) {
		if response = kube.Failure(apierrors.NewInternalError(sim.ErrAmbiguous)); !t.w.faults.Down(call.Op) {
			response = t.serve(r)
		}
	}
	if err := t.replica.Process.Call(ctx, request); err != nil {
		time.Sleep(time.Duration(t.replica.denial.Swap(0)))
		return nil, err
	}
	return response, nil
}

func (t *kubeTransport) request(r *kube.Request) sim.Request {
	op := kubeOps[r.Verb]
	if r.Subresource == "status" && r.Verb != kube.Get {
		op = history.KubeStatus
	}
	return sim.Request{Call: &history.Call{Op: op, Kind: r.Kind, Name: r.Name}, Setting: "kube.latency", Latency: t.w.spec.Kube.Latency}
}

func (t *kubeTransport) serve(r *kube.Request) *kube.Response {
	c := t.w.cluster
	c.writer = t.replica.Process.Name()
	response := c.server.Do(r)
	if response.Watch != nil {
		t.delay(response.Watch, r.Kind)
	}
	return response
}

// delay lets a watch's events through late, in order.
func (t *kubeTransport) delay(watch *kube.Watch, kind string) {
	w := t.w
	t.replica.watches = append(slices.DeleteFunc(t.replica.watches, (*kube.Watch).Closed), watch)
	var last time.Duration
	watch.OnEvent(func() {
		due := w.sim.Now()
		if w.sim.Chaos() {
			due += w.sim.Draw("kube.watchDelay", kind+" "+w.cluster.writer, w.spec.Kube.WatchDelay)
		}
		last = max(last, due)
		w.cluster.restless = max(w.cluster.restless, last+1)
		t.replica.Process.After(last-w.sim.Now(), watch.Release)
	})
}
