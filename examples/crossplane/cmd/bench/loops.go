package main

import (
	"context"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/soaksim/soaksim/examples/crossplane/plain"
)

// newNetwork returns the i-th object of the workload.
func newNetwork(i int) *plain.Network {
	n := &plain.Network{ObjectMeta: metav1.ObjectMeta{Name: "main-" + strconv.Itoa(i)}}
	n.Spec.ForProvider.Size = 16
	return n
}

// fakeClientLoop runs reconcileLoop on controller-runtime's fake client.
func fakeClientLoop() int {
	return reconcileLoop(fake.NewClientBuilder().WithScheme(target.Scheme).WithStatusSubresource(&plain.Network{}).Build())
}

// startEnvtest starts a real API server. It returns a function that runs reconcileLoop on it,
// and one that stops it. It needs KUBEBUILDER_ASSETS, and must be run from the module's root.
func startEnvtest() (once func() int, stop func()) {
	env := &envtest.Environment{CRDDirectoryPaths: []string{"plain/crd.yaml"}, ErrorIfCRDPathMissing: true, UseExistingCluster: new(false)}
	config, err := env.Start()
	exitOnError(err)
	config.QPS = -1 // This switches the client's rate limit off.
	kube, err := client.New(config, client.Options{Scheme: target.Scheme})
	exitOnError(err)
	return func() int { return reconcileLoop(kube) }, func() { exitOnError(env.Stop()) }
}

// reconcileLoop calls the reconciler directly, without a manager and without waiting, and
// returns the number of calls. For each object it makes those of the workload: the create, the
// first observation, one poll for each minute, the delete and the last observation.
func reconcileLoop(kube client.Client) (reconciles int) {
	ctx := context.Background()
	cloud := newMapCloud()
	settings := target.Settings
	settings.GracePeriod = new(time.Duration(0))
	r := plain.Reconciler(clientOnlyManager{kube: kube}, cloud, settings)
	reconcileAll := func(n int) {
		for range n {
			for i := range objects {
				_, err := r.Reconcile(ctx, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(newNetwork(i))})
				exitOnError(err)
				reconciles++
			}
		}
	}
	for i := range objects {
		exitOnError(kube.Create(ctx, newNetwork(i)))
	}
	reconcileAll(2 + minutes)
	for i := range objects {
		exitOnError(kube.Delete(ctx, newNetwork(i)))
	}
	reconcileAll(2)
	cloud.checkDone()
	return reconciles
}

// A clientOnlyManager implements just the two methods of a manager that Crossplane's
// reconciler calls.
type clientOnlyManager struct {
	manager.Manager
	kube client.Client
}

func (m clientOnlyManager) GetClient() client.Client   { return m.kube }
func (m clientOnlyManager) GetScheme() *runtime.Scheme { return m.kube.Scheme() }
