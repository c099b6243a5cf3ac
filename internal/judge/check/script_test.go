package check_test

import (
	"cmp"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/check"
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/result"
)

var (
	epoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
	a     = history.Ref{Kind: "Network", Name: "a"}
	b     = history.Ref{Kind: "Network", Name: "b"}
	// nobody is the object of a call that could not be tied to one.
	nobody history.Ref
)

// A script builds a history by hand. It begins with one process running and the object a.
type script struct {
	now     time.Duration
	process string
	events  []history.Event
	objects map[history.Ref]history.Object
	rules   check.Rules
}

func newScript() *script {
	s := &script{process: "controller#1", objects: map[history.Ref]history.Object{}, rules: check.Rules{StaleAfter: 5 * time.Minute}}
	s.add(history.Event{Phase: history.Chaos})
	s.add(history.Event{By: s.process, Process: history.Started})
	return s.appear(a)
}

func (s *script) add(e history.Event) *script {
	e.At = s.now
	e.ByController = e.By == s.process
	s.events = append(s.events, e)
	return s
}

func (s *script) wait(d time.Duration) *script { s.now += d; return s }
func (s *script) stamp() time.Time             { return epoch.Add(s.now).Truncate(time.Second) }

func (s *script) writeAs(by string, ref history.Ref, change func(*history.Object)) *script {
	o := s.objects[ref]
	o.Ref = ref
	change(&o)
	s.objects[ref] = o
	return s.add(history.Event{By: by, Object: &o})
}

func (s *script) write(ref history.Ref, change func(*history.Object)) *script {
	return s.writeAs(s.process, ref, change)
}

func (s *script) appear(ref history.Ref) *script {
	return s.writeAs(history.User, ref, func(o *history.Object) { o.Set = len(s.objects) + 1 })
}

func (s *script) pend(ref history.Ref) *script {
	return s.write(ref, func(o *history.Object) { o.Pending = s.stamp() })
}

func (s *script) fail(ref history.Ref) *script {
	return s.write(ref, func(o *history.Object) { o.Failed = s.stamp() })
}

// record stores a create's success, and calls the object ready.
func (s *script) record(ref history.Ref, ids ...string) *script {
	return s.write(ref, func(o *history.Object) { o.IDs, o.Succeeded, o.Ready = ids, s.stamp(), true })
}

func (s *script) call(c history.Call) *script {
	c.Kind, c.Outcome = cmp.Or(c.Kind, "vpc"), cmp.Or(c.Outcome, history.OK)
	return s.add(history.Event{By: s.process, Call: &c})
}

func (s *script) resource(by string, r history.Resource) *script {
	r.Kind, r.GetAt = cmp.Or(r.Kind, "vpc"), max(r.GetAt, s.now)
	return s.add(history.Event{By: by, Resource: &r})
}

func (s *script) createWith(c history.Call, parents ...string) *script {
	c.Op = history.CloudCreate
	return s.call(c).resource(s.process, history.Resource{Kind: c.Kind, ID: c.Name, Change: history.Created, Parents: parents})
}

func (s *script) create(ref history.Ref, id string) *script {
	return s.createWith(history.Call{For: ref, Name: id})
}

// made is a whole, correct create.
func (s *script) made(ref history.Ref, id string) *script {
	return s.pend(ref).create(ref, id).record(ref, id)
}

func (s *script) delete(ref history.Ref, id string) *script {
	return s.call(history.Call{Op: history.CloudDelete, For: ref, Name: id}).resource(s.process, history.Resource{ID: id, Change: history.Deleted})
}

// existing is a resource that was there before the controller.
func (s *script) existing(id string) *script {
	return s.resource(history.Cloud, history.Resource{ID: id, Change: history.Created})
}

// observe has an object record a resource that it may neither change nor delete.
func (s *script) observe(ref history.Ref, id string) *script {
	return s.write(ref, func(o *history.Object) { o.IDs, o.Ready, o.ObserveOnly, o.Orphan = []string{id}, true, true, true })
}

// drop removes an object with no call to the cloud.
func (s *script) drop(ref history.Ref) *script { return s.userDeletes(ref).finalize(ref) }

func (s *script) vanish(id string) *script {
	return s.resource(history.Cloud, history.Resource{ID: id, Change: history.Deleted})
}

func (s *script) drift(id string, drifted bool) *script {
	return s.resource(history.Cloud, history.Resource{ID: id, Change: history.Updated, Drifted: drifted})
}

// breaks has the create of a resource fail, and leave it behind.
func (s *script) breaks(id string) *script {
	return s.resource(history.Cloud, history.Resource{ID: id, Change: history.Updated, Broken: true})
}

func (s *script) outage(op history.Op, d time.Duration) *script {
	return s.add(history.Event{Fault: &history.Fault{Kind: "outage", Op: op, For: d}})
}

func (s *script) userDeletes(ref history.Ref) *script {
	return s.writeAs(history.User, ref, func(o *history.Object) { o.Deleting = true })
}

func (s *script) finalize(ref history.Ref) *script {
	return s.write(ref, func(o *history.Object) { o.Gone = true })
}

func (s *script) reconcile(ref history.Ref) *script {
	return s.add(history.Event{By: s.process, Reconcile: &history.Reconcile{Object: ref}})
}

func (s *script) crash() *script {
	return s.add(history.Event{By: s.process, Process: history.Crashed})
}

func (s *script) start() *script {
	s.process += "1"
	return s.add(history.Event{By: s.process, Process: history.Started})
}

// halt restarts the process, which then passes over the object without calling the cloud.
func (s *script) halt(ref history.Ref) *script { return s.crash().start().reconcile(ref) }

func (s *script) handle(id int, change history.HandleChange) *script {
	return s.add(history.Event{By: s.process, Handle: &history.Handle{ID: id, Change: change, Workers: 2}})
}

func (s *script) settled() *script { return s.add(history.Event{Phase: history.Teardown}) }
func (s *script) end() *script     { return s.add(history.Event{Phase: history.End}) }

// finish settles, waits out any grace period, and tears down properly whatever is ready.
func (s *script) finish() *script {
	s.settled().wait(time.Minute)
	for _, ref := range []history.Ref{a, b} {
		if o := s.objects[ref]; o.Ready && !o.Gone {
			s.userDeletes(ref)
			for _, id := range o.IDs {
				s.delete(ref, id)
			}
			s.finalize(ref)
		}
	}
	return s.end()
}

func (s *script) judge() check.Judgement {
	return check.Judge(history.History{Start: epoch, Events: s.events}, s.rules)
}

// findings returns each violation as its finding and, if it has one, its resource.
func (s *script) findings() []string {
	all := []string{}
	for _, v := range s.judge().Violations {
		text := string(v.Finding)
		if v.ID != "" {
			text += " " + v.ID
		}
		all = append(all, text)
	}
	return all
}

func (s *script) first(f result.Finding) result.Violation {
	for _, v := range s.judge().Violations {
		if v.Finding == f {
			return v
		}
	}
	return result.Violation{}
}

// liveState returns the state as a running iteration would see it now.
func (s *script) liveState() *state.State {
	return state.NewTracker(state.HaltPatience).CatchUp(s.events, s.now)
}
