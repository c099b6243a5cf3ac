package styles_test

import (
	"cmp"
	"context"
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/soak"
)

// stopsInDoubt marks each create in the status beforehand. If it finds that mark with no ID, it sets the phase to Halted and does no more.
var stopsInDoubt = behaves(func(op *operator) {
	withoutTokens.operator(op)
	op.converge = inOrder(func(ctx context.Context, o object) error {
		switch {
		case o.status("vm") != "":
			return nil
		case o.status("phase") != "":
			return cmp.Or(op.setStatus(ctx, o, "phase", "Halted"), errNotYet)
		}
		return op.setStatus(ctx, o, "phase", "Creating")
	}, op.converge)
})

func hasPhase(phase string) func(*unstructured.Unstructured) bool {
	return func(o *unstructured.Unstructured) bool { return object{o}.status("phase") == phase }
}

// refuses sets the phase of the objects of this name, or of all if it is "", to Refused, and makes nothing for them.
func refuses(op *operator, name string) {
	converge, release := op.converge, op.release
	op.converge = func(ctx context.Context, o object) error {
		if name == "" || o.GetName() == name {
			return op.setStatus(ctx, o, "phase", "Refused")
		}
		return converge(ctx, o)
	}
	op.release = func(ctx context.Context, o object) error {
		if o.status("phase") == "Refused" {
			return nil
		}
		return release(ctx, o)
	}
}

// stampsItsOwn announces each create in an annotation of its own, and leaves an object alone that has that but no ID.
var stampsItsOwn = style{
	operator: func(op *operator) {
		withoutTokens.operator(op)
		op.converge = inOrder(func(ctx context.Context, o object) error {
			switch {
			case o.status("vm") != "":
				return nil
			case o.GetAnnotations()["styles.test/asked"] != "":
				return errNotYet
			}
			o.SetAnnotations(map[string]string{"styles.test/asked": time.Now().Format(time.RFC3339)})
			return op.kube.Update(ctx, o.Unstructured)
		}, op.converge)
	},
	target: func(t *soak.Target) { t.Kinds[0].Stamps.Pending = "styles.test/asked" },
}

var (
	haltedByPhase  = described(func(k *soak.Kind) { k.Halted = hasPhase("Halted") })
	refusedByPhase = described(func(k *soak.Kind) { k.Refused = hasPhase("Refused") })
	refusesSecond  = behaves(func(op *operator) { refuses(op, "main-2") })
	haltsByPhase   = newTarget(stopsInDoubt, haltedByPhase)

	// withObserver adds a Fleet that may only observe, and that never finds anything.
	withObserver = style{target: func(t *soak.Target) { t.Objects = append(t.Objects, "testdata/observer.yaml") }}
)

const pause = "{kind: rewrite, annotation: crossplane.io/paused, value: true, %s}"

var _ = DescribeTable("an object that gets no further", shows,
	Entry("says that it has halted", haltsByPhase, lostCreate, "halted"),
	Entry("says so when nothing was made", haltsByPhase, "faults: [{kind: error, op: cloud.create, nth: 1}]", "needless-halt"),
	Entry("shows its halt by stamps of its own", newTarget(stampsItsOwn), lostCreate, "halted"),
	Entry("has halted in a way that is not described", newTarget(stopsInDoubt), lostCreate, "leak", "stuck: .*Kind.Refused or Halted"),
	Entry("says that it is refused", newTarget(refusesSecond, refusedByPhase), three),
	Entry("is refused in a way that is not described", newTarget(refusesSecond), three, "stuck: Machine/main-2 .*Kind.Refused"),
	Entry("is paused, and then edited", correct, "faults: ["+fmt.Sprintf(pause, "at: 1m")+", {kind: edit, at: 2m}]"),
	Entry("is paused before it knows what its create made", correct,
		"faults: ["+fmt.Sprintf(pause, "op: cloud.create")+", {kind: lose-reply, op: cloud.create}]"),
	Entry("was paused for a while, and then ignores an edit", ignoresEdits, "faults: ["+fmt.Sprintf(pause, "at: 1m, for: 2m")+", {kind: edit, at: 2m}]", "stale-status"),
	Entry("is the parent of one that is paused", plainParent, "workload: {deleteBy: foreground}\nfaults: ["+fmt.Sprintf(pause, "op: cloud.create")+"]"),
	Entry("may not create its resource", newTarget(withObserver), calm),
	Entry("is held by another party for a while", correct, "workload: {deleteAfter: 2m}\nfaults: [{kind: hold, at: 1m, for: 15m}]"),
)

var _ = DescribeTable("a fault that cannot be carried out leaves the run undecided",
	func(t *soak.Target, faults, want string) {
		r := run(t, "faults: ["+faults+"]")
		Expect(r.Verdict).To(Equal(result.Undecided))
		Expect(r.Problems).To(ConsistOf(HaveField("Message", ContainSubstring(want))))
	},
	EntryDescription("%[3]s"),
	Entry(nil, haltsByPhase, "{kind: lose-reply, op: cloud.create}, {kind: clear-halt, at: 5m}", "shows its halt in another way"),
	Entry(nil, correct, "{kind: rewrite, at: 1m, field: spec.colour, value: red}", "cannot set spec.colour"),
)

