// Package plain is the target "crossplane": the managed reconciler of upstream
// crossplane-runtime, unmodified, with the smallest provider that can use it.
package plain

import (
	"embed"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

//go:embed *.yaml
var files embed.FS

// Target returns the target. Its settings are upstream's defaults.
func Target() *soak.Target {
	return &soak.Target{
		Name: "crossplane", Scheme: Scheme(), Setup: setup,
		Files: files, CRDs: []string{"crd.yaml"}, Objects: []string{"network.yaml"},
		Resources: []fakecloud.Kind{{Name: vpc, DriftField: sizeField}},
		Kinds:     []soak.Kind{{Name: "Network", Wants: wantedFields, Edit: resize}},
		Settings: scenarios.Controller{
			GracePeriod: new(30 * time.Second), DeterministicName: new(false), PollInterval: new(time.Minute),
			Backoff: new(scenarios.Between(time.Second, time.Minute)), Workers: new(1),
			// Upstream has no switch for these.
			PendingAnnotation: new(true), RetryWrites: new(true), Disconnect: new(true), Recovery: new(scenarios.RecoveryNone),
		},
		Honours: []string{"gracePeriod", "deterministicName", "pollInterval", "backoff", "workers"},
	}
}

// setup adds the controller of Networks to a manager, with the scenario's settings.
func setup(mgr manager.Manager, env soak.Env) error {
	s := env.Settings
	return builder.ControllerManagedBy(mgr).
		Named(managed.ControllerName(networkKind.GroupKind().String())).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: *s.Workers,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](s.Backoff.Min, s.Backoff.Max),
		}).
		WithEventFilter(resource.DesiredStateChanged()).
		For(&Network{}).
		Complete(Reconciler(mgr, env.Cloud, s))
}

// Reconciler returns upstream's reconciler of Networks.
func Reconciler(mgr manager.Manager, cloud fakecloud.Cloud, s scenarios.Controller) reconcile.Reconciler {
	options := []managed.ReconcilerOption{
		managed.WithTypedExternalConnector(connector{cloud: cloud}),
		managed.WithCreationGracePeriod(*s.GracePeriod),
		managed.WithDeterministicExternalName(*s.DeterministicName),
		managed.WithPollInterval(*s.PollInterval),
	}
	if !cloud.Features().NamedIDs {
		// The cloud picks IDs, so the default initializer, which makes the object's name its external
		// name, is switched off. Real providers do the same.
		options = append(options, managed.WithInitializers())
	}
	return managed.NewReconciler(mgr, resource.ManagedKind(networkKind), options...)
}

// wantedFields returns the fields that a Network's spec asks its cloud resource to have.
func wantedFields(o *unstructured.Unstructured) map[string]string {
	size, _, _ := unstructured.NestedInt64(o.Object, "spec", "forProvider", "size")
	return map[string]string{sizeField: fmt.Sprint(size)}
}

// resize makes the nth change to a Network's spec for the edit fault, each with a new size.
func resize(o *unstructured.Unstructured, nth int) {
	o.Object["spec"] = map[string]any{"forProvider": map[string]any{"size": int64(100 + nth)}}
}
