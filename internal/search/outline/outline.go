// Package outline reduces a history to the little that a search needs of it: where a fault could go, which faults
// fired, what the controller was seen to do, and in what way each violation came about. A worker sends that in place
// of the history, which may be a thousand times as long.
package outline

import (
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/result"
)

// An Outline sums up one history.
type Outline struct {
	// Steps are the calls of the chaos phase, less those that only repeat earlier ones.
	Steps []Step `json:"steps,omitempty"`
	// Firings are the events of the faults that fired.
	Firings []history.Event `json:"firings,omitempty"`
	// Sights are the different things that happened.
	Sights []Sight `json:"sights,omitempty"`
	// Manners and Ruts have an entry for each violation.
	Manners []Manner `json:"manners,omitempty"`
	// A rut is what a stuck object keeps running into, such as a call that the cloud refuses. It is empty for any other violation.
	Ruts []string `json:"ruts,omitempty"`
	// UsersObjects are the objects that the workload created, other than supporting ones such as Secrets.
	UsersObjects []history.Ref `json:"usersObjects,omitempty"`
	// ReadyAt is when the last object to become ready first did.
	ReadyAt time.Duration `json:"readyAt,omitempty"`
}

// Of returns the outline of a finished history, in which the checks have found these violations. shapes
// holds when each state of an object first appeared, in more detail than the history has.
func Of(h history.History, shapes map[string]time.Duration, violations []result.Violation) Outline {
	var o Outline
	tracker := state.NewTracker(0)
	now := tracker.State()
	steps, sights := newStepList(), newSightList()
	wasReady := map[history.Ref]bool{}
	endings := newEndings()
	for i := range h.Events {
		e := &h.Events[i]
		tracker.Apply(e)
		if now.Phase == history.Chaos && e.Call != nil {
			steps.add(now, e)
		}
		sights.add(now, e)
		if e.Fault != nil {
			o.Firings = append(o.Firings, *e)
		}
		endings.add(now, e)
		object := e.Object
		if object == nil || object.Supporting {
			continue
		}
		if object.Set != 0 && !slices.Contains(o.UsersObjects, object.Ref) {
			o.UsersObjects = append(o.UsersObjects, object.Ref)
		}
		if object.Ready && !wasReady[object.Ref] {
			wasReady[object.Ref] = true
			o.ReadyAt = e.At
		}
	}
	o.Steps, o.Sights = steps.finish(), sights.finish(shapes)
	for _, v := range violations {
		o.Manners = append(o.Manners, endings.mannerOf(now, v))
		o.Ruts = append(o.Ruts, endings.rutOf(v))
	}
	return o
}
