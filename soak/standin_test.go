package soak_test

import (
	"os"
	"strings"
	"testing/fstest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

var _ = Describe("a stand-in", func() {
	noStatus := func(*unstructured.Unstructured) any { return nil }
	// validate tries a stand-in on a target that also has CRDs called Deployment and Service.
	validate := func(s soak.StandIn) error {
		crd, err := os.ReadFile("../internal/bundled/crd.yaml")
		Expect(err).NotTo(HaveOccurred())
		crds := []string{string(crd)}
		for _, kind := range []string{"Deployment", "Service"} {
			crds = append(crds, strings.NewReplacer("Network", kind, "network", strings.ToLower(kind)).Replace(string(crd)))
		}
		t := *managed
		t.Files = fstest.MapFS{
			"crd.yaml":     {Data: []byte(strings.Join(crds, "\n---\n"))},
			"network.yaml": {Data: []byte("{apiVersion: soaksim.io/v1, kind: Network, metadata: {name: a}, spec: {size: 1}}")},
		}
		t.StandIns = []soak.StandIn{s}
		return t.Validate(nil)
	}

	DescribeTable("is accepted", func(kind string, after scenarios.Range) {
		Expect(validate(soak.StandIn{Kind: kind, After: after, Status: noStatus})).To(Succeed())
	},
		EntryDescription("for %s after %s"),
		Entry(nil, "Job", scenarios.Range{}),
		Entry(nil, "Service", scenarios.Fixed(time.Second)),
		Entry(nil, "Deployment.apps", scenarios.Between(0, time.Minute)),
		Entry(nil, "Deployment.soaksim.io", scenarios.Range{}),
	)

	DescribeTable("is refused with the cause", func(s soak.StandIn, want string) {
		Expect(validate(s)).To(MatchError(ContainSubstring(want)))
	},
		EntryDescription("%[2]s"),
		Entry(nil, soak.StandIn{Kind: "Job"}, "needs a Kind and a Status function"),
		Entry(nil, soak.StandIn{Status: noStatus}, "each stand-in needs a Kind"),
		Entry(nil, soak.StandIn{Kind: "Jobs", Status: noStatus}, `the stand-in for Jobs: no such kind has a status subresource; did you mean "Job"?`),
		Entry(nil, soak.StandIn{Kind: "Secret", Status: noStatus}, "that kind has no status subresource"),
		Entry(nil, soak.StandIn{Kind: "Deployment", Status: noStatus}, `write "Deployment.apps" or "Deployment.soaksim.io"`),
		Entry(nil, soak.StandIn{Kind: "Network", Status: noStatus}, "only the controller may write it"),
		Entry(nil, soak.StandIn{Kind: "Job", After: scenarios.Fixed(-time.Second), Status: noStatus}, "its After is -1s"),
		Entry(nil, soak.StandIn{Kind: "Job", After: scenarios.Range{Min: time.Second}, Status: noStatus}, "must run upwards"),
		Entry(nil, soak.StandIn{Kind: "Job", After: scenarios.Fixed(scenarios.Never), Status: noStatus}, "its After must end"),
	)
})
