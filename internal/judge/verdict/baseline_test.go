package verdict_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/testutil/sample"
	"github.com/soaksim/soaksim/result"
)

// compared returns r after it has been compared with baseline and judged.
func compared(r, baseline *result.Report) *result.Report {
	r.Baseline = verdict.Compare(r, baseline)
	verdict.Judge(r)
	return r
}

var _ = Describe("a baseline", func() {
	DescribeTable("changes the verdict on counts of 1,000",
		func(want result.Expectation, then, now int, outcome result.Verdict, reason string) {
			r := compared(sample.Report(leaks(now, want)), sample.Report(leaks(then, want)))
			Expect(r.Verdict).To(Equal(outcome))
			if outcome == result.Failed {
				Expect(r.Runs[0].Reasons).To(ConsistOf(HaveSuffix(reason)))
				Expect(r.Runs[0].Unmet).To(ConsistOf(result.Leak))
			}

			var again result.Report
			data, err := json.Marshal(r)
			Expect(err).NotTo(HaveOccurred())
			Expect(json.Unmarshal(data, &again)).To(Succeed())
			verdict.Judge(&again)
			Expect(&again).To(Equal(r))
		},
		Entry("known", result.None, 50, 60, result.Passed, ""),
		Entry("known in every iteration", result.None, 1000, 1000, result.Passed, ""),
		Entry("fixed", result.None, 50, 0, result.Passed, ""),
		Entry("new, however rare", result.None, 0, 1, result.Failed, "expected none; the baseline had none in 1000"),
		Entry("known, but worse", result.None, 50, 100, result.Failed, "significantly more than the baseline's 50 of 1000"),
		Entry("allowed and rare", result.Any, 0, 3, result.Passed, ""),
		Entry("allowed, but worse", result.Any, 0, 30, result.Failed, "the baseline had none in 1000"),
		Entry("wanted, but worse", result.Some, 50, 100, result.Failed, "the baseline's 50 of 1000"),
		Entry("wanted, and missing on both sides", result.Some, 0, 0, result.Failed, "expected some"),
		Entry("all, and missed on both sides", result.All, 900, 900, result.Failed, "expected all"),
		Entry("all, and met at last", result.All, 10, 1000, result.Passed, ""),
		Entry("higher, but in its range", result.Expectation("1%..20%"), 20, 150, result.Passed, ""),
		Entry("out of range on both sides", result.Expectation("1%..2%"), 500, 500, result.Failed, "expected 1%..2%"),
	)

	DescribeTable("does not vouch for another run",
		func(change func(*result.Run), newRun, missingRun string) {
			then, now := leaks(50, result.None), leaks(50, result.None)
			then.Params["lag"], now.Params["lag"] = "5s", "5s"
			change(&now)
			r := compared(sample.Report(now), sample.Report(then))
			Expect(r.Runs[0].Reasons).To(ConsistOf(HaveSuffix("the baseline has no such run")))
			Expect(r.Baseline.NewRuns).To(ConsistOf(newRun))
			Expect(r.Baseline.MissingRuns).To(ConsistOf(missingRun))
		},
		Entry("of another target", func(r *result.Run) { r.Target = "mine" }, "s on mine", "s on runtime"),
		Entry("of another case", func(r *result.Run) { r.Case = "c" }, "s/c on runtime", "s on runtime"),
		Entry("with another param", func(r *result.Run) { r.Params["lag"] = "6s" }, "s lag=6s on runtime", "s lag=5s on runtime"),
	)

	It("passes a report that only gained or lost runs", func() {
		r := compared(sample.Report(leaks(500, result.Any)), sample.Report(sample.Run("gone", nil, nil)))
		Expect(r.Passed).To(BeTrue())
	})

	It("keeps the targets of one report apart", func() {
		mine := leaks(50, result.None)
		mine.Target = "mine"
		r := compared(sample.Report(leaks(50, result.None), mine), sample.Report(mine))
		Expect(r.Runs).To(HaveExactElements(HaveField("Passed", false), HaveField("Passed", true)))
	})

	DescribeTable("decides nothing that was undecided",
		func(want result.Expectation, now int) {
			run := leaks(now, want)
			run.Planned = 2000
			Expect(compared(sample.Report(run), sample.Report(leaks(50, want))).Verdict).To(Equal(result.Undecided))
		},
		Entry("when a finding is known", result.None, 50),
		Entry("when an allowed one is worse", result.Any, 500),
	)

	It("accepts only the counts that it was shown", func() {
		r := compared(sample.Report(leaks(50, result.None)), sample.Report(leaks(50, result.None)))
		r.Runs[0].Findings[result.Leak] = 900
		verdict.Judge(r)
		Expect(r.Verdict).To(Equal(result.Failed))
	})

	It("shares the risk of a false alarm among shards", func() {
		whole, shard, then := sample.Report(leaks(90, result.Any)), sample.Report(leaks(90, result.Any)), sample.Report(leaks(50, result.Any))
		shard.Shard = &result.Shard{Count: 8}
		Expect(compared(whole, then).Passed).To(BeFalse())
		Expect(compared(shard, then).Passed).To(BeTrue())
	})
})

