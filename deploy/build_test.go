package deploy_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const (
	soaksimModule = "github.com/soaksim/soaksim"
	// userMain prints which build it is. It imports little, since the instrumented build compiles all of that again.
	userMain = `package main

import "github.com/soaksim/soaksim/internal/controller/instrument"

func main() { println(instrument.Build()) }
`
)

// linkToSoaksim makes path stand for a clone of this repository.
func linkToSoaksim(path string) {
	GinkgoHelper()
	root, err := filepath.Abs("..")
	Expect(err).NotTo(HaveOccurred())
	Expect(os.Symlink(root, path)).To(Succeed())
}

// writeUserModule writes a module that requires soaksim from a local path, as the README says to. It has soaksim's
// own requirements, as a module that calls cli.Main would. Its name lets it import soaksim's internal packages.
func writeUserModule(dir, soaksimPath string) {
	GinkgoHelper()
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join("..", name))
		Expect(err).NotTo(HaveOccurred())
		write(filepath.Join(dir, name), string(data))
	}
	write(filepath.Join(dir, "cmd", "soaksim", "main.go"), userMain)
	Expect(execute(dir, nil, "go", "mod", "edit", "-module", soaksimModule+"/user",
		"-require", soaksimModule+"@v0.0.0", "-replace", soaksimModule+"="+soaksimPath)).To(BeZero())
}

func expectInstrumented(binary string) {
	GinkgoHelper()
	Expect(exec.Command(binary).CombinedOutput()).To(BeEquivalentTo("instrumented\n"))
}

// runDockerfile plays the Dockerfile's build stage, with root for the image's file system. The caller has laid out
// what the COPY lines would. It returns the exit status of the first RUN line to fail, or 0.
func runDockerfile(root string) int {
	GinkgoHelper()
	data, err := os.ReadFile(filepath.Join("kubernetes", "Dockerfile"))
	Expect(err).NotTo(HaveOccurred())
	Expect(string(data)).To(ContainSubstring("\nWORKDIR /src\nCOPY . .\nCOPY --from=soaksim / /soaksim-clone/\n"))
	underRoot := strings.NewReplacer("/soaksim-clone", root+"/soaksim-clone", "/out/", root+"/out/")
	var env []string
	for line := range strings.Lines(strings.ReplaceAll(string(data), "\\\n", "")) {
		switch instruction, rest, _ := strings.Cut(strings.TrimSpace(line), " "); instruction {
		case "ARG":
			env = append(env, rest)
		case "RUN":
			words := slices.DeleteFunc(strings.Fields(rest), func(word string) bool { return strings.HasPrefix(word, "--mount=") })
			if status := execute(filepath.Join(root, "src"), env, "sh", "-c", underRoot.Replace(strings.Join(words, " "))); status != 0 {
				return status
			}
		}
	}
	return 0
}

var _ = Describe("a module that requires soaksim from a local path", Ordered, ContinueOnFailure, func() {
	// Go caches by path, so the specs take turns in one folder, and have soaksim at the same place in it.
	var root, workspace string
	BeforeAll(func() {
		root = GinkgoT().TempDir()
		workspace = filepath.Join(root, "src")
	})
	BeforeEach(func() {
		Expect(os.RemoveAll(root)).To(Succeed())
		Expect(os.MkdirAll(workspace, 0o755)).To(Succeed())
	})

	// build runs a job up to its step Build, with the real compiler, and returns its exit status.
	build := func(file, jobName, soaksimPath, repository string) int {
		GinkgoHelper()
		w := loadWorkflow(file, clean, "")
		writeUserModule(w.checkout, soaksimPath)
		w.workspace, w.Env["PATH"], w.Env["SOAKSIM_REPOSITORY"] = workspace, os.Getenv("PATH"), repository
		job := w.Jobs[jobName]
		Expect(job.Steps[0].With).To(HaveKeyWithValue("submodules", "true"))
		job.Steps = job.Steps[:1+slices.IndexFunc(job.Steps, func(s step) bool { return s.Name == "Build" })]
		w.Jobs[jobName] = job
		return w.runJob(jobName, 0)
	}

	for _, w := range []struct{ file, job string }{{"soak.yml", "soak"}, {"soak-sharded.yml", "build"}} {
		It("gets the instrumented build from "+w.file+", where the path leads out of its repository", func() {
			Expect(build(w.file, w.job, "../elsewhere", "someone/soaksim")).To(BeZero())
			expectInstrumented(filepath.Join(workspace, "bin", "soaksim"))
		})

		It("gets it from "+w.file+", where the path is a submodule", func() {
			linkToSoaksim(filepath.Join(workspace, ".soaksim"))
			Expect(build(w.file, w.job, "./.soaksim", "")).To(BeZero())
			expectInstrumented(filepath.Join(workspace, "bin", "soaksim"))
		})

		It("fails in "+w.file+" if soaksim is nowhere", func() {
			Expect(build(w.file, w.job, "../elsewhere", "")).To(Equal(1))
		})
	}

	It("gets the instrumented build from the Dockerfile, with soaksim as a further context", func() {
		writeUserModule(workspace, "../elsewhere")
		Expect(runDockerfile(root)).NotTo(BeZero())
		linkToSoaksim(filepath.Join(root, "soaksim-clone"))
		Expect(runDockerfile(root)).To(BeZero())
		expectInstrumented(filepath.Join(root, "out", "soaksim"))
	})

	It("gets it from the Dockerfile, with soaksim in its repository", func() {
		writeUserModule(workspace, "./.soaksim")
		linkToSoaksim(filepath.Join(workspace, ".soaksim"))
		Expect(runDockerfile(root)).To(BeZero())
		expectInstrumented(filepath.Join(root, "out", "soaksim"))
	})
})
