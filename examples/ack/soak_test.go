package ack_test

import (
	"os"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/examples/ack"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
	"github.com/soaksim/soaksim/soaktest"
)

// fewIterations is enough where a scenario expects a finding in all iterations or in none.
const fewIterations = 3

func specsOf(file string) []scenarios.Spec {
	GinkgoHelper()
	return must(must(scenarios.Load(file))[0].Specs(nil))
}

var _ = Describe("ACK", func() {
	const clean = "scenarios/clean.yaml"

	DescribeTable("gives no finding in 200 iterations without faults", func(t *soak.Target, kinds int) {
		report := must(soaktest.Soak(t, clean))
		Expect(report).To(soaktest.Pass())
		run := report.Runs[0]
		Expect(run.Creates).To(Equal(kinds * run.Iterations))
		Expect(run.UntiedCreates).To(BeZero())
		Expect(run.Problems).To(BeEmpty())
	}, Entry("on EC2", target, 3), Entry("on KMS", kms, 2))

	files, _ := filepath.Glob("scenarios/*.yaml") // The pattern is well formed.
	for _, file := range files {
		if filepath.ToSlash(file) == clean {
			continue
		}
		It("behaves as "+file+" expects, repeatably and with no goroutine left over", func() {
			specs := specsOf(file)
			for i := range specs {
				specs[i].Iterations = fewIterations
			}
			report := must(soaktest.SoakSpecs(target, specs...))
			Expect(report).To(soaktest.Pass())
			problems := BeEmpty()
			if report.Runs[0].Build == result.PlainBuild {
				// There the SDK's retry jitter cannot be seeded. make field uses the instrumented build.
				problems = Or(problems, ConsistOf(And(HaveField("Kind", result.Diverged), HaveField("Message", ContainSubstring("soaksim test")))))
			}
			Expect(report.Runs).To(HaveEach(HaveField("Problems", problems)))
		})
	}

	It("is not stuck after a failed call once the VPC's spec sets enableNetworkAddressUsageMetrics", func() {
		spec := specsOf("scenarios/call-after-create.yaml")[0]
		Expect(spec.Expect).To(HaveKey(result.Stuck))
		spec.Iterations, spec.Targets, spec.Expect = fewIterations, nil, nil
		Expect(soaktest.SoakSpecs(explicit, spec)).To(soaktest.Pass())
	})

	It("refuses a scenario that switches polling off", func() {
		spec := specsOf(clean)[0]
		spec.Iterations, spec.Controller.PollInterval = 1, new(time.Duration(0))
		report, err := soaktest.SoakSpecs(target, spec)
		Expect(err).NotTo(HaveOccurred())
		Expect(report.Runs[0].Problems).To(ConsistOf(And(HaveField("Kind", result.SetupFailed), HaveField("Message", ContainSubstring("pollInterval")))))
	})

	It("has its CRDs read from the version that is linked", func() {
		Expect(string(must(os.ReadFile("go.mod")))).To(And(ContainSubstring(ack.Module+" "+ack.Version+"\n"), ContainSubstring(ack.KMSModule+" "+ack.KMSVersion+"\n")))
	})

	It("says what to do when its CRDs are missing", func() {
		GinkgoT().Setenv("SOAKSIM_ACK_DIR", GinkgoT().TempDir())
		Expect(ack.Target()).Error().To(MatchError(ContainSubstring("go mod download")))
	})
})
