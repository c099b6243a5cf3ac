package state

import (
	"cmp"
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
)

// A Tracker builds a State by applying the events of a history to it, one at a time.
type Tracker struct {
	state State
	// step counts the events applied so far.
	step int
	// lastCloudCall is the latest call to the cloud. A resource that is created next was made by it.
	lastCloudCall *history.Event
}

// NewTracker returns a Tracker that has seen no event. An object counts as halted only once
// the controller has left it alone for haltPatience: use HaltPatience while an iteration
// runs, and zero for a finished history, in which all the waiting has been done.
func NewTracker(haltPatience time.Duration) *Tracker {
	return &Tracker{state: State{
		Running:              map[string]bool{},
		StatusUnwritable:     []Span{{From: 0, To: never}},
		objectsByRef:         map[history.Ref]*Object{},
		objectsByID:          map[string][]*Object{},
		resourcesByID:        map[string][]*Resource{},
		haltPatience:         haltPatience,
		leakedBeforeTeardown: map[*Resource]bool{},
	}}
}

// State returns the state so far. It is for reading only, and changes with each further event.
func (t *Tracker) State() *State { return &t.state }

// CatchUp applies those events of a growing history that are new, and moves the time on to now.
func (t *Tracker) CatchUp(events []history.Event, now time.Duration) *State {
	for t.step < len(events) {
		t.Apply(&events[t.step])
	}
	t.state.Now = now
	return &t.state
}

// Apply takes in the next event.
func (t *Tracker) Apply(e *history.Event) {
	t.state.Now = e.At
	t.step++
	switch {
	case e.Phase != "":
		t.applyPhase(e.Phase)
	case e.Process != "":
		t.applyProcess(e)
	case e.Reconcile != nil:
		t.applyReconcile(e)
	case e.Call != nil && e.Call.Op.IsCloud():
		t.applyCloudCall(e)
	case e.Call != nil:
		t.applyKubeCall(e.Call)
	case e.Object != nil:
		t.applyObject(e)
	case e.Resource != nil:
		t.applyResource(e)
	case e.Fault != nil && e.Fault.Op != "":
		t.applyOutage(e)
	}
}

func (t *Tracker) applyPhase(phase history.Phase) {
	s := &t.state
	s.Phase = phase
	if phase == history.Teardown {
		for _, r := range s.Leaked() {
			s.leakedBeforeTeardown[r] = true
		}
	}
}

func (t *Tracker) applyProcess(e *history.Event) {
	s := &t.state
	anyWasRunning := len(s.Running) > 0
	if e.Process == history.Started || e.Process == history.Resumed {
		s.Running[e.By] = true
	} else {
		delete(s.Running, e.By)
	}
	anyIsRunning := len(s.Running) > 0
	switch {
	case anyIsRunning && !anyWasRunning:
		open := slices.IndexFunc(s.StatusUnwritable, func(span Span) bool { return span.To == never })
		s.StatusUnwritable[open].To = e.At
		s.runningSince = e.At
	case anyWasRunning && !anyIsRunning:
		s.StatusUnwritable = append(s.StatusUnwritable, Span{From: e.At, To: never})
	}

	if s.Running[e.By] || e.Process == history.Paused {
		return
	}
	// This process is ending. Its successor has yet to show that it, too, leaves its objects alone.
	for _, o := range s.Objects {
		if o.lastReconciledBy == e.By {
			o.idleSince = never
		}
	}
}

func (t *Tracker) applyReconcile(e *history.Event) {
	if o := t.state.Object(e.Reconcile.Object); o != nil {
		o.idleSince = min(o.idleSince, e.At)
		o.lastReconciledBy = e.By
	}
}

func (t *Tracker) applyCloudCall(e *history.Event) {
	t.lastCloudCall = e
	o := t.state.Object(e.Call.For)
	if o == nil {
		return
	}
	o.idleSince = never
	o.lastCloudCall = e.At
	if e.Call.Op == history.CloudCreate {
		o.MainKind = cmp.Or(o.MainKind, e.Call.Kind)
		o.triedToCreate = true
	}
}

// applyKubeCall notes a call to the API server that met a fault or a conflict. Its reconcile
// may have ended there, and so does not show that the controller chose to leave the cloud alone.
func (t *Tracker) applyKubeCall(call *history.Call) {
	if len(call.Struck) == 0 && call.Outcome != "Conflict" {
		return
	}
	if o := t.state.Object(call.For); o != nil {
		o.idleSince = never
	}
}

