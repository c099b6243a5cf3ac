package check_test

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"

	"github.com/soaksim/soaksim/history"
)

const minute = time.Minute

func unsynced(is bool) func(*history.Object) { return func(o *history.Object) { o.Unsynced = is } }

func healthy() *script { return newScript().made(a, "x") }

var _ = DescribeTable("stale-status", finds,
	Entry("a long drift", healthy().drift("x", true).wait(6*minute).finish(), "stale-status"),
	Entry("a short one", healthy().drift("x", true).wait(4*minute).drift("x", false).wait(10*minute).finish()),
	Entry("two short ones", healthy().drift("x", true).wait(4*minute).drift("x", false).wait(minute).drift("x", true).wait(3*minute).finish()),
	Entry("a drift that reads cannot see yet",
		healthy().resource(history.Cloud, history.Resource{ID: "x", Change: history.Updated, Drifted: true, GetAt: 4 * minute}).wait(6*minute).finish()),
	Entry("a drift that the object owns up to", healthy().drift("x", true).write(a, unsynced(true)).wait(20*minute).drift("x", false).write(a, unsynced(false)).finish()),
	Entry("one that it owns up to, and never repairs", healthy().drift("x", true).write(a, unsynced(true)).wait(20*minute).finish(), "stuck"),
	Entry("a drift of what is only observed",
		healthy().write(a, func(o *history.Object) { o.ObserveOnly = true }).drift("x", true).wait(20*minute).finish()),
	Entry("a spec that is not applied",
		healthy().write(a, func(o *history.Object) { o.Wants = map[string]string{"size": "2"} }).wait(6*minute).finish(), "stale-status"),
	Entry("a broken resource", healthy().breaks("x").wait(6*minute).finish(), "stale-status"),
	Entry("one that the object owns up to", healthy().breaks("x").write(a, unsynced(true)).wait(20*minute).finish(), "stuck"),
	Entry("one that it replaces", healthy().breaks("x").wait(minute).made(a, "y").call(history.Call{Op: history.CloudDelete, For: a, Name: "x"}).
		resource("controller#1", history.Resource{ID: "x", Change: history.Deleted, Broken: true}).wait(6*minute).finish()),
	Entry("one that it replaces and keeps", healthy().breaks("x").wait(minute).made(a, "y").wait(6*minute).finish(), "leak x"),
	Entry("a vanished resource", healthy().vanish("x").wait(6*minute).made(a, "y").finish(), "stale-status"),
	Entry("a long outage", healthy().outage("cloud.*", 6*minute).wait(10*minute).finish(), "stale-status"),
	Entry("an outage of writes only", healthy().outage(history.CloudCreate, 6*minute).wait(10*minute).finish()),
	Entry("an outage that is reported", healthy().outage("cloud.*", 9*minute).wait(minute).write(a, unsynced(true)).wait(9*minute).write(a, unsynced(false)).finish()),
	Entry("time with no process", healthy().crash().drift("x", true).wait(20*minute).start().wait(minute).drift("x", false).finish()),
	Entry("time on both sides of a restart", healthy().drift("x", true).wait(3*minute).crash().wait(minute).start().wait(3*minute).drift("x", false).finish(), "stale-status"),
	Entry("time in which no status could be written", healthy().outage("*", 20*minute).wait(21*minute).finish()),
)

func pooled(s *script, n int) *script { s.rules.Pool = n; return s }

var _ = DescribeTable("handle-leak", finds,
	Entry("a client for each worker", healthy().handle(1, history.Opened).handle(2, history.Opened).handle(1, history.Closed).handle(2, history.Closed).finish()),
	Entry("more clients than workers", healthy().handle(1, history.Opened).handle(2, history.Opened).handle(3, history.Opened).crash().start().finish(), "handle-leak"),
	Entry("one left when idle", healthy().handle(1, history.Opened).finish(), "handle-leak"),
	Entry("a declared pool", pooled(healthy(), 3).handle(1, history.Opened).handle(2, history.Opened).handle(3, history.Opened).finish()),
	Entry("clients open at a crash", healthy().handle(1, history.Opened).handle(2, history.Opened).crash().start().handle(1, history.Opened).handle(1, history.Closed).finish()),
	Entry("a second close", healthy().handle(1, history.Opened).handle(1, history.Closed).handle(1, history.ClosedTwice).finish(), "handle-leak"),
	Entry("a use after closing", healthy().handle(1, history.Opened).handle(1, history.Closed).handle(1, history.UsedAfterClose).finish(), "handle-leak"),
)

func graced() *script {
	s := newScript()
	s.rules.GracePeriod = 30 * time.Second
	return s
}

// refused is a create that makes nothing, so that only the protocol is judged.
func (s *script) refused(c history.Call) *script {
	c.Op, c.For, c.Outcome = history.CloudCreate, a, history.NoEffect
	return s.call(c)
}

