package styles_test

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/soak"
)

// onceSized changes what the operator does about a vm that has been given a size, and has another than it should.
func onceSized(instead func(*operator) step) style {
	return behaves(func(op *operator) {
		resize := op.resize
		op.resize = func(ctx context.Context, o object) error {
			r, err := op.Cloud.Get(ctx, vm.keyIn(o))
			switch {
			case err != nil:
				return err
			case r.Fields["size"] == "":
				return resize(ctx, o)
			}
			return instead(op)(ctx, o)
		}
	})
}

func setting(op *operator, condition string, holds bool) step {
	return func(ctx context.Context, o object) error { return op.setCondition(ctx, o, condition, holds) }
}

var (
	admitsFailure = onceSized(func(op *operator) step {
		return inOrder(setting(op, "Synced", false), func(context.Context, object) error { return errors.New("the size is fixed") })
	})
	ignoresEdits = newTarget(onceSized(func(*operator) step { return doNothing }))
	blinks       = newTarget(onceSized(func(op *operator) step { return setting(op, "Ready", false) }))

	refusedWhenUnsynced = described(func(k *soak.Kind) {
		k.Refused = func(o *unstructured.Unstructured) bool { return object{o}.status("Synced") == "False" }
	})
)

var _ = DescribeTable("an edit or a drift", shows,
	Entry("is applied", correct, edited),
	Entry("is repaired", correct, drifted),
	Entry("is never applied, under Synced=False", newTarget(admitsFailure), edited, "stuck: .*still differs from its spec.*Kind.Refused"),
	Entry("is never repaired, under Synced=False", newTarget(admitsFailure), drifted, "stuck: .*still differs from its spec"),
	Entry("is never applied, and only Synced=False shows it", newTarget(admitsFailure, noWants), edited, "stuck: .*is not synced after settling"),
	Entry("is refused for good, and the object says so", newTarget(admitsFailure, refusedWhenUnsynced), edited),
	Entry("is ignored", ignoresEdits, edited, "stale-status"),
	Entry("is ignored, and the wait is short", ignoresEdits, "duration: 1m\nsettle: 1m\nfaults: [{kind: edit, at: 50s}]", "stale-status"),
	Entry("is ignored by an object that blinks out of Ready", blinks, edited, "stale-status"),
)

// deletesFirst applies an edit by deleting the vm, which the next reconciles make again.
var deletesFirst = onceSized(func(op *operator) step {
	return func(ctx context.Context, o object) error {
		return cmp.Or(op.setCondition(ctx, o, "Ready", false), op.delete(ctx, vm.keyIn(o)), errNotYet)
	}
})

// createsFirst applies an edit by making another vm. If it tidies, it deletes the old one once that is done.
func createsFirst(tidies bool) style {
	setAside := onceSized(func(op *operator) step {
		return func(ctx context.Context, o object) error {
			return cmp.Or(op.setStatus(ctx, o, "old", o.status("vm"), "vm", "", "vmLost", o.status("vmLost")+"x"), errNotYet)
		}
	})
	return behaves(func(op *operator) {
		setAside.operator(op)
		op.converge = inOrder(op.converge, func(ctx context.Context, o object) error {
			if o.status("old") == "" {
				return nil
			}
			if tidies {
				if err := op.delete(ctx, fakecloud.Key{Kind: "vm", ID: o.status("old")}); err != nil {
					return err
				}
			}
			return op.setStatus(ctx, o, "old", "")
		})
	})
}

var editReplaces = described(func(k *soak.Kind) { k.EditReplaces = true })

var _ = DescribeTable("an edit that replaces the resource", shows,
	Entry("by deleting first", newTarget(deletesFirst, editReplaces), edited),
	Entry("by deleting first, after a drift", newTarget(deletesFirst, editReplaces), drifted),
	Entry("by deleting first, with no word on what is wanted", newTarget(deletesFirst, editReplaces, noWants), edited),
	Entry("by creating first", newTarget(createsFirst(true), editReplaces), edited),
	Entry("by creating first, with both IDs recorded", newTarget(createsFirst(true), editReplaces, asIDs("vm", "old")), edited),
	Entry("time and again", newTarget(createsFirst(true), editReplaces), "faults: [{kind: edit, at: 1m, every: 2m}]"),
	Entry("by deleting first, undeclared", newTarget(deletesFirst), edited, "wrong-delete: .*Kind.EditReplaces"),
	Entry("by creating first, undeclared", newTarget(createsFirst(true)), edited, "duplicate: .*Kind.EditReplaces"),
	Entry("and leaves the old one", newTarget(createsFirst(false), editReplaces), edited, "leak"),
	Entry("and keeps the old one on record", newTarget(createsFirst(false), editReplaces, asIDs("vm", "old"), behaves(func(op *operator) {
		op.converge = op.convergeVM
		op.release = inOrder(op.release, func(ctx context.Context, o object) error {
			return op.delete(ctx, fakecloud.Key{Kind: "vm", ID: o.status("old")})
		})
	}), noWants), edited, "duplicate: .*has been replaced, and is still there"),
	Entry("where the size is in an annotation", newTarget(deletesFirst, editReplaces, described(func(k *soak.Kind) {
		k.Edit = func(o *unstructured.Unstructured, _ int) { o.SetAnnotations(map[string]string{"size": "large"}) }
	})), edited),
	Entry("excuses no second successor", newTarget(deletesFirst, editReplaces, withoutTokens),
		"faults: [{kind: edit, at: 1m}, {kind: lose-reply, op: cloud.create, nth: 2}]", "duplicate", "leak"),
)

