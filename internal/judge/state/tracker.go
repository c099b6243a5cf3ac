package state

import (
	"cmp"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/calls"
)

// A Tracker builds a State by applying the events of a history to it, one at a time.
type Tracker struct {
	state State
	// step counts the events applied so far.
	step int
	// lastCloudCall is the latest call to the cloud. A resource that is created next was made by it.
	lastCloudCall *history.Event
	// downtime is the index, in State.StatusUnwritable, of the latest span in which no process ran.
	downtime int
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
		childrenByParent:     map[history.Ref][]*Object{},
		ended:                map[string]bool{},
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
		t.applyKubeCall(e)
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
	if phase == history.Settle {
		s.CalmSince = max(s.CalmSince, s.Now)
	}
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
		s.StatusUnwritable[t.downtime].To = e.At
		s.runningSince = e.At
	case anyWasRunning && !anyIsRunning:
		t.downtime = len(s.StatusUnwritable)
		s.StatusUnwritable = append(s.StatusUnwritable, Span{From: e.At, To: never})
	}

	if s.Running[e.By] || e.Process == history.Paused {
		return
	}
	s.ended[e.By] = e.Process != history.Stopping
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
		o.reconcileStep = t.step
		o.writing.beginReconcile()
	}
}

func (t *Tracker) applyCloudCall(e *history.Event) {
	t.lastCloudCall = e
	o := t.state.Object(e.Call.For)
	if o == nil {
		return
	}
	o.writing.addCall(e, o)
	t.noteAddressedKind(o, e.Call)
	if calls.IsCloudWrite(e.Call.Op) {
		o.LastCloudWrite = e.At
	}
	// A request that lands late does not show that any controller is still at work on the object.
	if !t.state.ended[e.By] {
		o.idleSince = never
		o.lastCloudCall = e.At
	}
	if e.Call.Op == history.CloudCreate {
		o.MainKind = cmp.Or(o.MainKind, e.Call.Kind)
		// A create that names a missing parent is a way of waiting for that.
		o.triedToCreate = o.triedToCreate || e.Call.Outcome != "NotFound"
	}
}

// applyKubeCall notes a call to the API server that met a fault or a conflict. Its reconcile
// may have ended there, and so does not show that the controller chose to leave the cloud alone. One that lands
// after its process has died belongs to no reconcile that is under way.
func (t *Tracker) applyKubeCall(e *history.Event) {
	call := e.Call
	if (len(call.Struck) == 0 && call.Outcome != "Conflict") || t.state.ended[e.By] {
		return
	}
	if o := t.state.Object(call.For); o != nil {
		o.idleSince = never
	}
}

func (t *Tracker) applyOutage(e *history.Event) {
	s := &t.state
	outage := Span{From: e.At, To: e.At + e.Fault.For}
	s.CalmSince = max(s.CalmSince, outage.To)
	if e.Fault.Op.Matches(history.CloudGet) {
		s.CloudUnreadable = append(s.CloudUnreadable, outage)
	}
	if e.Fault.Op.Matches(history.KubeStatus) {
		s.StatusUnwritable = append(s.StatusUnwritable, outage)
	}
}
