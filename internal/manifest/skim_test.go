package manifest_test

import (
	"fmt"
	"strings"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/soaksim/soaksim/internal/manifest"
)

const crd = `# A comment comes first.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: disks.example.org
spec:
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        description: |-
          It may hold text such as

          served: false
# A comment may stand anywhere.
        type: object
    served: true
  - name: v2
    schema:
      openAPIV3Schema:
        type: object
`

var _ = Describe("A CRD", func() {
	read := func(text string) manifest.Manifest {
		GinkgoHelper()
		r := readFile(text)
		Expect(r.err).NotTo(HaveOccurred())
		return r.manifests[0]
	}

	DescribeTable("is the same in the end, whether or not it can be skimmed",
		func(text string, isSkimmed bool) {
			var want map[string]any
			Expect(yaml.Unmarshal([]byte(text), &want)).To(Succeed())
			m := read(text)
			Expect(strings.Contains(fmt.Sprint(m.Object), "It may hold")).To(Equal(!isSkimmed))
			whole, err := m.Whole()
			Expect(err).NotTo(HaveOccurred())
			Expect(whole.Object).To(Equal(want))
			Expect(m.WithoutSchemas().Object).To(Equal(whole.WithoutSchemas().Object))
			Expect(m.Source).To(Equal(whole.Source))
		},
		Entry("as controller-gen writes it", crd, true),
		Entry("with CRLF", strings.ReplaceAll(crd, "\n", "\r\n"), true),
		Entry("after a marker", "---\n"+crd, true),
		Entry("with an anchor that its schema refers to", strings.NewReplacer("name: v1", "name: &v v1", "type: object", "type: *v").Replace(crd), false),
		Entry("with an anchor in its schema", strings.NewReplacer("type: object\n    served: true", "type: &t object\n    served: *t").Replace(crd), false),
		Entry("with text that looks like a schema", strings.Replace(crd, "metadata:\n", "metadata:\n  annotations:\n    note: |\n      openAPIV3Schema:\n        x\n", 1), false),
		Entry("in a ConfigMap", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  crd: |\n    "+strings.ReplaceAll(crd, "\n", "\n    "), false),
	)

	It("equals another only if their schemas mean the same", func() {
		Expect(read(crd).Equal(read(crd + "# More.\n"))).To(BeTrue())
		Expect(read(crd).Equal(read(crd + "        nullable: true\n"))).To(BeFalse())
	})

	It("is refused if its file has changed by the time that its schemas are read", func() {
		system := fstest.MapFS{"a.yaml": {Data: []byte(crd)}, "b.yaml": {Data: []byte(crd)}}
		all, err := manifest.NewReader(system).Read("a.yaml", "b.yaml")
		Expect(err).NotTo(HaveOccurred())
		system["a.yaml"].Data = []byte(crd + "        nullable: true\n")
		Expect(all[0].Whole()).Error().To(MatchError("a.yaml:2: the file has changed since the run began"))
	})
})
