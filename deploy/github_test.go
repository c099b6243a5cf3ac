package deploy_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"go.yaml.in/yaml/v3"

	"github.com/soaksim/soaksim/internal/testutil/clitest"
	"github.com/soaksim/soaksim/result"
)

const ifSoaksimRepository = "env.SOAKSIM_REPOSITORY != ''"

// A step is one step of a job in a workflow file.
type step struct {
	Name, Uses, Run, If string
	Env, With           map[string]string
}

// A workflow is played as GitHub would play it, as far as these files need: each job in a fresh
// checkout, with a folder for the artifacts and a stand-in for the compiler.
type workflow struct {
	Env  map[string]string
	Jobs map[string]struct {
		If       string
		Strategy struct {
			FailFast *bool `yaml:"fail-fast"`
			Matrix   struct{ Shard []int }
		}
		Steps []step
	}
	checkout, artifacts, summary string
	// workspace, if set, is the folder of the next job.
	workspace string
}

// loadWorkflow reads a workflow file and prepares a checkout that holds scenario. Unless
// baselineScenario is empty, the checkout also gets that scenario's report as its baseline.
func loadWorkflow(name, scenario, baselineScenario string) *workflow {
	GinkgoHelper()
	data, err := os.ReadFile(filepath.Join("github", name))
	Expect(err).NotTo(HaveOccurred())
	tmp := GinkgoT().TempDir()
	w := &workflow{checkout: filepath.Join(tmp, "checkout"), artifacts: filepath.Join(tmp, "artifacts"), summary: filepath.Join(tmp, "summary")}
	Expect(yaml.Unmarshal(data, w)).To(Succeed())

	write(filepath.Join(w.checkout, w.Env["SCENARIOS"], "s.yaml"), scenario)
	if baselineScenario != "" {
		Expect(os.Rename(runUnsharded(baselineScenario), filepath.Join(w.checkout, w.Env["BASELINE"]))).To(Succeed())
	}
	write(filepath.Join(tmp, "tools", "go"), "#!/bin/sh\n"+`[ "$3" != run ] || { mkdir -p "$(dirname "$7")" && cp "$(command -v soaksim)" "$7"; }`)
	maps.Copy(w.Env, map[string]string{
		"PATH":                filepath.Join(tmp, "tools") + string(os.PathListSeparator) + os.Getenv("PATH"),
		"GITHUB_STEP_SUMMARY": w.summary, "GITHUB_EVENT_NAME": "pull_request", "GITHUB_RUN_NUMBER": "42",
	})
	return w
}

// runJob runs a job as the index-th of its matrix. It returns the exit status of the first
// step to fail, or 0.
func (w *workflow) runJob(name string, index int) (status int) {
	GinkgoHelper()
	job := w.Jobs[name]
	dir := cmp.Or(w.workspace, GinkgoT().TempDir())
	Expect(job.Steps).NotTo(BeEmpty())
	expand := strings.NewReplacer("${{ strategy.job-index }}", fmt.Sprint(index),
		"${{ strategy.job-total }}", fmt.Sprint(len(job.Strategy.Matrix.Shard))).Replace
	for _, s := range job.Steps {
		Expect(s.If).To(BeElementOf("", "always()", ifSoaksimRepository))
		Expect(s.Run).NotTo(ContainSubstring("${{"), "an expression in a script is run as code")
		if (status != 0 && s.If != "always()") || (s.If == ifSoaksimRepository && w.Env["SOAKSIM_REPOSITORY"] == "") {
			continue
		}
		if s.Uses != "" {
			w.runAction(s, dir, expand)
			continue
		}
		var env []string
		for _, variables := range []map[string]string{w.Env, s.Env} {
			for key, value := range variables {
				env = append(env, key+"="+expand(value))
			}
		}
		stepStatus := execute(dir, env, "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", s.Run)
		if status == 0 {
			status = stepStatus
		}
	}
	return status
}

