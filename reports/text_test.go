package reports_test

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/testutil/sample"
	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
)

var _ = Describe("Text", func() {
	plain := func(r *result.Report) string { return renderText(r, reports.Style{}) }

	It("gives a table, then what went wrong, then the totals", func() {
		r := mixedReport()
		writeReport(r)
		story := "  " + strings.ReplaceAll(reports.Story(sample.LostReply(), false), "\n", "\n  ")
		Expect(renderText(r, reports.Style{Dir: "my out", Command: "soaksim"})).To(Equal(`Target: runtime
      RUN               ITERS  FINDING    IN  RATE             EXPECTED
pass  lost-reply/token  1,000  (nothing)   0  under 0.37%      none
UNDECIDED  locks
                        1,000  (nothing)   0  under 0.37%      none
FAIL  lost-reply/plain  1,000  leak       50  5% [3.7%..6.6%]  none (unmet)
Rates are of iterations, with a 95% confidence interval; "under" gives the upper end of one.

FAILED  lost-reply/plain
  leak in 50 of 1000 iterations; expected none
  Leaked 50 resources:
    vpc-0000 for Network/main: cloud.create by controller#1 at 00:00.21, iteration 0
    vpc-0001 for Network/main: cloud.create by controller#1 at 00:00.21, iteration 1
    vpc-0002 for Network/main: cloud.create by controller#1 at 00:00.21, iteration 2
    vpc-0003 for Network/main: cloud.create by controller#1 at 00:00.21, iteration 3
    vpc-0004 for Network/main: cloud.create by controller#1 at 00:00.21, iteration 4
    and 45 more in report.json

` + story + `First seen in iteration 0 (seed 100).
  Replay: soaksim replay 'my out/failures/lost-reply-plain-leak.yaml'

UNDECIDED  locks
  iteration 3 (seed 77): a lock is held
  frozen in iteration 3 (seed 77)
    main.observe()
        main.go:12

Faults
  lost-reply
    {kind: lose-reply} fired 92 times, in 90 of 2,000 iterations

Not applicable
  locks/upstream: meant for crossplane, not runtime

Report: 'my out/report.html'
FAILED  3 runs (1 failed, 1 undecided), 3,000 iterations, 24.3 days of virtual time in 9.3 s
`))
	})

	It("hints at a replay only with a command and a folder", func() {
		r := mixedReport()
		writeReport(r)
		Expect(renderText(r, reports.Style{Dir: "out"}) + renderText(r, reports.Style{Command: "soaksim"})).NotTo(ContainSubstring("Replay"))
	})

	It("says the same in colour", func() {
		coloured := renderText(mixedReport(), reports.Style{Color: true})
		Expect(coloured).To(ContainSubstring("\x1b[1;31mFAILED\x1b[0m"))
		Expect(regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(coloured, "")).To(Equal(plain(mixedReport())))
	})

	It("keeps the table of a large catalogue within 100 columns, with every name whole", func() {
		var runs []result.Run
		for i := range 100 {
			run := sample.Run(strings.Repeat("n", i*3/4+1), sample.Counts{result.PendingViolation: i * i * 10, result.Leak: i % 3}, nil)
			run.Iterations, run.Planned, run.Creates = 100_000, 100_000, i
			runs = append(runs, run)
		}
		table, _, _ := strings.Cut(plain(sample.Report(runs...)), "\n\n")
		Expect(table).NotTo(MatchRegexp(".{101}"))
		for _, run := range runs {
			Expect(table).To(MatchRegexp(" " + run.Scenario + `\s`))
		}
	})

	It("shows one leak and no story where leaks were expected", func() {
		run := sample.Leaky("s", 1000, result.All)
		run.LeakedResources = 2500
		out := plain(sample.Report(run))
		Expect(out).To(ContainSubstring("s (this one and 2,499 more; report.json lists the first 1,000)\n    vpc-0000 for Network/main"))
		Expect(out).NotTo(MatchRegexp("vpc-0001|LEAK"))
	})

	It("shows a finding that should have shown", func() {
		Expect(plain(sample.Report(sample.Run("s", nil, sample.Expect{result.Halted: result.Some})))).
			To(MatchRegexp(`FAIL +s +1,000 +halted +0 +under 0.37% +some \(unmet\)`))
	})

	It("warns of what limits a verdict that stands", func() {
		run := sample.Leaky("s", 1, result.Any)
		run.UntiedCreates, run.Failures[0].Flaky = 12, true
		run.Problems = []result.Problem{{Kind: result.StrayGoroutine, Iteration: 4, Seed: 9, Message: "it never ended", Stack: "main.poll()"}}
		Expect(plain(sample.Report(run))).To(ContainSubstring(`Warning  s
  stray-goroutine in iteration 4 (seed 9): it never ended
    main.poll()
  12 of 1,000 creates could not be tied to an object, and went unchecked for duplicates
  leak is flaky: iteration 0 (seed 100) did not show it again

PASSED  `))
	})

	It("marks a partial report and a shard", func() {
		r := sample.Report(sample.Run("s", nil, nil))
		r.Shard, r.Runs[0].Iterations = &result.Shard{Index: 1, Count: 4}, 0
		verdict.Judge(r)
		Expect(plain(r)).To(And(
			ContainSubstring("(not run)"), ContainSubstring("partial: 0 of 1,000 planned iterations finished"),
			ContainSubstring("\nUNDECIDED (partial) (shard 1/4)  1 run (1 undecided)")))
	})

	It("names each run's target when there are several", func() {
		mine := sample.Run("s", nil, nil)
		mine.Target = "mine"
		Expect(plain(sample.Report(sample.Run("s", nil, nil), mine))).To(MatchRegexp(`pass  s on runtime .*\npass  s on mine `))
	})

	It("gives the outcome of a comparison", func() {
		leakyRun := func(name string, n int) result.Run { return sample.Leaky(name, n, result.None) }
		r := sample.Report(leakyRun("a", 50), leakyRun("b", 200), leakyRun("c", 1))
		reports.Compare(r, sample.Report(leakyRun("a", 48), leakyRun("b", 50), leakyRun("d", 0)))
		Expect(plain(r)).To(And(MatchRegexp(`pass  a .* none \(known\)\nFAIL  b .* none \(worse\)\nFAIL  c .* none \(new\)\n`), ContainSubstring(`
Baseline: 2 findings new or worse, 1 known and accepted; 2 rates compared.
  worse: leak in b, 200 of 1,000, 20% [17%..23%]; was 50 of 1,000, 5% [3.7%..6.6%]
  new: leak in c, 1 of 1,000, 0.1% [0.0025%..0.56%]; the baseline has no such run
  only in the baseline: d on runtime
  not in the baseline: c on runtime
  known: leak in a, 50 of 1,000, 5% [3.7%..6.6%]; was 48 of 1,000, 4.8% [3.5%..6.4%]
`)))
	})

	It("decides nothing when nothing applied", func() {
		Expect(plain(&result.Report{Verdict: result.Passed})).To(HavePrefix("Nothing applied to the target, so nothing was tested.\nUNDECIDED  0 runs"))
	})

	It("passes on a writer's error", func() {
		reader, writer := io.Pipe()
		Expect(reader.Close()).To(Succeed())
		Expect(reports.Text(writer, mixedReport(), reports.Style{})).To(MatchError(io.ErrClosedPipe))
	})
})

func ExampleName() {
	fmt.Println(reports.Name(result.Run{
		Scenario: "read-lag", Case: "no-grace", Params: map[string]string{"lag": "5s", "grace": "0s"}, Swept: []string{"lag"},
	}))
	// Output: read-lag/no-grace lag=5s
}
