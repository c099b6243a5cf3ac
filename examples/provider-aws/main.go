// Command provider-aws is soaksim with controllers of Crossplane's provider-aws, unmodified, as its targets.
package main

import (
	"errors"
	"path/filepath"
	"reflect"
	goruntime "runtime"
	"time"

	cloudfrontapi "github.com/crossplane-contrib/provider-aws/apis/cloudfront/v1alpha1"
	ec2api "github.com/crossplane-contrib/provider-aws/apis/ec2/v1beta1"
	iamapi "github.com/crossplane-contrib/provider-aws/apis/iam/v1beta1"
	kmsapi "github.com/crossplane-contrib/provider-aws/apis/kms/v1alpha1"
	awsapi "github.com/crossplane-contrib/provider-aws/apis/v1beta1"
	"github.com/crossplane-contrib/provider-aws/pkg/controller/cloudfront/distribution"
	"github.com/crossplane-contrib/provider-aws/pkg/controller/ec2/internetgateway"
	"github.com/crossplane-contrib/provider-aws/pkg/controller/ec2/routetable"
	"github.com/crossplane-contrib/provider-aws/pkg/controller/ec2/vpc"
	"github.com/crossplane-contrib/provider-aws/pkg/controller/iam/policy"
	"github.com/crossplane-contrib/provider-aws/pkg/controller/iam/role"
	"github.com/crossplane-contrib/provider-aws/pkg/controller/iam/rolepolicyattachment"
	"github.com/crossplane-contrib/provider-aws/pkg/controller/kms/alias"
	"github.com/crossplane-contrib/provider-aws/pkg/controller/kms/key"
	"github.com/crossplane/crossplane-runtime/pkg/controller"
	"github.com/crossplane/crossplane-runtime/pkg/logging"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/soaksim/soaksim/cli"
	"github.com/soaksim/soaksim/fakecloud/aws"
	"github.com/soaksim/soaksim/fakecloud/ec2"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

func main() {
	network := newTarget("provider-aws", "network", vpc.SetupVPC, internetgateway.SetupInternetGateway, routetable.SetupRouteTable)
	network.API = ec2.API{}
	network.CRDs = crds("ec2", "vpcs", "internetgateways", "routetables")
	network.Settings.GracePeriod = new(3 * time.Minute)

	cdn := newTarget("cloudfront", "distribution", distribution.SetupDistribution, setupUser)
	cdn.API = aws.API{Services: []aws.Service{aws.CloudFront()}}
	cdn.CRDs, cdn.Kinds = crds("cloudfront", "distributions"), cloudFrontKinds

	keys := newTarget("kms", "key", key.SetupKey, alias.SetupAlias)
	keys.API = aws.API{Services: []aws.Service{aws.KMS()}}
	keys.CRDs, keys.Kinds = crds("kms", "keys", "aliases"), kmsKinds

	roles := newTarget("iam", "role", role.SetupRole, policy.SetupPolicy, rolepolicyattachment.SetupRolePolicyAttachment)
	roles.API = aws.API{Services: []aws.Service{aws.IAM()}}
	roles.CRDs, roles.Kinds = crds("iam", "roles", "policies", "rolepolicyattachments"), iamKinds

	cli.Main(network, cdn, keys, roles)
}

// newTarget returns a target that calls some of the provider's own set-up functions, with the defaults of its flags.
func newTarget(name, manifest string, setups ...func(manager.Manager, controller.Options) error) *soak.Target {
	types := runtime.NewScheme()
	utilruntime.Must(errors.Join(
		scheme.AddToScheme(types), awsapi.SchemeBuilder.AddToScheme(types), ec2api.SchemeBuilder.AddToScheme(types),
		cloudfrontapi.AddToScheme(types), kmsapi.AddToScheme(types), iamapi.SchemeBuilder.AddToScheme(types),
	))
	return &soak.Target{
		Name: name, Scheme: types, Fixtures: []string{"manifests/config.yaml"}, Objects: []string{"manifests/" + manifest + ".yaml"},
		// These are crossplane-runtime's defaults.
		Settings: scenarios.Controller{GracePeriod: new(30 * time.Second), PendingAnnotation: new(true)},
		Setup: func(mgr manager.Manager, _ soak.Env) (err error) {
			o := controller.DefaultOptions()
			o.Logger = logging.NewLogrLogger(mgr.GetLogger())
			o.MaxConcurrentReconciles = 10
			for _, setup := range setups {
				err = errors.Join(err, setup(mgr, o))
			}
			return err
		},
	}
}

// crds returns the paths of some CRDs of a service, and of those that every service needs. They are in the very copy
// of the provider that this program was compiled from.
func crds(service string, plurals ...string) []string {
	entry := reflect.ValueOf(vpc.SetupVPC).Pointer()
	source, _ := goruntime.FuncForPC(entry).FileLine(entry)
	folder := filepath.Join(filepath.Dir(source), "../../../../package/crds")
	var paths []string
	for _, plural := range plurals {
		paths = append(paths, filepath.Join(folder, service+".aws.crossplane.io_"+plural+".yaml"))
	}
	return append(paths, filepath.Join(folder, "aws.crossplane.io_providerconfigs.yaml"), filepath.Join(folder, "aws.crossplane.io_providerconfigusages.yaml"))
}
