package check

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/result"
)

// A World is the state that a history has reached.
type World struct {
	now time.Duration
	// step counts the events so far. It orders events of one instant.
	step  int
	phase history.Phase

	objects   []*object
	byRef     map[history.Ref]*object
	recorders map[string][]*object
	resources []*resource
	byID      map[string][]*resource

	// running holds the processes that are up and not paused.
	running map[string]bool
	upSince time.Duration
	// patience is how long an object must have been left alone to count as halted.
	patience time.Duration
	// blind holds the times at which no controller could have written a status,
	// and unreadable those at which no get could have succeeded.
	blind, unreadable []span
	lastCall          *history.Event
	// excused holds the leaks that were already judged after settling.
	excused map[*resource]bool
}

type span struct{ from, to time.Duration }

const forever = time.Duration(1<<63 - 1)

// A change is a state and the time from which it held.
type change[T any] struct {
	at    time.Duration
	state *T
}

type object struct {
	*history.Object
	previous *history.Object
	changes  []change[history.Object]
	// pendingStep is when the pending stamp got its value, and succeededAt when the other did.
	pendingStep int
	succeededAt time.Duration
	// idleSince is when a reconcile began after which the cloud was not called
	// for the object. It is forever if there has been none.
	idleSince    time.Duration
	idleBy       string
	lastCloudUse time.Duration
	// kind is what the object's first create asked for. Creates of other kinds are parts of it.
	kind          string
	triedToCreate bool
}

type resource struct {
	*history.Resource
	// views holds the changes as gets show them.
	views     []change[history.Resource]
	owner     *object
	call      *history.Event
	createdAt time.Duration
	// from and until are the steps between which it existed and was not being deleted.
	from, until int
	orphaned    bool
	// given is set if it was there before the controller. It is nobody's until an object records it.
	given bool
	// sibling is set once an object has recorded it along with another of its kind.
	sibling bool
}

// NewWorld returns the world before any event.
func NewWorld() *World {
	return &World{
		byRef: map[history.Ref]*object{}, recorders: map[string][]*object{}, byID: map[string][]*resource{},
		running: map[string]bool{}, blind: []span{{0, forever}}, excused: map[*resource]bool{},
		patience: idleAfterReconcile,
	}
}

// Advance takes in the events that it has not seen yet, and moves the time to now.
func (w *World) Advance(events []history.Event, now time.Duration) {
	for w.step < len(events) {
		w.apply(&events[w.step])
	}
	w.now = now
}

func (w *World) apply(e *history.Event) {
	w.now = e.At
	w.step++
	switch {
	case e.Phase != "":
		w.phase = e.Phase
		if e.Phase == history.Teardown {
			for _, r := range w.leaked() {
				w.excused[r] = true
			}
		}
	case e.Process != "":
		w.applyProcess(e)
	case e.Reconcile != nil:
		if o := w.byRef[e.Reconcile.Object]; o != nil {
			o.idleSince, o.idleBy = min(o.idleSince, e.At), e.By
		}
	case e.Call != nil && e.Call.Op.IsCloud():
		w.applyCloudCall(e)
	case e.Call != nil && (len(e.Call.Struck) > 0 || e.Call.Outcome == "Conflict"):
		// A reconcile that was turned back before it got to the cloud has not passed the object over.
		if o := w.byRef[e.Call.For]; o != nil {
			o.idleSince = forever
		}
	case e.Object != nil:
		w.applyObject(e)
	case e.Resource != nil:
		w.applyResource(e)
	case e.Fault != nil && e.Fault.Op != "":
		outage := span{e.At, e.At + e.Fault.For}
		if e.Fault.Op.Matches(history.CloudGet) {
			w.unreadable = append(w.unreadable, outage)
		}
		if e.Fault.Op.Matches(history.KubeStatus) {
			w.blind = append(w.blind, outage)
		}
	}
}

func (w *World) applyProcess(e *history.Event) {
	wasUp := len(w.running) > 0
	if e.Process == history.Started || e.Process == history.Resumed {
		w.running[e.By] = true
	} else {
		delete(w.running, e.By)
	}
	switch up := len(w.running) > 0; {
	case up && !wasUp:
		w.blind[slices.IndexFunc(w.blind, func(s span) bool { return s.to == forever })].to = e.At
		w.upSince = e.At
	case wasUp && !up:
		w.blind = append(w.blind, span{e.At, forever})
	}
	// The next process has yet to show that it, too, leaves a halted object alone.
	for _, o := range w.objects {
		if o.idleBy == e.By && !w.running[e.By] && e.Process != history.Paused {
			o.idleSince = forever
		}
	}
}

func (w *World) applyCloudCall(e *history.Event) {
	w.lastCall = e
	if o := w.byRef[e.Call.For]; o != nil {
		o.idleSince, o.lastCloudUse = forever, e.At
		if e.Call.Op == history.CloudCreate {
			o.kind, o.triedToCreate = cmp.Or(o.kind, e.Call.Kind), true
		}
	}
}

