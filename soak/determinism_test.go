package soak_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/soak"
)

var _ = Describe("one seed", func() {
	// repeats runs a scenario with two jobs and with three, which share the iterations out differently.
	repeats := func(t *soak.Target, body string) result.Run {
		GinkgoHelper()
		first, second := runWith(t, body, soak.Options{Jobs: 2}), runWith(t, body, soak.Options{Jobs: 3})
		Expect(first.Problems).To(BeEmpty())
		Expect(first.Reasons).To(BeEmpty())
		second.WallSeconds = first.WallSeconds
		Expect(second.Digest).To(Equal(first.Digest))
		Expect(second).To(Equal(first))
		return first
	}

	It("gives one digest over 1,000 iterations with 10 objects, 4 workers, crashes and watch delay", bulk, func() {
		r := repeats(managed, `
iterations: 1000
duration: 20s
workload: {objects: 10}
controller: {workers: 4, restartDelay: 1s..3s}
kube: {watchDelay: 0s..2s}
faults: [{kind: crash, op: "*", probability: 0.02}, {kind: crash, at: 0s..20s}]`)
		Expect(r.FaultsFired).To(BeNumerically(">", 2000))
	})

	It("neither freezes nor diverges with two kinds and three controllers that start together", func() {
		r := repeats(twoKinds, `
iterations: 60
duration: 1m
workload: {objects: 3}
controller: {workers: 2}
kube: {latency: 1ms, watchDelay: 1ms}
cloud: {latency: 100ms}
faults: [{kind: crash, op: "*", probability: 0.02}, {kind: watch-break, at: 0s..1m, expire: true}]`)
		Expect(r.Creates).To(Equal(60 * 3 * 2))
	})

	It("repeats under leader election, stops, pauses and outages", func() {
		repeats(managed, `
iterations: 20
duration: 2m
settle: 10m
workload: {objects: 2, createAt: 0s..1m}
controller: {replicas: 2, leaderElection: true, recovery: token, clockOffset: -5s..5s}
faults:
  - {kind: stop, op: "*", probability: 0.05}
  - {kind: pause, op: cloud.create, for: 5s..40s, probability: 0.5}
  - {kind: outage, op: kube.*, at: 0s..1m, for: 20s}
expect: {halted: none, needless-halt: none}`)
	})

	It("is not another seed", func() {
		Expect(run(managed, "iterations: 2\nseed: 1").Digest).NotTo(Equal(run(managed, "iterations: 2\nseed: 2").Digest))
	})
})
