// Package controller runs a real controller-runtime manager as a simulated process,
// and takes out of it what would make two runs of one seed differ.
package controller

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/sim"
)

// A Host is one process and its manager.
type Host struct {
	Sim     *sim.Sim
	Process *sim.Process
	// Kube carries the manager's requests.
	Kube   http.RoundTripper
	Mapper meta.RESTMapper
	Scheme *runtime.Scheme
	// Options, if set, applies the user's own manager options.
	Options        func(*manager.Options)
	Setup          func(manager.Manager) error
	LeaderElection bool
	// DefaultWorkers is for the controllers that set no number of their own. It may be zero.
	DefaultWorkers int
	// Decorate, if set, adds to the contexts that the manager hands out.
	Decorate func(context.Context) context.Context
	// Resolve completes the name of a reconcile's object, on the scheduler's goroutine.
	Resolve func(history.Ref) history.Ref

	workers atomic.Int64
	working sync.Map
}

// Run builds the manager and runs it until it stops. The process calls it.
func (h *Host) Run() error {
	mgr, err := manager.New(restConfig(h.Kube), h.options())
	if err != nil {
		return fmt.Errorf("building the manager: %w", err)
	}
	if err := h.Setup(mgr); err != nil {
		return fmt.Errorf("the target's Setup: %w", err)
	}
	if err := mgr.Start(h.Process.Context()); err != nil {
		return fmt.Errorf("the manager stopped: %w", err)
	}
	return nil
}

func restConfig(kube http.RoundTripper) *rest.Config {
	return &rest.Config{Host: "http://kube.soaksim.invalid", Transport: kube, QPS: -1, UserAgent: "controller"}
}

// NewMapper returns a REST mapper that any number of hosts, in any bubbles, may share.
func NewMapper(discovery http.RoundTripper) (meta.RESTMapper, error) {
	return apiutil.NewDynamicRESTMapper(restConfig(discovery), &http.Client{Transport: discovery})
}

// Workers returns how many reconciles the process can run at once.
func (h *Host) Workers() int { return max(int(h.workers.Load()), h.DefaultWorkers, 1) }

// options keeps the user's options, less those that would reach outside the simulation.
func (h *Host) options() manager.Options {
	o := manager.Options{Scheme: h.Scheme}
	if h.Options != nil {
		h.Options(&o)
	}
	if o.MapperProvider == nil {
		o.MapperProvider = func(*rest.Config, *http.Client) (meta.RESTMapper, error) { return h.Mapper, nil }
	}
	o.Logger = logr.New(&sink{host: h})
	o.Controller.Logger = o.Logger
	o.Controller.SkipNameValidation = new(true)
	o.Controller.MaxConcurrentReconciles = cmp.Or(h.DefaultWorkers, o.Controller.MaxConcurrentReconciles)
	o.Metrics = metricsserver.Options{BindAddress: "0"}
	o.HealthProbeBindAddress, o.PprofBindAddress = "", ""
	o.WebhookServer = deafWebhooks{}
	o.LeaderElection = h.LeaderElection
	o.LeaderElectionID = cmp.Or(o.LeaderElectionID, "soaksim")
	o.LeaderElectionNamespace, o.LeaderElectionConfig = "default", nil
	o.Cache.NewInformer = h.orderInformers(o.Cache.NewInformer)
	o.NewCache = h.mortalCaches(o.NewCache)

	base := o.BaseContext
	if base == nil {
		base = context.Background
	}
	if h.Decorate != nil {
		o.BaseContext = func() context.Context { return h.Decorate(base()) }
	}
	return o
}

func (h *Host) mortalCaches(build cache.NewCacheFunc) cache.NewCacheFunc {
	if build == nil {
		build = cache.New
	}
	return func(config *rest.Config, o cache.Options) (cache.Cache, error) {
		c, err := build(config, o)
		if err != nil {
			return nil, err
		}
		return mortalCache{Cache: c, life: h.Process.Context()}, nil
	}
}

// A mortalCache calls itself synced once its process is told to stop. A manager
// that is cancelled while it waits for its cache spins until that happens.
type mortalCache struct {
	cache.Cache
	life context.Context
}

func (c mortalCache) WaitForCacheSync(ctx context.Context) bool {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.life, cancel)()
	return c.Cache.WaitForCacheSync(ctx) || c.life.Err() != nil
}
