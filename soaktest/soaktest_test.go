package soaktest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/bundled"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soaktest"
)

var target = bundled.Target()

func TestMain(m *testing.M) { soaktest.Main(m, target) }

func TestSoaktest(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "soaktest")
}

func spec(faults ...scenarios.Fault) scenarios.Spec {
	s := scenarios.New("test")
	s.Iterations, s.Faults = 3, faults
	return s
}

var (
	clean     = spec()
	leaky     = spec(scenarios.Fault{Kind: scenarios.LoseReply, Op: "cloud.create", Nth: 1})
	undecided = spec(scenarios.Fault{Kind: scenarios.Error, Op: "cloud.list"})
)

func TestParallelSoaksDoNotDisturbEachOther(t *testing.T) {
	for i := range 4 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			soaktest.RunSpecs(t, target, clean)
			NewWithT(t).Expect(soaktest.SoakSpecs(target, leaky)).To(soaktest.Show(result.Leak))
		})
	}
}

// A recordingT is a soaktest.T that keeps the message with which it is failed.
type recordingT struct{ fatal string }

func (*recordingT) Helper()             {}
func (*recordingT) Log(...any)          {}
func (w *recordingT) Fatal(args ...any) { w.fatal = fmt.Sprint(args...) }

func fatalMessageOf(specs ...scenarios.Spec) string {
	w := &recordingT{}
	soaktest.RunSpecs(w, target, specs...)
	return w.fatal
}

var _ = Describe("Audit", func() {
	fatalMessage := func(acceptedFiles ...string) string {
		w := &recordingT{}
		soaktest.Audit(w, target, acceptedFiles...)
		return w.fatal
	}

	It("fails with each cause and its story, until they are accepted", func() {
		out := GinkgoT().TempDir()
		GinkgoT().Setenv("SOAKSIM_ITERATIONS", "100")
		GinkgoT().Setenv("SOAKSIM_OUT", out)
		Expect(fatalMessage()).To(MatchRegexp(`(?s)LEAK.*Remedy: .*FAILED .* 100 plays`))
		Expect(fatalMessage(filepath.Join(out, "runtime-audit", "causes.txt"))).To(BeEmpty())
		Expect(fatalMessage("missing.txt")).To(ContainSubstring("missing.txt"))
	})
})

var _ = Describe("Run", func() {
	It("passes a clean soak, and fails one that leaks or is undecided", func() {
		Expect(fatalMessageOf(clean)).To(BeEmpty())
		Expect(fatalMessageOf(leaky)).To(And(ContainSubstring("LEAK"), ContainSubstring("<- fault: lose-reply")))
		Expect(fatalMessageOf(undecided)).To(ContainSubstring("fired in no iteration"))
	})

	It("takes catalogue names, and fails on bad input", func() {
		GinkgoT().Setenv("SOAKSIM_ITERATIONS", "2")
		soaktest.Run(GinkgoT(), target, "needless-halt")
		Expect(soaktest.Soak(target, "needless-halts")).Error().To(MatchError(ContainSubstring(`"needless-halt"`)))
	})

	It("replays first a failure that was committed as its message says", func() {
		_, saved, found := strings.Cut(fatalMessageOf(leaky), "testdata/failures:\n\n")
		Expect(found).To(BeTrue())
		empty := GinkgoT().TempDir()
		before, err := os.Getwd()
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(os.Chdir, before)
		Expect(os.Chdir(empty)).To(Succeed())
		Expect(os.MkdirAll("testdata/failures", 0o755)).To(Succeed())
		commit := func(text string) {
			Expect(os.WriteFile("testdata/failures/leak.yaml", []byte(text), 0o644)).To(Succeed())
		}

		commit(saved)
		Expect(fatalMessageOf(clean)).To(ContainSubstring("LEAK"))
		commit(saved + "controller: {recovery: token}\n")
		Expect(fatalMessageOf(clean)).To(BeEmpty())
		commit(strings.Replace(saved, "[runtime]", "[renamed]", 1))
		Expect(fatalMessageOf(clean)).To(ContainSubstring("would never be replayed"))
	})

	It("writes reports where SOAKSIM_OUT says", func() {
		out := GinkgoT().TempDir()
		GinkgoT().Setenv("SOAKSIM_OUT", out)
		Expect(fatalMessageOf(clean)).To(BeEmpty())
		Expect(filepath.Join(out, "runtime-test", "report.html")).To(BeARegularFile())
	})
})

var _ = Describe("the matchers", func() {
	soaked := func(s scenarios.Spec) *result.Report {
		report, err := soaktest.SoakSpecs(target, s)
		Expect(err).NotTo(HaveOccurred())
		return report
	}

	It("tell a clean soak from a leaky one, with the story of the leak", func() {
		Expect(soaked(clean)).To(And(soaktest.Pass(), Not(soaktest.Show(result.Leak))))
		report := soaked(leaky)
		Expect(report).To(And(Not(soaktest.Pass()), soaktest.Show(result.Leak)))
		Expect([]string{soaktest.Pass().FailureMessage(report), soaktest.Show(result.Leak).NegatedFailureMessage(report)}).To(
			HaveEach(MatchRegexp(`(?s)LEAK  vpc-\w+, made for Network/main.*cloud.create.*lose-reply`)))
	})

	It("give no answer either way for an undecided soak or an unknown finding", func() {
		report := soaked(undecided)
		Expect(soaktest.Pass().Match(report)).Error().To(MatchError(ContainSubstring("undecided")))
		Expect(soaktest.Show(result.Leak).Match(report)).Error().To(MatchError(ContainSubstring("undecided")))
		Expect(soaktest.Show("leek").Match(soaked(clean))).Error().To(MatchError(ContainSubstring("no finding")))
	})
})
