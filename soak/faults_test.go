package soak_test

import (
	"context"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

// told plays a scenario once, with fixed latencies, and returns its events as text.
func told(body string) string {
	GinkgoHelper()
	spec := parse(body)[0]
	spec.Cloud.Latency, spec.Kube.Latency, spec.Kube.WatchDelay = scenarios.Range{}, scenarios.Range{}, scenarios.Range{}
	replayed, err := soak.Replay(context.Background(), managed, spec, false)
	Expect(err).NotTo(HaveOccurred())
	var text strings.Builder
	for _, e := range replayed.History.Events {
		if e.Handle == nil && e.Reconcile == nil && e.Phase != history.Chaos {
			text.WriteString(strings.TrimSpace(explain.FormatTime(e.At)[:5]+" "+e.By) + " " + explain.Line(e) + "\n")
		}
	}
	return text.String()
}

// The times are those of controller-runtime's classic work queue. It keeps the requeue that follows a create
// even though the watch has already brought a reconcile, so polls come at one second past the minute.
var _ = DescribeTable("a fault",
	func(faults string, inOrder ...string) {
		Expect(told("faults: [" + faults + "]")).To(MatchRegexp("(?s)" + strings.Join(inOrder, ".*")))
	},
	EntryDescription("%[1]s"),
	Entry(nil, "{kind: crash, op: cloud.create, when: before}", "cloud.create vpc  no effect", "#1 crashed", "#2 started"),
	Entry(nil, "{kind: crash, at: 90s}", "01:30 controller#1 crashed", "#2 kube.watch"),
	Entry(nil, "{kind: error, op: cloud.create, times: 2}", "create vpc  no effect", "00:01 controller#1 cloud.create vpc  no effect", "00:03 controller#1 cloud.create -> "),
	Entry(nil, "{kind: error, op: cloud.get, nth: 3}", `^[^<]*01:01 controller#1 cloud.get \S+  no effect  <- fault: error[^<]*$`),
	Entry(nil, "{kind: lose-reply, op: kube.update, sets: crossplane.io/external-create-pending}", "sets external-create-pending  took effect", "create pending, not synced"),
	Entry(nil, "{kind: delay, op: cloud.create, for: 20s}", "00:00 controller#1 cloud.create ->", "00:20 controller#1 kube.update Network/main  sets external-create-succeeded"),
	Entry(nil, "{kind: delay, op: cloud.create, for: 20s, when: before}", "00:20 controller#1 cloud.create ->"),
	Entry(nil, "{kind: conflict, op: kube.status, nth: 1}", "kube.status Network/main  Conflict"),
	Entry(nil, "{kind: outage, at: 30s, for: 1m}", `01:01 controller#1 cloud.get \S+  no effect`, "ready, not synced", `01:[345]. controller#1 cloud.get \S+\n`),
	Entry(nil, "{kind: error, op: cloud.create, nth: 1, as: timeout, for: 20s}", "00:00 controller#1 cloud.create vpc  no effect  <- fault: error as timeout", "00:20 controller#1 kube.update"),
	Entry(nil, "{kind: error, op: kube.update, nth: 1, as: throttled, for: 7s}", "00:00 controller#1 kube.update Network/main  no effect  <- fault: error as throttled\n00:07 controller#1 kube.update"),
	Entry(nil, "{kind: lose-reply, op: cloud.create, nth: 1, as: reset}", "took effect  <- fault: lose-reply as reset", "sets external-create-failed"),
	Entry(nil, "{kind: late-request, op: cloud.create, nth: 1, for: 40s}", "00:00 controller#1 crashed", "#2 started", `00:40 controller#1 cloud.create -> \S+  took effect`),
	Entry(nil, "{kind: replace, at: 40s, for: 5s}", "00:40 user Network/main records", "is gone", "user Network/main records nothing\n", "cloud.create ->", "-- settle --"),
	Entry(nil, "{kind: hold, at: 30s, for: 2m}, {kind: delete, at: 40s}", "00:40 controller#1 cloud.delete", "02:30 other-writer Network/main is gone"),
	Entry(nil, "{kind: rewrite, at: 30s, annotation: crossplane.io/paused, value: true, for: 2m}", `00:30 other-writer [^\n]*, paused\n`, `02:30 other-writer [^\n]*ready(, not synced)?\n`),
	Entry(nil, "{kind: missed-read, op: cloud.get, for: 20s}", `00:00 controller#1 cloud.get \S+  NotFound, though it exists`, `00:[23]. controller#1 cloud.get \S+  took effect`),
	Entry(nil, "{kind: foreign, at: 30s}", `00:30 cloud vpc-\S+ created\n`, "-- teardown --", "is gone"),
	Entry(nil, "{kind: replace, at: 40s, for: 5s, wholeSet: true}", "00:40 user Network/main records", "is gone", "00:4. user Network/main records nothing\n", "cloud.create ->", "-- settle --"),
	Entry(nil, "{kind: drift, at: 30s}", `00:30 cloud \S+ updated, drifted`, "01:01 controller#1 cloud.update"),
	Entry(nil, "{kind: vanish, op: cloud.create, nth: 1}", "created", `00:00 cloud \S+ deleted`, "01:01 controller#1 cloud.create"),
	Entry(nil, "{kind: stop, at: 30s}", "00:30 controller#1 stopping", "00:30 controller#1 exited", "#2 started"),
	Entry(nil, "{kind: pause, at: 30s, for: 1m}", "00:30 controller#1 paused\n01:30 controller#1 resumed\n01:30 controller#1 cloud.get"),
	Entry(nil, "{kind: watch-break, at: 30s, expire: true}, {kind: edit, at: 30s}", "00:30 user", "00:3. controller#1 kube.watch", "00:3. controller#1 cloud.update"),
	Entry(nil, "{kind: delete, op: cloud.create, when: before}", "user Network/main records nothing, create pending, deleting", "cloud.create ->", "cloud.delete", "is gone", "-- settle --"),
	Entry(nil, "{kind: rewrite, at: 40s, value: vpc-other}", "00:40 other-writer Network/main records vpc-other"),
	Entry(nil, "{kind: restore, at: 40s}", "00:40 controller#1 crashed", "backup Network/main is gone", `backup Network/main records vpc-\S+\n`),
	Entry(nil, "{kind: restore, at: 40s, status: kept}", `00:40 backup Network/main records vpc-\S+, ready`),
	Entry(nil, "{kind: restore, at: 40s, status: late, for: 500ms}", `backup Network/main records vpc-\S+\n00:40 backup Network/main records vpc-\S+, ready`),
)

var _ = DescribeTable("a user's action on one object",
	func(fault string, networks, subnets int) {
		r := run(twoKinds, "iterations: 1\nduration: 3m\nfaults: [{at: 1m, object: Subnet/private, "+fault+"}]")
		Expect(r.Passed).To(BeTrue())
		Expect(r.Kinds).To(HaveExactElements(HaveField("Creates", networks), HaveField("Creates", subnets)))
	},
	Entry("leaves the rest of its set alone", "kind: replace", 1, 2),
	Entry("takes in its whole set", "kind: replace, wholeSet: true", 2, 2),
)

var _ = Describe("a run", func() {
	It("strikes only the object that a fault names", func() {
		text := told("workload: {objects: 3}\nfaults: [{kind: crash, op: cloud.create, object: main-2}]")
		Expect(text).To(And(ContainSubstring("Network/main-2 records nothing, create pending, not synced"), MatchRegexp(`Network/main-3 records \S+, ready`)))
	})

	It("is undecided, and says why, when a fault never fires", func() {
		r := run(managed, "iterations: 5\nfaults: [{kind: error, op: cloud.list}]")
		Expect(r.Verdict).To(Equal(result.Undecided))
		Expect(r.Reasons).To(ConsistOf(ContainSubstring("{kind: error, op: cloud.list} fired in no iteration")))
	})

	It("quotes what a stuck object says of itself", func() {
		r := run(managed, "iterations: 1\nworkload: {objects: 2}\ncloud: {quota: 1}")
		Expect(failureOf(r, result.Stuck).Violation.Message).To(HaveSuffix("records no resource after settling; it says: cannot create: QuotaExceeded"))
	})

	It("quotes the last error of a controller that reports it only in a condition", func() {
		r := run(managed, "iterations: 1\nfaults: [{kind: crash, op: cloud.create}]")
		Expect(failureOf(r, result.Halted).Violation.LastError.Text).To(HavePrefix("cannot tell whether the external resource exists"))
	})

	It("lets the seed pick the faults under swarm", func() {
		r := run(managed, "iterations: 100\nswarm: true\nfaults: [{kind: error, op: cloud.get, nth: 1}]")
		Expect(r.Faults[0].Iterations).To(BeNumerically("~", 50, 15))
	})

	It("makes at least 200 cycles in each iteration of twelve-hours", func() {
		loaded, err := scenarios.Load("twelve-hours")
		Expect(err).NotTo(HaveOccurred())
		specs, err := loaded[0].Specs(nil)
		Expect(err).NotTo(HaveOccurred())
		withGrace := specs[1]
		withGrace.Iterations = 1
		report, err := soak.Run(context.Background(), managed, []scenarios.Spec{withGrace}, soak.Options{})
		Expect(err).NotTo(HaveOccurred())
		Expect(report.Runs[0]).To(And(HaveField("Passed", true), HaveField("Creates", BeNumerically(">=", 200))))
	})

	It("applies the target's own invariants", func() {
		finding := result.Invariant("at-most-three")
		Expect(run(scripted, "iterations: 2\nworkload: {objects: 3}").Findings).To(HaveKeyWithValue(finding, 0))
		r := run(scripted, "iterations: 2\nworkload: {objects: 9}")
		Expect(r.Unmet).To(ConsistOf(finding))
		Expect(failureOf(r, finding).Violation.Message).To(Equal("4 resources for 4 objects"))
	})

	It("is partial and undecided when its context ends", func() {
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		report, err := soak.Run(ctx, managed, parse("iterations: 100000\nmatrix: {n: [1, 2]}\nseed: ${n}"), soak.Options{Progress: func(p soak.Progress) {
			if p.Done == 5 {
				cancel()
			}
		}})
		Expect(err).NotTo(HaveOccurred())
		Expect(report).To(And(HaveField("Partial", true), HaveField("Verdict", result.Undecided)))
		Expect(report.Runs).To(HaveExactElements(HaveField("Iterations", BeNumerically(">=", 5)), HaveField("Iterations", 0)))
	})
})
