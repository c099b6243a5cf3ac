package soak_test

import (
	"context"
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

var _ = Describe("a failure", func() {
	const noisy = `
iterations: 1
workload: {objects: 10, createAt: 0s..1m, deleteAfter: 2m..20m}
controller: {workers: 4}
cloud: {readDelay: 0s..5s}
faults:
  - {kind: error, op: "*", probability: 0.1}
  - {kind: conflict, op: kube.*, probability: 0.1}
  - {kind: crash, op: "*", probability: 0.04}
  - {kind: lose-reply, op: "*", probability: 0.15}
`
	DescribeTable("with 10 objects and over 20 faults shrinks to one object and at most 2 faults", func(seed int) {
		r := run(managed, fmt.Sprint(noisy, "seed: ", seed))
		Expect(r.Failures).NotTo(BeEmpty())
		for _, f := range r.Failures {
			Expect(f.Before).To(And(HaveField("Objects", 10), HaveField("Faults", BeNumerically(">=", 20))))
			Expect(f.After).To(And(HaveField("Objects", 1), HaveField("Faults", BeNumerically("<=", 2))), f.Scenario)
			Expect(replay(managed, parseFile(f.Scenario)[0]).Unmet).To(ContainElement(f.Finding))
		}
	}, Entry(nil, 1), Entry(nil, 2), Entry(nil, 3), Entry(nil, 4))

	It("replays 100 times out of 100, and passes without its fault", bulk, func() {
		saved := parseFile(failureOf(run(managed, noisy+"seed: 1"), result.Leak).Scenario)[0]
		Expect(saved.Faults).To(ConsistOf(HaveField("Op", BeEquivalentTo("cloud.create"))))
		first := replay(managed, saved)
		for range 100 {
			Expect(replay(managed, saved)).To(And(HaveField("Unmet", ContainElement(result.Leak)), HaveField("Digest", first.Digest)))
		}

		saved.Faults = nil
		Expect(replay(managed, saved).Verdict).To(Equal(result.Passed))
	})

	It("keeps the lag that it needs, and drops the hours that it does not", func() {
		f := failureOf(run(managed, `
iterations: 1
duration: 2h
workload: {deleteAfter: 1m..2m, replaceAfter: 5s}
cloud: {readDelay: 0s..50s longtail}`), result.Leak)
		saved := parseFile(f.Scenario)[0]
		Expect(saved.Workload.ReplaceAfter.Min).To(Equal(scenarios.Never))
		Expect(saved.Cloud.ReadDelay.Min).To(BeNumerically(">=", 30*time.Second))
		Expect(saved.Duration).To(BeNumerically("<=", time.Minute))
	})

	It("passes, and says so, once its fault matches no call", func() {
		replayed, err := soak.Replay(context.Background(), managed, parse("faults: [{kind: lose-reply, op: cloud.create, nth: 2}]")[0], false)
		Expect(err).NotTo(HaveOccurred())
		Expect(replayed.Report.Passed).To(BeTrue())
		Expect(replayed.Unmatched).To(ConsistOf("{kind: lose-reply, op: cloud.create, nth: 2}"))
	})

	It("stays as it was found under NoShrink, and still has its story and replays", func() {
		f := failureOf(runWith(managed, noisy+"seed: 1", soak.Options{NoShrink: true}), result.Leak)
		Expect(f.After).To(And(Equal(f.Before), HaveField("Objects", 10)))
		Expect(storyOf(f)).To(ContainSubstring("cloud.create"))
		Expect(replay(managed, parseFile(f.Scenario)[0]).Unmet).To(ContainElement(result.Leak))
	})

	It("is called flaky when it does not show again", func() {
		r := runWith(scripted, "iterations: 1\nseed: 2\ncontroller: {options: {does: panic-in-first-process}}", soak.Options{Jobs: 1})
		Expect(failureOf(r, result.Panic).Flaky).To(BeTrue())
	})
})

var _ = Describe("Explore", func() {
	explore := func(body string, depth int) result.Run {
		GinkgoHelper()
		report, err := soak.Explore(context.Background(), managed, parse("duration: 30s\nworkload: {deleteAfter: 15s}\n"+body), depth, soak.Options{})
		Expect(err).NotTo(HaveOccurred())
		r := report.Runs[0]
		Expect(r.Placements).To(HaveLen(r.Planned))
		return r
	}

	It("finds the leak and both halts at depth 1", func() {
		r := explore("", 1)
		Expect(shown(r)).To(ConsistOf(result.Leak, result.Duplicate, result.Halted, result.NeedlessHalt))
		Expect(r.Placements).To(ContainElement(result.Placement{
			Faults: []string{"{kind: lose-reply, op: cloud.create, object: Network/main, nth: 1}"}, Findings: []result.Finding{result.Leak, result.Duplicate},
		}))
		Expect(r.FaultsFired).To(Equal(r.Iterations-1), "each placement strikes its call")
	})

	It("skips half the pairs, and still finds every combination of findings", bulk, func() {
		outcomesOf := func(o soak.Options) (result.Run, map[string]bool) {
			report, err := soak.Explore(context.Background(), managed, parse("duration: 30s\nworkload: {deleteAfter: 15s}\ncontroller: {gracePeriod: 2s}"), 2, o)
			Expect(err).NotTo(HaveOccurred())
			outcomes := map[string]bool{}
			for _, p := range report.Runs[0].Placements {
				outcomes[fmt.Sprint(p.Findings)] = true
			}
			return report.Runs[0], outcomes
		}
		all, want := outcomesOf(soak.Options{NoSkip: true})
		some, got := outcomesOf(soak.Options{})
		Expect(all.Skipped).To(BeZero())
		Expect(some.Iterations + some.Skipped).To(Equal(all.Iterations))
		Expect(some.Iterations).To(BeNumerically("<=", all.Iterations/2))
		Expect(got).To(And(Equal(want), HaveKey("[leak duplicate]")))
	})

	It("finds under recovery by token only its known halt over an edit, even at calls that only a first fault brings about", bulk, func() {
		r := explore("controller: {recovery: token, gracePeriod: 2s}", 2)
		Expect(shown(r)).To(ConsistOf(result.Halted))
		for _, p := range r.Placements {
			if len(p.Findings) > 0 {
				Expect(p.Faults).To(ContainElement(HavePrefix("{kind: edit")))
			}
		}
		Expect(r.Passed).To(BeTrue())
		Expect(r.Placements).To(ContainElement(HaveField("Faults", ContainElement("{kind: error, op: cloud.create, object: Network/main, nth: 2}"))))
	})
})

var _ = Describe("Threshold", func() {
	search := func(lag func(float64) time.Duration) *soak.Searched {
		GinkgoHelper()
		found, err := soak.Threshold(context.Background(), managed, soak.Search{Finding: result.Leak, High: 64, Step: 0.25, Spec: func(v float64) (scenarios.Spec, error) {
			spec := parse("iterations: 2\nduration: 1m\nsettle: 2m\ncontroller: {gracePeriod: 10s, backoff: 1s..1s}")[0]
			spec.Cloud.ReadDelay = scenarios.Fixed(lag(v))
			return spec, nil
		}}, soak.Options{})
		Expect(err).NotTo(HaveOccurred())
		return found
	}

	It("narrows a boundary to one step", func() {
		found := search(func(v float64) time.Duration { return time.Duration(v * float64(time.Second)) })
		Expect(found.Boundaries).To(HaveLen(1))
		b := found.Boundaries[0]
		Expect(b.Above.Value).To(And(Equal(b.Below.Value+0.25), BeNumerically("~", 10, 2)))
	})

	It("reports every boundary of an outcome that is not monotonic", func() {
		found := search(func(v float64) time.Duration {
			if v >= 20 && v < 41 {
				return time.Minute
			}
			return 0
		})
		Expect(found.Boundaries).To(HaveExactElements(HaveField("Above.Value", 20.0), HaveField("Above.Value", 41.0)))
	})
})
