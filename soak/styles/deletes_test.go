package styles_test

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/soak"
)

// collects adds a collector, which deletes each vm with these tags that no Machine has recorded for minAge.
func collects(every, minAge time.Duration, tags map[string]string) style {
	return behaves(func(op *operator) {
		firstSeen := map[string]time.Time{}
		collect := func(ctx context.Context) {
			all, listErr := op.Cloud.List(ctx, fakecloud.Query{Kind: "vm", Tags: tags})
			machines, err := op.machines(ctx)
			if listErr != nil || err != nil {
				return
			}
			for _, r := range all {
				if slices.ContainsFunc(machines, func(o object) bool { return o.status("vm") == r.ID }) {
					continue
				}
				firstSeen[r.ID] = cmp.Or(firstSeen[r.ID], time.Now())
				if time.Since(firstSeen[r.ID]) >= minAge {
					_ = op.delete(ctx, r.Key) // The next round tries again.
				}
			}
		}
		_ = op.mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
			wait.UntilWithContext(ctx, collect, every)
			return nil
		}))
	})
}

var (
	ourTags    = map[string]string{"operator": "styles"}
	foreignVM  = style{target: func(t *soak.Target) { t.Existing = []fakecloud.CreateRequest{{Kind: "vm", Name: "theirs"}} }}
	asLeftover = style{target: func(t *soak.Target) { t.Leftovers = []string{"theirs"} }}
)

const slowReply = "duration: 1m\nfaults: [{kind: delay, op: cloud.create, nth: 1, for: %s}]"

var _ = DescribeTable("a collector", shows,
	Entry("that keeps to its own, and waits", newTarget(foreignVM, collects(time.Minute, 5*time.Minute, ourTags)), badDay),
	Entry("that takes a foreign resource", newTarget(foreignVM, collects(time.Minute, time.Minute, nil)), calm, "wrong-delete: .*theirs.*Target.Leftovers"),
	Entry("that takes what someone else makes later", newTarget(collects(time.Minute, time.Minute, nil)), "faults: [{kind: foreign, at: 1m}]", "wrong-delete: .*someone else made"),
	Entry("that leaves that alone", newTarget(collects(time.Minute, time.Minute, ourTags)), "faults: [{kind: foreign, at: 1m}]"),
	Entry("that takes a leftover of its own", newTarget(foreignVM, asLeftover, collects(time.Minute, time.Minute, nil)), calm),
	Entry("that is quicker than the write of an ID", newTarget(collects(2*time.Second, 0, ourTags)), fmt.Sprintf(slowReply, "10s"), "wrong-delete: .*before that stored its ID"),
	Entry("that waits, but not for long enough", newTarget(collects(time.Minute, 6*time.Minute, ourTags)), fmt.Sprintf(slowReply, "10m"), "wrong-delete: .*went on to record"),
	Entry("that is quicker than the recovery from a restore", newTarget(collects(time.Hour, 0, ourTags)), "faults: [{kind: restore, at: 1m}]",
		"wrong-delete: .*before that stored its ID", "duplicate: .* existed$"),
	Entry("that removes a surplus", newTarget(withoutTokens, collects(time.Minute, time.Minute, ourTags)), lostCreate, "duplicate"),
)

// sharesOne gives all Machines one vm. Each deletes it or, if counted, only the last.
func sharesOne(counted bool) style {
	return behaves(func(op *operator) {
		op.token = func(o object, _ slot) string { return "one" + o.status("vmLost") }
		remove := op.release
		op.release = func(ctx context.Context, o object) error {
			all, err := op.machines(ctx)
			inUse := slices.ContainsFunc(all, func(other object) bool { return other.GetDeletionTimestamp() == nil })
			if err != nil || (counted && inUse) {
				return err
			}
			return remove(ctx, o)
		}
	})
}

var asShared = described(func(k *soak.Kind) { k.Shared = true })

