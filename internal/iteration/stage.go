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
	"github.com/soaksim/soaksim/internal/controller/network"
)

// A Stage is an OS process made ready to play one target's iterations, one at a
// time, because the libraries' randomness and hooks are global.
type Stage struct {
	target   *Target
	loopback *network.Loopback
	playing  atomic.Pointer[world]
	// mapper saves each new process from decoding discovery again.
	mapper meta.RESTMapper
	// owned is set once the API server must track field ownership. That costs a
	// third of an iteration, and few controllers use it. So the first server-side
	// apply sets needsOwners, and its iteration starts over.
	owned       bool
	needsOwners atomic.Bool
}

// NewStage takes over the OS process's globals, for good.
func NewStage(target *Target) (*Stage, error) {
	s := &Stage{target: target, owned: target.ManagedFields}
	controller.TakeOver()
	network.Guard(s.route, s.refuse)
	var err error
	if s.mapper, err = controller.NewMapper(discovery{s}); err == nil && target.API != nil {
		s.loopback, err = network.Listen(s.refuse)
	}
	return s, err
}

// Play runs one iteration in a bubble of its own.
func (s *Stage) Play(t *testing.T, it Iteration) Outcome {
	out := s.inBubble(t, it)
	if !s.owned && s.needsOwners.Load() {
		s.owned = true
		return s.inBubble(t, it)
	}
	return out
}

func (s *Stage) inBubble(t *testing.T, it Iteration) (out Outcome) {
	defer func() {
		s.playing.Store(nil)
		// synctest panics at the end of a bubble in which a goroutine is still blocked.
		if r := recover(); r != nil {
			if !strings.HasPrefix(fmt.Sprint(r), "deadlock: main bubble goroutine has exited") {
				panic(r)
			}
			out.Strays = true
		}
	}()
	synctest.Test(t, func(*testing.T) {
		w := newWorld(s, it)
		s.playing.Store(w)
		out = w.play()
	})
	return out
}

// route serves a request that came through the default transport.
func (s *Stage) route(r *http.Request) (*http.Response, error) {
	w := s.playing.Load()
	if w == nil {
		return nil, errors.New("soaksim: no iteration is under way")
	}
	replica := w.fleet.sender(r.Context())
	if replica == nil {
		err := fmt.Errorf("%s %s came through the default transport from no known process: pass the reconcile's context, or use Env.Transport", r.Method, r.URL.Path)
		w.refuse(err)
		return nil, err
	}
	return replica.cloud.RoundTrip(r)
}

func (s *Stage) refuse(err error) {
	if w := s.playing.Load(); w != nil {
		w.refuse(err)
	}
}

// discovery is the transport of the shared REST mapper, which asks for nothing else.
type discovery struct{ *Stage }

func (d discovery) RoundTrip(r *http.Request) (*http.Response, error) {
	return d.target.Types.Discover(d.target.Types.Parse(r)).HTTP(r), nil
}
