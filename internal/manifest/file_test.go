package manifest_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/manifest"
)

var _ = Describe("a file", func() {
	DescribeTable("is read whole, with no warning",
		func(contents string, lineOfA, lineOfB int) {
			r := readFile(contents)
			Expect(r.err).NotTo(HaveOccurred())
			Expect(r.objects).To(HaveExactElements(fmt.Sprint("Disk/a f:", lineOfA), fmt.Sprint("Disk/b f:", lineOfB)))
			Expect(r.warnings).To(BeEmpty())
		},
		Entry("two documents", disk("a")+"---\n"+disk("b"), 1, 5),
		Entry("Helm's output", "---\n# Source: empty.yaml\n---\n\n--- # one\n"+disk("a")+"---\n# Source: b.yaml\n"+disk("b")+"---\n", 6, 11),
		Entry("a version and end markers", "%YAML 1.2\n---\n"+disk("a")+"...\n"+disk("b")+"...\n", 3, 7),
		Entry("values on the markers' lines", "--- "+diskJSON("a")+"\n--- {apiVersion: v1, kind: Disk, metadata: {name: b}}", 1, 2),
		Entry("carriage returns alone", strings.ReplaceAll(disk("a")+"---\n"+disk("b"), "\n", "\r"), 1, 5),
		Entry("two files with byte order marks, joined", "\ufeff---\n"+disk("a")+"\ufeff---\n"+disk("b"), 2, 6),
		Entry("a JSON stream", diskJSON("a")+"\n\n"+diskJSON("b")+"\n", 1, 3),
		Entry("a JSON stream on one line", diskJSON("a")+diskJSON("b"), 1, 1),
		Entry("a JSON array", "[\n\t"+diskJSON("a")+",\n\t"+diskJSON("b")+"\n]", 2, 3),
		Entry("JSON that is not YAML", strings.Replace(diskJSON("a"), "{", `{"note": "\ud83d\ude00", `, 1)+"\n"+diskJSON("b"), 1, 2),
		Entry("a List", "apiVersion: v1\nkind: List\nitems:\n- "+diskJSON("a")+"\n- "+diskJSON("b"), 4, 5),
		Entry("a List in a List", "kind: List\nitems:\n- "+diskJSON("a")+"\n- kind: List\n  items:\n  - "+diskJSON("b"), 3, 6),
		Entry("an empty List", disk("a")+"---\n{kind: List, items: []}\n---\n"+disk("b"), 1, 7),
		Entry("the list of one kind", "apiVersion: test.io/v1\nkind: DiskList\nitems:\n- metadata: {name: a}\n- metadata: {name: b}", 4, 5),
		Entry("a merge that is overridden", "kind: List\nitems:\n- &a "+diskJSON("a")+"\n- {<<: *a, metadata: {name: b}}", 3, 4),
		Entry("a marker within a text", disk("a")+"note: |\n  ---\n  x\n---\n"+disk("b"), 1, 8),
	)

	DescribeTable("is refused with its line and the cause",
		func(contents, want string) { Expect(readFile(contents).err).To(MatchError(HavePrefix(want))) },
		EntryDescription("%[2]s"),
		Entry(nil, "# nothing\n", "f holds no manifest"),
		Entry(nil, disk("a")+"---\nkind: Disk\n\tspec: 1\n", "f:6: not valid YAML or JSON: found a tab"),
		Entry(nil, diskJSON("a")+"\n{\n\"kind\": ", "f:3: not valid YAML or JSON"),
		Entry(nil, "{kind: Disk}\n{kind: Disk}\n", "f:1: more follows the value"),
		Entry(nil, disk("a")+"# caf\xe9\n", "f:4: this is neither UTF-8 nor UTF-16"),
		Entry(nil, "k\x00i\x00n\x00d\x00", "f:1: this is neither UTF-8 nor UTF-16"),
		Entry(nil, disk("a")+"---\nreplicas: 1\n", "f:5: a manifest needs apiVersion, kind and metadata.name, and this has no apiVersion"),
		Entry(nil, "kind: List\nitems:\n- {apiVersion: v1, kind: Disk}", "f:3: a manifest needs apiVersion, kind and metadata.name, and this has no metadata.name"),
		Entry(nil, disk("no"), "f:3: metadata.name must be text, and YAML reads this as false"),
		Entry(nil, `"\e[2J"`, `f:1: want an object with apiVersion, kind and metadata.name, got "\x1b[2J"`),
		Entry(nil, disk("a")+"spec:\n  size: {{ .Values.size }}\n", "f:5: {{ .Values.size }} is a template placeholder"),
		Entry(nil, "# A disk.\n{{- if .Values.on }}\n"+disk("a")+"{{- end }}\n", "f:2: {{- if .Values.on }} is a template placeholder"),
		Entry(nil, disk("a")+"note: \"{{ .kept }}\"\nspec: [\n", "f:5: not valid YAML or JSON"),
	)

	DescribeTable("has a common mistake named",
		func(contents, want string) { Expect(readFile(contents).err).To(MatchError(HaveSuffix(want))) },
		EntryDescription("%[2]s"),
		Entry(nil, "```yaml\n"+disk("a")+"```\n", "(line 1 is a Markdown code fence)"),
		Entry(nil, disk("a")+"spec:\n\tsize: 1\n", "(line 5 is indented with a tab)"),
		Entry(nil, "note:\u00a0x\n"+disk("a"), "(line 1 has a non-breaking space)"),
		Entry(nil, "note: a: b\nspec:\n\tsize: 1\n", "not allowed in this context"),
	)

	DescribeTable("is refused if it is over a limit",
		func(contents func() string, want string) {
			Expect(readFile(contents()).err).To(MatchError(ContainSubstring(want)))
		},
		EntryDescription("%[2]s"),
		Entry(nil, func() string { return disk("a") + strings.Repeat(" ", 32<<20) }, "f: the file is larger than the limit of 32 MiB"),
		Entry(nil, func() string { return strings.Repeat("{}", 1<<20) }, "more than the limit of 20000 documents"),
		Entry(nil, func() string { return strings.Repeat(diskJSON("a")+"\n", 5001) }, "f:5001: there are more than the limit of 5000 objects"),
		Entry(nil, func() string {
			return disk("a") + "x: &x " + strings.Repeat("x", 1<<20) + "\nz: [" + strings.Repeat("*x, ", 40) + "]"
		}, "f:1: with its aliases expanded"),
		Entry(nil, func() string { return strings.Repeat("[", 1<<20) }, "exceeded max depth"),
	)

	It("has its values read as kubectl reads them", func() {
		Expect(readFile(disk("a") + "spec: {open: yes, mode: 0644, size: 9007199254740993}").manifests[0].Object).
			To(HaveKeyWithValue("spec", map[string]any{"open": true, "mode": int64(0o644), "size": int64(9007199254740993)}))
	})

	It("keeps an object whose kind ends in List", func() {
		Expect(readFile("{apiVersion: v1, kind: AllowList, metadata: {name: a}, items: [x]}").objects).To(ConsistOf("AllowList/a f:1"))
	})

	It("gets a warning where a missing marker loses an object", func() {
		r := readFile(disk("a") + disk("b"))
		Expect(r.objects).To(ConsistOf("Disk/b f:1"))
		Expect(r.warnings).To(ConsistOf(HavePrefix(`f:4: "apiVersion" is given again`)))
	})

	It("has a name made for each object that has only a prefix", func() {
		const generated = "{apiVersion: v1, kind: Disk, metadata: {generateName: d-}}\n---\n"
		Expect(readFile(generated + generated).objects).To(HaveExactElements("Disk/d-00001 f:1", "Disk/d-00002 f:3"))
	})

	It("loses what only held in the cluster that it was exported from", func() {
		const owned = "a, uid: u, labels: {k: v}, ownerReferences: [{name: o, uid: p}]"
		r := readFile(disk(owned + `, resourceVersion: "7"`))
		Expect(r.manifests[0].Object).To(HaveKeyWithValue("metadata", map[string]any{"name": "a", "labels": map[string]any{"k": "v"}}))
		Expect(r.warnings).To(ConsistOf(HavePrefix("f:3: the owners of this exported object are left out")))
		Expect(readFile(disk(owned)).manifests[0].GetOwnerReferences()).To(HaveLen(1))
	})

	DescribeTable("has its placeholders found",
		func(value, want string) {
			found := readFile(disk("a") + "spec:\n- '" + value + "' # ${COMMENT}\n").manifests[0].FirstPlaceholder("$(KNOWN)")
			if want == "" {
				Expect(found).To(BeNil())
			} else {
				Expect(found).To(Equal(&manifest.Placeholder{Text: want, At: manifest.Position{File: "f", Line: 5}}))
			}
		},
		EntryDescription("%[1]s"),
		Entry(nil, "a-{{ .Release.Name }}", "{{ .Release.Name }}"),
		Entry(nil, "${REGION:=north}", "${REGION:=north}"),
		Entry(nil, "${data.account_id}", "${data.account_id}"),
		Entry(nil, "$(KNOWN)/$(OTHER)", "$(OTHER)"),
		Entry(nil, "$(KNOWN) costs $5", ""),
		Entry(nil, `{"Resource": {"arn": "${aws:username}"}}`, ""),
	)
})
