package check_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/result"
)

// finds is the body of every table: the script must show exactly these findings.
func finds(s *script, want ...string) {
	GinkgoHelper()
	Expect(s.findings()).To(ConsistOf(want))
}

func orphan(o *history.Object) { o.Orphan = true }

var _ = DescribeTable("leak and duplicate", finds,
	Entry("a whole life", newScript().made(a, "x").finish()),
	Entry("an overwritten ID", newScript().made(a, "x").made(a, "y").finish(), "leak x", "duplicate y"),
	Entry("a surplus that is removed in time", newScript().create(a, "x").made(a, "y").delete(a, "x").finish(), "duplicate y"),
	Entry("a surplus that is removed only in teardown",
		newScript().create(a, "x").made(a, "y").settled().delete(a, "x").userDeletes(a).delete(a, "y").finalize(a).end(), "leak x", "duplicate y"),
	Entry("a resource that outlives its object", newScript().made(a, "x").settled().userDeletes(a).finalize(a).end(), "leak x"),
	Entry("one that is meant to", newScript().made(a, "x").write(a, orphan).settled().userDeletes(a).finalize(a).end()),
	Entry("an orphan's earlier resource", newScript().made(a, "x").made(a, "y").write(a, orphan).settled().userDeletes(a).finalize(a).end(), "leak x", "duplicate y"),
	Entry("a cloud-made resource", newScript().made(a, "x").resource(history.Cloud, history.Resource{ID: "d", Change: history.Created, CloudMade: true}).finish()),
	Entry("a replacement for one that vanished", newScript().made(a, "x").vanish("x").made(a, "y").finish()),
	Entry("a replacement for one that is being deleted",
		newScript().made(a, "x").resource(history.Cloud, history.Resource{ID: "x", Change: history.Deleting}).made(a, "y").finish()),
	Entry("a deletion that fails after it was accepted", newScript().made(a, "x").userDeletes(a).
		resource("controller#1", history.Resource{ID: "x", Change: history.Deleting}).finalize(a).
		resource(history.Cloud, history.Resource{ID: "x", Change: history.Restored}).finish(), "leak x"),
	Entry("one resource each for two objects", newScript().appear(b).made(a, "x").made(b, "y").finish()),
	Entry("two that the object records together", newScript().create(a, "x").create(a, "y").record(a, "x", "y").finish()),
	Entry("two of different kinds", newScript().made(a, "x").createWith(history.Call{For: a, Kind: "subnet", Name: "s"}).finish(), "leak s"),
	Entry("creates that are tied only by being recorded",
		newScript().create(nobody, "x").record(a, "x").create(nobody, "y").record(a, "y").finish(), "leak x", "duplicate y"),
	Entry("an ID that is recorded for another kind", newScript().made(a, "x").write(a, func(o *history.Object) { o.ResourceKind = "vpc" }).
		createWith(history.Call{Kind: "subnet", Name: "x"}).finish(), "leak x"),
)

var _ = DescribeTable("a resource that was there before", finds,
	Entry("and is left alone", newScript().existing("old").made(a, "x").finish()),
	Entry("and is imported, then deleted", newScript().existing("old").record(a, "old").finish()),
	Entry("and is imported, then forgotten", newScript().existing("old").record(a, "old").made(a, "x").finish(), "leak old", "duplicate x"),
	Entry("and is imported, then left behind", newScript().existing("old").record(a, "old").settled().drop(a).end(), "leak old"),
	Entry("and is imported, then orphaned", newScript().existing("old").record(a, "old").write(a, orphan).settled().drop(a).end()),
	Entry("and is observed", newScript().existing("old").observe(a, "old").settled().drop(a).end()),
	Entry("and is observed, but deleted", newScript().existing("old").observe(a, "old").finish(), "wrong-delete old"),
	Entry("and is observed by two", newScript().existing("old").appear(b).observe(a, "old").observe(b, "old").settled().drop(a).drop(b).end()),
	Entry("and takes the place of another", newScript().existing("old").existing("older").record(a, "old").record(a, "older").finish(), "leak old"),
)

var _ = DescribeTable("an observer of another object's resource", finds,
	Entry("does not forbid its deletion",
		newScript().appear(b).made(a, "x").observe(b, "x").settled().userDeletes(a).delete(a, "x").finalize(a).drop(b).end()),
	Entry("does not forbid it by going first",
		newScript().appear(b).made(a, "x").observe(b, "x").settled().userDeletes(a).drop(b).delete(a, "x").finalize(a).end()),
	Entry("does not excuse its leak", newScript().appear(b).made(a, "x").observe(b, "x").settled().drop(a).drop(b).end(), "leak x"),
	Entry("does not excuse it by coming first",
		newScript().existing("old").appear(b).observe(b, "old").record(a, "old").settled().drop(a).drop(b).end(), "leak old"),
)

var _ = It("does not count a resource that was there before as a create", func() {
	Expect(newScript().existing("old").record(a, "old").finish().judge()).To(And(HaveField("Creates", 0), HaveField("Untied", 0)))
})

