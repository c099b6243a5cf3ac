// Package setup holds what the provider's controllers have in common.
package setup

import (
	"context"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/feature"
	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/soaksim/soaksim/examples/crossplane/provider/internal/clients"
)

// Gated calls start once the CRDs of all the kinds are established.
func Gated(mgr ctrl.Manager, o controller.Options, start func(ctrl.Manager, controller.Options) error, kinds ...schema.GroupVersionKind) {
	o.Gate.Register(func() {
		// The manager is running by now, so there is no caller to return the error to.
		if err := start(mgr, o); err != nil {
			panic(fmt.Errorf("starting the controller of %s: %w", kinds[0].Kind, err))
		}
	}, kinds...)
}

// Recorder returns a controller's event recorder.
func Recorder(mgr ctrl.Manager, name string) event.Recorder {
	return event.NewAPIRecorder(mgr.GetEventRecorderFor(name)) //nolint:staticcheck // crossplane-runtime takes only the older recorder.
}

// Managed adds Crossplane's managed reconciler for the kind of mg. In each reconcile it
// connects to the cloud with the object's ProviderConfig, and passes the client to
// newExternal.
func Managed[T resource.ModernManaged](mgr ctrl.Manager, o controller.Options, mg T, newExternal func(clients.Client) managed.TypedExternalClient[T]) error {
	connect := func(ctx context.Context, mg T) (managed.TypedExternalClient[T], error) {
		api, err := clients.Connect(ctx, mgr.GetClient(), mg)
		return newExternal(api), err
	}
	kind := resource.MustGetKind(mg, mgr.GetScheme())
	name := managed.ControllerName(kind.GroupKind().String())
	options := []managed.ReconcilerOption{
		managed.WithTypedExternalConnector(managed.TypedExternalConnectorFn[T](connect)),
		// The cloud picks IDs, and the default would make the object's name its external name.
		managed.WithInitializers(),
		managed.WithPollInterval(o.PollInterval),
		managed.WithLogger(o.Logger.WithValues("controller", name)),
		managed.WithRecorder(Recorder(mgr, name)),
	}
	if o.Features.Enabled(feature.EnableBetaManagementPolicies) {
		options = append(options, managed.WithManagementPolicies())
	}
	r := managed.NewReconciler(mgr, resource.ManagedKind(kind), options...)
	return ctrl.NewControllerManagedBy(mgr).For(mg).Named(name).
		WithOptions(o.ForControllerRuntime()).
		WithEventFilter(resource.DesiredStateChanged()).
		Complete(ratelimiter.NewReconciler(name, r, o.GlobalRateLimiter))
}
