package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
)

// asCommand makes the test binary the command, which has both targets.
const asCommand = "SOAKSIM_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

func TestUpstream(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "upstream Crossplane")
}

// soaksim runs a command on a scenario that has body under a header of two lines. It returns
// the runs, and expects each to be decided.
func soaksim(body string, args ...string) []result.Run {
	GinkgoHelper()
	return reportOf(body, append(args, "s.yaml")...).Runs
}

// reportOf runs a command in a folder that has that scenario as s.yaml, and returns its report.
func reportOf(body string, args ...string) *result.Report {
	GinkgoHelper()
	dir := GinkgoT().TempDir()
	Expect(os.WriteFile(filepath.Join(dir, "s.yaml"), []byte("apiVersion: soaksim/v1\nname: s\n"+body), 0o644)).To(Succeed())
	self, err := os.Executable()
	Expect(err).NotTo(HaveOccurred())
	cmd := exec.Command(self, args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), asCommand+"=1")
	output, _ := cmd.CombinedOutput()
	Expect(cmd.ProcessState.ExitCode()).To(BeElementOf(0, 1), string(output))
	report, err := reports.Read(filepath.Join(dir, "out"))
	Expect(err).NotTo(HaveOccurred())
	Expect(report.Runs).To(HaveEach(And(HaveField("Verdict", Not(Equal(result.Undecided))), HaveField("Problems", BeEmpty()))), string(output))
	return report
}

// shown returns the findings that a run showed at all.
func shown(r result.Run) []result.Finding {
	all := []result.Finding{}
	for _, f := range result.Findings() {
		if r.Findings[f] > 0 {
			all = append(all, f)
		}
	}
	return all
}
