package deploy_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	"sigs.k8s.io/yaml"

	"github.com/soaksim/soaksim/cli"
	"github.com/soaksim/soaksim/internal/bundled"
)

// crashVariable names the way in which the soaksim command is to crash.
const crashVariable = "SOAKSIM_TEST_CRASH"

// aborted is the exit status after SIGABRT.
const aborted = 134

// A crashingFS crashes the command when that reads its target's manifests.
type crashingFS func()

func (crash crashingFS) Open(string) (fs.File, error) {
	crash()
	select {}
}

// crashIfAsked makes the test binary a soaksim command that crashes, if crashVariable is set.
func crashIfAsked() {
	target := bundled.Target()
	switch os.Getenv(crashVariable) {
	case "":
		return
	case "panic":
		target.Files = crashingFS(func() { panic("a crash") })
	case "panic in a goroutine":
		target.Files = crashingFS(func() { go panic("a crash") })
	case "fatal error":
		target.Files = crashingFS(new(sync.Mutex).Unlock)
	case "panic before Main":
		panic("a crash")
	}
	cli.Main(target)
}

// loadJob returns the Job in one of the Kubernetes manifests.
func loadJob(file string) (job batchv1.Job) {
	GinkgoHelper()
	data, err := os.ReadFile(filepath.Join("kubernetes", file))
	Expect(err).NotTo(HaveOccurred())
	var document string
	Expect(strings.Split(string(data), "\n---\n")).To(ContainElement(ContainSubstring("\nkind: Job\n"), &document))
	Expect(yaml.UnmarshalStrict([]byte(document), &job)).To(Succeed())
	return job
}

var _ = Describe("a crash of the command", func() {
	DescribeTable("is not the status of bad input in a workflow",
		func(crash string) {
			w := loadWorkflow("soak-sharded.yml", clean, "")
			Expect(w.runJob("build", 0)).To(BeZero())
			w.Env[crashVariable] = crash
			Expect(w.runJob("shard", 0)).To(Equal(aborted))
		},
		EntryDescription("%s"),
		Entry(nil, "panic"), Entry(nil, "panic in a goroutine"), Entry(nil, "fatal error"),
	)

	DescribeTable("is retried by a Job",
		func(file, crash string) {
			job, root := loadJob(file), GinkgoT().TempDir()
			mountConfigMap(filepath.Join(root, "scenarios"), clean)
			GinkgoT().Setenv(crashVariable, crash)
			Expect(runPod(job.Spec.Template.Spec, root, 0)).To(Equal(aborted))
			Expect(job.Spec.Template.Spec.ShareProcessNamespace).To(HaveValue(BeTrue()), "process 1 would exit 2")
			for _, rule := range job.Spec.PodFailurePolicy.Rules {
				Expect(rule.OnExitCodes).To(Or(BeNil(), HaveField("Values", Not(ContainElement(BeEquivalentTo(aborted))))))
			}
		},
		EntryDescription("%s: %s"),
		Entry(nil, "shards.yaml", "panic in a goroutine"), Entry(nil, "shards.yaml", "panic before Main"), Entry(nil, "merge.yaml", "panic before Main"),
	)
})