// stampedAhead is a reconcile that stores its stamps and returns before its create, which makes nothing, arrives.
func (s *script) stampedAhead() *script {
	s.pend(a).wait(time.Second).write(a, func(o *history.Object) { o.Succeeded = s.stamp() })
	return s.wait(time.Second).refused(history.Call{Background: true})
}

var _ = DescribeTable("grace-violation", finds,
	Entry("a create within it", graced().made(a, "x").wait(29*time.Second).refused(history.Call{}).finish(), "grace-violation"),
	Entry("a create after it", graced().made(a, "x").wait(30*time.Second).refused(history.Call{}).finish()),
	Entry("is counted from the stamp's value", graced().wait(900*time.Millisecond).made(a, "x").wait(29200*time.Millisecond).refused(history.Call{}).finish()),
	Entry("is not lengthened by a fast clock",
		graced().made(a, "x").wait(time.Second).write(a, func(o *history.Object) { o.Succeeded = epoch.Add(time.Hour) }).wait(31*time.Second).refused(history.Call{}).finish()),
	Entry("a target that claims none", healthy().refused(history.Call{}).finish()),
	Entry("a replayed token", graced().createWith(history.Call{For: a, Name: "x", Token: "t"}).record(a, "x").refused(history.Call{Token: "t"}).finish()),
	Entry("a new token", graced().createWith(history.Call{For: a, Name: "x", Token: "t"}).record(a, "x").refused(history.Call{Token: "u"}).finish(), "grace-violation"),
	Entry("a repeat under a chosen name", graced().made(a, "x").refused(history.Call{Named: true}).finish()),
	Entry("a create in the background, after its own stamp", graced().stampedAhead().wait(minute).made(a, "x").finish()),
	Entry("a second such create within it", graced().stampedAhead().wait(20*time.Second).stampedAhead().wait(minute).made(a, "x").finish(), "grace-violation"),
	Entry("a second such create after it", graced().stampedAhead().wait(30*time.Second).stampedAhead().wait(minute).made(a, "x").finish()),
	Entry("a create of a part", graced().made(a, "x").refused(history.Call{Kind: "rule"}).finish()),
	Entry("a finalizer removed without a delete", graced().made(a, "x").userDeletes(a).finalize(a).finish(), "grace-violation", "leak x"),
	Entry("a finalizer removed after one", graced().made(a, "x").userDeletes(a).delete(a, "x").finalize(a).finish()),
	Entry("an orphan's finalizer", graced().made(a, "x").write(a, orphan).userDeletes(a).finalize(a).finish()),
)

func announced() *script {
	s := newScript()
	s.rules.PendingAnnotation = true
	return s
}

var _ = DescribeTable("pending-violation", finds,
	Entry("a stamp before each create", announced().pend(a).refused(history.Call{}).fail(a).wait(time.Second).made(a, "x").finish()),
	Entry("no stamp", announced().create(a, "x").record(a, "x").finish(), "pending-violation"),
	Entry("a stamp older than the last outcome",
		announced().pend(a).refused(history.Call{}).wait(time.Second).fail(a).create(a, "x").record(a, "x").finish(), "pending-violation"),
	Entry("a stamp rewritten within the second", announced().pend(a).refused(history.Call{}).fail(a).create(a, "x").record(a, "x").finish()),
	Entry("an earlier create with no outcome", announced().pend(a).refused(history.Call{}).wait(time.Second).made(a, "x").finish(), "pending-violation"),
	Entry("another action after a clear refusal", announced().pend(a).
		call(history.Call{Op: history.CloudCreate, For: a, Action: "Rotate", Outcome: "NotFound"}).wait(time.Second).made(a, "x").finish()),
	Entry("another action after a clear refusal, during which the user made an edit", announced().pend(a).
		call(history.Call{Op: history.CloudCreate, For: a, Action: "Rotate", Outcome: "NotFound", Struck: []string{"edit after"}}).wait(time.Second).made(a, "x").finish()),
	Entry("another action after a fault", announced().pend(a).
		call(history.Call{Op: history.CloudCreate, For: a, Action: "Rotate", Outcome: history.NoEffect, Struck: []string{"error"}}).
		wait(time.Second).made(a, "x").finish(), "pending-violation"),
	Entry("another action after a fault that rejects clearly", announced().pend(a).
		call(history.Call{Op: history.CloudCreate, For: a, Action: "Rotate", Outcome: history.NoEffect, Struck: []string{"error"}, Rejected: true}).
		wait(time.Second).made(a, "x").finish()),
	Entry("another action after a rejection that a crash hid", announced().pend(a).
		call(history.Call{Op: history.CloudCreate, For: a, Action: "Rotate", Outcome: history.NoEffect, Struck: []string{"error", "crash after"}, Rejected: true}).
		wait(time.Second).made(a, "x").finish(), "pending-violation"),
	Entry("an earlier stamp with no create", announced().pend(a).wait(time.Second).made(a, "x").finish()),
	Entry("a replayed token", announced().pend(a).refused(history.Call{Token: "t"}).createWith(history.Call{For: a, Name: "x", Token: "t"}).record(a, "x").finish()),
	Entry("a replay for an earlier object of the name", announced().pend(a).refused(history.Call{Token: "t"}).drop(a).
		writeAs(history.User, a, func(o *history.Object) { *o = history.Object{Ref: a} }).refused(history.Call{Token: "t"}).made(a, "x").finish()),
	Entry("a repeat under a chosen name", announced().pend(a).refused(history.Call{Named: true}).createWith(history.Call{For: a, Name: "x", Named: true}).record(a, "x").finish()),
	Entry("a create in the background, after its own outcome", announced().stampedAhead().made(a, "x").finish()),
	Entry("two such creates for one stamp", announced().stampedAhead().refused(history.Call{Background: true}).made(a, "x").finish(), "pending-violation"),
	Entry("a first create under a chosen name with no stamp", announced().createWith(history.Call{For: a, Name: "x", Named: true}).record(a, "x").finish(), "pending-violation"),
	Entry("a create after a human cleared the halt", announced().pend(a).refused(history.Call{}).wait(minute).
		writeAs(history.Human, a, func(o *history.Object) { o.Pending = time.Time{} }).made(a, "x").finish()),
	Entry("a target that claims none", newScript().create(a, "x").record(a, "x").finish()),
)

