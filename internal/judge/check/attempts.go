package check

import (
	"time"

	"github.com/soaksim/soaksim/history"
)

// attempts follows each object's creates, for the two checks of the create protocol.
type attempts map[*object]*attempt

type attempt struct {
	// made is set once there has been a create, and pending is the stamp that was stored then.
	made    bool
	pending time.Time
	tokens  map[string]bool
	// cleared is set when someone other than a controller has changed the stamps since.
	cleared bool
	// deleted is set when there has been a delete since.
	deleted bool
}

// see takes in an event. For a create that no exemption covers, it returns the
// object and what was known of its creates until then.
func (all attempts) see(w *World, e *history.Event) (*object, attempt) {
	switch {
	case e.Object != nil && !byController(e):
		o := w.byRef[e.Object.Ref]
		if !o.Pending.Equal(o.previous.Pending) || !o.Succeeded.Equal(o.previous.Succeeded) || !o.Failed.Equal(o.previous.Failed) {
			all.of(o).cleared = true
		}
	case e.Call == nil || w.byRef[e.Call.For] == nil:
	case e.Call.Op == history.CloudDelete:
		all.of(w.byRef[e.Call.For]).deleted = true
	case e.Call.Op == history.CloudCreate && e.Call.Kind == w.byRef[e.Call.For].kind:
		return all.create(w.byRef[e.Call.For], e.Call)
	}
	return nil, attempt{}
}

func (all attempts) create(o *object, call *history.Call) (*object, attempt) {
	a := all.of(o)
	if a.tokens[call.Token] {
		return nil, attempt{}
	}
	if call.Token != "" {
		a.tokens[call.Token] = true
	}
	before := *a
	*a = attempt{made: true, pending: o.Pending, tokens: a.tokens}
	if o.Orphan || before.cleared || (call.Named && before.made) {
		return nil, attempt{}
	}
	return o, before
}

func (all attempts) of(o *object) *attempt {
	if all[o] == nil {
		all[o] = &attempt{tokens: map[string]bool{}}
	}
	return all[o]
}
