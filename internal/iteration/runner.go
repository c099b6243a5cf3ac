package iteration

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/soaksim/soaksim/internal/controller"
	"github.com/soaksim/soaksim/internal/controller/instrument"
	"github.com/soaksim/soaksim/internal/controller/network"
	"github.com/soaksim/soaksim/internal/kube"
)

// A Runner plays one target's iterations in this OS process. It plays one at a time, and a
// process can have only one Runner, because the libraries' randomness and hooks are global.
type Runner struct {
	target *Target
	// loopback is nil for a target without an HTTP API.
	loopback *network.Loopback
	// current is the world that is being played, or nil.
	current atomic.Pointer[world]
	// mapper is shared by all processes, which saves each from decoding discovery again.
	mapper meta.RESTMapper
	// tracksFieldOwners is set once the API server must keep managedFields. That costs a third of
	// an iteration, and few controllers need it. So it is off until the first server-side apply,
	// which sets needsFieldOwners and has its iteration start over.
	tracksFieldOwners bool
	needsFieldOwners  atomic.Bool
}

// NewRunner returns a Runner. It replaces the global hooks of the OS process for good.
func NewRunner(target *Target) (*Runner, error) {
	r := &Runner{target: target, tracksFieldOwners: target.ManagedFields}
	controller.ReplaceGlobals()
	network.Guard(r.routeRequest, r.refuseInCurrentWorld)
	var err error
	r.mapper, err = controller.NewMapper(discoveryTransport{target.Types})
	if err == nil && target.API != nil {
		r.loopback, err = network.Listen(r.refuseInCurrentWorld)
	}
	return r, err
}

// Play runs one iteration.
func (r *Runner) Play(t *testing.T, it Iteration) Outcome {
	out := r.playInBubble(t, it)
	if !r.tracksFieldOwners && r.needsFieldOwners.Load() {
		r.tracksFieldOwners = true
		return r.playInBubble(t, it)
	}
	return out
}

// playInBubble plays an iteration in a synctest bubble of its own, which gives it virtual time.
func (r *Runner) playInBubble(t *testing.T, it Iteration) (out Outcome) {
	defer func() {
		r.current.Store(nil)
		// synctest panics at the end of a bubble in which a goroutine is still blocked.
		if value := recover(); value != nil {
			if !strings.HasPrefix(fmt.Sprint(value), "deadlock: main bubble goroutine has exited") {
				panic(value)
			}
			out.LeftGoroutines = true
		}
	}()
	synctest.Test(t, func(*testing.T) {
		instrument.Seed(it.Seed)
		w := newWorld(r, it)
		r.current.Store(w)
		out = w.play()
	})
	return out
}

// routeRequest sends a request that came through an http.Transport to the fake cloud, on behalf of the process that made it.
func (r *Runner) routeRequest(req *http.Request) (*http.Response, error) {
	w := r.current.Load()
	if w == nil {
		return nil, errors.New("soaksim: no iteration is under way")
	}
	if host := req.URL.Hostname(); network.IsMetadataHost(host) && (r.target.API == nil || !r.target.API.Serves(host)) {
		return nil, network.ErrNoMetadata
	}
	sender := w.deployment.senderOf(req.Context())
	if sender == nil {
		err := fmt.Errorf("%s %s came from no known process: pass the reconcile's context, or use Env.Transport", req.Method, req.URL.Path)
		if !instrument.Active() {
			err = fmt.Errorf("%w. If the function of a timer sent it, %s", err, instrument.Advice)
		}
		w.refuse(err)
		return nil, err
	}
	return sender.cloud.RoundTrip(req)
}

// refuseInCurrentWorld ends the iteration under way, if any, over something that is not modelled.
func (r *Runner) refuseInCurrentWorld(err error) {
	if w := r.current.Load(); w != nil {
		w.refuse(err)
	}
}

// A discoveryTransport answers the requests of the shared REST mapper, which asks only which kinds there are.
type discoveryTransport struct{ types *kube.Types }

func (d discoveryTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	return d.types.Discover(d.types.Parse(req)).HTTP(req), nil
}
