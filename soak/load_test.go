package soak_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/soaksim/soaksim/internal/bundled"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/soak"
)

// Each of these manifests is one line, and a marker.
const (
	aNetwork   = "{apiVersion: soaksim.io/v1, kind: Network, metadata: {name: a}, spec: {size: 1}}\n---\n"
	aSecret    = "{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: team}}\n---\n"
	aConfigMap = "{apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: team}}\n---\n"
	aLease     = "{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: l}}\n---\n"
	anAccount  = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: sa}}\n---\n"
	aRole      = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: r}}\n---\n"
	aNamespace = "{apiVersion: v1, kind: Namespace, metadata: {name: team}}\n---\n"
)

var networkCRD = func() string {
	crd, _ := os.ReadFile("../internal/bundled/crd.yaml") // If it is missing, each target says that it has no CRD.
	return string(crd) + "---\n"
}()

// withManifests returns the bundled target with other files. It has no fixtures if those are "".
func withManifests(crds, fixtures, objects string) *soak.Target {
	t := bundled.Target()
	t.Files = fstest.MapFS{"crds": {Data: []byte(crds)}, "fixtures": {Data: []byte(fixtures)}, "objects": {Data: []byte(objects)}}
	t.CRDs, t.Objects = []string{"crds"}, []string{"objects"}
	if fixtures != "" {
		t.Fixtures = []string{"fixtures"}
	}
	return t
}

// accompanied has objects of built-in kinds among its samples, and a misspelt field. It expects three copies.
var accompanied = func() *soak.Target {
	t := withManifests(networkCRD, "", strings.Replace(aNetwork, "size: 1", "size: 1, colour: red", 1)+aSecret+aConfigMap+aLease+anAccount+aRole+aNamespace)
	t.Name = "accompanied"
	t.Invariants = []soak.Invariant{{Name: "secrets", Check: func(s soak.State) error {
		want := 3
		if s.TornDown {
			want = 0
		}
		if len(s.Secrets) != want || slices.ContainsFunc(s.Secrets, func(s *corev1.Secret) bool { return s.Namespace != "team" }) {
			return fmt.Errorf("the Secrets are %v", s.Secrets)
		}
		return nil
	}}}
	return t
}()

var _ = Describe("a target's manifests", func() {
	with := func(manifest, old, replacement string) string { return strings.Replace(manifest, old, replacement, 1) }

	DescribeTable("load",
		func(crds, fixtures, objects string, warnings ...string) {
			t := withManifests(crds, fixtures, objects)
			Expect(t.Validate(nil)).To(Succeed())
			Expect(t.Warnings()).To(HaveLen(len(warnings)))
			for i, want := range warnings {
				Expect(t.Warnings()[i]).To(HavePrefix(want))
			}
		},
		Entry("with built-in kinds among the objects", networkCRD, "", aSecret+aConfigMap+aLease+aNetwork+aNamespace),
		Entry("with a Namespace after what is in it", networkCRD, aSecret+aNamespace, aNetwork),
		Entry("with repeats", networkCRD+networkCRD, aSecret, aNamespace+aSecret+aNetwork+aNamespace),
		Entry("with the CRD among the objects too", networkCRD, "", networkCRD+aNetwork),
		Entry("with our own placeholders", networkCRD, "", with(aNetwork, "name: a", "name: a$(SUFFIX)")),
		Entry("with an exported object", networkCRD, "", with(aNetwork, "name: a", `name: a, resourceVersion: "7", generation: 3`)),
		Entry("with other objects beside the CRDs", aSecret+networkCRD+aLease, "", aNetwork, "crds:1: Secret s is not created, nor is any other"),
		Entry("with a Namespace that exists", networkCRD, with(aNamespace, "team", "default"), aNetwork, "fixtures:1: every cluster has the Namespace default"),
		Entry("with an unknown field", networkCRD, with(aSecret, "}}", "}, stringdata: {}}"), with(aNetwork, "size: 1", "size: 1,\n deletionPolcy: Orphan"),
			`fixtures:1: Secret s has the unknown field "stringdata"`, `objects:2: Network a has the unknown field "spec.deletionPolcy"`),
		Entry("with an unknown field in a CRD", with(networkCRD, "subresources:", "subresource:"), "", aNetwork,
			`crds:13: CustomResourceDefinition networks.soaksim.io has the unknown field "spec.versions[0].subresource"`),
		Entry("with a placeholder that is valid text", networkCRD, with(aSecret, "}}", "}, stringData: {url: $(CLOUD_ULR)}}"), aNetwork,
			"fixtures:1: $(CLOUD_ULR) looks like a template placeholder"),
	)

	It("can have CRDs and fixtures in one file", func() {
		t := withManifests(networkCRD+aSecret, "", aNetwork)
		t.Fixtures = t.CRDs
		Expect(t.Validate(nil)).To(Succeed())
		Expect(t.Warnings()).To(BeEmpty())
	})

	DescribeTable("are refused",
		func(crds, fixtures, objects, want string) {
			Expect(withManifests(crds, fixtures, objects).Validate(nil)).To(MatchError(MatchRegexp(want)))
		},
		EntryDescription("%[4]s"),
		Entry(nil, networkCRD, "", aNetwork+with(aNetwork, "Network", "Netwerk"), "objects:3: .*Netwerk.* is its CRD missing"),
		Entry(nil, networkCRD, "", aNetwork+with(aNetwork, "size: 1", "size: 2"), "objects:3: Network a already exists, with other contents, at objects:1"),
		Entry(nil, networkCRD, "", with(aNetwork, "size: 1", "\n size: '${SIZE}'"), `objects:1: .*spec.size.*line 2 has the template placeholder \$\{SIZE\}`),
		Entry(nil, networkCRD, aNetwork, aNetwork, "the workload has nothing to create"),
		Entry(nil, networkCRD, "", aNamespace+aLease, "objects:1: none of the CRDs defines Namespace"),
		Entry(nil, networkCRD, with(networkCRD, "Cluster", "Namespaced"), aNetwork, "fixtures:1: the CRD networks.soaksim.io is not among the target's CRDs"),
		Entry(nil, with(networkCRD, "io/v1", "io/v1beta1"), "", aNetwork, "crds:1: want an apiextensions.k8s.io/v1 CustomResourceDefinition"),
		Entry(nil, networkCRD+with(networkCRD, "name: networks", "name: nets"), "", aNetwork, `crds:\d\d: CRD "nets.soaksim.io": metadata.name must be`),
	)

	It("have their built-in objects copied and deleted with the rest, and their warnings reported", func() {
		r := run(accompanied, "iterations: 2\nworkload: {objects: 3}")
		Expect(r.Verdict).To(Equal(result.Passed))
		Expect(r.Creates).To(Equal(6))
		Expect(r.Warnings).To(ConsistOf(HavePrefix(`objects:1: Network a has the unknown field "spec.colour"`)))
	})
})