var (
	// brokenFleets has a second kind whose every create the cloud refuses.
	brokenFleets = newTarget(withFleets(soak.Kind{Field: "status.vm"}, func(op *operator) {
		op.request = func(object, slot) fakecloud.CreateRequest {
			return fakecloud.CreateRequest{Kind: "vm", Parents: []fakecloud.Key{{Kind: "disk", ID: "missing"}}}
		}
		op.release = doNothing
	}))
	refusedFleets      = newTarget(withFleets(soak.Kind{Field: "status.vm", Refused: hasPhase("Refused")}, func(op *operator) { refuses(op, "") }))
	idleFleets         = withFleets(soak.Kind{Field: "status.vm"}, func(op *operator) { op.converge, op.release = doNothing, doNothing })
	idleBesideObserver = newTarget(withObserver, idleFleets)
	waitingForObserver = newTarget(idleFleets, style{target: func(t *soak.Target) {
		t.Objects = []string{"testdata/machine.yaml", "testdata/observer.yaml", "testdata/dependent.yaml"}
	}})
	workingFleets = newTarget(withFleets(soak.Kind{Field: "status.vm"}, func(*operator) {}))
)

const shortLived = "duration: 3m\nworkload: {deleteAfter: 1m}"

var _ = Describe("a kind that never becomes ready", func() {
	It("gives no pass, although deleteAfter and another kind hide it", func() {
		r := run(brokenFleets, shortLived)
		Expect(r.Verdict).To(Equal(result.Undecided))
		Expect(r.Reasons).To(ConsistOf(MatchRegexp("no Fleet ever became ready.*Fleet/main records no resource")))
		Expect(r.Kinds).To(HaveExactElements(
			And(HaveField("Kind", "Fleet"), HaveField("Objects", 10), HaveField("Creates", 0), HaveField("Ready", 0)),
			result.KindCount{Kind: "Machine", Objects: 10, Creates: 10, Ready: 10},
		))
	})

	It("gives none if every object of it is refused", func() {
		Expect(run(refusedFleets, calm)).To(And(HaveField("Verdict", result.Undecided), HaveField("Reasons", ConsistOf(ContainSubstring("refuses it")))))
	})

	It("is stuck, although an object that it does not refer to is left alone", func() {
		Expect(run(idleBesideObserver, calm).Unmet).To(ConsistOf(result.Stuck))
	})

	It("gives no pass if it only ever waits for such an object", func() {
		Expect(run(waitingForObserver, calm)).To(And(HaveField("Verdict", result.Undecided), HaveField("Reasons", ConsistOf(HavePrefix("no Fleet ever")))))
	})

	It("may pass if the scenario expects a finding that explains it", func() {
		Expect(run(brokenFleets, shortLived+"\nexpect: {stuck: any}").Verdict).To(Equal(result.Passed))
		Expect(run(brokenFleets, shortLived+"\nexpect: {leak: any}").Verdict).To(Equal(result.Undecided))
	})

	It("passes if it only had no time", func() {
		r := run(workingFleets, "duration: 1m\nworkload: {deleteAfter: 5s}")
		Expect(r.Kinds).To(HaveEach(HaveField("Ready", 0)))
		Expect(r.Verdict).To(Equal(result.Passed))
	})
})

var (
	// givesUp stops for good at its first error, and is never woken again.
	givesUp = newTarget(behaves(func(op *operator) {
		converge := op.converge
		op.release = doNothing
		op.converge = func(ctx context.Context, o object) error { return reconcile.TerminalError(converge(ctx, o)) }
	}))
	neverCreates = newTarget(behaves(func(op *operator) { op.converge, op.release = doNothing, doNothing }))
)

var _ = Describe("a run in which nothing was created", func() {
	It("judges the object if a fault is why", func() {
		r := run(givesUp, "faults: [{kind: error, op: cloud.create, nth: 1}]")
		Expect(r).To(And(HaveField("Creates", 0), HaveField("Verdict", result.Failed), HaveField("Unmet", ConsistOf(result.Stuck))))
	})

	It("is undecided if the controller creates nothing without the fault either", func() {
		r := run(neverCreates, "faults: [{kind: crash, at: 1m}]")
		Expect(r).To(And(HaveField("Verdict", result.Undecided), HaveField("Reasons", ConsistOf(ContainSubstring("nothing was tested")))))
	})
})

var _ = Describe("a fault that never fires", func() {
	It("does not leave the built-in swarm undecided", func() {
		spec := specOf("duration: 1m\nswarm: true")
		spec.Iterations = 2
		r := runSpec(correct, spec)
		Expect(r.Faults).To(ContainElement(HaveField("Fired", 0)))
		Expect(r.Verdict).To(Equal(result.Passed))
	})

	It("leaves a swarm undecided that declares it", func() {
		Expect(run(correct, "swarm: true\nfaults: [{kind: error, op: cloud.list}]").Verdict).To(Equal(result.Undecided))
	})
})
