package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/result"
)

// A step is one line of a story.
type step struct {
	history.Event
	text string
	// isRemark marks a remark on the steps around it, such as "(3 more steps)". It is shown without a time.
	isRemark bool
	// isViolation marks the moment of the violation.
	isViolation bool
}

// toSteps describes each event as a step. It drops a change to an object that says nothing
// new, and merges a change to a resource into the step of the call that made it.
func toSteps(events []history.Event) []step {
	var steps []step
	lastState := map[history.Ref]*history.Object{}
	for _, e := range events {
		if e.Resource != nil && len(steps) > 0 && isEffectOfCall(e, steps[len(steps)-1].Event) {
			steps[len(steps)-1].addDetail(describeLag(e.At, e.Resource))
			continue
		}
		text := Line(e)
		if e.Object != nil {
			text = describeObjectChange(lastState[e.Object.Ref], e.Object)
			lastState[e.Object.Ref] = e.Object
		}
		if text != "" {
			steps = append(steps, step{Event: e, text: text})
		}
	}
	return steps
}

// addDetail adds text to the step of a call, in front of the faults that end the line.
func (s *step) addDetail(detail string) {
	call, faults, hasFaults := strings.Cut(s.text, faultPrefix)
	s.text = call + detail
	if hasFaults {
		s.text += faultPrefix + faults
	}
}

// isEffectOfCall reports whether a change to a resource is just what the call before it asked for.
func isEffectOfCall(change, call history.Event) bool {
	return call.Call != nil && call.At == change.At && call.By == change.By &&
		mentionsResource(call, change.Resource.ID) && change.Resource.Change != history.Deleting
}

// describeObjectChange says what differs between two states of an object, of which the first
// may be nil. It returns "" if only stamps were set, since the write that set them says so.
func describeObjectChange(before, after *history.Object) string {
	if after.Gone {
		return describeObject(after)
	}
	var changes []string
	if before == nil || before.Gone {
		before = &history.Object{Ready: after.Supporting}
		changes = append(changes, "appears")
	}
	if !slices.Equal(before.IDs, after.IDs) {
		changes = append(changes, describeIDs(after))
	}
	describeFlag := func(was, is bool, whenSet, whenCleared string) {
		switch {
		case is && !was:
			changes = append(changes, whenSet)
		case was && !is:
			changes = append(changes, whenCleared)
		}
	}
	describeFlag(before.Ready, after.Ready, "is ready", "is not ready")
	describeFlag(before.Paused, after.Paused, "is paused", "is no longer paused")
	describeFlag(before.Halted, after.Halted, "is halted", "is no longer halted")
	describeFlag(before.Refused, after.Refused, "is refused", "is no longer refused")
	describeFlag(before.Unsynced, after.Unsynced, "is not synced", "is synced")
	describeFlag(before.Deleting, after.Deleting, "is being deleted", "is back")
	if after.Edits > before.Edits {
		changes = append(changes, "is edited")
	}
	for i, kept := range after.Kept {
		what := cmp.Or(kept.Field, "secret")
		describeFlag(i < len(before.Kept) && before.Kept[i].Value != "", kept.Value != "", "keeps its "+what, "loses its "+what)
	}
	if before.Incomplete() && after.Pending.IsZero() {
		changes = append(changes, "loses its pending stamp")
	}
	if len(changes) == 0 {
		return ""
	}
	return after.Ref.String() + " " + strings.Join(changes, ", ")
}

// insertViolation adds a step for the moment at which the violation was established.
func insertViolation(steps []step, v result.Violation) []step {
	i := slices.IndexFunc(steps, func(s step) bool { return s.At > v.At || (s.At == v.At && s.Phase == history.Teardown) })
	if i < 0 {
		i = len(steps)
	}
	return slices.Insert(steps, i, step{Event: history.Event{At: v.At}, text: "=> " + string(v.Finding), isViolation: true})
}
