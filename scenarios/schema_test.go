package scenarios_test

import (
	"encoding/json"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"

	"github.com/soaksim/soaksim/internal/text/yamltree"
	"github.com/soaksim/soaksim/scenarios"
)

// withJSONTypes gives a tree the types that an editor would see in it.
func withJSONTypes(n *yamltree.Node) any {
	switch n.Kind {
	case yamltree.Mapping:
		members := map[string]any{}
		for _, child := range n.Children {
			members[child.Key] = withJSONTypes(child)
		}
		return members
	case yamltree.List:
		items := []any{}
		for _, child := range n.Children {
			items = append(items, withJSONTypes(child))
		}
		return items
	}
	var value any
	if json.Unmarshal([]byte(n.Text), &value) != nil {
		return n.Text
	}
	return value
}

func editorSchema() *spec.Schema {
	GinkgoHelper()
	var schema spec.Schema
	Expect(json.Unmarshal(scenarios.Schema(), &schema)).To(Succeed())
	return &schema
}

func checkSchema(text string) error {
	GinkgoHelper()
	file, err := yamltree.Read([]byte(text))
	Expect(err).NotTo(HaveOccurred())
	return validate.AgainstSchema(editorSchema(), withJSONTypes(file.Documents[0]), strfmt.Default)
}

var _ = Describe("Schema", func() {
	It("accepts every scenario of the catalogue and of the docs", func() {
		all, err := scenarios.Load()
		Expect(err).NotTo(HaveOccurred())
		for _, s := range all {
			Expect(checkSchema(s.Text())).To(Succeed(), s.File)
		}
		for _, text := range documentedScenarios() {
			Expect(checkSchema(text)).To(Succeed(), text)
		}
	})

	It("accepts params, other spellings and every fault", func() {
		for _, text := range []string{
			clean, asJSON, swept,
			header + "faults: [" + strings.Join(validFaults, ", ") + "]",
			header + "x-a: [1]\nswarm: ${a}\nchecks: {staleAfter: 0}\nduration: 1m 30s\ncloud: {ids: ${a}, latency: 0 .. 1d, tokenLifetime: never}",
			header + "expect: {invariant/tagged: some, leak: 0.03..0.07}",
		} {
			Expect(checkSchema(text)).To(Succeed(), text)
		}
	})

	DescribeTable("rejects",
		func(text, culprit string) {
			Expect(checkSchema(header + text)).To(MatchError(ContainSubstring(culprit)))
		},
		EntryDescription("%[1]s"),
		Entry(nil, "iteratons: 5", "iteratons"),
		Entry(nil, "cases: [{cloud: {readDelya: 5s}}]", "readDelya"),
		Entry(nil, "faults: [{kind: crsh}]", "kind"),
		Entry(nil, "faults: [{op: cloud.get}]", "kind"),
		Entry(nil, "expect: {leek: none}", "leek"),
		Entry(nil, "duration: 30", "duration"),
		Entry(nil, "duration: never", "duration"),
		Entry(nil, "workload: {objects: 10001}", "objects"),
		Entry(nil, "cloud: {falseNotFound: 5}", "falseNotFound"),
	)
})
