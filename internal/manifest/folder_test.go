package manifest_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("a folder", func() {
	const transformerConfiguration = "nameReference:\n- {kind: Service}\nvarReference:\n- path: metadata/annotations\n"

	DescribeTable("is read, and what is left out is named",
		func(folder files, objects []string, warnings ...string) {
			r := folder.read("d")
			Expect(r.err).NotTo(HaveOccurred())
			Expect(r.objects).To(Equal(objects))
			Expect(r.warnings).To(HaveLen(len(warnings)))
			for i, want := range warnings {
				Expect(r.warnings[i]).To(HavePrefix(want))
			}
		},
		Entry("extensions in either case",
			files{"d/a.YAML": disk("a"), "d/b.yml": disk("b"), "d/c.json": diskJSON("c"), "d/README.md": "x", "d/docs/a.md": "x"},
			[]string{"Disk/a d/a.YAML:1", "Disk/b d/b.yml:1", "Disk/c d/c.json:1"}),
		Entry("hidden files",
			files{"d/a.yaml": disk("a"), "d/._a.yaml": "\x00\x05\x16\x07", "d/.b.yaml": disk("b"), "d/.lint.yml": "rules: []", "d/.a.yaml.swp": "x", "d/.git/c.yaml": ""},
			[]string{"Disk/b d/.b.yaml:1", "Disk/a d/a.yaml:1"}, "d/._a.yaml: not read", "d/.lint.yml: not read"),
		Entry("a template and a folder",
			files{"d/a.yaml": disk("a"), "d/b.yaml.tmpl": disk("b"), "d/more/v1/c.yaml": disk("c")},
			[]string{"Disk/a d/a.yaml:1"}, "d/b.yaml.tmpl: not read", "d/more: not read"),
		Entry("kubebuilder's CRDs",
			files{
				"d/kustomization.yaml":   "resources:\n- bases/a.yaml\n# +kubebuilder:scaffold\npatches:\n#configurations:\n#- kustomizeconfig.yaml\n",
				"d/kustomizeconfig.yaml": transformerConfiguration, "d/bases/a.yaml": disk("a"), "d/patches/webhook.yaml": disk("a"),
			},
			[]string{"Disk/a d/bases/a.yaml:1"}),
		Entry("samples, listed or not",
			files{"d/kustomization.yml": "resources: [b.yaml]", "d/a.yaml": disk("a"), "d/b.yaml": disk("b")},
			[]string{"Disk/a d/a.yaml:1", "Disk/b d/b.yaml:1"}),
		Entry("an overlay",
			files{
				"d/Kustomization": "apiVersion: kustomize.config.k8s.io/v1beta1\nresources:\n- ../base\n- https://example.test/x\nnamePrefix: p-\n" +
					"patches: [{path: patch.yaml}]\nsecretGenerator: [{name: s, files: [key=key.json]}]\n",
				"d/patch.yaml": disk("a"), "d/key.json": `{"key": 1}`, "base/a.yaml": disk("a"), "base/kustomization.yaml": "bases: [../d]",
			},
			[]string{"Disk/a base/a.yaml:1"},
			`d/Kustomization:4: the resource "https://example.test/x" is not read`,
			"d/Kustomization:1: kustomize is not run, so these have no effect: namePrefix, patches, secretGenerator"),
		Entry("a kustomization that is none",
			files{"d/kustomization.yaml": disk("k"), "d/kustomization.yml": "resources: [", "d/a.yaml": disk("a")},
			[]string{"Disk/a d/a.yaml:1"}, "d/kustomization.yaml: not read", "d/kustomization.yml: not read"),
	)

	It("may overlap with other paths", func() {
		r := files{"d/a.yaml": disk("a"), "d/more/b.yaml": disk("b")}.read("d", "d/more", "d/a.yaml")
		Expect(r.objects).To(HaveExactElements("Disk/a d/a.yaml:1", "Disk/b d/more/b.yaml:1"))
		Expect(r.warnings).To(BeEmpty())
	})

	It("can be named by its kustomization", func() {
		r := files{"d/kustomization.yaml": "resources: [a.yaml]", "d/a.yaml": disk("a"), "d/b.yaml": disk("b")}.read("d/kustomization.yaml")
		Expect(r.objects).To(ConsistOf("Disk/a d/a.yaml:1"))
	})

	It("is refused if it holds nothing, with what was left out", func() {
		Expect(files{"d/more/a.yaml": disk("a")}.read("d").err).To(MatchError(HavePrefix("d holds no manifest\n  d/more: not read")))
	})

	It("is refused for a file that is no manifest", func() {
		Expect(files{"d/a.yaml": disk("a"), "d/values.yaml": "namespace: team"}.read("d").err).To(MatchError(HavePrefix("d/values.yaml:1: a manifest needs")))
	})

	It("keeps the control characters in a file's name from the terminal", func() {
		Expect(files{"d/\x1b[2J.yaml": "x"}.read("d").err).To(MatchError(Not(ContainSubstring("\x1b"))))
	})
})
