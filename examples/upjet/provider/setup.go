// Package provider is a small Crossplane provider on upjet and the Terraform plugin SDK. Its one kind, Cluster,
// is created asynchronously, under an ID that the cloud chooses. It knows nothing of soaksim.
package provider

import (
	"context"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/config"
	upjet "github.com/crossplane/upjet/v2/pkg/controller"
	"github.com/crossplane/upjet/v2/pkg/controller/handler"
	"github.com/crossplane/upjet/v2/pkg/metrics"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

const resourceType = "cumulus_cluster"

// Setup adds the controller of Clusters to a manager, with the options that upjet's generator gives an asynchronous kind.
func Setup(mgr manager.Manager) error {
	o := controller.DefaultOptions()
	o.Logger = logging.NewLogrLogger(mgr.GetLogger())
	o.MaxConcurrentReconciles = 10

	operations := upjet.NewOperationStore(o.Logger)
	events := handler.NewEventHandler(handler.WithLogger(o.Logger))
	finalizer := resource.NewAPIFinalizer(mgr.GetClient(), managed.FinalizerName)
	reconciler := managed.NewReconciler(mgr, resource.ManagedKind(clusterKind),
		managed.WithExternalConnector(newConnector(mgr, o, operations, events)),
		managed.WithFinalizer(upjet.NewOperationTrackerFinalizer(operations, finalizer)),
		managed.WithInitializers(), // The cloud chooses the external name.
		managed.WithLogger(o.Logger),
		managed.WithTimeout(3*time.Minute),
		managed.WithPollInterval(o.PollInterval),
		managed.WithPollJitterHook(o.PollInterval/20),
	)
	return builder.ControllerManagedBy(mgr).
		Named(managed.ControllerName(clusterKind.String())).
		WithOptions(o.ForControllerRuntime()).
		WithEventFilter(resource.DesiredStateChanged()).
		Watches(&Cluster{}, events).
		Complete(reconciler)
}

// newConnector returns upjet's connector, which runs the Terraform resource's functions in the background.
func newConnector(mgr manager.Manager, o controller.Options, operations *upjet.OperationTrackerStore, events *handler.EventHandler) managed.ExternalConnector {
	cloud := newCloudClient()
	configure := func(context.Context, client.Client, resource.Managed) (terraform.Setup, error) {
		return terraform.Setup{Meta: cloud}, nil
	}
	cluster := config.DefaultResource(resourceType, clusterResource(), nil /* framework resource */, nil /* documentation */)
	cluster.ExternalName = config.IdentifierFromProvider
	callbacks := upjet.NewAPICallbacks(mgr, resource.ManagedKind(clusterKind), upjet.WithEventHandler(events), upjet.WithStatusUpdates(false))
	return upjet.NewTerraformPluginSDKAsyncConnector(mgr.GetClient(), operations, configure, cluster,
		upjet.WithTerraformPluginSDKAsyncLogger(o.Logger),
		upjet.WithTerraformPluginSDKAsyncConnectorEventHandler(events),
		upjet.WithTerraformPluginSDKAsyncCallbackProvider(callbacks),
		upjet.WithTerraformPluginSDKAsyncMetricRecorder(metrics.NewMetricRecorder(clusterKind, mgr, o.PollInterval)),
	)
}
