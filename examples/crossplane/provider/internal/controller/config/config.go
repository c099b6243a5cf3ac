// Package config counts the users of each ProviderConfig, and blocks its deletion while it has
// any.
package config

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/providerconfig"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/soaksim/soaksim/examples/crossplane/provider/apis/v1alpha1"
	"github.com/soaksim/soaksim/examples/crossplane/provider/internal/controller/setup"
)

var kinds = resource.ProviderConfigKinds{
	Config: v1alpha1.ProviderConfigKind, Usage: v1alpha1.ProviderConfigUsageKind, UsageList: v1alpha1.ProviderConfigUsageListKind,
}

// SetupGated calls Setup once the CRDs are established.
func SetupGated(mgr ctrl.Manager, o controller.Options) {
	setup.Gated(mgr, o, Setup, kinds.Config, kinds.Usage)
}

// Setup adds the controller of ProviderConfigs.
func Setup(mgr ctrl.Manager, o controller.Options) error {
	name := providerconfig.ControllerName(kinds.Config.GroupKind().String())
	r := providerconfig.NewReconciler(mgr, kinds, providerconfig.WithLogger(o.Logger), providerconfig.WithRecorder(setup.Recorder(mgr, name)))
	return ctrl.NewControllerManagedBy(mgr).For(&v1alpha1.ProviderConfig{}).Named(name).
		Watches(&v1alpha1.ProviderConfigUsage{}, &resource.EnqueueRequestForProviderConfig{Kind: kinds.Config.Kind}).
		WithOptions(o.ForControllerRuntime()).
		Complete(ratelimiter.NewReconciler(name, r, o.GlobalRateLimiter))
}
