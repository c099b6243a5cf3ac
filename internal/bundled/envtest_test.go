package bundled_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/live"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/bundled"
	"github.com/soaksim/soaksim/internal/testutil/envtestbin"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/runtime"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

var (
	target  = bundled.Target()
	cluster *rest.Config
	kube    client.Client
)

func TestMain(m *testing.M) {
	soak.Register(target)
	os.Exit(m.Run())
}

func TestOnEnvtest(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	RunSpecs(t, "runtime on envtest")
}

var _ = BeforeSuite(func() {
	log.SetLogger(logr.Discard())
	binaries, err := envtestbin.Find()
	Expect(err).NotTo(HaveOccurred())
	env := &envtest.Environment{
		BinaryAssetsDirectory: binaries, CRDDirectoryPaths: []string{"crd.yaml"},
		UseExistingCluster: new(false), ControlPlaneStartTimeout: 2 * time.Minute,
	}
	cluster, err = env.Start()
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(env.Stop)
	kube, err = client.New(cluster, client.Options{Scheme: bundled.Scheme()})
	Expect(err).NotTo(HaveOccurred())
})

// A crashableTransport is a manager's connection to the API server. Once dead is set it fails
// every request, as if the process had crashed.
type crashableTransport struct {
	next http.RoundTripper
	dead *atomic.Bool
}

func (p crashableTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if p.dead.Load() {
		return nil, errors.New("the process is dead")
	}
	return p.next.RoundTrip(r)
}

// A crashingClient marks its process as dead as soon as a create has taken effect.
type crashingClient struct {
	runtime.Client[*bundled.Network]
	dead *atomic.Bool
}

func (c crashingClient) Create(ctx context.Context, n *bundled.Network) (string, error) {
	defer c.dead.Store(true)
	return c.Client.Create(ctx, n)
}

// startManager runs the bundled controller against the real API server. Setting the flag that
// it returns simulates a crash, which crashInCreate does after the first create.
func startManager(cloud fakecloud.Cloud, spec scenarios.Spec, crashInCreate bool) (dead *atomic.Bool) {
	dead = new(atomic.Bool)
	own := rest.CopyConfig(cluster)
	own.Wrap(func(next http.RoundTripper) http.RoundTripper { return crashableTransport{next, dead} })
	mgr, err := manager.New(own, manager.Options{
		Scheme: bundled.Scheme(), Metrics: metricsserver.Options{BindAddress: "0"}, Controller: config.Controller{SkipNameValidation: new(true)},
	})
	Expect(err).NotTo(HaveOccurred())
	Expect(runtime.Setup(mgr, &bundled.Network{}, func(ctx context.Context, n *bundled.Network) (runtime.Client[*bundled.Network], error) {
		c, err := bundled.Connector(cloud)(ctx, n)
		if crashInCreate {
			c = crashingClient{c, dead}
		}
		return c, err
	}, runtime.WithGracePeriod(*spec.Controller.GracePeriod))).To(Succeed())
	ctx, cancel := context.WithCancel(context.Background())
	go func() { _ = mgr.Start(ctx) }()
	DeferCleanup(func() {
		dead.Store(true)
		cancel()
	})
	return dead
}

var _ = Describe("runtime on a real API server, in real time", func() {
	var (
		spec    scenarios.Spec
		cloud   *live.Cloud
		network *bundled.Network
	)
	stored := func() *bundled.Network {
		n := &bundled.Network{}
		Expect(kube.Get(context.Background(), client.ObjectKeyFromObject(network), n)).To(Succeed())
		return n
	}
	ready := func() bool { return meta.IsStatusConditionTrue(stored().Status.Conditions, "Ready") }
	simulated := func() map[result.Finding]int {
		report, err := soak.Run(context.Background(), target, []scenarios.Spec{spec}, soak.Options{Jobs: 1})
		Expect(err).NotTo(HaveOccurred())
		return report.Runs[0].Findings
	}

	startCloud := func() {
		var err error
		cloud, err = live.Start(spec, target.Resources...)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(cloud.Stop)
	}

	BeforeEach(func() {
		spec = scenarios.New("envtest")
		spec.Iterations, spec.Duration, spec.Controller.GracePeriod = 5, 3*time.Second, new(5*time.Second)
		spec.Cloud.ReadDelay = scenarios.Fixed(time.Second)
		network = &bundled.Network{ObjectMeta: metav1.ObjectMeta{GenerateName: "main-"}}
		network.Spec.Size = 16
		Expect(kube.Create(context.Background(), network)).To(Succeed())
		DeferCleanup(func(ctx SpecContext) {
			Expect(client.IgnoreNotFound(kube.Patch(ctx, network, client.RawPatch("application/merge-patch+json", []byte(`{"metadata":{"finalizers":null}}`))))).To(Succeed())
			Expect(client.IgnoreNotFound(kube.Delete(ctx, network))).To(Succeed())
		})
	})

	It("creates, updates and deletes one resource under lag, with the grace period", func(ctx SpecContext) {
		startCloud()
		startManager(cloud, spec, false)
		Eventually(ready).Should(BeTrue())
		Expect(cloud.Resources()).To(ConsistOf(HaveField("ID", runtime.ExternalName(stored()))))
		Expect(kube.Patch(ctx, network, client.RawPatch("application/merge-patch+json", []byte(`{"spec":{"size":24}}`)))).To(Succeed())
		Eventually(cloud.Resources).Should(ConsistOf(HaveField("Fields", HaveKeyWithValue("size", "24"))))
		Expect(kube.Delete(ctx, network)).To(Succeed())
		Eventually(kube.Get).WithArguments(ctx, client.ObjectKeyFromObject(network), &bundled.Network{}).Should(MatchError(ContainSubstring("not found")))
		Expect(cloud.Resources()).To(BeEmpty())
		Expect(simulated()).To(HaveEach(0))
	})

	It("leaks under lag without it, as in simulation", func() {
		spec.Controller.GracePeriod, spec.Cloud.ReadDelay = new(time.Duration(0)), scenarios.Fixed(time.Minute)
		startCloud()
		startManager(cloud, spec, false)
		Eventually(func() int { return len(cloud.Resources()) }).Should(BeNumerically(">=", 3))
		Expect(runtime.ExternalName(stored())).NotTo(Equal(cloud.Resources()[0].ID))
		Expect(simulated()).To(HaveKeyWithValue(result.Leak, spec.Iterations))
	})

	It("halts after a crash in mid-create, as in simulation", func() {
		startCloud()
		Eventually(startManager(cloud, spec, true).Load).Should(BeTrue())
		startManager(cloud, spec, false)
		Eventually(func() []metav1.Condition { return stored().Status.Conditions }).Should(ContainElement(HaveField("Message", ContainSubstring("cannot tell whether"))))
		Consistently(cloud.Resources, 1500*time.Millisecond).Should(HaveLen(1))
		Expect(stored().Annotations).To(And(HaveKey(history.CreatePending), Not(HaveKey(history.ExternalName))))

		spec.Faults = []scenarios.Fault{{Kind: scenarios.Crash, Op: history.CloudCreate}}
		Expect(simulated()).To(And(HaveKeyWithValue(result.Halted, spec.Iterations), HaveKeyWithValue(result.Leak, 0)))
	})
})
