package main

import (
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/result"
)

var _ = Describe("upstream", func() {
	const clean = "duration: 1m\nsettle: 5m\nworkload: {deleteAfter: 40s}"

	It("shows the lost-reply leak and both halts to an exploration of depth 1", func() {
		run := soaksim(clean, "explore")[0]
		Expect(shown(run)).To(ConsistOf(result.Leak, result.Duplicate, result.Halted, result.NeedlessHalt))
		Expect(run.Placements).To(ContainElement(And(
			HaveField("Faults", ConsistOf(HavePrefix("{kind: lose-reply, op: cloud.create"))), HaveField("Findings", ContainElement(result.Leak)))))
	})

	It("shows them to an audit too, in a short list, and no leak under a lag that its grace period covers", func() {
		var ids []string
		for _, c := range reportOf("", "audit", "--budget", "2000").Causes {
			ids = append(ids, c.ID)
		}
		Expect(ids).To(ContainElements("leak-network-lost-create-reply", "halted-network-restart", "needless-halt-network-restart"))
		Expect(ids).NotTo(ContainElement(ContainSubstring("read-lag")))
		Expect(len(ids)).To(BeNumerically("<=", 12))
	})

	DescribeTable("first leaks at a read delay that its grace period and backoff explain",
		func(settings string, low, high time.Duration) {
			runs := soaksim("iterations: 5\nduration: 2m\nsettle: 3m\nparams: {lag: 0s}\ncloud: {readDelay: ${lag}}\ncontroller: "+settings,
				"threshold", "--param", "lag", "--range", "0s..100s")
			first := runs[slices.IndexFunc(runs, func(r result.Run) bool { return r.Findings[result.Leak] > 0 })]
			Expect(time.ParseDuration(first.Params["lag"])).To(And(BeNumerically(">=", low), BeNumerically("<=", high)))
		},
		Entry(nil, "{gracePeriod: 10s, backoff: 1s..1s}", 8*time.Second, 12*time.Second),
		Entry(nil, "{gracePeriod: 30s, backoff: 1s..1s}", 28*time.Second, 32*time.Second),
		Entry(nil, "{gracePeriod: 45s}", 44*time.Second, 105*time.Second),
	)
})