var _ = DescribeTable("objects that have one resource", shows,
	Entry("and say so", newTarget(sharesOne(true), asShared), deleted),
	Entry("and do not say so", newTarget(sharesOne(true)), three, "shared-resource: .*Kind.Shared"),
	Entry("which the first to go deletes", newTarget(sharesOne(false), asShared), three, "wrong-delete: .*records and wants"),
)

const failingDelete = "duration: 2m\nworkload: {deleteAfter: 1m}\ncloud: {deleteTime: 70m, deleteFailure: %s}"

var _ = DescribeTable("a delete that outlasts the wait, and that nobody watches,", shows,
	Entry("and then fails", correct, fmt.Sprintf(failingDelete, "100%"), "leak"),
	Entry("and then succeeds", correct, fmt.Sprintf(failingDelete, "0")),
)

var _ = DescribeTable("an object that is replaced", shows,
	Entry("under a new name, with a token made of its name", tokenOfName, "workload: {deleteAfter: 1m, replaceAfter: 10s}"),
	Entry("under the same name, with that token", tokenOfName, "workload: {deleteAfter: 1m, replaceAfter: 10s, sameName: true}", "stuck"),
	Entry("by the fault, with that token", tokenOfName, "faults: [{kind: replace, at: 1m}]", "stuck"),
	Entry("under the same name, with a token made of its UID", correct, "workload: {deleteAfter: 1m, replaceAfter: 10s, sameName: true}"),
	Entry("by the fault at any step, with that token", correct, `faults: [{kind: replace, op: "*", probability: 10%}]`),
)

var tokenOfName = newTarget(behaves(func(op *operator) { op.token = func(o object, _ slot) string { return o.GetName() } }))

// needsCredentials reads a Secret of the object's namespace before each delete.
var needsCredentials = behaves(func(op *operator) {
	op.release = inOrder(func(ctx context.Context, o object) error {
		name := "credentials" + strings.TrimPrefix(o.GetName(), "main")
		err := op.live.Get(ctx, client.ObjectKey{Namespace: o.GetNamespace(), Name: name}, &corev1.Secret{})
		if err != nil {
			err = op.live.Get(ctx, client.ObjectKey{Namespace: o.GetNamespace(), Name: "credentials"}, &corev1.Secret{})
		}
		return err
	}, op.release)
})

var (
	secretInWorkload = newTarget(needsCredentials, style{target: func(t *soak.Target) { t.Objects = append([]string{"testdata/credentials.yaml"}, t.Objects...) }})
	secretAsFixture  = newTarget(needsCredentials, style{target: func(t *soak.Target) { t.Fixtures = []string{"testdata/credentials.yaml"} }})
)

var _ = DescribeTable("a finalizer that needs a Secret", shows,
	Entry("of the workload, in the teardown", secretInWorkload, three),
	Entry("of the workload, when objects come and go", secretInWorkload, "workload: {objects: 2, deleteAfter: 1m, replaceAfter: 5s, sameName: true}"),
	Entry("of the workload, when the namespace is deleted", secretInWorkload, "workload: {deleteAfter: 1m, deleteBy: namespace}", "stuck: Machine/soak-default/main was deleted"),
	Entry("that is a fixture, when the teardown deletes the namespace", secretAsFixture, "workload: {deleteBy: namespace}", "stuck: Machine/soak-default/main was deleted"),
	Entry("is not missed by one that needs none", correct, "workload: {objects: 2, deleteAfter: 1m..2m, replaceAfter: 5s, sameName: true, deleteBy: namespace}"),
)

// teardownOf returns the objects that the user deletes in the teardown, in order, and the times of that.
func teardownOf(t *soak.Target, body string, seed int64) (names []string, times []time.Duration) {
	GinkgoHelper()
	spec := specOf(body)
	spec.Seed = seed
	events := eventsOf(t, spec)
	start := slices.IndexFunc(events, func(e history.Event) bool { return e.Phase == history.Teardown })
	for _, e := range events[start:] {
		if e.By == history.User {
			names = append(names, e.Object.Ref.String())
			times = append(times, e.At)
		}
	}
	return names, times
}