// runAction imitates the action that a step uses, in the job's folder dir.
func (w *workflow) runAction(s step, dir string, expand func(string) string) {
	GinkgoHelper()
	path := filepath.Join(dir, s.With["path"])
	action, _, _ := strings.Cut(s.Uses, "@")
	switch action {
	case "actions/checkout":
		if s.With["repository"] == "" {
			Expect(os.CopyFS(dir, os.DirFS(w.checkout))).To(Succeed())
		} else {
			Expect(s.With).To(And(HaveKeyWithValue("repository", "${{ env.SOAKSIM_REPOSITORY }}"), HaveKeyWithValue("ref", "${{ env.SOAKSIM_COMMIT }}")))
			linkToSoaksim(path)
		}
	case "actions/upload-artifact":
		if _, err := os.Stat(path); err == nil {
			Expect(os.CopyFS(filepath.Join(w.artifacts, expand(s.With["name"])), os.DirFS(path))).To(Succeed())
		}
	case "actions/download-artifact":
		Expect(s.With).To(Or(HaveKey("name"), HaveKeyWithValue("merge-multiple", "true")))
		found, err := filepath.Glob(filepath.Join(w.artifacts, s.With["name"]+s.With["pattern"]))
		Expect(err).NotTo(HaveOccurred())
		for _, artifact := range found {
			Expect(os.CopyFS(path, os.DirFS(artifact))).To(Succeed())
		}
	default:
		Expect(action).To(Equal("actions/setup-go"))
	}
}

// runShards runs the build job and then every shard, and returns the shards' exit statuses.
func (w *workflow) runShards() (statuses []int) {
	GinkgoHelper()
	Expect(w.runJob("build", 0)).To(BeZero())
	for index := range w.Jobs["shard"].Strategy.Matrix.Shard {
		statuses = append(statuses, w.runJob("shard", index))
	}
	return statuses
}

// publishedReport returns the uploaded report, and expects its summary to be the job's
// summary.
func (w *workflow) publishedReport() *result.Report {
	GinkgoHelper()
	summary, err := os.ReadFile(filepath.Join(w.artifacts, "soak-report", "summary.md"))
	Expect(err).NotTo(HaveOccurred())
	Expect(os.ReadFile(w.summary)).To(Equal(summary))
	return clitest.ReadReport(w.artifacts, "soak-report")
}

var _ = Describe("the pull request workflow", func() {
	DescribeTable("gates on the baseline, and publishes either way",
		func(baseline string, status int, verdict result.Verdict) {
			w := loadWorkflow("soak.yml", leaky, baseline)
			Expect(w.runJob("soak", 0)).To(Equal(status))
			Expect(w.publishedReport().Verdict).To(Equal(verdict))
		},
		Entry("a known leak", leaky, 0, result.Passed),
		Entry("a new leak", clean, 1, result.Failed),
	)

	It("fails without its baseline", func() {
		w := loadWorkflow("soak.yml", clean, "")
		Expect(w.runJob("soak", 0)).To(Equal(2))
		Expect(os.ReadFile(w.summary)).To(ContainSubstring("no report"))
	})
})

var _ = Describe("the sharded workflow", func() {
	const file = "soak-sharded.yml"

	DescribeTable("leaves the verdict to the merge",
		func(scenario, baseline string, status int) {
			w := loadWorkflow(file, scenario, baseline)
			Expect(w.runShards()).To(HaveEach(0))
			Expect(w.runJob("merge", 0)).To(Equal(status))
			Expect(w.publishedReport()).To(equalUnsharded(scenario))
		},
		Entry("a known leak", leaky, leaky, 0),
		Entry("a new leak", leaky, clean, 1),
		Entry("undecided shards", undecided, clean, 3),
	)

	It("fails the merge when a shard is missing", func() {
		w := loadWorkflow(file, clean, clean)
		Expect(w.Jobs["shard"].Strategy.FailFast).To(HaveValue(BeFalse()))
		Expect(w.Jobs["merge"].If).To(Equal("always()"))
		Expect(w.runShards()).To(HaveEach(0))
		Expect(os.RemoveAll(filepath.Join(w.artifacts, "soak-shard-3"))).To(Succeed())
		Expect(w.runJob("merge", 0)).To(Equal(2))
		Expect(os.ReadFile(w.summary)).To(ContainSubstring("not merged"))
	})

	It("fails the shards and the merge on bad input", func() {
		w := loadWorkflow(file, "nonsense", clean)
		Expect(w.runShards()).To(HaveEach(2))
		Expect(w.runJob("merge", 0)).To(Equal(2))
	})

	It("runs by wall time at night, with a new seed", func() {
		w := loadWorkflow(file, clean, clean)
		w.Env["GITHUB_EVENT_NAME"] = "schedule"
		w.Env["NIGHTLY_FOR"] = "1ns"
		Expect(w.runShards()).To(HaveEach(0))
		Expect(w.runJob("merge", 0)).To(BeZero())
		// With no time to spare, each shard plays one iteration.
		Expect(w.publishedReport().Runs).To(ConsistOf(And(HaveField("Seed", BeEquivalentTo(42)), HaveField("Iterations", 4))))
	})
})
