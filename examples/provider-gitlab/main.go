// Command provider-gitlab is soaksim with five controllers of Crossplane's provider-gitlab, unmodified, as its target.
package main

import (
	"errors"
	"path/filepath"
	"reflect"
	"runtime"
	"time"

	apis "github.com/crossplane-contrib/provider-gitlab/apis/namespaced"
	"github.com/crossplane-contrib/provider-gitlab/pkg/namespaced/controller/groups/groups"
	"github.com/crossplane-contrib/provider-gitlab/pkg/namespaced/controller/projects/accesstokens"
	"github.com/crossplane-contrib/provider-gitlab/pkg/namespaced/controller/projects/deploytokens"
	"github.com/crossplane-contrib/provider-gitlab/pkg/namespaced/controller/projects/hooks"
	"github.com/crossplane-contrib/provider-gitlab/pkg/namespaced/controller/projects/projects"
	"github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/statemetrics"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/soaksim/soaksim/cli"
	"github.com/soaksim/soaksim/fakecloud/rest"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

// setup calls the provider's own set-up functions, with the defaults of its flags.
func setup(mgr manager.Manager, _ soak.Env) error {
	o := controller.DefaultOptions()
	o.MaxConcurrentReconciles = 10
	o.MetricOptions = &controller.MetricOptions{PollStateMetricInterval: 5 * time.Second, MRStateMetrics: statemetrics.NewMRStateMetrics()}
	return errors.Join(groups.SetupGroup(mgr, o), projects.SetupProject(mgr, o), hooks.SetupHook(mgr, o),
		deploytokens.SetupDeployToken(mgr, o), accesstokens.SetupAccessToken(mgr, o))
}

// keepsToken says that a token's value is in the Secret that has the name of its object.
func keepsToken(o *unstructured.Unstructured) []soak.Kept {
	return []soak.Kept{{Field: "token", InSecret: soak.SecretKey{Name: o.GetName(), Key: "token"}}}
}

// extend gives an AccessToken a later date of expiry, which the provider applies by rotating the token.
func extend(o *unstructured.Unstructured, nth int) {
	_ = unstructured.SetNestedField(o.Object, time.Date(2040+nth, 1, 1, 0, 0, 0, 0, time.UTC).Format(time.RFC3339), "spec", "forProvider", "expiresAt")
}

func main() {
	utilruntime.Must(apis.AddToScheme(scheme.Scheme))
	// The CRDs are read from the very copy of the provider that this program was compiled from.
	entry := reflect.ValueOf(apis.AddToScheme).Pointer()
	source, _ := runtime.FuncForPC(entry).FileLine(entry)
	target := soak.Target{
		Name: "provider-gitlab", Scheme: scheme.Scheme, Setup: setup, API: rest.Must(rest.Load("gitlab.yaml")),
		CRDs:     []string{filepath.Join(filepath.Dir(source), "../../package/crds")},
		Fixtures: []string{"manifests/config.yaml"}, Objects: []string{"manifests/project.yaml"},
		Kinds:    []soak.Kind{{Name: "DeployToken", Keeps: keepsToken}, {Name: "AccessToken", Keeps: keepsToken, Edit: extend}},
		Settings: scenarios.Controller{GracePeriod: new(30 * time.Second), PendingAnnotation: new(true)},
	}
	wrongPath := target // Every create of its AccessToken gets 404.
	wrongPath.Name, wrongPath.Objects = "wrong-path", []string{"manifests/wrong-path.yaml"}
	cli.Main(&target, &wrongPath)
}
