package runtime

import (
	"maps"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// Setup adds a controller to mgr for the kind of object that empty is an instance of. The
// controller calls connect in each reconcile to get a client for the external API.
func Setup[T Managed](mgr manager.Manager, empty T, connect Connector[T], opts ...Option) error {
	o, err := newOptions(opts)
	if err != nil {
		return err
	}
	if o.controller.RateLimiter == nil {
		o.controller.RateLimiter = workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](time.Second, time.Minute)
	}
	limiter := newJitteredLimiter(o.controller.RateLimiter)
	o.controller.RateLimiter = limiter
	r := &reconciler[T]{
		options: o, kube: mgr.GetClient(), apiReader: mgr.GetAPIReader(),
		empty: empty, connect: connect, limiter: limiter,
	}
	return builder.ControllerManagedBy(mgr).
		For(empty).
		WithOptions(o.controller).
		WithEventFilter(predicate.Funcs{UpdateFunc: desiredStateChanged}).
		Complete(r)
}

// desiredStateChanged reports whether an update of an object should start a reconcile. It
// ignores the annotations that a failing create writes, which would otherwise defeat its
// backoff.
func desiredStateChanged(e event.UpdateEvent) bool {
	haltCleared := hasPending(e.ObjectOld) && !hasPending(e.ObjectNew)
	before, after := maps.Clone(e.ObjectOld.GetAnnotations()), maps.Clone(e.ObjectNew.GetAnnotations())
	for _, key := range []string{annotationPending, annotationFailed, annotationAttempt} {
		delete(before, key)
		delete(after, key)
	}
	return haltCleared || !maps.Equal(before, after) ||
		e.ObjectOld.GetUID() != e.ObjectNew.GetUID() ||
		e.ObjectOld.GetGeneration() != e.ObjectNew.GetGeneration() ||
		!maps.Equal(e.ObjectOld.GetLabels(), e.ObjectNew.GetLabels())
}
