package outline

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/calls"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/internal/judge/state"
)

const (
	// maxSteps bounds the steps of one outline, and maxRepeats those of one class since the last fault.
	maxSteps   = 1000
	maxRepeats = 3
)

// A Step is a call at which a fault could be placed.
type Step struct {
	Place history.Place `json:"place"`
	At    time.Duration `json:"at"`
	// Class is equal for the calls that ask the same thing, for objects of one name and in one state.
	Class uint32 `json:"class"`
	// Repeat counts the earlier calls of its class since the last fault.
	Repeat int `json:"repeat,omitempty"`
	// Follows is, for a write to the API server, the write to the cloud whose outcome it may be storing.
	Follows history.Op `json:"follows,omitempty"`
	// Struck is set if a fault affected the call, and Conflict if the API server refused it over another's write.
	Struck   bool `json:"struck,omitempty"`
	Conflict bool `json:"conflict,omitempty"`
	// Refused is set if it was a write that the server turned down of its own accord, so that little can come of a fault there.
	Refused bool `json:"refused,omitempty"`
	// LastRead is set on the last call of its class, if that reads from the cloud. Such a step is always kept.
	LastRead bool `json:"lastRead,omitempty"`
}

// IsKubeWrite reports whether a call changes an object.
func IsKubeWrite(op history.Op) bool {
	return !op.IsCloud() && op != history.KubeGet && op != history.KubeList && op != history.KubeWatch
}

// IsCloudRead reports whether a call is a get or a list of the cloud.
func IsCloudRead(op history.Op) bool { return op.IsCloud() && !calls.IsCloudWrite(op) }

// A stepList collects the steps of a history.
type stepList struct {
	steps   []Step
	locator inject.Locator
	repeats map[uint32]int
	// lastReads holds the latest read from the cloud of each class.
	lastReads map[uint32]Step
	// unstored holds each object's latest write to the cloud, until it writes to the API server.
	unstored map[history.Ref]history.Op
}

func newStepList() *stepList {
	return &stepList{repeats: map[uint32]int{}, lastReads: map[uint32]Step{}, unstored: map[history.Ref]history.Op{}}
}

// add takes in the event of a call. It must see every call of the chaos phase.
func (l *stepList) add(now *state.State, e *history.Event) {
	call := e.Call
	step := Step{Place: l.locator.Locate(call), At: e.At, Struck: len(call.Struck) > 0, Conflict: call.Outcome == "Conflict"}
	step.Refused = !step.Struck && call.Outcome != history.OK && (calls.IsCloudWrite(call.Op) || IsKubeWrite(call.Op))
	switch {
	case step.Refused && call.Op.IsCloud():
	case calls.IsCloudWrite(call.Op) && l.unstored[call.For] != history.CloudCreate:
		l.unstored[call.For] = call.Op
	case IsKubeWrite(call.Op):
		step.Follows = l.unstored[call.For]
		delete(l.unstored, call.For)
	}
	step.Class = hash(fmt.Sprint(call.For.Name, callName(call), step.Follows, step.Refused, standing(now.Object(call.For))))
	step.Repeat = l.repeats[step.Class]
	l.repeats[step.Class]++
	if IsCloudRead(call.Op) {
		l.lastReads[step.Class] = step
	}
	if (step.Repeat < maxRepeats || step.Struck || step.Conflict) && len(l.steps) < maxSteps {
		l.steps = append(l.steps, step)
	}
	if step.Struck {
		clear(l.repeats)
	}
}

// finish returns the steps in the order of their calls, with the last reads among them.
func (l *stepList) finish() []Step {
	for _, read := range l.lastReads {
		i := slices.Index(l.steps, read)
		if i < 0 {
			i = len(l.steps)
			l.steps = append(l.steps, read)
		}
		l.steps[i].LastRead = true
	}
	slices.SortStableFunc(l.steps, func(a, b Step) int { return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Class, b.Class)) })
	return l.steps
}
