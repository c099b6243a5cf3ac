package iteration_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/soaksim/soaksim/internal/iteration"
)

func manifest(kind, name, spec string) *unstructured.Unstructured {
	GinkgoHelper()
	o := &unstructured.Unstructured{}
	Expect(yaml.Unmarshal([]byte("{kind: "+kind+", metadata: {name: "+name+"}, spec: "+spec+"}"), &o.Object)).To(Succeed())
	return o
}

var _ = DescribeTable("the second copy of an object",
	func(spec, want string) {
		target := iteration.Target{
			Objects: []*unstructured.Unstructured{manifest("Server", "example", spec), manifest("Network", "default", "{}"), manifest("Disk", "data", "{}")},
			Fixtures: []*unstructured.Unstructured{
				manifest("ProviderConfig", "default", "{}"), manifest("ProviderConfig", "example", "{}"), manifest("Secret", "default", "{}"),
			},
		}
		Expect(target.Copies("-2")[0]).To(Equal(manifest("Server", "example-2", want)))
	},
	EntryDescription("turns %s into %s"),
	Entry(nil, "{diskRef: {name: data}, diskName: data, note: data}", "{diskRef: {name: data-2}, diskName: data-2, note: data}"),
	Entry(nil, `{label: "a$(SUFFIX)b"}`, "{label: a-2b}"),
	Entry(nil, "{networkRef: {name: default}}", "{networkRef: {name: default-2}}"),
	Entry(nil, "{networkRefs: [{name: default}]}", "{networkRefs: [{name: default-2}]}"),
	Entry(nil, "{parent: {kind: Network, name: default}}", "{parent: {kind: Network, name: default-2}}"),
	Entry(nil, "{forProvider: {name: example}}", "{forProvider: {name: example-2}}"),
	Entry(nil, "{writeConnectionSecretToRef: {name: example}}", "{writeConnectionSecretToRef: {name: example-2}}"),
	Entry(nil, "{providerConfigRef: {name: default}}", "{providerConfigRef: {name: default}}"),
	Entry(nil, "{providerConfigRef: {name: example}}", "{providerConfigRef: {name: example}}"),
	Entry(nil, "{account: {kind: ProviderConfig, name: default}}", "{account: {kind: ProviderConfig, name: default}}"),
	Entry(nil, "{secretName: default, passwordSecretRef: {name: default}}", "{secretName: default, passwordSecretRef: {name: default}}"),
	Entry(nil, "{accountRef: {name: example}}", "{accountRef: {name: example}}"),
)
