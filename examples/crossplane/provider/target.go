// Package provider is the target "provider": a whole Crossplane provider, laid
// out as the provider template is. Only this file and cloud.go know of soaksim.
package provider

import (
	"embed"
	"time"

	xpcontroller "github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/feature"
	"github.com/crossplane/crossplane-runtime/v2/pkg/gate"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/soaksim/soaksim/examples/crossplane/provider/apis"
	"github.com/soaksim/soaksim/examples/crossplane/provider/internal/controller"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

// reconcilesPerSecond is the limit that all the controllers share.
const reconcilesPerSecond = 10

//go:embed package/crds examples
var files embed.FS

// Target returns the target. Each of its object sets is a Network and a Server in it.
func Target() *soak.Target {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(corev1.AddToScheme, apiextensionsv1.AddToScheme, apis.AddToScheme)
	utilruntime.Must(builder.AddToScheme(scheme))
	return &soak.Target{
		Name: "provider", Scheme: scheme, Setup: setup, API: cloudAPI(), Files: files,
		CRDs: []string{"package/crds"}, Fixtures: []string{"examples/config.yaml"}, Objects: []string{"examples/server.yaml"},
		Settings: scenarios.Controller{
			PollInterval: new(time.Minute), Workers: new(4),
			// The provider leaves these as upstream has them.
			GracePeriod: new(30 * time.Second), PendingAnnotation: new(true), RetryWrites: new(true), DeterministicName: new(false),
			Disconnect: new(true), Recovery: new(scenarios.RecoveryNone), Backoff: new(scenarios.Between(time.Second, time.Minute)),
		},
		Honours: []string{"pollInterval", "workers"},
	}
}

// setup does what a provider's main does between building its manager and starting it.
func setup(mgr ctrl.Manager, env soak.Env) error {
	features := &feature.Flags{}
	features.Enable(feature.EnableBetaManagementPolicies)
	return controller.SetupGated(mgr, xpcontroller.Options{
		Logger:                  logging.NewLogrLogger(mgr.GetLogger()),
		Features:                features,
		Gate:                    &gate.Gate[schema.GroupVersionKind]{},
		GlobalRateLimiter:       ratelimiter.NewGlobal(reconcilesPerSecond),
		PollInterval:            *env.Settings.PollInterval,
		MaxConcurrentReconciles: *env.Settings.Workers,
	})
}
