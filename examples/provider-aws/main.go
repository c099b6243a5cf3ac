// Command provider-aws is soaksim with three controllers of Crossplane's provider-aws, unmodified, as its target.
package main

import (
	"errors"
	"path/filepath"
	"reflect"
	goruntime "runtime"
	"time"

	ec2api "github.com/crossplane-contrib/provider-aws/apis/ec2/v1beta1"
	awsapi "github.com/crossplane-contrib/provider-aws/apis/v1beta1"
	"github.com/crossplane-contrib/provider-aws/pkg/controller/ec2/internetgateway"
	"github.com/crossplane-contrib/provider-aws/pkg/controller/ec2/routetable"
	"github.com/crossplane-contrib/provider-aws/pkg/controller/ec2/vpc"
	"github.com/crossplane/crossplane-runtime/pkg/controller"
	"github.com/crossplane/crossplane-runtime/pkg/logging"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/soaksim/soaksim/cli"
	"github.com/soaksim/soaksim/fakecloud/ec2"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

// setup calls the provider's own set-up functions, with the defaults of its flags.
func setup(mgr manager.Manager, _ soak.Env) error {
	o := controller.DefaultOptions()
	o.Logger = logging.NewLogrLogger(mgr.GetLogger())
	o.MaxConcurrentReconciles = 10
	return errors.Join(vpc.SetupVPC(mgr, o), internetgateway.SetupInternetGateway(mgr, o), routetable.SetupRouteTable(mgr, o))
}

// crd returns the path of a CRD in the very copy of the provider that this program was compiled from.
func crd(name string) string {
	entry := reflect.ValueOf(vpc.SetupVPC).Pointer()
	source, _ := goruntime.FuncForPC(entry).FileLine(entry)
	return filepath.Join(filepath.Dir(source), "../../../../package/crds", name+".yaml")
}

func main() {
	types := runtime.NewScheme()
	utilruntime.Must(errors.Join(scheme.AddToScheme(types), ec2api.SchemeBuilder.AddToScheme(types), awsapi.SchemeBuilder.AddToScheme(types)))
	cli.Main(&soak.Target{
		Name: "provider-aws", Scheme: types, Setup: setup, API: ec2.API{},
		CRDs: []string{
			crd("ec2.aws.crossplane.io_vpcs"), crd("ec2.aws.crossplane.io_internetgateways"), crd("ec2.aws.crossplane.io_routetables"),
			crd("aws.crossplane.io_providerconfigs"), crd("aws.crossplane.io_providerconfigusages"),
		},
		Fixtures: []string{"manifests/config.yaml"},
		Objects:  []string{"manifests/network.yaml"},
		Settings: scenarios.Controller{GracePeriod: new(3 * time.Minute), PendingAnnotation: new(true)},
	})
}
