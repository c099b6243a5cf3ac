package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"

	"github.com/soaksim/soaksim/internal/testutil/clitest"
	"github.com/soaksim/soaksim/result"
)

func TestMain(m *testing.M) { clitest.Main(m) }

func TestCLI(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(2 * time.Minute)
	RunSpecs(t, "cli")
}

// dir is where the command runs.
var dir string

var _ = BeforeEach(func() { dir = GinkgoT().TempDir() })

// launch starts the command in dir, and does not wait for it.
func launch(args ...string) *gexec.Session {
	GinkgoHelper()
	cmd := exec.Command(clitest.Binary(), args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), clitest.AsCommand)
	session, err := gexec.Start(cmd, GinkgoWriter, GinkgoWriter)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { session.Kill() })
	return session
}

// commandLimit only stops a command that hangs. From a cold cache, the first one that makes an instrumented build
// compiles the standard library and Kubernetes' again, which takes minutes.
const commandLimit = 12 * time.Minute

// soaksim runs the command, expects an exit status, and returns its two outputs.
func soaksim(status int, args ...string) (stdout, stderr string) {
	GinkgoHelper()
	session := launch(args...).Wait(commandLimit)
	stdout, stderr = string(session.Out.Contents()), string(session.Err.Contents())
	Expect(session.ExitCode()).To(Equal(status), stdout+stderr)
	return stdout, stderr
}

// stdout is soaksim, for a test that needs only the standard output.
func stdout(status int, args ...string) string {
	GinkgoHelper()
	out, _ := soaksim(status, args...)
	return out
}

// write puts a file in dir, and returns its name.
func write(name, text string) string {
	GinkgoHelper()
	Expect(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644)).To(Succeed())
	return name
}

// scenario writes s.yaml with a header of three lines and then body, and returns the file's
// name.
func scenario(body string) string {
	GinkgoHelper()
	return write("s.yaml", "apiVersion: soaksim/v1\nname: s\nduration: 1m\n"+body)
}

// report reads the report that the command wrote to the folder out.
func report(out string) *result.Report {
	GinkgoHelper()
	return clitest.ReadReport(dir, out)
}

// lostReply is the body of a scenario that leaks in about 30% of its iterations.
const lostReply = "params: {p: 30%}\nfaults: [{kind: lose-reply, op: cloud.create, nth: 1, probability: ${p}}]\n"
