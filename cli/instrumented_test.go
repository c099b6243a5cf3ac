package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// probe is a test that passes only in the instrumented build, and there only if its randomness is still the system's.
const probe = `package probe

import (
	"net/http"
	"reflect"
	"testing"
)

func TestProbe(t *testing.T) {
	if !reflect.ValueOf(new(http.Transport)).MethodByName("SoaksimSeed").IsValid() {
		t.Fatal("a plain build")
	}
	m := map[int]bool{1: true, 2: true, 3: true, 4: true}
	firsts := map[int]bool{}
	for range 1000 {
		for key := range m {
			firsts[key] = true
			break
		}
	}
	if len(firsts) == 1 {
		t.Fatal("maps have a fixed order outside a worker")
	}
}
`

func goEnv(name string) string {
	GinkgoHelper()
	out, err := exec.Command("go", "env", name).Output()
	Expect(err).NotTo(HaveOccurred())
	return strings.TrimSpace(string(out))
}

// linkTree makes a folder that has links to all that another has, but for one file further down, which it copies.
// It returns the path of that copy.
func linkTree(from, to, file string) string {
	GinkgoHelper()
	Expect(os.MkdirAll(to, 0o755)).To(Succeed())
	next, rest, isDeeper := strings.Cut(file, "/")
	entries, err := os.ReadDir(from)
	Expect(err).NotTo(HaveOccurred())
	for _, entry := range entries {
		if entry.Name() != next {
			Expect(os.Symlink(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name()))).To(Succeed())
		}
	}
	if isDeeper {
		return linkTree(filepath.Join(from, next), filepath.Join(to, next), rest)
	}
	text, err := os.ReadFile(filepath.Join(from, next))
	Expect(err).NotTo(HaveOccurred())
	Expect(os.WriteFile(filepath.Join(to, next), text, 0o644)).To(Succeed())
	return filepath.Join(to, next)
}

var _ = Describe("test and build", func() {
	BeforeEach(func() {
		write("go.mod", "module probe\n\ngo 1.26.0\n")
		write("probe_test.go", probe)
	})

	It("runs go test with the instrumented build, and takes the second run from the cache", func() {
		Expect(stdout(0, "test", ".")).To(HavePrefix("ok"))
		Expect(stdout(0, "test", ".")).To(ContainSubstring("(cached)"))
	})

	It("passes on go's arguments and its exit status", func() {
		write("fails_test.go", "package probe\n\nimport \"testing\"\n\nfunc TestFails(t *testing.T) { t.Fail() }\n")
		Expect(stdout(1, "test", "-v")).To(And(ContainSubstring("PASS: TestProbe"), ContainSubstring("FAIL: TestFails")))
		stdout(0, "test", "-run", "Probe", "-cover")
	})

	It("builds a binary in the folder that -C names", func() {
		Expect(os.Mkdir(filepath.Join(dir, "a b"), 0o755)).To(Succeed())
		write("a b/go.mod", "module other\n\ngo 1.26.0\n")
		write("a b/main.go", "package main\n\nimport \"net/http\"\n\nfunc main() { new(http.Transport).SoaksimSeed(1) }\n")
		stdout(0, "build", "-C", "a b", "-o", "first", ".")
		stdout(0, "build", "-C=a b", "-o", "second", ".")
		Expect([]string{filepath.Join(dir, "a b", "first"), filepath.Join(dir, "a b", "second")}).To(HaveEach(BeARegularFile()))
	})

	It("works with a toolchain in the module cache, where Go keeps those that it downloads", func() {
		GinkgoT().Setenv("GOCACHE", goEnv("GOCACHE"))
		GinkgoT().Setenv("XDG_CACHE_HOME", GinkgoT().TempDir())
		modules := GinkgoT().TempDir()
		Expect(os.Symlink(goEnv("GOROOT"), filepath.Join(modules, "toolchain"))).To(Succeed())
		GinkgoT().Setenv("GOMODCACHE", modules)
		GinkgoT().Setenv("GOROOT", filepath.Join(modules, "toolchain"))
		Expect(stdout(0, "test", ".")).To(HavePrefix("ok"))
	})

	DescribeTable("refuses a toolchain that an edit does not fit, and builds nothing",
		func(changed, message string) {
			goroot := filepath.Join(GinkgoT().TempDir(), "go")
			path := linkTree(goEnv("GOROOT"), goroot, "src/runtime/time.go")
			text, err := os.ReadFile(path)
			Expect(err).NotTo(HaveOccurred())
			Expect(os.WriteFile(path, []byte(strings.Replace(string(text), "t.rand = cheaprand()", changed, 1)), 0o644)).To(Succeed())
			GinkgoT().Setenv("GOROOT", goroot)

			_, stderr := soaksim(2, "test", "-c", "-o", "probe.test")
			Expect(stderr).To(And(ContainSubstring("cannot instrument go1."), ContainSubstring("runtime/time.go"), ContainSubstring(message)))
			Expect(filepath.Join(dir, "probe.test")).NotTo(BeAnExistingFile())
		},
		Entry("because its text is gone", "t.rand = 0", "has it 0 times"),
		Entry("because its text is there twice", "t.rand = cheaprand(); t.rand = cheaprand()", "has it 2 times"),
	)

	It("refuses an overlay of the user's own, but not a test binary's flag of that name", func() {
		_, stderr := soaksim(2, "build", "--overlay=mine.json")
		Expect(stderr).To(ContainSubstring("Go takes only one"))
		Expect(stdout(1, "test", ".", "-args", "-overlay")).To(ContainSubstring("flag provided but not defined: -overlay"))

		GinkgoT().Setenv("GOFLAGS", "-overlay="+filepath.Join(dir, write("mine.json", "{}")))
		_, stderr = soaksim(2, "test")
		Expect(stderr).To(ContainSubstring("Go takes only one"))
	})

	It("refuses to cover the standard library, which would undo its edits, but not the user's packages", func() {
		for _, flags := range [][]string{{"-coverpkg=all"}, {"-coverpkg", "./...,net/..."}} {
			_, stderr := soaksim(2, append([]string{"test"}, flags...)...)
			Expect(stderr).To(ContainSubstring("takes in Go's standard library"))
		}
		stdout(0, "test", "-coverpkg=./...")
	})

	It("says that it needs Go", func() {
		GinkgoT().Setenv("PATH", dir)
		_, stderr := soaksim(2, "test")
		Expect(stderr).To(ContainSubstring("needs Go"))
	})
})