var hangsOnDelete = newTarget(behaves(func(op *operator) { op.release = func(context.Context, object) error { return errNotYet } }))

var _ = Describe("the teardown", func() {
	It("deletes in an order that the seed chooses, a few seconds apart, and Secrets last", func() {
		orders := map[string]bool{}
		for seed := range int64(5) {
			names, times := teardownOf(secretInWorkload, three, seed)
			Expect(names).To(HaveLen(6))
			Expect(names[:3]).To(ConsistOf("Machine/main", "Machine/main-2", "Machine/main-3"))
			for i := 1; i < len(times); i++ {
				Expect(times[i] - times[i-1]).To(BeNumerically("~", 4*time.Second, 2*time.Second))
			}
			orders[strings.Join(names[:3], " ")] = true
		}
		Expect(len(orders)).To(BeNumerically(">", 1))
	})

	It("waits for no object, and counts settle from the last", func() {
		const body = three + "\nsettle: 1m"
		_, times := teardownOf(hangsOnDelete, body, 1)
		Expect(times).To(HaveLen(3))
		Expect(times[2] - times[0]).To(BeNumerically("<=", 12*time.Second))
		events := eventsOf(hangsOnDelete, specOf(body))
		Expect(events[len(events)-1].At - times[2]).To(BeNumerically("~", time.Minute, time.Second))
	})

	It("is preceded by fresh objects only once their Secrets have gone too", func() {
		Expect(run(secretInWorkload, "duration: 3m\nworkload: {deleteAfter: 1m, replaceAfter: 5s}").Creates).To(Equal(30))
	})
})

// observesMachine adds a Fleet that records the vm of a Machine, and never writes to the cloud.
func observesMachine(kind soak.Kind) style {
	kind.Field = "status.vm"
	return withFleets(kind, func(op *operator) {
		op.release = doNothing
		op.converge = func(ctx context.Context, o object) error {
			machines, err := op.machines(ctx)
			if err != nil || len(machines) == 0 || machines[0].status("vm") == "" {
				return err
			}
			return cmp.Or(op.setStatus(ctx, o, "vm", machines[0].status("vm")), op.setCondition(ctx, o, "Ready", true))
		}
	})
}

func always(*unstructured.Unstructured) bool { return true }

var _ = DescribeTable("a policy that is not Crossplane's", shows,
	Entry("to keep the resource", newTarget(neverDeletes, orphans), calm),
	Entry("to keep it, undeclared", newTarget(neverDeletes), calm, "leak: .*Kind.Orphan"),
	Entry("to observe", newTarget(observesMachine(soak.Kind{ObserveOnly: always})), calm),
	Entry("to borrow", newTarget(observesMachine(soak.Kind{Borrows: true})), calm),
	Entry("to observe, undeclared", newTarget(observesMachine(soak.Kind{})), calm, "shared-resource: .*Borrows", "wrong-delete: .*Kind.ObserveOnly or Borrows"),
)

// refusesNamed has each Machine record the vm "theirs", as if a user had written that, and then refuses it.
var refusesNamed = behaves(func(op *operator) {
	converge := op.converge
	op.converge = func(ctx context.Context, o object) error {
		if o.GetName() == "main" {
			return converge(ctx, o)
		}
		return cmp.Or(op.setStatus(ctx, o, "vm", "theirs"), op.setStatus(ctx, o, "phase", "Refused"))
	}
})

var sparesRefused = behaves(func(op *operator) { refuses(op, "nobody") })

var _ = DescribeTable("a refused object that names a foreign resource", shows,
	Entry("and leaves it", newTarget(foreignVM, refusesNamed, sparesRefused, refusedByPhase), three),
	Entry("and deletes it", newTarget(foreignVM, refusesNamed, refusedByPhase), three, "wrong-delete: .*theirs"),
)

