package provider_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/examples/crossplane/provider"
	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
	"github.com/soaksim/soaksim/soaktest"
)

var (
	target = provider.Target()
	wired  = variant("wired", func(t *soak.Target) {
		t.Invariants = []soak.Invariant{{Name: "wired", Check: everyPartRan}}
	})
	policies = variant("policies", func(t *soak.Target) {
		t.Objects = []string{"examples/policies.yaml"}
		t.Existing = []fakecloud.CreateRequest{{Kind: "network", Name: "network-shared", Fields: map[string]string{"mtu": "9000"}}}
		t.Invariants = []soak.Invariant{{Name: "untouched", Check: bothNetworksStand}}
	})
	importing = variant("importing", func(t *soak.Target) {
		t.Objects = []string{"examples/import.yaml", "examples/server.yaml"}
		t.Existing = []fakecloud.CreateRequest{{Kind: "network", Name: "network-legacy", Fields: map[string]string{"mtu": "1500"}}}
	})
)

// variant returns the provider's target under another name, with a change applied.
func variant(name string, change func(*soak.Target)) *soak.Target {
	t := provider.Target()
	t.Name = name
	change(t)
	return t
}

func TestMain(m *testing.M) { soaktest.Main(m, target, wired, policies, importing) }

func TestProvider(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "provider")
}

// everyPartRan looks for the write that each of the provider's parts exists to make.
func everyPartRan(s soak.State) error {
	for _, want := range []history.Call{
		{Op: history.KubeCreate, Kind: "ProviderConfigUsage"},
		{Op: history.KubeStatus, Kind: "ProviderConfig"},
		{Op: history.KubePatch, Kind: "Server"},
		{Op: history.KubeCreate, Kind: "Secret"},
		{Op: history.CloudCreate, Kind: "server"},
	} {
		if !slices.ContainsFunc(s.History.Events, func(e history.Event) bool {
			return e.Call != nil && e.Call.Op == want.Op && e.Call.Kind == want.Kind && e.Call.Outcome == history.OK
		}) {
			return fmt.Errorf("no %s of a %s succeeded", want.Op, want.Kind)
		}
	}
	return nil
}

func bothNetworksStand(s soak.State) error {
	switch {
	case len(s.Resources) != 2:
		return fmt.Errorf("%d networks exist", len(s.Resources))
	case s.Resources[0].Fields["mtu"] != "9000":
		return errors.New("the observed network was changed")
	}
	return nil
}

func scenario(iterations int, faults ...scenarios.Fault) scenarios.Spec {
	spec := scenarios.New("provider")
	spec.Iterations, spec.Duration, spec.Settle, spec.Faults = iterations, 3*time.Minute, 10*time.Minute, faults
	spec.Strict = true
	return spec
}

// passes returns the run of a soak that met its expectations and had no problem.
func passes(t *soak.Target, spec scenarios.Spec) result.Run {
	GinkgoHelper()
	report, err := soaktest.SoakSpecs(t, spec)
	Expect(err).NotTo(HaveOccurred())
	Expect(report).To(soaktest.Pass())
	Expect(report.Runs[0].Problems).To(BeEmpty())
	return report.Runs[0]
}

type expect = map[result.Finding]result.Expectation

var _ = Describe("The provider", func() {
	It("tracks usage, resolves its reference and writes a connection secret", func() {
		Expect(passes(wired, scenario(3)).Creates).To(Equal(3 * 2))
	})

	It("has no finding while sets of objects come and go", func() {
		spec := scenario(5)
		spec.Workload = scenarios.Workload{
			Objects: 3, CreateAt: scenarios.Between(0, 20*time.Second),
			DeleteAfter: scenarios.Between(0, 2*time.Minute), ReplaceAfter: scenarios.Fixed(5 * time.Second),
		}
		spec.Cloud.CreateTime, spec.Cloud.DeleteTime = scenarios.Between(0, 20*time.Second), scenarios.Between(0, 20*time.Second)
		Expect(passes(target, spec).Creates).To(BeNumerically(">", 5*3*2))
	})

	It("has no finding under lag inside the grace period, and leaks beyond it", func() {
		spec := scenario(10)
		spec.Cloud.ReadDelay = scenarios.Between(0, 25*time.Second)
		passes(target, spec)

		spec.Iterations, spec.Cloud.ReadDelay = 2, scenarios.Fixed(2*time.Minute)
		Expect(soaktest.SoakSpecs(target, spec)).To(soaktest.Show(result.Leak))
	})

	It("puts drift right", func() {
		passes(target, scenario(5, scenarios.Fault{Kind: scenarios.Drift, At: new(scenarios.Fixed(time.Minute))}))
	})

	DescribeTable("halts, and never leaks, after a crash in the create of", func(object string) {
		spec := scenario(5, scenarios.Fault{Kind: scenarios.Crash, Op: history.CloudCreate, Object: object, Times: 1})
		spec.Expect = expect{result.Halted: result.All, result.NeedlessHalt: result.None, result.Leak: result.None}
		passes(target, spec)
	},
		Entry("the network", "backend"),
		Entry("the server", "web"),
	)

	It("leaks when the reply to a create is lost", func() {
		spec := scenario(5, scenarios.Fault{Kind: scenarios.LoseReply, Op: history.CloudCreate, Object: "backend", Times: 1})
		spec.Expect = expect{result.Leak: result.All, result.Duplicate: result.All}
		Expect(passes(target, spec).Leaks).To(HaveEach(HaveField("Object", "Network/backend")))
	})

	It("has no finding for an orphaned network or an observed one", func() {
		Expect(passes(policies, scenario(3)).Creates).To(Equal(3))
	})

	It("deletes an imported network with its object, and leaks it if a read misses", func() {
		spec := scenario(10)
		passes(importing, spec)

		spec.Cloud.FalseNotFound = 0.5
		report, err := soaktest.SoakSpecs(importing, spec)
		Expect(err).NotTo(HaveOccurred())
		Expect(report.Runs[0].Leaks).To(ContainElement(And(HaveField("ID", "network-legacy"), HaveField("Object", "Network/legacy"))))
	})

	It("plays a seed in one way, through crashes", func() {
		spec := scenario(8,
			scenarios.Fault{Kind: scenarios.Crash, Op: "*", Probability: new(0.02)},
			scenarios.Fault{Kind: scenarios.Crash, At: new(scenarios.Between(0, 2*time.Minute))})
		spec.Workload.Objects = 2
		first := passes(target, spec)
		Expect(first.FaultsFired).To(BeNumerically(">", 2*spec.Iterations))
		Expect(passes(target, spec).Digest).To(Equal(first.Digest))
	})
})
