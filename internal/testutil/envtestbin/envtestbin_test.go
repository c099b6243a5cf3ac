package envtestbin_test

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/testutil/envtestbin"
)

func TestEnvtestbin(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "envtestbin")
}

// Stand-ins find their target directory in their arguments, and fill it.
const (
	fill = `mkdir -p "$dir" && for p in kube-apiserver etcd; do echo "$0" > "$dir/$p"; chmod +x "$dir/$p"; done` + "\n"

	micromamba   = `while [ "$1" != --prefix ]; do shift; done; dir="$2/bin"; sleep 0.1; ` + fill
	setupEnvtest = `while [ "$1" != --bin-dir ]; do shift; done; dir="$2/k8s/1.34.1"; ` + fill + `echo "$dir"`
	offline      = `echo "no network" >&2; exit 1`
)

var _ = Describe("Find", func() {
	var programs, home string

	standIn := func(name, script string) {
		text := "#!/bin/sh\nPATH=/usr/bin:/bin\necho \"$*\" >> \"$0.calls\"\n" + script
		Expect(os.WriteFile(filepath.Join(programs, name), []byte(text), 0o700)).To(Succeed())
	}
	callsOf := func(name string) string {
		calls, _ := os.ReadFile(filepath.Join(programs, name+".calls"))
		return string(calls)
	}
	expectFrom := func(name string) string {
		GinkgoHelper()
		dir, err := envtestbin.Find()
		Expect(err).NotTo(HaveOccurred())
		Expect(os.ReadFile(filepath.Join(dir, "etcd"))).To(HaveSuffix(name + "\n"))
		return dir
	}

	BeforeEach(func() {
		programs, home = GinkgoT().TempDir(), GinkgoT().TempDir()
		GinkgoT().Setenv("PATH", programs)
		GinkgoT().Setenv("HOME", home)
		GinkgoT().Setenv("XDG_CACHE_HOME", home)
		GinkgoT().Setenv("KUBEBUILDER_ASSETS", "")
	})

	It("prefers KUBEBUILDER_ASSETS", func() {
		standIn("micromamba", micromamba)
		standIn("kube-apiserver", "")
		standIn("etcd", "")
		GinkgoT().Setenv("KUBEBUILDER_ASSETS", programs)
		Expect(envtestbin.Find()).To(Equal(programs))
		Expect(callsOf("micromamba")).To(BeEmpty())
	})

	It("reports a wrong KUBEBUILDER_ASSETS rather than passing over it", func() {
		standIn("micromamba", micromamba)
		GinkgoT().Setenv("KUBEBUILDER_ASSETS", programs)
		Expect(envtestbin.Find()).Error().To(MatchError(ContainSubstring("has no executable kube-apiserver")))
	})

	It("installs from conda-forge alone, once", func() {
		standIn("micromamba", micromamba)
		standIn("go", setupEnvtest)
		Expect(expectFrom("micromamba")).To(Equal(expectFrom("micromamba")))
		Expect(callsOf("micromamba")).To(MatchRegexp(`^create .* -c conda-forge --override-channels kubernetes-server=1.34.3 etcd\n$`))
		Expect(callsOf("go")).To(BeEmpty())
	})

	It("keeps one install when callers race", func() {
		standIn("micromamba", micromamba)
		var callers sync.WaitGroup
		for range 4 {
			callers.Go(func() {
				defer GinkgoRecover()
				expectFrom("micromamba")
			})
		}
		callers.Wait()
		Expect(filepath.Glob(filepath.Join(filepath.Dir(expectFrom("micromamba")), "install-*"))).To(HaveLen(1))
	})

	It("uses setup-envtest without micromamba", func() {
		standIn("go", setupEnvtest)
		expectFrom("go")
		Expect(callsOf("go")).To(HavePrefix("run sigs.k8s.io/controller-runtime/tools/setup-envtest@v0.25.3 use 1.34.x"))
	})

	It("uses setup-envtest when micromamba fails", func() {
		standIn("micromamba", offline)
		standIn("go", setupEnvtest)
		expectFrom("go")
	})

	It("names a damaged install", func() {
		standIn("micromamba", micromamba)
		dir := expectFrom("micromamba")
		Expect(os.Remove(filepath.Join(dir, "etcd"))).To(Succeed())
		Expect(envtestbin.Find()).Error().To(MatchError(ContainSubstring(dir + " is damaged: remove it")))
	})

	It("says what to do when nothing works", func() {
		standIn("go", offline)
		Expect(envtestbin.Find()).Error().To(MatchError(And(ContainSubstring("set KUBEBUILDER_ASSETS"), ContainSubstring("no network"))))
	})
})
