package deploy_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/testutil/clitest"
)

func TestMain(m *testing.M) {
	crashIfAsked()
	clitest.Main(m)
}

func TestDeploy(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	RunSpecs(t, "deploy")
}

const (
	clean = "apiVersion: soaksim/v1\nname: s\nduration: 1m\niterations: 6\n"
	// leaky fails in every shard, and undecided is undecided in every shard, since nothing is created.
	leaky     = clean + "faults: [{kind: lose-reply, op: cloud.create, nth: 1}]\n"
	undecided = clean + "settle: 1m\nworkload: {createAt: 5m}\n"

	// launcher stands in for the soaksim binary.
	launcher = "#!/bin/sh\n" + clitest.AsCommand + ` exec "$SOAKSIM_TEST_BINARY" "$@"` + "\n"
)

var _ = BeforeSuite(func() {
	bin := GinkgoT().TempDir()
	write(filepath.Join(bin, "soaksim"), launcher)
	GinkgoT().Setenv("SOAKSIM_TEST_BINARY", clitest.Binary())
	GinkgoT().Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
})

func write(path, text string) {
	GinkgoHelper()
	Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
	Expect(os.WriteFile(path, []byte(text), 0o755)).To(Succeed())
}

// execute runs a command in a folder, and returns its exit status. After a signal, that is what a shell or a
// container's runtime would report.
func execute(dir string, env []string, command ...string) int {
	GinkgoHelper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), env...)
	cmd.Stdout, cmd.Stderr = GinkgoWriter, GinkgoWriter
	Expect(cmd.Start()).To(Succeed())
	_ = cmd.Wait() // A failure shows in the exit status.
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal())
	}
	return cmd.ProcessState.ExitCode()
}

// runUnsharded runs all iterations of a scenario in one process, and returns the path of its
// report.
func runUnsharded(scenario string) string {
	GinkgoHelper()
	dir := GinkgoT().TempDir()
	write(filepath.Join(dir, "s.yaml"), scenario)
	execute(dir, nil, "soaksim", "run", "s.yaml")
	return filepath.Join(dir, "out", "report.json")
}

// equalUnsharded matches a merged report whose run equals that of the scenario run without
// shards.
func equalUnsharded(scenario string) OmegaMatcher {
	GinkgoHelper()
	whole := clitest.ReadReport(runUnsharded(scenario)).Runs[0]
	Expect(whole.Digest).NotTo(BeEmpty())
	return HaveField("Runs", ConsistOf(And(
		HaveField("Digest", whole.Digest), HaveField("Iterations", 6), HaveField("Findings", whole.Findings))))
}
