package main

import (
	"context"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/soaksim/soaksim/examples/crossplane/plain"
)

var networkKind = schema.GroupVersionKind{Group: "soaksim.io", Version: "v1", Kind: "Network"}

// runFloor plays the workload once under a real manager in virtual time, and returns the
// number of reconciles. It uses nothing of soaksim: no schema, scheduler, history or check, so
// its cost is the least that any simulation with a real manager can have. Like soaksim, it
// runs without discovery and without the queue's metrics ticker.
func runFloor(t *testing.T) int {
	var reconciles atomic.Int64
	synctest.Test(t, func(*testing.T) {
		server := &trivialServer{stored: map[string][]byte{}, events: make(chan []byte, 1000)}
		cloud := newMapCloud()
		mgr, err := manager.New(&rest.Config{Host: "http://floor.invalid", Transport: server, QPS: -1}, manager.Options{
			Scheme: target.Scheme, Metrics: metricsserver.Options{BindAddress: "0"},
			MapperProvider: func(*rest.Config, *http.Client) (meta.RESTMapper, error) {
				mapper := meta.NewDefaultRESTMapper(nil)
				mapper.Add(networkKind, meta.RESTScopeRoot)
				return mapper, nil
			},
		})
		exitOnError(err)
		upstream := plain.Reconciler(mgr, cloud, target.Settings)
		exitOnError(builder.ControllerManagedBy(mgr).For(&plain.Network{}).WithEventFilter(resource.DesiredStateChanged()).
			WithOptions(controller.Options{SkipNameValidation: new(true), RateLimiter: ratelimiter.NewController(), NewQueue: unmeteredQueue}).
			Complete(reconcile.Func(func(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
				reconciles.Add(1)
				// A real call to the cloud takes time, in which the cache catches up. This sleep stands in for it.
				time.Sleep(time.Millisecond)
				return upstream.Reconcile(ctx, req)
			})))
		ctx, cancel := context.WithCancel(context.Background())
		go func() { exitOnError(mgr.Start(ctx)) }()
		server.playWorkload()
		cloud.checkDone()
		cancel()
		// Let the goroutines of the manager end, which synctest requires.
		time.Sleep(time.Minute)
	})
	return int(reconciles.Load())
}

// unmeteredQueue returns controller-runtime's usual queue without a name, which switches its
// metrics off.
func unmeteredQueue(_ string, limiter workqueue.TypedRateLimiter[reconcile.Request]) workqueue.TypedRateLimitingInterface[reconcile.Request] {
	return priorityqueue.New("", func(o *priorityqueue.Opts[reconcile.Request]) { o.RateLimiter = limiter })
}
