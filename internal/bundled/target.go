// Package bundled is the controller that soaksim ships with, as the target named "runtime": a
// provider of networks, built on package runtime. It has no access to the simulator that a
// user's controller lacks.
package bundled

import (
	"embed"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/runtime"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

//go:embed *.yaml
var files embed.FS

// Target describes the bundled controller to soaksim: its CRD, its sample object, its default
// settings, and which settings a scenario can change.
func Target() *soak.Target {
	return &soak.Target{
		Name: "runtime", Scheme: Scheme(), Setup: setup,
		Files: files, CRDs: []string{"crd.yaml"}, Objects: []string{"network.yaml"},
		Resources: []fakecloud.Kind{{Name: vpcKind, DriftField: sizeField}},
		Kinds:     []soak.Kind{{Name: "Network", Wants: desiredFields, Edit: resize}},
		Settings: scenarios.Controller{
			GracePeriod: new(30 * time.Second), PendingAnnotation: new(true), RetryWrites: new(true), DeterministicName: new(false),
			PollInterval: new(time.Minute), Disconnect: new(true), Recovery: new(scenarios.RecoveryNone), SearchBound: new(5 * time.Minute),
			Backoff: new(scenarios.Between(time.Second, time.Minute)), Workers: new(1),
		},
		Honours: []string{
			"gracePeriod", "pendingAnnotation", "retryWrites", "deterministicName", "pollInterval",
			"disconnect", "recovery", "searchBound", "backoff", "workers", "clockOffset",
		},
	}
}

// setup adds the controller to a manager, with the scenario's settings as options of the
// runtime.
func setup(mgr manager.Manager, env soak.Env) error {
	s := env.Settings
	return runtime.Setup(mgr, &Network{}, Connector(env.Cloud),
		runtime.WithClock(env.Clock),
		runtime.WithGracePeriod(*s.GracePeriod),
		runtime.WithPendingAnnotation(*s.PendingAnnotation),
		runtime.WithWriteRetries(*s.RetryWrites),
		runtime.WithNameAsExternalName(env.Cloud.Features().NamedIDs),
		runtime.WithDeterministicName(*s.DeterministicName),
		runtime.WithPollInterval(*s.PollInterval),
		runtime.WithDisconnect(*s.Disconnect),
		runtime.WithRecovery(runtime.Recovery(*s.Recovery)),
		runtime.WithSearchBound(*s.SearchBound),
		runtime.WithControllerOptions(controller.Options{
			MaxConcurrentReconciles: *s.Workers,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](s.Backoff.Min, s.Backoff.Max),
		}),
	)
}

// desiredFields returns the fields that a Network's VPC must have once it is up to date.
func desiredFields(o *unstructured.Unstructured) map[string]string {
	size, _, _ := unstructured.NestedInt64(o.Object, "spec", "size")
	return map[string]string{sizeField: fmt.Sprint(size)}
}

// resize makes a scenario's nth edit of a Network. It sets a size that differs from the
// manifest's and from every other edit's.
func resize(o *unstructured.Unstructured, nth int) {
	// This cannot fail, because the CRD requires the spec to be an object.
	_ = unstructured.SetNestedField(o.Object, int64(100+nth), "spec", "size")
}