var _ = DescribeTable("panic", finds,
	Entry("a panic that the controller gets over", healthy().add(history.Event{Panic: &history.Panic{Value: "boom"}}).finish(), "panic"),
	Entry("a crash", healthy().crash().start().finish()),
)

// polls repeats a write that changes nothing, once a minute.
func (s *script) polls(times int, between func(*script) *script) *script {
	for range times {
		between(s.wait(minute)).reconcile(a).call(history.Call{Op: history.CloudUpdate, For: a, Name: "x"})
	}
	return s
}

// rotates has the cloud replace the resource, once a minute.
func (s *script) rotates(times int) *script {
	old := "x"
	for i := range times {
		next := fmt.Sprint("x", i)
		s.wait(minute).reconcile(a).call(history.Call{Op: history.CloudCreate, For: a, Name: next, Action: "Rotate"})
		s.resource(history.Cloud, history.Resource{ID: old, Change: history.Deleted})
		s.resource(s.process, history.Resource{ID: next, Change: history.Created}).record(a, next)
		old = next
	}
	return s
}

func undisturbed(s *script) *script { return s }

var _ = DescribeTable("churn", finds,
	Entry("three needless updates", healthy().polls(3, undisturbed).finish(), "churn"),
	Entry("two", healthy().polls(2, undisturbed).finish()),
	Entry("a rotation at each poll", healthy().rotates(4).finish(), "churn"),
	Entry("a single rotation", healthy().rotates(1).finish()),
	Entry("one after each restart", healthy().polls(9, func(s *script) *script { return s.crash().start() }).finish()),
	Entry("one after each edit", healthy().polls(9, func(s *script) *script { return s.writeAs(history.User, a, func(o *history.Object) { o.Edits++ }) }).finish()),
	Entry("those while reads lag", healthy().resource(history.Cloud, history.Resource{ID: "x", Change: history.Updated, GetAt: 4 * minute}).polls(4, undisturbed).finish()),
	Entry("those before the object is ready", newScript().create(a, "x").write(a, recordsX).polls(9, undisturbed).record(a, "x").finish()),
)

// twoPasswords makes two resources that each have a password, and has the object keep these values.
func twoPasswords(values ...string) *script {
	s := newScript()
	for _, id := range []string{"x", "y"} {
		s.create(a, id).resource(s.process, history.Resource{ID: id, Change: history.Updated, Fields: map[string]string{"password": `"of-` + id + `"`}})
	}
	return s.write(a, func(o *history.Object) {
		for _, value := range values {
			o.Kept = append(o.Kept, history.Kept{Field: "password", Value: value})
		}
	}).record(a, "x", "y")
}

var _ = DescribeTable("lost-secret", finds,
	Entry("each value in a place of its own", twoPasswords("of-y", "of-x").finish()),
	Entry("both in one place", twoPasswords("of-x,of-y").finish()),
	Entry("one value in both places", twoPasswords("of-y", "of-y").finish(), "lost-secret"),
	Entry("a third place that is empty", twoPasswords("of-x", "of-y", "").finish(), "lost-secret"),
	Entry("an imported resource", newScript().existing("old").write(a, func(o *history.Object) { o.Kept = []history.Kept{{}} }).record(a, "old").finish()),
)