func (w *World) applyObject(e *history.Event) {
	o := w.byRef[e.Object.Ref]
	if o == nil {
		o = &object{Object: &history.Object{}, idleSince: forever, lastCloudUse: e.At, kind: e.Object.ResourceKind}
		w.byRef[e.Object.Ref] = o
		w.objects = append(w.objects, o)
	}
	for _, id := range o.IDs {
		w.recorders[id] = slices.DeleteFunc(w.recorders[id], func(other *object) bool { return other == o })
	}
	o.previous, o.Object = o.Object, e.Object
	o.changes = append(o.changes, change[history.Object]{e.At, e.Object})
	if !o.Pending.Equal(o.previous.Pending) && e.By != history.Backup {
		o.pendingStep = w.step
	}
	if !o.Succeeded.Equal(o.previous.Succeeded) {
		o.succeededAt = e.At
	}
	if !o.Gone {
		for _, id := range o.IDs {
			w.recorders[id] = append(w.recorders[id], o)
		}
	}
	recorded := w.recordedBy(o)
	for _, r := range recorded {
		if r.owner == nil || (r.owner.watches() && !o.watches()) {
			r.owner = o
		}
		if o.looksOn(r) {
			continue
		}
		r.orphaned = o.Gone && o.Orphan && e.By != history.Backup
		r.sibling = r.sibling || slices.ContainsFunc(recorded, func(other *resource) bool { return other != r && other.Kind == r.Kind })
	}
}

func (w *World) applyResource(e *history.Event) {
	r := w.resource(e.Resource)
	if e.Resource.Change == history.Created {
		r = &resource{Resource: e.Resource, from: w.step, createdAt: e.At, given: e.By == history.Cloud && !e.Resource.CloudMade}
		if r.requested() && w.lastCall != nil {
			r.call, r.owner = w.lastCall, w.byRef[w.lastCall.Call.For]
		}
		if r.owner == nil {
			r.owner = w.recorder(r)
		}
		w.resources = append(w.resources, r)
		w.byID[r.ID] = append(w.byID[r.ID], r)
	}
	r.Resource = e.Resource
	r.views = append(r.views, change[history.Resource]{r.GetAt, e.Resource})
	switch r.Change {
	case history.Deleting, history.Deleted:
		if r.until == 0 {
			r.until = w.step
		}
	case history.Restored:
		r.until = 0
	}
}

// resource returns the latest resource of a kind and ID.
func (w *World) resource(like *history.Resource) *resource {
	for _, r := range slices.Backward(w.byID[like.ID]) {
		if r.Kind == like.Kind {
			return r
		}
	}
	return nil
}

// recordedBy returns the existing resources that an object records.
func (w *World) recordedBy(o *object) []*resource {
	var recorded []*resource
	for _, id := range o.IDs {
		for _, r := range w.byID[id] {
			if r.exists() && accepts(o.Object, r) {
				recorded = append(recorded, r)
			}
		}
	}
	return recorded
}

// recorder returns an existing object that records a resource, or nil.
func (w *World) recorder(r *resource) *object {
	for _, o := range w.recorders[r.ID] {
		if accepts(o.Object, r) {
			return o
		}
	}
	return nil
}

func accepts(o *history.Object, r *resource) bool {
	return o.ResourceKind == "" || o.ResourceKind == r.Kind
}

// watches reports whether the object may neither change nor delete what it records.
func (o *object) watches() bool { return o.ObserveOnly && o.Orphan }

// looksOn reports whether the object only watches another's resource, and so has no say in its fate.
func (o *object) looksOn(r *resource) bool { return o.watches() && r.owner != o }

// requested reports whether a controller's create made the resource.
func (r *resource) requested() bool { return !r.CloudMade && !r.given }

func (r *resource) exists() bool { return r.Change != history.Deleted }

// violation starts a violation that concerns a resource.
func (r *resource) violation(f result.Finding, at time.Duration, message string) result.Violation {
	v := result.Violation{Finding: f, At: at, Kind: r.Kind, ID: r.ID, Message: message}
	if r.owner != nil {
		v.Object = r.owner.Ref
	}
	if r.given {
		v.Call = "imported"
	}
	if r.call != nil {
		v.Call = string(r.call.Call.Op) + " by " + r.call.By + " at " + explain.Stamp(r.call.At)
		if struck := r.call.Call.Struck; len(struck) > 0 {
			v.Call += " (" + strings.Join(struck, ", ") + ")"
		}
	}
	return v
}

// violation starts a violation that concerns an object.
func (o *object) violation(f result.Finding, at time.Duration, message string) result.Violation {
	return result.Violation{Finding: f, At: at, Object: o.Ref, Message: o.Ref.String() + " " + message}
}

// byController reports whether a controller process is behind an event. Only their names have a '#'.
func byController(e *history.Event) bool { return strings.Contains(e.By, "#") }
