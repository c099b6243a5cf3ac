// Package clitest lets a test binary stand in for the soaksim command, so that tests can run the
// command as a process without linking a second binary.
package clitest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"

	"github.com/soaksim/soaksim/cli"
	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
)

const asCommandVariable = "SOAKSIM_TEST_AS_COMMAND"

// AsCommand is the entry, NAME=VALUE, that makes a test binary act as the command when it is in
// the binary's environment.
const AsCommand = asCommandVariable + "=1"

// Main runs the soaksim command if AsCommand is in the environment, and otherwise the tests. Then
// it exits. Call it from TestMain.
func Main(m *testing.M) {
	if os.Getenv(asCommandVariable) != "" {
		cli.Main()
	}
	os.Exit(m.Run())
}

// Binary returns the path of the running test binary.
func Binary() string {
	ginkgo.GinkgoHelper()
	path, err := os.Executable()
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	return path
}

// ReadReport reads the report in the file or folder that the parts of path name together. It fails
// the test if there is none.
func ReadReport(path ...string) *result.Report {
	ginkgo.GinkgoHelper()
	report, err := reports.Read(filepath.Join(path...))
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	return report
}
