package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/testutil/clitest"
)

// copyOperator makes dir a copy of the example operator, which requires this checkout.
func copyOperator() {
	GinkgoHelper()
	Expect(os.CopyFS(dir, os.DirFS("../examples/operator"))).To(Succeed())
	root, err := filepath.Abs("..")
	Expect(err).NotTo(HaveOccurred())
	Expect(exec.Command("go", "mod", "edit", "-replace", "github.com/soaksim/soaksim="+root, filepath.Join(dir, "go.mod")).Run()).To(Succeed())
}

// inShell runs a line in dir, with the command on the PATH, and returns all that it prints and then its exit status.
func inShell(line string) string {
	GinkgoHelper()
	bin := GinkgoT().TempDir()
	Expect(os.Symlink(clitest.Binary(), filepath.Join(bin, "soaksim"))).To(Succeed())
	shell := exec.Command("sh", "-c", line)
	shell.Dir = dir
	shell.Env = append(os.Environ(), clitest.AsCommand, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	output, _ := shell.CombinedOutput()
	return fmt.Sprintf("%s[exit status %d]\n", output, shell.ProcessState.ExitCode())
}

// matchExcerpt matches output that has these lines, in which "..." stands for anything. Unless they end with
// an exit status, that must be 0.
func matchExcerpt(excerpt string) OmegaMatcher {
	if !strings.Contains(excerpt, "[exit status") {
		excerpt += "[exit status 0]\n"
	}
	return MatchRegexp("(?s)^" + strings.NewReplacer(`\.\.\.`+"\n", ".*", `\.\.\.`, ".*").Replace(regexp.QuoteMeta(excerpt)) + "$")
}

var _ = Describe("The tutorial", func() {
	It("shows what its commands print", func() {
		copyOperator()
		page, err := os.ReadFile("../docs/tutorial.md")
		Expect(err).NotTo(HaveOccurred())
		steps := strings.Split("\n"+strings.Join(codeBlocks(string(page), "console"), ""), "\n$ ")[1:]
		Expect(len(steps)).To(BeNumerically(">=", 6))
		for _, step := range steps {
			command, excerpt, _ := strings.Cut(strings.TrimSuffix(step, "\n")+"\n", "\n")
			Expect(inShell(command)).To(matchExcerpt(excerpt), command)
		}
	})
})

var _ = Describe("--package", func() {
	BeforeEach(copyOperator)

	It("takes the targets of a package's tests, while files are named from the current folder", func() {
		soaksim(0, "run", "internal/controller/testdata/bad-day.yaml", "--package", "internal/controller", "--target", "fixed", "--iterations", "20")
		Expect(report("out").Runs).To(ConsistOf(And(HaveField("Target", "fixed"), HaveField("Build", BeEquivalentTo("instrumented")))))
	})

	It("audits all of them, in one report", func() {
		Expect(stdout(1, "audit", "--package", "internal/controller", "--budget", "100")).To(MatchRegexp(`Covered on leaky(?s:.*)Covered on fixed`))
		Expect(report("out").Causes).To(And(
			ContainElement(And(HaveField("ID", "leak-database-restart"), HaveField("Target", "leaky"))),
			Not(ContainElement(And(HaveField("ID", "leak-database-restart"), HaveField("Target", "fixed")))),
		))
	})

	It("says so if the package registers nothing, and runs none of its tests", func() {
		write("api/v1/some_test.go", "package v1\n\nimport (\"os\"; \"testing\")\n\nfunc TestSome(*testing.T) { os.WriteFile(\"ran\", nil, 0o644) }\n")
		Expect(failure("validate", "read-lag", "--package", "api/v1")).To(ContainSubstring("It must call soaktest.Main from TestMain"))
		Expect(filepath.Join(dir, "api/v1/ran")).NotTo(BeAnExistingFile())
		Expect(failure("audit", "--package", "internal/cloud")).To(ContainSubstring("it has no tests, and is no command that calls cli.Main"))
	})
})

var _ = Describe("init", func() {
	It("describes the cloud from an OpenAPI file, in a project that it is pointed to", func() {
		copyOperator()
		const specification = `{"openapi": "3.0.0", "servers": [{"url": "https://api.dbhost.test"}], "paths": {
			"/v9/clusters": {"post": {"responses": {"201": {}}}}, "/v9/clusters/{id}": {"get": {"responses": {"200": {"content": {"application/json":
			{"schema": {"type": "object", "properties": {"id": {"type": "string"}}}}}}}}, "delete": {"responses": {"204": {}}}}}}`
		Expect(stdout(0, "init", dir, "--openapi", write("api.json", specification))).To(ContainSubstring("cd "))
		Expect(os.ReadFile(filepath.Join(dir, "test/soak/cloud.yaml"))).To(ContainSubstring("/v9/clusters/{id}"))
		Expect(stdout(0, "init")).To(ContainSubstring("Kept test/soak/soak_test.go, which was there already"))
	})

	It("refuses a folder that is no project", func() {
		Expect(failure("init")).To(ContainSubstring("it has no go.mod"))
	})
})
