package soak_test

import (
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/bundled"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/soak"
)

var _ = Describe("work that would go on and on", func() {
	const leak = "duration: 1m\nfaults: [{kind: lose-reply, op: cloud.create, nth: 1}]\n"

	DescribeTable("is undecided, at a limit that is named", bulk,
		func(body, message string) {
			r := run(managed, "iterations: 1\nseed: 42\n"+body)
			Expect(r.Problems).To(problem(result.LimitReached, message, ""))
			Expect(r.Verdict).To(Equal(result.Undecided))
		},
		Entry("a fault at every nanosecond", "faults: [{kind: edit, at: 1s, every: 1ns}]",
			"faults[0] repeats every 1ns, which would exceed the limit of 1000000 events"),
		Entry("one that hardly ever fires", "faults: [{kind: edit, at: 1s, every: 1ns, probability: 0.0000001}]",
			"faults[0] repeats every 1ns, which would exceed the limit of 50000000 steps"),
		Entry("a leak with years to settle", leak+"settle: 3650d", `"settle" would exceed the limit of 1000000 events`),
		Entry("the same with no polling", leak+"settle: 3650d\ncontroller: {pollInterval: 0s}", `"settle" would exceed the limit of 365 days`),
	)

	DescribeTable("is not seen where the work fits", bulk,
		func(body string, want result.Verdict) {
			r := run(managed, "iterations: 1\n"+body)
			Expect(r.Problems).To(BeEmpty())
			Expect(r).To(And(HaveField("Iterations", 1), HaveField("Verdict", want)))
		},
		Entry("a fault that cannot fire", "faults: [{kind: edit, at: 1s, every: 1ns, probability: 0}]", result.Undecided),
		Entry("one that fires only a few times", "faults: [{kind: edit, at: 1s, every: 1ns, times: 3}]", result.Passed),
		Entry("one that comes due very often", "duration: 2m\nfaults: [{kind: edit, at: 1s, every: 1ms, probability: 0.0001}]", result.Passed),
		Entry("years to settle, that are not needed", "settle: 3650d", result.Passed),
		Entry("a leak with days to settle", leak+"settle: 2d", result.Failed),
		Entry("a leak with weeks to settle, and no polling", leak+"settle: 40d\ncontroller: {pollInterval: 0s}", result.Failed),
	)
})

// An invariant runs as a step of the simulator's, so these stand for work of its own that takes long.
var (
	slowToJudge = withInvariantThatTakes("slow-to-judge", 3*time.Second)
	neverJudged = withInvariantThatTakes("never-judged", time.Hour)
)

func withInvariantThatTakes(name string, realTime time.Duration) *soak.Target {
	// Package time tells only the virtual time.
	now := func() time.Duration {
		var t syscall.Timeval
		_ = syscall.Gettimeofday(&t)
		return time.Duration(t.Nano())
	}
	t := bundled.Target()
	t.Name = name
	t.Invariants = []soak.Invariant{{Name: "slow", Check: func(s soak.State) error {
		for began := now(); s.TornDown && now()-began < realTime; { //nolint:revive // Keeping busy is the point.
		}
		return nil
	}}}
	return t
}

var _ = Describe("time that the simulator spends", bulk, func() {
	BeforeEach(func() { GinkgoT().Setenv("SOAKSIM_STALL_TIMEOUT", "1s") })

	It("is not taken for a freeze", func() {
		r := run(slowToJudge, "iterations: 1")
		Expect(r.Problems).To(BeEmpty())
		Expect(r.Verdict).To(Equal(result.Passed))
	})

	It("has a limit of its own, which does not blame the controller", func() {
		r := run(neverJudged, "iterations: 1\nseed: 42")
		Expect(r.Problems).To(problem(result.LimitReached, "one step of the simulator took more than the limit of 12s", "limits_test.go"))
		Expect(r.Verdict).To(Equal(result.Undecided))
	})
})