var _ = It("counts a create that nothing ties to an object, and still finds its leak", func() {
	s := newScript().create(nobody, "x").made(a, "y").finish()
	Expect(s.findings()).To(ConsistOf("leak x"))
	Expect(s.judge()).To(And(HaveField("Creates", 2), HaveField("Untied", 1)))
})

var _ = It("names a leak's object and the call that made it", func() {
	s := newScript().wait(1500*time.Millisecond).createWith(history.Call{For: a, Name: "x", Struck: []string{"lose-reply"}}).made(a, "y").finish()
	Expect(s.first(result.Leak)).To(And(HaveField("Object", a), HaveField("Kind", "vpc"), HaveField("Call", "cloud.create by controller#1 at 00:01.50 (lose-reply)")))
})

var _ = DescribeTable("wrong-delete", finds,
	Entry("a live object's resource", newScript().made(a, "x").delete(a, "x").made(a, "y").finish(), "wrong-delete x"),
	Entry("another object's resource", newScript().appear(b).made(a, "x").made(b, "y").delete(a, "y").made(b, "z").finish(), "wrong-delete y"),
	Entry("a resource that its deleted object wants kept", newScript().made(a, "x").write(a, orphan).finish(), "wrong-delete x"),
	Entry("a resource that was orphaned", newScript().made(a, "x").write(a, orphan).userDeletes(a).finalize(a).delete(a, "x").finish(), "wrong-delete x"),
	Entry("a deletion by someone else", newScript().made(a, "x").vanish("x").made(a, "y").finish()),
)

var _ = DescribeTable("the halts", finds,
	Entry("after a create", newScript().pend(a).create(a, "x").halt(a).finish(), "halted x"),
	Entry("before a create", newScript().pend(a).halt(a).finish(), "needless-halt"),
	Entry("with the ID known", newScript().write(a, func(o *history.Object) { o.IDs = []string{"x"} }).pend(a).create(a, "x").halt(a).finish(), "needless-halt"),
	Entry("do not cover an earlier attempt",
		newScript().pend(a).create(a, "x").fail(a).wait(time.Second).pend(a).create(a, "y").halt(a).finish(), "halted y", "leak x", "duplicate y"),
	Entry("do not cover an earlier attempt even when the last made nothing",
		newScript().pend(a).create(a, "x").fail(a).wait(time.Second).pend(a).halt(a).finish(), "needless-halt", "leak x"),
	Entry("cover only one resource of an attempt", newScript().pend(a).create(a, "x").create(a, "y").halt(a).finish(), "halted x", "leak y", "duplicate y"),
	Entry("do not cover another object's resource", newScript().appear(b).pend(a).create(b, "x").made(b, "y").halt(a).finish(), "needless-halt", "leak x", "duplicate y"),
	Entry("cover one resource that is tied to nothing", newScript().pend(a).create(nobody, "x").create(nobody, "y").halt(a).finish(), "halted x", "leak y"),
	Entry("are not a controller that still calls the cloud",
		newScript().pend(a).create(a, "x").halt(a).call(history.Call{Op: history.CloudGet, For: a}).finish(), "leak x", "stuck"),
	Entry("outlast a write of the dead process that lands late", newScript().pend(a).create(a, "x").halt(a).
		add(history.Event{By: newScript().process, Call: &history.Call{Op: history.KubeUpdate, For: a, Outcome: "Conflict"}}).finish(), "halted x"),
	Entry("are not a reconcile that ended in a conflict",
		newScript().pend(a).create(a, "x").halt(a).call(history.Call{Op: history.KubeUpdate, For: a, Outcome: "Conflict"}).finish(), "leak x", "stuck"),
	Entry("are not a controller that is down", newScript().pend(a).create(a, "x").halt(a).crash().finish(), "leak x", "stuck"),
	Entry("include a controller that never looks again", newScript().pend(a).create(a, "x").wait(30*time.Minute).finish(), "halted x"),
	Entry("cover an attempt whose stamp was removed and put back", newScript().pend(a).create(a, "x").
		writeAs(history.OtherWriter, a, func(o *history.Object) { o.Pending = time.Time{} }).pend(a).halt(a).finish(), "halted x"),
	Entry("are not a ready object", newScript().made(a, "x").wait(time.Second).pend(a).halt(a).finish()),
)

func inSetOfA(o *history.Object) { o.Set = 1 }

