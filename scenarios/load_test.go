package scenarios_test

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/scenarios"
)

func writeScenario(path, name string) {
	GinkgoHelper()
	Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
	Expect(os.WriteFile(path, []byte(`{"apiVersion": "soaksim/v1", "name": "`+name+`"}`), 0o644)).To(Succeed())
}

func namesOf(refs ...string) []string {
	GinkgoHelper()
	all, err := scenarios.Load(refs...)
	Expect(err).NotTo(HaveOccurred())
	var names []string
	for _, s := range all {
		names = append(names, s.Name)
	}
	return names
}

var _ = Describe("the catalogue", func() {
	It("has one scenario in each file, under the file's name", func() {
		files, err := filepath.Glob("*.yaml")
		Expect(err).NotTo(HaveOccurred())
		Expect(namesOf()).To(HaveLen(len(files)))
		for _, file := range files {
			name := strings.TrimSuffix(file, ".yaml")
			Expect(namesOf(name)).To(Equal([]string{name}))
		}
	})
})

var _ = Describe("Load", func() {
	var builtIn string

	BeforeEach(func() {
		empty := GinkgoT().TempDir()
		before, err := os.Getwd()
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(os.Chdir, before)
		Expect(os.Chdir(empty)).To(Succeed())
		builtIn = namesOf()[0]
	})

	It("reads a folder's scenario files in order, and nothing else in it", func() {
		for _, path := range []string{"c.json", "a.yaml", "b.YML", "notes.txt", "._a.yaml", "sub.yaml/d.yaml"} {
			writeScenario(filepath.Join("dir", path), path)
		}
		Expect(namesOf("dir")).To(Equal([]string{"a.yaml", "b.YML", "c.json"}))
	})

	It("counts a file or a name once, however it is named", func() {
		writeScenario("dir/a.yaml", "a")
		Expect(namesOf("dir/a.yaml", builtIn, "./dir/../dir/a.yaml", "dir", builtIn)).To(Equal([]string{"a", builtIn}))
	})

	It("prefers a file to a catalogue name, but not when it reads the whole catalogue", func() {
		writeScenario(builtIn, "mine")
		Expect(namesOf(builtIn)).To(Equal([]string{"mine"}))
		Expect(namesOf()).NotTo(ContainElement("mine"))
	})

	It("prefers a catalogue name to a folder written without a slash", func() {
		writeScenario(builtIn+"/a.yaml", "mine")
		Expect(namesOf(builtIn)).To(Equal([]string{builtIn}))
		Expect(namesOf(builtIn + "/")).To(Equal([]string{"mine"}))
		Expect(namesOf("./" + builtIn)).To(Equal([]string{"mine"}))
	})

	It("reports the errors of all its arguments together", func() {
		writeScenario("a.yaml", "same")
		writeScenario("b.yaml", "same")
		writeScenario("huge.yaml", strings.Repeat("x", 2<<20))
		Expect(os.Mkdir("empty", 0o755)).To(Succeed())
		all, err := scenarios.Load("empty", builtIn+"x", "huge.yaml", "a.yaml", "b.yaml")
		Expect(all).To(BeEmpty())
		Expect(strings.Split(err.Error(), "\n")).To(HaveExactElements(
			HavePrefix("empty: the folder holds no"),
			And(HavePrefix(builtIn+"x: no such file or folder"), HaveSuffix("did you mean %q?", builtIn)),
			"huge.yaml:1: the file is larger than the limit of 1 MiB",
			`b.yaml:1: the scenario name "same" is already used at a.yaml:1`,
		))
	})
})
