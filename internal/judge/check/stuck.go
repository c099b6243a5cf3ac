package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/result"
)

// newStuckCheck returns the check that reports each object which, once the controller has had time to settle, is
// neither ready nor gone as it should be. It runs before the teardown, and again at history.End, after it.
//
// It passes over an object that the controller has good reason to leave alone, and over one that only waits
// for such an object. If the reason is a halt, findHalts reports that. An object may say that it is not
// synced for as long as patience, provided that nothing differs from its spec.
func newStuckCheck(patience time.Duration) stateCheck {
	return func(s *state.State) []result.Violation {
		var found, supporting []result.Violation
		obstacles := s.Obstacles()
		for _, o := range s.Objects {
			if o.Gone || s.IsLeftAlone(o) || s.WaitsForAnother(o, obstacles) {
				continue
			}
			switch why := whyStuck(s, o, patience); {
			case why == "":
			case o.Supporting:
				supporting = append(supporting, objectViolation(result.Stuck, o, s.Now, why))
			default:
				found = append(found, objectViolation(result.Stuck, o, s.Now, why))
			}
		}
		// A namespace or a Secret usually stays because of another object, which is the one to look at.
		return append(found, supporting...)
	}
}

// whyStuck says what an existing object has failed to reach, or returns "" if it is as it should be.
func whyStuck(s *state.State, o *state.Object, patience time.Duration) string {
	switch {
	case o.Deleting:
		return "was deleted, but never went" + whatBlocksDeletion(s, o)
	case s.Phase != history.End:
		return whyNotConverged(s, o, patience)
	case s.MayOutlastTeardown(o):
		return ""
	case s.ParentOf(o) != nil:
		return "remains after teardown: it was made for " + s.ParentOf(o).Ref.String() + ", which has gone without it" + lastingHint
	}
	return "remains after teardown" + lastingHint
}

// whyNotConverged is whyStuck for an object that is meant to stay.
func whyNotConverged(s *state.State, o *state.Object, patience time.Duration) string {
	part, missing := s.MissingPart(o)
	outOfLine := s.OutOfLine(o)
	var why string
	switch {
	case missing && len(part.IDs) == 0:
		// An object "records" a cloud resource by holding its ID, in an annotation or a field.
		why = "records no " + cmp.Or(part.Kind, "resource") + " after settling"
	case missing:
		name := part.IDs[0]
		if !strings.HasPrefix(name, part.Kind) {
			name = part.Kind + " " + name
		}
		why = "records " + name + ", which does not exist"
	case !o.Ready && outOfLine != nil && outOfLine.Broken:
		why = "is not ready after settling, and the create of " + outOfLine.ID + " has failed"
	case !o.Ready:
		why = "is not ready after settling"
	case s.LackingKind(o) != "":
		kind := s.LackingKind(o)
		why = fmt.Sprintf("has %d children of kind %s after settling, and wants %d", len(s.LiveChildrenOf(o, kind)), kind, o.Children[kind])
	case o.Unsynced && outOfLine != nil:
		why = "is not synced after settling, and " + outOfLine.ID + " still differs from its spec"
	case o.Unsynced && s.Now-max(o.UnsyncedSince, s.CalmSince) > patience:
		why = "is not synced after settling"
	default:
		return ""
	}
	if stoppedTrying := o.LastCloudWrite <= (s.CalmSince+s.Now)/2; stoppedTrying && !state.ClaimsHealth(o.Object) {
		why += finalHint
	}
	return why
}

// whatBlocksDeletion names a child that keeps an object or its resource from going, in words that end a
// message. It returns "" if there is none.
func whatBlocksDeletion(s *state.State, o *state.Object) string {
	for _, parent := range s.ExistingResourcesOf(o) {
		for _, r := range s.Resources {
			if r.Change == history.Deleted || r.CloudMade || !slices.Contains(r.Parents, parent.ID) {
				continue
			}
			child := r.ID
			if r.Owner != nil {
				child += " of " + r.Owner.Ref.String()
			}
			return ": " + child + " blocks the delete of " + parent.ID
		}
	}
	if children := s.ChildrenOf(o); len(children) > 0 {
		return ": its child " + children[0].Ref.String() + " is still there"
	}
	return ""
}
