package soak_test

import (
	"context"
	"os"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/bundled"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

var managed = bundled.Target()

// bulk marks a test that repeats thousands of times what others do a few times. make race leaves
// these out, since they would take many minutes each under the race detector.
var bulk = Label("bulk")

func TestMain(m *testing.M) {
	soak.Register(managed, scripted, isolated, twoKinds, namesake, managedNamesake, addressed, accompanied, lenient, strict, numbered, fallsBack,
		slowToJudge, neverJudged, manyCRDs)
	os.Exit(m.Run())
}

func TestSoak(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "soak")
}

// parse reads a scenario, less its first two lines.
func parse(body string) []scenarios.Spec {
	GinkgoHelper()
	return parseFile("apiVersion: soaksim/v1\nname: test\n" + body)
}

func parseFile(text string) []scenarios.Spec {
	GinkgoHelper()
	loaded, err := scenarios.Parse("test.yaml", []byte(text))
	Expect(err).NotTo(HaveOccurred())
	specs, err := loaded[0].Specs(nil)
	Expect(err).NotTo(HaveOccurred())
	return specs
}

func runWith(t *soak.Target, body string, o soak.Options) result.Run {
	GinkgoHelper()
	report, err := soak.Run(context.Background(), t, parse(body), o)
	Expect(err).NotTo(HaveOccurred())
	return report.Runs[0]
}

func run(t *soak.Target, body string) result.Run {
	GinkgoHelper()
	return runWith(t, body, soak.Options{Jobs: 2})
}

func replay(t *soak.Target, spec scenarios.Spec) result.Run {
	GinkgoHelper()
	replayed, err := soak.Replay(context.Background(), t, spec, false)
	Expect(err).NotTo(HaveOccurred())
	return replayed.Report.Runs[0]
}

// shown returns the findings that a run showed at all.
func shown(r result.Run) []result.Finding {
	all := []result.Finding{}
	for f, count := range r.Findings {
		if count > 0 {
			all = append(all, f)
		}
	}
	return all
}

func failureOf(r result.Run, finding result.Finding) result.Failure {
	GinkgoHelper()
	var found result.Failure
	Expect(r.Failures).To(ContainElement(HaveField("Finding", finding), &found))
	return found
}
