package builds_test

import (
	"context"
	"fmt"
	"os"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/soaksim/soaksim/internal/controller/instrument"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

// targets holds every target that the tests use. Each must be made while the package is initialised, as
// the arguments of a top-level table are, because the worker processes never build the tree of tests.
var targets []*soak.Target

func TestMain(m *testing.M) {
	soak.Register(targets...)
	os.Exit(m.Run())
}

func TestBuilds(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, string(instrument.Build())+" build")
}

func newTarget(habits ...habit) *soak.Target {
	t := &soak.Target{
		Name: fmt.Sprint("operator-", len(targets)), Scheme: scheme.Scheme, API: api,
		CRDs: []string{"../styles/testdata/crds.yaml"}, Objects: []string{"../styles/testdata/machine.yaml"},
		Kinds: []soak.Kind{{Name: "Machine", Field: "status.vm"}},
		Setup: func(mgr manager.Manager, env soak.Env) error { return setUp(mgr, env, habits) },
	}
	targets = append(targets, t)
	return t
}

// withCrashes is a scenario in which the workers contend, less its number of iterations.
const withCrashes = `duration: 2m
workload: {objects: 5, deleteAfter: 1m..2m}
faults: [{kind: crash, op: "*", probability: 2%}, {kind: lose-reply, op: cloud.create, probability: 10%}]
`

func parse(text string) scenarios.Spec {
	GinkgoHelper()
	loaded, err := scenarios.Parse("test.yaml", []byte(text))
	Expect(err).NotTo(HaveOccurred())
	specs, err := loaded[0].Specs(nil)
	Expect(err).NotTo(HaveOccurred())
	return specs[0]
}

func run(t *soak.Target, body string, jobs int) result.Run {
	GinkgoHelper()
	spec := parse("apiVersion: soaksim/v1\nname: test\nseed: 1\nstrict: true\n" + body)
	report, err := soak.Run(context.Background(), t, []scenarios.Spec{spec}, soak.Options{Jobs: jobs})
	Expect(err).NotTo(HaveOccurred())
	Expect(report.Runs[0].Build).To(Equal(instrument.Build()))
	return report.Runs[0]
}

// expectPass requires a run to pass, with no warning and with every create tied to its object.
func expectPass(r result.Run) {
	GinkgoHelper()
	Expect(r.Problems).To(BeEmpty())
	Expect(r.Verdict).To(Equal(result.Passed), "%q", r.Reasons)
	Expect(r.UntiedCreates).To(BeZero())
}
