package scenarios_test

import (
	"math"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// validFaults has every kind and every field, each written as String writes it.
var validFaults = []string{
	`{kind: crash, op: cloud.create, probability: 0.1}`,
	`{kind: crash, at: 1m, every: 1m..2m, probability: 0, times: 2}`,
	`{kind: error, op: "*.create", sets: a/b, object: Network/main, nth: 2, definite: true}`,
	`{kind: lose-reply, op: "*"}`,
	`{kind: delay, op: kube.*, for: 0s..1m longtail, when: before}`,
	`{kind: conflict, op: "*.update"}`,
	`{kind: outage, at: 0s, for: 1m}`,
	`{kind: outage, op: kube.*, at: 1m, every: 5m, for: 1m}`,
	`{kind: outage, at: 0s, for: 1m, definite: true}`,
	`{kind: error, op: cloud.get, for: 5s, as: throttled}`,
	`{kind: lose-reply, op: cloud.create, as: reset}`,
	`{kind: late-request, op: cloud.create, for: 1m}`,
	`{kind: replace, at: 1m, for: 5s}`,
	`{kind: hold, op: cloud.create, for: 1m}`,
	`{kind: rewrite, at: 1m, for: 1m, field: spec.deletionPolicy, value: Orphan}`,
	`{kind: stop, at: 1m}`,
	`{kind: stop, op: cloud.get, for: 5s}`,
	`{kind: pause, op: cloud.create, for: 1m, when: before}`,
	`{kind: clock-step, at: 1m, by: -1m..1m}`,
	`{kind: watch-break, at: 1m, expire: true}`,
	`{kind: drift, at: 1m, object: main}`,
	`{kind: vanish, op: cloud.get}`,
	`{kind: edit, at: 1m, object: main}`,
	`{kind: delete, op: kube.status, when: after}`,
	`{kind: rewrite, at: 1m, annotation: a/b, value: "x, y"}`,
	`{kind: restore, at: 1m, for: 5s, status: late, age: 30s}`,
	`{kind: clear-halt, at: 1m, object: main, careless: true}`,
}

var _ = Describe("faults", func() {
	It("accepts each kind with its own fields, and writes it back", func() {
		for _, text := range validFaults {
			spec := specOf(header + "faults: [" + text + "]")
			Expect(spec.Faults[0].String()).To(Equal(text))
			Expect(spec.Validate()).To(Succeed())
		}
	})

	DescribeTable("refuses",
		func(fields, want string) {
			Expect(errorsOf(header + "faults:\n- {" + fields + "}")).To(HaveExactElements(HavePrefix("s.yaml:4: faults[0]" + want)))
		},
		EntryDescription("%[1]s"),
		Entry(nil, "op: cloud.get", ": a fault needs a kind"),
		Entry(nil, "kind: crsh, op: cloud.get", `.kind: unknown value "crsh"; did you mean "crash"?`),
		Entry(nil, "kind: crash, op: cloud.craete", `.op: unknown value "cloud.craete"; did you mean "cloud.create"?`),
		Entry(nil, "kind: crash, op: cloud.patch", `.op: unknown value`),
		Entry(nil, "kind: crash, opp: cloud.get", `: unknown field "opp"; did you mean "op"?`),
		Entry(nil, "kind: crash", `: a fault of kind crash needs exactly one of "op"`),
		Entry(nil, "kind: crash, op: *, at: 1m", `: a fault of kind crash needs exactly one of "op"`),
		Entry(nil, "kind: crash, op: *, definite: false", ".definite: does not apply to a fault of kind crash"),
		Entry(nil, "kind: crash, op: *, for: 1s", ".for: does not apply"),
		Entry(nil, "kind: crash, op: *, expire: true", ".expire: does not apply"),
		Entry(nil, "kind: crash, op: *, every: 1m", `.every: applies only with "at"`),
		Entry(nil, "kind: crash, op: *, times: 0", ".times: must be at least 1"),
		Entry(nil, "kind: crash, op: *, nth: 0", ".nth: must be at least 1"),
		Entry(nil, "kind: crash, op: *, probability: -0.1", ".probability: a probability is between 0 and 1"),
		Entry(nil, "kind: crash, op: *, sets: ''", ".sets: cannot be empty"),
		Entry(nil, "kind: crash, op: cloud.*, sets: a", ".sets: needs an op that can match a write"),
		Entry(nil, "kind: crash, at: 1m, when: before", `.when: applies only with "op"`),
		Entry(nil, "kind: crash, at: 1m, nth: 1", `.nth: applies only with "op"`),
		Entry(nil, "kind: crash, at: 1m, sets: a", `.sets: applies only with "op"`),
		Entry(nil, "kind: crash, at: 1m, object: a", `.object: applies to a fault of kind crash only with "op"`),
		Entry(nil, "kind: crash, at: 1m, every: 0s..1m", ".every: must stay above 0s"),
		Entry(nil, "kind: crash, at: never", ".at: never is valid only"),
		Entry(nil, "kind: error", `: a fault of kind error needs "op"`),
		Entry(nil, "kind: error, op: *, at: 1m", ".at: does not apply"),
		Entry(nil, "kind: lose-reply, op: *, when: after", ".when: does not apply"),
		Entry(nil, "kind: conflict, op: kube.create", ".op: a conflict strikes kube.update"),
		Entry(nil, "kind: delay, op: *", `: a fault of kind delay needs "for"`),
		Entry(nil, "kind: outage, for: 1m", `: a fault of kind outage needs "at"`),
		Entry(nil, "kind: outage, op: *, at: 1m, for: 1m, nth: 1", ".nth: does not apply"),
		Entry(nil, "kind: pause, at: 1m", `: a fault of kind pause needs "for"`),
		Entry(nil, "kind: stop, at: 1m, for: 0s", ".for: must be longer than 0s"),
		Entry(nil, "kind: clock-step, at: 1m", `: a fault of kind clock-step needs "by"`),
		Entry(nil, "kind: clock-step, at: 1m, by: 0", ".by: cannot be 0s"),
		Entry(nil, "kind: edit, at: 1m, value: a", ".value: does not apply"),
		Entry(nil, "kind: restore, at: 1m, status: late", `: a restore with "status: late" needs "for"`),
		Entry(nil, "kind: restore, at: 1m, for: 1s", `.for: applies to a restore only with "status: late"`),
		Entry(nil, "kind: clear-halt, at: 1m, op: *", ".op: does not apply"),
	)
})

var _ = Describe("Validate", func() {
	It("accepts the defaults", func() {
		Expect(scenarios.New("mine").Validate()).To(Succeed())
	})

	It("reports everything that a Spec written in Go breaks", func() {
		s := scenarios.New("mine")
		s.Description = "\xff"
		s.Settle = 11 * 365 * 24 * time.Hour
		s.Workload.Objects = 0
		s.Cloud.IDs = "Named"
		s.Cloud.Latency = scenarios.Between(time.Second, 0)
		s.Cloud.BackwardReads = math.NaN()
		s.Faults = []scenarios.Fault{{Kind: scenarios.Crash, Op: "*", Definite: true}, {Kind: scenarios.Crash, Op: "*", Times: -1}}
		s.Expect = map[result.Finding]result.Expectation{"leek": result.None, result.Stuck: "0.1..0.2"}
		Expect(strings.Split(s.Validate().Error(), "\n")).To(And(HaveEach(HavePrefix(`scenario "mine": `)), HaveExactElements(
			ContainSubstring("description: the text is not valid UTF-8"),
			ContainSubstring("settle: 96360h is longer than the limit"),
			ContainSubstring("workload.objects: must be at least 1"),
			ContainSubstring(`cloud.ids: unknown value "Named"; did you mean "named"?`),
			ContainSubstring("cloud.latency: the range 1s..0s is reversed"),
			ContainSubstring("cloud.backwardReads: a probability"),
			ContainSubstring("faults[0].definite: does not apply"),
			ContainSubstring("faults[1].times: must be at least 1"),
			ContainSubstring(`unknown finding "leek"`),
			ContainSubstring(`expect.stuck: write "0.1..0.2" as "10%..20%"`),
		)))
	})

	It("judges a changed Spec by its values, not by what its file said", func() {
		s := specOf(header + "faults: [{kind: delay, op: cloud.get, for: 1s}]")
		s.Faults[0] = scenarios.Fault{Kind: scenarios.Crash, At: new(scenarios.Fixed(0))}
		Expect(s.Validate()).To(Succeed())
	})
})

var _ = DescribeTable("a fault whose fields contradict each other is refused",
	func(fields, want string) {
		Expect(errorsOf(header + "faults:\n- {" + fields + "}")).To(HaveExactElements(ContainSubstring(want)))
	},
	EntryDescription("%[1]s"),
	Entry(nil, "kind: error, op: cloud.get, as: reset, definite: true", `faults[0].definite: cannot go with "as"`),
	Entry(nil, "kind: error, op: cloud.get, as: reset, for: 1s", "faults[0].for: does not apply"),
	Entry(nil, "kind: lose-reply, op: cloud.get, as: throttled", "faults[0].as: a throttled call has no effect"),
	Entry(nil, "kind: rewrite, at: 1s, field: spec.a, annotation: b", `only one of "annotation" and "field"`),
	Entry(nil, "kind: rewrite, at: 1s, field: spec..a", "must be a path"),
)
