package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// asCommand makes the test binary the command, which has the targets "incidents" and "runtime".
const asCommand = "SOAKSIM_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

func TestIncidents(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "incidents")
}

// audited holds the causes for each of the settings that have been audited, since several cases have the same.
var audited = map[string][]string{}

// causesOf audits the controller of one case of an incident, with its kind of cloud but none of its faults or lags. It returns the causes' IDs.
func causesOf(incident, caseName string) []string {
	GinkgoHelper()
	loaded, err := scenarios.Load(incident)
	Expect(err).NotTo(HaveOccurred())
	specs, err := loaded[0].Specs(nil)
	Expect(err).NotTo(HaveOccurred())
	settings, target := scenarios.New("settings"), "runtime"
	for _, spec := range specs {
		if spec.Case == caseName {
			settings.Controller = spec.Controller
			settings.Cloud.IDs, settings.Cloud.UniqueNames, settings.Cloud.Tokens = spec.Cloud.IDs, spec.Cloud.UniqueNames, spec.Cloud.Tokens
			// Reads that miss a resource of any age are beyond the default bounds.
			settings.Cloud.FalseNotFound = spec.Cloud.FalseNotFound
		}
	}
	Expect(specs).To(ContainElement(HaveField("Case", caseName)))
	if settings.Controller.Options != nil {
		target = "incidents"
	}
	file := string(settings.Marshal())
	if audited[file] == nil {
		audited[file] = audit(target, file)
	}
	return audited[file]
}

func audit(target, settings string) []string {
	GinkgoHelper()
	dir := GinkgoT().TempDir()
	Expect(os.WriteFile(dir+"/s.yaml", []byte(settings), 0o644)).To(Succeed())
	self, err := os.Executable()
	Expect(err).NotTo(HaveOccurred())
	cmd := exec.Command(self, "audit", "s.yaml", "--target", target, "--budget", "300")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), asCommand+"=1")
	output, _ := cmd.CombinedOutput()
	report, err := reports.Read(dir + "/out")
	Expect(err).NotTo(HaveOccurred(), string(output))
	Expect(report.Verdict).NotTo(Equal(result.Undecided), string(output))
	ids := []string{}
	for _, c := range report.Causes {
		ids = append(ids, c.ID)
	}
	return ids
}

var _ = Describe("An audit of 300 plays", func() {
	page, err := os.ReadFile("../../docs/incidents.md")
	_, table, _ := strings.Cut(string(page), "## What an audit finds")
	rows := regexp.MustCompile("(?m)^\\| `(.+?)` \\| `(.+?)` \\| `(.+?)` \\| `(.+?)` \\|$").FindAllStringSubmatch(table, -1)

	It("is shown in the docs for every incident", func() {
		Expect(err).NotTo(HaveOccurred())
		Expect(rows).To(HaveLen(27))
	})

	for _, row := range rows {
		incident, bug, remedy, cause := row[1], row[2], row[3], row[4]
		It("finds the bug of "+incident+", and not in its remedy", func() {
			Expect(causesOf(incident, bug)).To(ContainElement(cause))
			Expect(causesOf(incident, remedy)).NotTo(ContainElement(cause))
		})
	}
})