// forgetsFirst empties the status of a deleted object. It then deletes the vm that this named, or does not.
func forgetsFirst(deletes bool) style {
	return behaves(func(op *operator) {
		op.release = func(ctx context.Context, o object) error {
			key := vm.keyIn(o)
			err := op.forget(ctx, o, vm)
			// The reply to that write has brought the finalizer back.
			o.SetFinalizers(nil)
			if err != nil || !deletes {
				return err
			}
			return op.delete(ctx, key)
		}
	})
}

var orphans = described(func(k *soak.Kind) { k.Orphan = always })

var _ = DescribeTable("an orphan's ID is cleared before the object goes", shows,
	Entry("and its resource stays", newTarget(forgetsFirst(false), orphans), calm),
	Entry("and its resource is deleted", newTarget(forgetsFirst(true), orphans), calm, "wrong-delete: .*orphaned on purpose"),
)

// namesAfterObject gives each object one resource of this kind, under the object's own name, which it records first.
func namesAfterObject(op *operator, kind string) {
	key := func(o object) fakecloud.Key { return fakecloud.Key{Kind: kind, ID: o.GetName()} }
	op.converge = func(ctx context.Context, o object) error {
		if o.status("Ready") == "True" {
			return nil
		}
		if err := op.setStatus(ctx, o, "vm", o.GetName()); err != nil {
			return err
		}
		_, err := op.Cloud.Create(ctx, fakecloud.CreateRequest{Kind: kind, Name: o.GetName()})
		return cmp.Or(err, op.setCondition(ctx, o, "Ready", true))
	}
	op.release = func(ctx context.Context, o object) error { return op.delete(ctx, key(o)) }
}

var (
	namedVMs     = behaves(func(op *operator) { namesAfterObject(op, "vm") })
	namedDisks   = withFleets(soak.Kind{Field: "status.vm"}, func(op *operator) { namesAfterObject(op, "disk") })
	foreignDisk  = style{target: func(t *soak.Target) { t.Existing = []fakecloud.CreateRequest{{Kind: "disk", Name: "main"}} }}
	deletesADisk = behaves(func(op *operator) {
		op.release = inOrder(op.release, func(ctx context.Context, o object) error {
			return op.delete(ctx, fakecloud.Key{Kind: "disk", ID: o.GetName()})
		})
	})
)

const namedIDs = calm + "\ncloud: {ids: named}"

var _ = DescribeTable("resources of two kinds that have one ID", shows,
	Entry("belong to two objects", newTarget(namedVMs, namedDisks, noWants), namedIDs),
	Entry("of which one leaks", newTarget(namedVMs, namedDisks, noWants, neverDeletes), namedIDs, "leak: main, made for Machine/main"),
	Entry("of which one is foreign", newTarget(namedVMs, foreignDisk, noWants), namedIDs),
	Entry("of which the foreign one is deleted", newTarget(namedVMs, foreignDisk, deletesADisk, noWants), namedIDs, "wrong-delete: .*was there before"),
)

// usesScratchDisk makes a disk once its vm is ready, and leaves it to another goroutine to delete that.
var usesScratchDisk = behaves(func(op *operator) {
	op.converge = inOrder(op.converge, func(ctx context.Context, o object) error {
		if o.status("scratched") != "" {
			return nil
		}
		scratch, err := op.Cloud.Create(ctx, fakecloud.CreateRequest{Kind: "disk"})
		if err != nil {
			return err
		}
		go func() { _ = op.delete(context.Background(), scratch.Key) }()
		return op.setStatus(ctx, o, "scratched", "yes")
	})
})

var _ = DescribeTable("a resource that its object never needs to record", shows,
	Entry("may be deleted by anyone", newTarget(usesScratchDisk), calm),
)
