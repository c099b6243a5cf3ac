package ginkgo_test

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
	"github.com/soaksim/soaksim/soaktest"
)

func TestMain(m *testing.M) { soaktest.Main(m, targets...) }

func TestSoak(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "soak")
}

func quiet() scenarios.Spec {
	spec := scenarios.New("quiet")
	spec.Iterations = 2
	return spec
}

func slowCreate(delay time.Duration) scenarios.Spec {
	spec := scenarios.New("slow-create")
	spec.Iterations = 5
	spec.Faults = []scenarios.Fault{{Kind: scenarios.Delay, Op: history.CloudCreate, For: scenarios.Fixed(delay), Times: 1}}
	return spec
}

var _ = DescribeTableSubtree("The operator, reaching its cloud", func(fixed, leaky *soak.Target) {
	It("holds in a storm, and plays each seed in one way", func() {
		report, err := soaktest.Soak(fixed, "testdata/storm.yaml")
		Expect(err).NotTo(HaveOccurred())
		Expect(report).To(soaktest.Pass())
		Expect(report.Runs[0].Problems).To(BeEmpty())
	})

	It("leaks under random keys only when its 10 s time-out cuts a create short", func() {
		Expect(soaktest.SoakSpecs(leaky, slowCreate(9*time.Second))).To(soaktest.Pass())
		Expect(soaktest.SoakSpecs(leaky, slowCreate(11*time.Second))).To(soaktest.Show(result.Leak))
		Expect(soaktest.SoakSpecs(fixed, slowCreate(11*time.Second))).To(soaktest.Pass())
	})
},
	Entry("through http.DefaultTransport", fixed, leaky),
	Entry("through Env.Transport", fixedByTransport, leakyByTransport),
	Entry("through Env.URL", fixedByURL, leakyByURL),
)

var _ = Describe("The operator's own invariant", func() {
	It("is a finding when it does not hold", func() {
		Expect(soaktest.SoakSpecs(fixed, quiet())).NotTo(soaktest.Show(result.Invariant("own-endpoint")))
		Expect(soaktest.SoakSpecs(crosswire, quiet())).To(soaktest.Show(result.Invariant("own-endpoint")))
	})
})

var _ = Describe("The committed failure", func() {
	replay := func(target *soak.Target) *soak.Replayed {
		GinkgoHelper()
		loaded, err := scenarios.Load("testdata/failures")
		Expect(err).NotTo(HaveOccurred())
		specs, err := loaded[0].Specs(nil)
		Expect(err).NotTo(HaveOccurred())
		replayed, err := soak.Replay(context.Background(), target, specs[0], false)
		Expect(err).NotTo(HaveOccurred())
		Expect(replayed.Unmatched).To(BeEmpty())
		return replayed
	}

	It("still strikes the fixed operator, and would catch the bug's return", func() {
		Expect(replay(fixed).Report).To(soaktest.Pass())
		Expect(replay(leaky).Report).To(soaktest.Show(result.Leak))
	})
})

var _ = Describe("A mistake in the target", func() {
	It("is bad input if it is in the API's description", func() {
		Expect(soaktest.SoakSpecs(misspelt, quiet())).Error().To(MatchError(ContainSubstring(`the server field "endpoint" is not JSON`)))
	})

	DescribeTable("leaves the soak undecided", func(target *soak.Target, cause string) {
		report, err := soaktest.SoakSpecs(target, quiet())
		Expect(err).NotTo(HaveOccurred())
		Expect(report.Verdict).To(Equal(result.Undecided))
		Expect(soaktest.Pass().Match(report)).Error().To(MatchError(ContainSubstring(cause)))
	},
		Entry("if the API lacks a host", wrongHost, "does not serve that host"),
		Entry("if the API lacks a route", wrongPath, "POST /beta/v1/databases"),
		Entry("if its manager options hide the objects", staging, "created"),
	)
})