// atEachPoll takes a step whenever a reconcile has found all to be well.
func atEachPoll(poll time.Duration, do func(*operator) step) style {
	return behaves(func(op *operator) {
		op.poll = poll
		op.converge = inOrder(op.converge, do(op))
	})
}

// writes returns the step that sets the field "note" of a vm to what value returns, unless that is "".
func writes(value func(object) string) func(*operator) step {
	return func(op *operator) step {
		return func(ctx context.Context, o object) error {
			if text := value(o); text != "" {
				return op.setField(ctx, vm.keyIn(o), "note", text)
			}
			return nil
		}
	}
}

var (
	theSame    = writes(func(object) string { return "same" })
	theTime    = writes(func(object) string { return time.Now().String() })
	eightSteps = writes(func(o object) string {
		if age := time.Since(o.GetCreationTimestamp().Time); age < 4*time.Minute {
			return age.String()
		}
		return ""
	})
	updatesForEver = newTarget(atEachPoll(30*time.Second, theSame))
	overwriting    = newTarget(sharesOne(true), asShared, atEachPoll(30*time.Second, theName))
	pollsHotly     = newTarget(behaves(func(op *operator) { op.poll = time.Millisecond }))
)

// theName keeps the object's name in the field "note" of its vm.
func theName(op *operator) step {
	return func(ctx context.Context, o object) error {
		r, err := op.Cloud.Get(ctx, vm.keyIn(o))
		if err != nil || r.Fields["note"] == o.GetName() {
			return err
		}
		return op.setField(ctx, r.Key, "note", o.GetName())
	}
}

// countsPeers keeps the number of Machines in the field "note" of each vm.
func countsPeers(op *operator) step {
	return func(ctx context.Context, o object) error {
		all, err := op.machines(ctx)
		if count := strconv.Itoa(len(all)); err == nil && count != o.status("peers") {
			return cmp.Or(op.setField(ctx, vm.keyIn(o), "note", count), op.setStatus(ctx, o, "peers", count))
		}
		return err
	}
}

// updatesInAPhase leaves Ready in one reconcile, and in the next sends a needless update and is ready again.
var updatesInAPhase = behaves(func(op *operator) {
	op.converge = func(ctx context.Context, o object) error {
		switch {
		case o.status("Ready") == "True":
			return op.setCondition(ctx, o, "Ready", false)
		case o.status("vm") == "":
			return op.convergeVM(ctx, o)
		}
		return inOrder(theSame(op), op.convergeVM)(ctx, o)
	}
})

func rebuilds(op *operator) step {
	return func(ctx context.Context, o object) error {
		key := vm.keyIn(o)
		return cmp.Or(op.forget(ctx, o, vm), op.delete(ctx, key))
	}
}

var _ = DescribeTable("churn", shows,
	Entry("is an update at every poll", updatesForEver, calm, "churn: .*cloud.update that changes nothing"),
	Entry("is seen although the polls are far apart", newTarget(atEachPoll(10*time.Minute, theSame)), "duration: 11m", "churn"),
	Entry("is seen in a short scenario", updatesForEver, "duration: 10s", "churn"),
	Entry("is an update of something new at every poll", newTarget(atEachPoll(time.Minute, theTime)), calm, "churn: .*keeps updating"),
	Entry("is that under a slow poll too", newTarget(atEachPoll(5*time.Minute, theTime)), calm, "churn: .*keeps updating"),
	Entry("is two objects that overwrite each other", overwriting, three, "churn: .*back and forth"),
	Entry("is a loop of deleting and creating", newTarget(atEachPoll(30*time.Second, rebuilds)), "workload: {deleteAfter: 9m}", "churn: .*making another"),
	Entry("is a write that is refused at every poll", newTarget(atEachPoll(30*time.Second, func(op *operator) step {
		return func(ctx context.Context, _ object) error {
			return op.delete(ctx, fakecloud.Key{Kind: "disk", ID: "old"})
		}
	})), calm, "churn: .*cloud.delete that is refused as NotFound"),
	Entry("is such an update from a phase that is not ready", newTarget(updatesInAPhase), "duration: 5m\nsettle: 100s", "churn: .*changes nothing"),
	Entry("is not keeping up with other objects", newTarget(atEachPoll(5*time.Second, countsPeers)), "workload: {objects: 4, deleteAfter: 30s..9m, replaceAfter: 20s}"),
	Entry("is a hot loop", pollsHotly, "duration: 40s", "churn: .*over 300 calls.*checks.callsPerMinute"),
	Entry("is not a rate that the scenario allows", pollsHotly, "duration: 40s\nchecks: {callsPerMinute: 0}"),
	Entry("is not work that takes several polls", newTarget(atEachPoll(30*time.Second, eightSteps)), calm),
	Entry("is not a repair of each drift", correct, "faults: [{kind: drift, at: 1m, every: 1m}]"),
	Entry("is not what lag and misses bring about", correct, "cloud: {readDelay: 3m, falseNotFound: 30%}"),
)

var _ = Describe("a strict finding", func() {
	lenient := func(body string) result.Run {
		spec := specOf(body)
		spec.Strict = false
		return runSpec(updatesForEver, spec)
	}

	It("is counted, but fails only a strict run", func() {
		Expect(lenient(calm)).To(And(HaveField("Passed", true), HaveField("Findings", HaveKeyWithValue(result.Churn, 10)), HaveField("Advisory", ContainElement(result.Churn))))
		Expect(run(updatesForEver, calm).Unmet).To(ConsistOf(result.Churn))
	})

	It("fails a run that names it", func() {
		Expect(lenient(calm + "\nexpect: {churn: none}").Unmet).To(ConsistOf(result.Churn))
	})
})
