package check

import (
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/state"
)

// A createLog follows the creates that are made for each object. The checks of the grace
// period and of the pending stamp use it to learn which creates they should judge.
type createLog map[history.Ref]*pastCreates

// pastCreates is what is known of one object's creates so far.
type pastCreates struct {
	// object is the latest to have had the name.
	object *state.Object
	// happened is set once there has been a create, and pending is the pending stamp that was stored at the latest.
	happened bool
	pending  time.Time
	// latest is the call of the latest.
	latest *history.Call
	// tokens holds the idempotency tokens that they carried, or that those of an earlier object of the name did,
	// on which a slow replica may still be working.
	tokens map[string]bool
	// stampsEdited is set if, since the latest, someone other than the controller has changed the stamps.
	stampsEdited bool
	// deleteCalled is set if, since the latest, the controller has called the cloud's delete.
	deleteCalled bool
}

// observe takes in an event. If that is a create which has to follow the protocol, it returns
// the object that the create is for, and what was known of its creates before. Otherwise the object is nil.
func (log createLog) observe(s *state.State, e *history.Event) (*state.Object, pastCreates) {
	if e.Object != nil && !e.ByController {
		if o := s.Object(e.Object.Ref); stampsChanged(o) {
			log.of(o).stampsEdited = true
		}
	}
	// A request that lands after its process has died was sent when the object was in another state.
	if e.Call == nil || s.HasEnded(e.By) {
		return nil, pastCreates{}
	}
	o := s.Object(e.Call.For)
	switch {
	case o == nil:
	case e.Call.Op == history.CloudDelete:
		log.of(o).deleteCalled = true
	case e.Call.Op == history.CloudCreate && e.Call.Kind == o.MainKind:
		return log.observeCreate(o, e.Call)
	}
	return nil, pastCreates{}
}

// observeCreate takes in a create, and returns what observe does.
func (log createLog) observeCreate(o *state.Object, call *history.Call) (*state.Object, pastCreates) {
	past := log.of(o)
	// A create that repeats a token is the same attempt again, and cannot make a second resource.
	if past.tokens[call.Token] {
		return nil, pastCreates{}
	}
	if call.Token != "" {
		past.tokens[call.Token] = true
	}
	before := *past
	*past = pastCreates{object: o, happened: true, pending: o.Pending, latest: call, tokens: past.tokens}

	// Nor can one that repeats a unique name. The controller is also excused where it cannot be
	// blamed for the stamps, where the object is not to clean up after itself, or where it needs another resource.
	repeatsUniqueName := call.Named && before.happened
	replaces := len(o.Made) > 0 && o.IsReplaceable(o.Made[len(o.Made)-1])
	if repeatsUniqueName || before.stampsEdited || o.Orphan || replaces || state.Needs(o.Object, call.Kind) > 1 {
		return nil, pastCreates{}
	}
	return o, before
}

// of returns the entry of an object, and adds an empty one if need be.
func (log createLog) of(o *state.Object) *pastCreates {
	switch past := log[o.Ref]; {
	case past == nil:
		log[o.Ref] = &pastCreates{object: o, tokens: map[string]bool{}}
	case past.object != o:
		*past = pastCreates{object: o, tokens: past.tokens}
	}
	return log[o.Ref]
}

// stampsChanged reports whether the latest write to an object changed any of its three stamps.
func stampsChanged(o *state.Object) bool {
	return !o.Pending.Equal(o.Previous.Pending) || !o.Succeeded.Equal(o.Previous.Succeeded) || !o.Failed.Equal(o.Previous.Failed)
}