var _ = DescribeTable("stuck", finds,
	Entry("with no resource", newScript().settled().userDeletes(a).finalize(a).end(), "stuck"),
	Entry("with a resource that is gone", newScript().made(a, "x").vanish("x").settled().userDeletes(a).finalize(a).end(), "stuck"),
	Entry("not ready", newScript().made(a, "x").write(a, func(o *history.Object) { o.Ready = false }).settled().userDeletes(a).delete(a, "x").finalize(a).end(), "stuck"),
	Entry("in teardown", newScript().made(a, "x").settled().userDeletes(a).end(), "stuck"),
	Entry("not while waiting for a halted object of its set", newScript().appear(b).write(b, inSetOfA).pend(a).halt(a).finish(), "needless-halt"),
	Entry("not while its creates miss the parent that a halted object was to make", newScript().appear(b).write(b, inSetOfA).
		call(history.Call{Op: history.CloudCreate, For: b, Outcome: "NotFound"}).pend(a).halt(a).finish(), "needless-halt"),
	Entry("while its creates are refused for a reason of their own", newScript().appear(b).write(b, inSetOfA).
		call(history.Call{Op: history.CloudCreate, For: b, Outcome: "Rejected"}).pend(a).halt(a).finish(), "needless-halt", "stuck"),
	Entry("while a halted object is in another set", newScript().appear(b).pend(a).halt(a).finish(), "needless-halt", "stuck"),
	Entry("not while a halted child blocks its deletion", newScript().appear(b).write(b, inSetOfA).made(a, "x").
		pend(b).createWith(history.Call{For: b, Kind: "subnet", Name: "s"}, "x").halt(b).settled().userDeletes(a).end(), "halted s"),
	Entry("while a halted object that is no child of it stays", newScript().appear(b).write(b, inSetOfA).made(a, "x").
		pend(b).create(b, "y").halt(b).settled().userDeletes(a).end(), "halted y", "stuck"),
)

var _ = DescribeTable("settling may end early",
	func(s *script, want bool) {
		now := s.liveState()
		Expect(now.ObjectsSettled() && !now.HasNewLeak()).To(Equal(want))
	},
	Entry("when all agree", newScript().made(a, "x"), true),
	Entry("not before a resource exists", newScript(), false),
	Entry("not during drift", newScript().made(a, "x").drift("x", true), false),
	Entry("not while a surplus may yet be removed", newScript().create(a, "x").made(a, "y"), false),
	Entry("not just after a reconcile has passed an object over", newScript().pend(a).halt(a).wait(time.Minute), false),
	Entry("not while a failed write may be in backoff",
		newScript().pend(a).halt(a).call(history.Call{Op: history.KubeUpdate, For: a, Struck: []string{"error"}}).wait(2*time.Minute), false),
	Entry("once a halt has lasted", newScript().pend(a).halt(a).wait(2*time.Minute), true),
	Entry("not in teardown while an object remains", newScript().made(a, "x").settled(), false),
	Entry("in teardown despite a leak that has been judged", newScript().create(a, "x").made(a, "y").finish(), true),
)

// collect is a delete that is tied to no object, as a collector's is.
func (s *script) collect(id string) *script { return s.delete(nobody, id) }

func childOfA(o *history.Object) { o.Parent = a }

var _ = DescribeTable("a delete with no claim", finds,
	Entry("of a resource that was there before", healthy().existing("old").collect("old").finish(), "wrong-delete old"),
	Entry("of a leftover", healthy().resource(history.Cloud, history.Resource{ID: "old", Change: history.Created, Leftover: true}).
		resource("controller#1", history.Resource{ID: "old", Change: history.Deleted, Leftover: true}).finish()),
	Entry("of one whose ID is yet to be stored", newScript().create(a, "x").collect("x").made(a, "y").finish(), "wrong-delete x"),
	Entry("of such a one by another object", newScript().appear(b).made(b, "z").create(a, "x").delete(b, "x").made(a, "y").finish(), "wrong-delete x"),
	Entry("of such a one by its own object", newScript().create(a, "x").delete(a, "x").made(a, "y").finish()),
	Entry("of one that its object has passed over", newScript().create(a, "x").create(a, "y").collect("x").record(a, "y").finish(), "duplicate y"),
	Entry("of one that was abandoned long ago", newScript().create(a, "x").wait(time.Hour).collect("x").made(a, "y").finish()),
	Entry("of one that is tied to nothing, and then recorded", newScript().create(nobody, "x").collect("x").record(a, "x").made(a, "y").finish(), "wrong-delete x"),
	Entry("of a deleted parent's, which its child shows", newScript().appear(b).write(b, childOfA).made(a, "x").record(b, "x").
		settled().userDeletes(a).delete(a, "x").finalize(a).drop(b).end()),
)

// bothEnd tears down two objects that record x.
func (s *script) bothEnd() *script {
	return s.settled().userDeletes(a).userDeletes(b).delete(a, "x").finalize(a).finalize(b).end()
}

func recordsX(o *history.Object) { o.IDs = []string{"x"} }

var _ = DescribeTable("shared-resource", finds,
	Entry("two ready objects", healthy().appear(b).record(b, "x").bothEnd(), "shared-resource x"),
	Entry("two that say that they share", healthy().appear(b).write(b, func(o *history.Object) { o.Shared = true }).record(b, "x").bothEnd()),
	Entry("an owner and its child", healthy().appear(b).write(b, childOfA).record(b, "x").bothEnd()),
	Entry("a second that is refused in time", healthy().appear(b).write(b, recordsX).write(b, func(o *history.Object) { o.Refused = true }).bothEnd()),
	Entry("a second that never gets ready", healthy().appear(b).write(b, recordsX).bothEnd(), "shared-resource x", "stuck"),
	Entry("a second that comes when the first is going", healthy().appear(b).drop(a).record(b, "x").finish()),
)
