package verdict_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/testutil/sample"
	"github.com/soaksim/soaksim/result"
)

// leaks returns a run that leaked in count iterations, and expects want.
func leaks(count int, want result.Expectation) result.Run {
	return sample.Run("s", sample.Counts{result.Leak: count}, sample.Expect{result.Leak: want})
}

func judged(run result.Run) result.Run { return sample.Report(run).Runs[0] }

var _ = Describe("Judge", func() {
	DescribeTable("holds a count of 1,000 against its expectation, in a whole run and in a shard",
		func(want result.Expectation, count int, whole, shard result.Verdict) {
			Expect(judged(leaks(count, want)).Verdict).To(Equal(whole))
			r := &result.Report{Runs: []result.Run{leaks(count, want)}, Shard: &result.Shard{Count: 2}}
			verdict.Judge(r)
			Expect(r.Verdict).To(Equal(shard))
		},
		Entry(nil, result.None, 0, result.Passed, result.Passed),
		Entry(nil, result.None, 1, result.Failed, result.Failed),
		Entry(nil, result.Expectation(""), 1, result.Failed, result.Failed),
		Entry(nil, result.Some, 0, result.Failed, result.Passed),
		Entry(nil, result.Some, 1, result.Passed, result.Passed),
		Entry(nil, result.All, 999, result.Failed, result.Failed),
		Entry(nil, result.All, 1000, result.Passed, result.Passed),
		Entry(nil, result.Any, 0, result.Passed, result.Passed),
		Entry(nil, result.Any, 1000, result.Passed, result.Passed),
		Entry("outside a range, within noise", result.Expectation("3%..7%"), 90, result.Passed, result.Passed),
		Entry("above a range", result.Expectation("3%..7%"), 110, result.Failed, result.Passed),
		Entry("below a range", result.Expectation("3%..7%"), 10, result.Failed, result.Passed),
	)

	It("says what was unmet, and gives every rate an interval", func() {
		run := judged(leaks(50, result.None))
		Expect(run.Passed).To(BeFalse())
		Expect(run.Unmet).To(Equal([]result.Finding{result.Leak}))
		Expect(run.Reasons).To(Equal([]string{"leak in 50 of 1000 iterations; expected none"}))
		Expect(run.Rates[result.Leak].Low).To(BeNumerically("~", 0.0373, 1e-4))
		Expect(run.Rates[result.Stuck].High).To(BeNumerically("~", 0.00368, 1e-5))
	})

	It("fails an expected invariant that was never counted", func() {
		Expect(judged(sample.Run("s", nil, sample.Expect{"invariant/x": result.Some})).Unmet).To(ConsistOf(result.Invariant("x")))
	})

	DescribeTable("leaves a run undecided, unless it failed anyway",
		func(change func(*result.Run), reason string) {
			clean, leaky := leaks(0, result.None), leaks(1, result.None)
			change(&clean)
			change(&leaky)
			Expect(judged(clean).Verdict).To(Equal(result.Undecided))
			Expect(judged(clean).Reasons).To(ConsistOf(ContainSubstring(reason)))
			Expect(judged(leaky).Verdict).To(Equal(result.Failed))
		},
		Entry("when it was cut short", func(r *result.Run) { r.Planned = 2000 }, "only 1000 of 2000"),
		Entry("when a fault never fired", func(r *result.Run) { r.Faults = []result.FaultCount{{Fault: "{kind: crash}"}} }, "{kind: crash} fired in no"),
		Entry("when an iteration froze", func(r *result.Run) { r.Problems = []result.Problem{{Kind: result.Frozen, Seed: 7, Message: "a lock"}} }, "(seed 7): a lock"),
	)

	It("leaves a run that created nothing undecided, whatever it found", func() {
		run := sample.Run("s", sample.Counts{result.Stuck: 1000}, nil)
		run.Creates, run.Complaint = 0, "no credentials"
		Expect(judged(run).Verdict).To(Equal(result.Undecided))
		Expect(judged(run).Reasons).To(ConsistOf(HaveSuffix("nothing was tested: no credentials")))
	})

	It("lets a verdict stand beside a divergence or a stray goroutine", func() {
		run := leaks(0, result.None)
		run.Problems = []result.Problem{{Kind: result.Diverged}, {Kind: result.StrayGoroutine}}
		Expect(judged(run).Passed).To(BeTrue())
	})

	It("does not fail part of a run for what the rest might have shown", func() {
		run := leaks(0, result.Some)
		run.Planned = 2000
		Expect(sample.Report(run)).To(And(HaveField("Verdict", result.Undecided), HaveField("Partial", true)))
	})

	It("ranks failed over undecided over passed, in any order", func() {
		passed, failed, undecided := leaks(0, result.None), leaks(1, result.None), leaks(0, result.None)
		undecided.Creates = 0
		Expect(sample.Report(passed, passed).Passed).To(BeTrue())
		Expect(sample.Report(undecided, passed).Verdict).To(Equal(result.Undecided))
		Expect(sample.Report(failed, undecided, passed).Verdict).To(Equal(result.Failed))
		Expect(sample.Report(undecided, failed).Verdict).To(Equal(result.Failed))
		Expect(sample.Report().Verdict).To(Equal(result.Undecided))
	})
})

var _ = It("orders the built-in findings first, and the rest by name", func() {
	Expect(verdict.SortedFindings(sample.Counts{"invariant/b": 0, "invariant/a": 1, result.Panic: 1})).
		To(Equal(append(result.Findings(), "invariant/a", "invariant/b")))
})

var _ = Describe("Name", func() {
	It("gives the scenario, the case and the swept params", func() {
		run := result.Run{Scenario: "read-lag", Params: map[string]string{"grace": "30s"}}
		Expect(verdict.Name(run)).To(Equal("read-lag"))
		run.Case = "no-grace"
		Expect(verdict.Name(sample.At(run, "lag", "5s"))).To(Equal("read-lag/no-grace lag=5s"))
	})

	It("never gives two runs one name", func() {
		names := map[string]bool{}
		runs := []result.Run{
			{Scenario: "a/b"}, {Scenario: "a", Case: "b"}, {Scenario: `"a/b"`}, {Scenario: "a x=1"}, {Scenario: "a\n"}, {Scenario: `a\n`},
			sample.At(sample.Run("a", nil, nil), "x", "1"), sample.At(sample.Run("a", nil, nil), "x", "1 y=2"),
			sample.At(sample.Run("a", nil, nil), "x", "1", "y", "2"),
		}
		for _, run := range runs {
			names[verdict.Name(run)] = true
		}
		Expect(names).To(HaveLen(len(runs)))
	})
})
