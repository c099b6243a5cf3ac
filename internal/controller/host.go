// Package controller runs a real controller-runtime manager as a simulated process. It holds every hook
// into controller-runtime and client-go: those that tell which object is being reconciled, and those that
// take out whatever would make two runs of one seed differ.
package controller

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/iteration/recording"
)

// A Host runs one manager, with the target's controllers on it, as one simulated process.
type Host struct {
	Sim     *recording.Sim
	Process *recording.Process
	// Kube carries the manager's requests to the API server.
	Kube   http.RoundTripper
	Mapper meta.RESTMapper
	Scheme *runtime.Scheme
	// Options, if set, applies the user's own manager options.
	Options        func(*manager.Options)
	Setup          func(manager.Manager) error
	LeaderElection bool
	// DefaultWorkers is the number of workers for the controllers that set none of their own. Zero leaves that
	// to the manager.
	DefaultWorkers int
	// WrapContext, if set, adds to the contexts that the manager hands out.
	WrapContext func(context.Context) context.Context
	// Identify completes the name of the object that a reconcile is for, given the name of its controller.
	// For a guess that fits no object it returns the zero Ref. It is called on the scheduler's goroutine.
	Identify func(ref history.Ref, controller string, isGuess bool) history.Ref
	// Refuse ends the iteration over something that is not modelled. Any goroutine may call it.
	Refuse func(error)
	// TieGoroutines ties the goroutines that a reconcile starts to its object.
	TieGoroutines bool
	// OnWebhook is called, from any goroutine, with the path of each webhook that is registered.
	OnWebhook func(path string)

	// workers adds up the workers of the controllers that have started.
	workers atomic.Int64
	// objectByGoroutine maps the ID of each worker goroutine to the object that it last began to reconcile.
	objectByGoroutine objectMap[string]
	// objectByReconcile maps the ID of each reconcile to its object.
	objectByReconcile objectMap[types.UID]
	// renewDeadline is a time.Duration, which RenewDeadline describes.
	renewDeadline atomic.Int64
}

// Run builds the manager and runs it until it stops. Call it on a goroutine of the process.
func (h *Host) Run() error {
	options := h.managerOptions()
	if err := wrapInformerConstructor(&options.Cache, h.orderInformers); err != nil {
		return err
	}
	mgr, err := manager.New(restConfig(h.Kube), options)
	if err != nil {
		return fmt.Errorf("building the manager: %w", err)
	}
	decodeOnce(mgr)
	hooking := &hookingManager{Manager: mgr, host: h}
	if err := h.Setup(hooking); err != nil {
		return fmt.Errorf("the target's Setup: %w", err)
	}
	hooking.learnKinds()
	if err := mgr.Start(h.Process.Context()); err != nil {
		return fmt.Errorf("the manager stopped: %w", err)
	}
	return nil
}

// restConfig returns a client configuration that sends everything through a transport, with no rate limit.
func restConfig(kube http.RoundTripper) *rest.Config {
	return &rest.Config{Host: "http://kube.soaksim.invalid", Transport: kube, QPS: -1, UserAgent: "controller"}
}

// Workers returns how many reconciles the process can run at once.
func (h *Host) Workers() int { return max(int(h.workers.Load()), h.DefaultWorkers, 1) }

// defaultRenewDeadline is controller-runtime's.
const defaultRenewDeadline = 10 * time.Second

// RenewDeadline returns how long the manager tries to renew its lease before it stops leading, or zero
// without leader election.
func (h *Host) RenewDeadline() time.Duration { return time.Duration(h.renewDeadline.Load()) }

// managerOptions returns the user's manager options, with the simulator's hooks added and without anything
// that would reach outside the simulation.
func (h *Host) managerOptions() manager.Options {
	o := manager.Options{Scheme: h.Scheme}
	if h.Options != nil {
		h.Options(&o)
	}
	if o.MapperProvider == nil {
		o.MapperProvider = func(*rest.Config, *http.Client) (meta.RESTMapper, error) { return h.Mapper, nil }
	}
	o.Logger = logr.New(&logSink{host: h})
	setControllerLogger(&o.Controller, o.Logger)
	o.Controller.SkipNameValidation = new(true)
	o.Controller.MaxConcurrentReconciles = cmp.Or(h.DefaultWorkers, o.Controller.MaxConcurrentReconciles)
	o.Metrics = metricsserver.Options{BindAddress: "0"}
	o.HealthProbeBindAddress = ""
	o.PprofBindAddress = ""
	o.WebhookServer = noopWebhookServer{onRegister: h.OnWebhook}
	o.LeaderElection = h.LeaderElection
	o.LeaderElectionID = cmp.Or(o.LeaderElectionID, "soaksim")
	o.LeaderElectionNamespace = "default"
	o.LeaderElectionConfig = nil
	if h.LeaderElection {
		h.renewDeadline.Store(int64(*cmp.Or(o.RenewDeadline, new(defaultRenewDeadline))))
	}
	o.NewCache = h.makeCachesStoppable(o.NewCache)

	base := o.BaseContext
	if base == nil {
		base = context.Background
	}
	if h.WrapContext != nil {
		o.BaseContext = func() context.Context { return h.WrapContext(base()) }
	}
	return o
}

// makeCachesStoppable wraps a cache constructor, which may be nil for the default one, so that it returns
// a stoppableCache.
func (h *Host) makeCachesStoppable(build cache.NewCacheFunc) cache.NewCacheFunc {
	if build == nil {
		build = cache.New
	}
	return func(config *rest.Config, o cache.Options) (cache.Cache, error) {
		c, err := build(config, o)
		if err != nil {
			return nil, err
		}
		return stoppableCache{Cache: c, processContext: h.Process.Context()}, nil
	}
}

// A stoppableCache claims to have synced as soon as its process is told to stop. A manager that is
// cancelled while it waits for its cache would otherwise spin in a busy loop, which stops virtual time.
type stoppableCache struct {
	cache.Cache
	processContext context.Context
}

func (c stoppableCache) WaitForCacheSync(ctx context.Context) bool {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.processContext, cancel)()
	return c.Cache.WaitForCacheSync(ctx) || c.processContext.Err() != nil
}