func (t *Tracker) applyOutage(e *history.Event) {
	s := &t.state
	outage := Span{From: e.At, To: e.At + e.Fault.For}
	if e.Fault.Op.Matches(history.CloudGet) {
		s.CloudUnreadable = append(s.CloudUnreadable, outage)
	}
	if e.Fault.Op.Matches(history.KubeStatus) {
		s.StatusUnwritable = append(s.StatusUnwritable, outage)
	}
}

func (t *Tracker) applyObject(e *history.Event) {
	s := &t.state
	o := s.Object(e.Object.Ref)
	if o == nil {
		o = &Object{Object: &history.Object{}, MainKind: e.Object.ResourceKind, idleSince: never, lastCloudCall: e.At}
		s.objectsByRef[e.Object.Ref] = o
		s.Objects = append(s.Objects, o)
	}
	o.Previous = o.Object
	o.Object = e.Object
	o.Versions = append(o.Versions, Version[history.Object]{At: e.At, State: e.Object})
	// A stamp that comes back from a backup is no new attempt.
	if !o.Pending.Equal(o.Previous.Pending) && e.By != history.Backup {
		o.pendingStep = t.step
	}
	if !o.Succeeded.Equal(o.Previous.Succeeded) {
		o.SucceededAt = e.At
	}
	t.reindexIDs(o)
	t.updateRecordedResources(o, e.By)
}

// reindexIDs lists an object under the IDs that it records now, in place of those that it recorded before.
func (t *Tracker) reindexIDs(o *Object) {
	index := t.state.objectsByID
	for _, id := range o.Previous.IDs {
		index[id] = slices.DeleteFunc(index[id], func(other *Object) bool { return other == o })
	}
	if !o.Gone {
		for _, id := range o.IDs {
			index[id] = append(index[id], o)
		}
	}
}

// updateRecordedResources works out what a write to an object, by the given actor, means for the resources that it records.
func (t *Tracker) updateRecordedResources(o *Object, by string) {
	recorded := t.state.ExistingResourcesOf(o)
	for _, r := range recorded {
		// An object that manages a resource takes it over from one that only observes it.
		if r.Owner == nil || (r.Owner.onlyObserves() && !o.onlyObserves()) {
			r.Owner = o
		}
		if o.IsBystanderOf(r) {
			continue
		}
		// A restore removes an object only to make it again.
		r.Orphaned = o.Gone && o.Orphan && by != history.Backup
		if slices.ContainsFunc(recorded, func(other *Resource) bool { return other != r && other.Kind == r.Kind }) {
			r.HasSibling = true
		}
	}
}

func (t *Tracker) applyResource(e *history.Event) {
	if e.Resource.Change == history.Created {
		t.addResource(e)
	}
	r := t.state.Resource(e.Resource.Kind, e.Resource.ID)
	r.Resource = e.Resource
	r.Reads = append(r.Reads, Version[history.Resource]{At: r.GetAt, State: e.Resource})
	switch r.Change {
	case history.Deleting, history.Deleted:
		r.DeletedStep = cmp.Or(r.DeletedStep, t.step)
	case history.Restored:
		r.DeletedStep = 0
	}
}

// addResource adds the resource that an event creates, and finds its owner.
func (t *Tracker) addResource(e *history.Event) {
	s := &t.state
	r := &Resource{
		Resource:    e.Resource,
		CreatedAt:   e.At,
		CreatedStep: t.step,
		Preexisting: AddsPreexisting(e),
	}
	if r.MadeByController() && t.lastCloudCall != nil {
		r.CreateCall = t.lastCloudCall
		r.Owner = s.Object(t.lastCloudCall.Call.For)
	}
	if r.Owner == nil {
		r.Owner = s.Recorder(r.Kind, r.ID)
	}
	s.Resources = append(s.Resources, r)
	s.resourcesByID[r.ID] = append(s.resourcesByID[r.ID], r)
}

// AddsPreexisting reports whether an event adds a resource that was there before the controller started.
func AddsPreexisting(e *history.Event) bool {
	return e.Resource != nil && e.Resource.Change == history.Created && e.By == history.Cloud && !e.Resource.CloudMade
}
