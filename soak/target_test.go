package soak_test

import (
	"context"
	"os"
	"testing/fstest"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/soaksim/soaksim/soak"
)

var _ = Describe("a target", func() {
	withObjects := func(text string) func(*soak.Target) {
		return func(t *soak.Target) {
			crd, err := os.ReadFile("../internal/bundled/crd.yaml")
			Expect(err).NotTo(HaveOccurred())
			t.Files = fstest.MapFS{"crd.yaml": {Data: crd}, "network.yaml": {Data: []byte(text)}}
		}
	}
	const network = "apiVersion: soaksim.io/v1\nkind: Network\nmetadata: {name: a}\nspec: {size: 1}\n"
	secret := func(name, namespace string) string {
		return "apiVersion: v1\nkind: Secret\nmetadata: {name: " + name + ", namespace: " + namespace + "}\n---\n"
	}

	DescribeTable("is refused with the cause",
		func(change func(*soak.Target), want string) {
			t := *managed
			change(&t)
			Expect(t.Validate(nil)).To(MatchError(ContainSubstring(want)))
		},
		EntryDescription("%[2]s"),
		Entry(nil, func(t *soak.Target) { t.Setup = nil }, "needs a Scheme, a Setup function"),
		Entry(nil, func(t *soak.Target) { t.Resources = nil }, "needs an API or Resources"),
		Entry(nil, func(t *soak.Target) { t.Honours = []string{"gracePeriode"} }, `did you mean "gracePeriod"?`),
		Entry(nil, func(t *soak.Target) { t.Settings.Workers = nil }, "honours workers, so Settings must give"),
		Entry(nil, func(t *soak.Target) { t.Kinds = []soak.Kind{{Name: "Netwerk"}} }, `did you mean "Network"?`),
		Entry(nil, func(t *soak.Target) { t.Kinds = []soak.Kind{{Name: "Network.soaksim.oi"}} }, `did you mean "Network.soaksim.io"?`),
		Entry(nil, func(t *soak.Target) { t.Kinds = []soak.Kind{{Name: "Network"}, {Name: "Network.soaksim.io"}} }, "Kinds describes Network.soaksim.io twice"),
		Entry(nil, func(t *soak.Target) { t.Kinds = []soak.Kind{{Name: "Network", Field: "status.id", NoResource: true}} }, "may have only one of"),
		Entry(nil, func(t *soak.Target) {
			t.Kinds = []soak.Kind{{Name: "Network", Wants: t.Kinds[0].Wants, NoResource: true}}
		}, "cannot have Wants beside"),
		Entry(nil, func(t *soak.Target) { t.Kinds = []soak.Kind{{Name: "Secret", Field: "data.id"}} }, "set IDInSecret"),
		Entry(nil, func(t *soak.Target) {
			t.Kinds = []soak.Kind{{Name: "Network", Parts: func(*unstructured.Unstructured) []soak.Part { return []soak.Part{{Resource: "vcp"}} }}}
		}, `unknown resource "vcp"`),
		Entry(nil, func(t *soak.Target) {
			t.Kinds = []soak.Kind{{Name: "Network", Children: func(*unstructured.Unstructured) map[string]int { return map[string]int{"Secrets": 1} }}}
		}, `unknown kind "Secrets"; did you mean "Secret"?`),
		Entry(nil, func(t *soak.Target) { t.Leftovers = []string{"old"} }, `the leftover "old" is not`),
		Entry(nil, func(t *soak.Target) { t.Objects = []string{"missing.yaml"} }, "missing.yaml"),
		Entry(nil, func(t *soak.Target) { t.CRDs = t.Objects }, "network.yaml:1: want an apiextensions.k8s.io/v1 CustomResourceDefinition"),
		Entry(nil, withObjects(network+"---\napiVersion: soaksim.io/v1\nkind: Network\nmetadata: {name: b}\nspec: {size: 0}\n"), "network.yaml:6: Network.soaksim.io \"b\" is invalid: spec.size"),
		Entry(nil, withObjects(network+"---\nkind: Network\nspec: [\n"), "network.yaml:7: not valid YAML"),
		Entry(nil, withObjects("apiVersion: v1\nkind: Secret\nmetadata: {name: s}\n"), "belongs in Fixtures"),
	)

	It("takes manifests with a byte order mark, CRLF and empty documents", func() {
		t := *managed
		withObjects("\ufeff---\r\n# comment\r\n---\r\napiVersion: soaksim.io/v1\r\nkind: Network\r\nmetadata: {name: a}\r\nspec: {size: 1}\r\n")(&t)
		Expect(t.Validate(nil)).To(Succeed())
	})

	DescribeTable("is given the namespaces that its manifests are in",
		func(fixtures string, want types.GomegaMatcher) {
			t := *managed
			withObjects(network)(&t)
			t.Files.(fstest.MapFS)["fixtures.yaml"], t.Fixtures = &fstest.MapFile{Data: []byte(fixtures)}, []string{"fixtures.yaml"}
			Expect(t.Validate(nil)).To(want)
		},
		Entry("once each", secret("a", "team")+secret("b", "team")+secret("c", "kube-system"), Succeed()),
		Entry("unless it brings them", "{apiVersion: v1, kind: Namespace, metadata: {name: team}}\n---\n"+secret("a", "team"), Succeed()),
		Entry("if their names are valid", secret("a", "Team"), MatchError(ContainSubstring(`fixtures.yaml:1: Namespace "Team" is invalid`))),
	)

	DescribeTable("refuses what it cannot honour, by file and line",
		func(body, want string) { Expect(scripted.Validate(parse(body))).To(MatchError(HavePrefix(want))) },
		Entry(nil, "controller:\n  gracePeriod: 1s", "test.yaml:4: the target scripted cannot honour gracePeriod: 1s"),
		Entry(nil, "controller: {options: {dose: x}}", `test.yaml:3: the target scripted has no option "dose"; did you mean "does"?`),
		Entry(nil, "faults:\n- {kind: clock-step, at: 1s, by: 1s}", "test.yaml:4: the target scripted cannot honour clock-step"),
		Entry(nil, "workload: {deleteBy: namespace}", "test.yaml:3: none of the target's objects is in a namespace"),
		Entry(nil, "expect: {invariant/other: some}", "test.yaml:3: the target scripted has no invariant/other"),
	)

	It("passes over a run that is for other targets", func() {
		report, err := soak.Run(context.Background(), scripted, parse("targets: [runtime]\ncontroller: {gracePeriod: 1s}"), soak.Options{})
		Expect(err).NotTo(HaveOccurred())
		Expect(report.NotApplicable).To(HaveLen(1))
		Expect(report.Passed).To(BeFalse(), "a report with no run proves nothing")
	})

	It("must be registered", func() {
		t := *managed
		Expect(soak.Run(context.Background(), &t, parse(""), soak.Options{})).Error().To(MatchError(ContainSubstring("not registered")))
	})
})
