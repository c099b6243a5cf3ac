package styles_test

import (
	"context"
	"fmt"
	"os"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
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

func TestStyles(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "styles")
}

// A style changes the correct operator, or what the target says of it, or both.
type style struct {
	operator func(*operator)
	target   func(*soak.Target)
}

func behaves(change func(*operator)) style { return style{operator: change} }

// described changes the Kind of Machines.
func described(change func(*soak.Kind)) style {
	return style{target: func(t *soak.Target) { change(&t.Kinds[0]) }}
}

// newTarget returns a target whose operator manages Machines, in these styles.
func newTarget(styles ...style) *soak.Target {
	t := &soak.Target{
		Name: fmt.Sprint("style-", len(targets)), Scheme: scheme.Scheme,
		CRDs: []string{"testdata/crds.yaml"}, Objects: []string{"testdata/machine.yaml"},
		Resources: []fakecloud.Kind{{Name: "vm", DriftField: "size", SecretField: "password"}, {Name: "disk"}},
		Kinds: []soak.Kind{{
			Name: "Machine", Field: "status.vm", Wants: wantedSize,
			Edit: func(o *unstructured.Unstructured, nth int) {
				o.Object["spec"] = map[string]any{"size": fmt.Sprint("large-", nth)}
			},
		}},
		Setup: func(mgr manager.Manager, env soak.Env) error {
			op := newOperator("Machine", mgr, env)
			for _, s := range styles {
				if s.operator != nil {
					s.operator(op)
				}
			}
			return op.start()
		},
	}
	for _, s := range styles {
		if s.target != nil {
			s.target(t)
		}
	}
	targets = append(targets, t)
	return t
}

func wantedSize(o *unstructured.Unstructured) map[string]string {
	return map[string]string{"size": object{o}.size()}
}

// These are the scenarios that many tests use, less the lines that specOf adds.
const (
	calm       = "duration: 3m"
	three      = "duration: 3m\nworkload: {objects: 3}"
	deleted    = "duration: 5m\nworkload: {objects: 3, deleteAfter: 1m..4m}"
	edited     = "faults: [{kind: edit, at: 1m}]"
	drifted    = "faults: [{kind: drift, at: 1m}]"
	lostCreate = "duration: 1m\nfaults: [{kind: lose-reply, op: cloud.create, nth: 1}]"
	badDay     = `duration: 5m
workload: {objects: 2, deleteAfter: 0s..5m longtail}
cloud: {readDelay: 0s..20s}
faults: [{kind: lose-reply, op: "*", probability: 10%}, {kind: error, op: "*", probability: 5%}, {kind: crash, op: "*", probability: 3%}]`
)

// specOf reads a scenario of ten strict iterations.
func specOf(body string) scenarios.Spec {
	GinkgoHelper()
	loaded, err := scenarios.Parse("test.yaml", []byte("apiVersion: soaksim/v1\nname: test\niterations: 10\nstrict: true\n"+body))
	Expect(err).NotTo(HaveOccurred())
	specs, err := loaded[0].Specs(nil)
	Expect(err).NotTo(HaveOccurred())
	return specs[0]
}

func runSpec(t *soak.Target, spec scenarios.Spec) result.Run {
	GinkgoHelper()
	report, err := soak.Run(context.Background(), t, []scenarios.Spec{spec}, soak.Options{Jobs: 1})
	Expect(err).NotTo(HaveOccurred())
	return report.Runs[0]
}

func run(t *soak.Target, body string) result.Run {
	GinkgoHelper()
	return runSpec(t, specOf(body))
}

// eventsOf plays a scenario once, and returns its history.
func eventsOf(t *soak.Target, spec scenarios.Spec) []history.Event {
	GinkgoHelper()
	replayed, err := soak.Replay(context.Background(), t, spec, false /* logs */)
	Expect(err).NotTo(HaveOccurred())
	return replayed.History.Events
}

// shows is the body of most tables. The run must show exactly the given findings, each as a regular expression
// for "finding: message". It must not be undecided.
func shows(t *soak.Target, body string, want ...string) {
	GinkgoHelper()
	r := run(t, body)
	var got []string
	for _, f := range r.Failures {
		got = append(got, string(f.Finding)+": "+f.Violation.Message)
	}
	matchers := make([]OmegaMatcher, len(want))
	for i, pattern := range want {
		matchers[i] = MatchRegexp("^" + pattern)
	}
	Expect(got).To(ConsistOf(matchers))
	Expect(r.Problems).To(BeEmpty())
	verdict := result.Passed
	if len(r.Unmet) > 0 {
		verdict = result.Failed
	}
	Expect(r.Verdict).To(Equal(verdict), "%q", r.Reasons)
}