// A binomial holds the cumulative chances of each count in 1,000 iterations.
type binomial []float64

func newBinomial(rate float64) binomial {
	logFactorial := func(n float64) float64 { v, _ := math.Lgamma(n + 1); return v }
	b, sum := make(binomial, 1000), 0.0
	for i := range b {
		k := float64(i)
		sum += math.Exp(logFactorial(1000) - logFactorial(k) - logFactorial(1000-k) + k*math.Log(rate) + (1000-k)*math.Log(1-rate))
		b[i] = sum
	}
	return b
}

// countAlarms counts the trials in which a report is found worse than its baseline. Each has
// a run for each of the rates, and in the report the first of them is raised by a factor.
func countAlarms(trials int, want result.Expectation, factor float64, rates ...float64) int {
	random := rand.New(rand.NewPCG(1, 2))
	var then, now result.Report
	var before []binomial
	for i, rate := range rates {
		for _, r := range []*result.Report{&then, &now} {
			r.Runs = append(r.Runs, sample.Run(fmt.Sprint(i), nil, sample.Expect{result.Leak: want}))
		}
		before = append(before, newBinomial(rate))
	}
	after := append([]binomial{newBinomial(factor * rates[0])}, before[1:]...)
	count := 0
	for range trials {
		for i := range rates {
			then.Runs[i].Findings[result.Leak], _ = slices.BinarySearch(before[i], random.Float64())
			now.Runs[i].Findings[result.Leak], _ = slices.BinarySearch(after[i], random.Float64())
		}
		if len(verdict.Compare(&now, &then).Worse) > 0 {
			count++
		}
	}
	AddReportEntry("alarms", fmt.Sprintf("%d in %d", count, trials), ReportEntryVisibilityFailureOrVerbose)
	return count
}

var _ = Describe("a baseline, under sampling noise", func() {
	twenty := slices.Repeat([]float64{0.05, 0.02, 0.2, 0.5, 0.9}, 4)

	It("raises a false alarm for at most 1 report in 1,000", func() {
		Expect(countAlarms(20_000, result.None, 1, twenty...)).To(BeNumerically("<=", 20))
	})

	It("does so for rare findings too, where they are allowed", func() {
		Expect(countAlarms(20_000, result.Any, 1, 0.0005, 0.001, 0.005)).To(BeNumerically("<=", 20))
	})

	It("calls a rare forbidden finding new whenever the baseline missed it", func() {
		missedThenSeen := math.Pow(0.999, 1000) * (1 - math.Pow(0.999, 1000))
		Expect(countAlarms(2000, result.None, 1, 0.001)).To(BeNumerically("~", 2000*missedThenSeen, 60))
	})

	It("nearly always catches one rate among twenty that doubles from 10%", func() {
		Expect(countAlarms(1000, result.None, 2, append([]float64{0.1}, twenty[1:]...)...)).To(BeNumerically(">=", 970))
	})

	It("more often than not catches one that doubles from 5%", func() {
		Expect(countAlarms(1000, result.None, 2, twenty...)).To(BeNumerically(">", 500))
	})
})

var _ = Describe("a strict finding", func() {
	churning := func(count int, want result.Expectation) result.Run {
		return sample.Run("s", sample.Counts{result.Churn: count}, sample.Expect{result.Churn: want})
	}
	beforeChurn := func() *result.Report {
		old := churning(0, result.None)
		delete(old.Findings, result.Churn)
		return sample.Report(old)
	}

	It("is not compared with a baseline that never counted it", func() {
		r := compared(sample.Report(churning(500, result.Any)), beforeChurn())
		Expect(r.Baseline.Worse).To(BeEmpty())
		Expect(r.Verdict).To(Equal(result.Passed))
	})

	It("is then left to its expectation", func() {
		r := compared(sample.Report(churning(500, result.None)), beforeChurn())
		Expect(r.Runs[0].Reasons).To(ConsistOf("churn in 500 of 1000 iterations; expected none"))
	})

	It("is compared with one that did, unless it is only advisory", func() {
		run := churning(500, result.Any)
		Expect(compared(sample.Report(run), sample.Report(churning(0, result.Any))).Verdict).To(Equal(result.Failed))
		run.Advisory = []result.Finding{result.Churn}
		Expect(compared(sample.Report(run), sample.Report(churning(0, result.Any))).Verdict).To(Equal(result.Passed))
	})
})
