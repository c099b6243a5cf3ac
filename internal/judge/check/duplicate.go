package check

import (
	"fmt"
	"slices"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/result"
)

// findDuplicates finds each resource that was made for an object while that had as many of the kind as it
// needs. It runs at the end, when every resource that can be tied to an object has been.
func findDuplicates(s *state.State) []result.Violation {
	type group struct {
		owner *state.Object
		kind  string
	}
	var found []result.Violation
	// existing holds, for each group, the resources that existed when its latest was created.
	existing := map[group][]*state.Resource{}
	for _, r := range s.Resources {
		if r.CloudMade || r.Owner == nil {
			continue
		}
		key := group{owner: r.Owner, kind: r.Kind}
		older := slices.DeleteFunc(existing[key], func(old *state.Resource) bool {
			wasDeleted := old.DeletedStep != 0 && old.DeletedStep < r.CreatedStep
			return wasDeleted || ((r.Owner.EditReplaces || old.Broken) && wasOutdatedBefore(old, r))
		})
		if original := duplicated(r, older); original != nil && r.MadeByController() {
			message := r.ID + " was made for " + r.Owner.Ref.String() + " while " + original.ID + " existed" + duplicateHint(original, r)
			found = append(found, resourceViolation(result.Duplicate, r, r.CreatedAt, message))
		}
		existing[key] = append(older, r)
	}
	return found
}

func wasOutdatedBefore(old, r *state.Resource) bool {
	return old.OutdatedStep != 0 && old.OutdatedStep < r.CreatedStep
}

// duplicated returns the resource of which r is a duplicate, or nil. older holds those of its kind that its
// owner had when r was made. Where the target does not say how many the owner needs, two that it
// has recorded together were both wanted.
func duplicated(r *state.Resource, older []*state.Resource) *state.Resource {
	if len(older) == 0 {
		return nil
	}
	if r.Owner.Parts != nil || r.Owner.NoResource {
		if wasEver(r.Owner, func(v *history.Object) bool { return state.Needs(v, r.Kind) > len(older) }) {
			return nil
		}
		return older[0]
	}
	for _, old := range older {
		if !old.HasSibling || !r.HasSibling {
			return old
		}
	}
	return nil
}

// findSuperseded reports each resource that an edit has replaced, and that its object still has once the controller has settled.
func findSuperseded(s *state.State) []result.Violation {
	var found []result.Violation
	for _, o := range s.Objects {
		if r := s.Superseded(o); r != nil && !o.Gone && !s.IsLeftAlone(o) {
			found = append(found, resourceViolation(result.Duplicate, r, s.Now, r.ID+" of "+o.Ref.String()+" has been replaced, and is still there"))
		}
	}
	return found
}

// findSurplusChildren reports an object that has more children of a kind than it wants. When a child
// appears, that is measured against the most that it has ever wanted, since a controller needs time to
// follow an edit. After settling it is measured against what it wants now.
func findSurplusChildren(s *state.State, e *history.Event) []result.Violation {
	var found []result.Violation
	report := func(parent *state.Object, kind string) {
		children := s.LiveChildrenOf(parent, kind)
		message := fmt.Sprintf("has %d children of kind %s, and wants %d; the newest is %s", len(children), kind, parent.Children[kind], children[len(children)-1].Ref)
		found = append(found, objectViolation(result.Duplicate, parent, s.Now, message))
	}
	switch {
	case e.Phase == history.Teardown:
		for _, o := range s.Objects {
			if kind := s.SurplusKind(o); kind != "" && !o.Gone && !o.Deleting && !s.IsLeftAlone(o) {
				report(o, kind)
			}
		}
	case e.Object != nil:
		child := s.Object(e.Object.Ref)
		if parent := s.ParentOf(child); parent != nil && child.Parent != child.Previous.Parent && hasMoreThanEverWanted(s, parent, child.Ref.Kind) {
			report(parent, child.Ref.Kind)
		}
	}
	return found
}

func hasMoreThanEverWanted(s *state.State, parent *state.Object, kind string) bool {
	if _, counted := parent.Children[kind]; !counted {
		return false
	}
	has := len(s.LiveChildrenOf(parent, kind))
	return !wasEver(parent, func(v *history.Object) bool { return v.Children[kind] >= has })
}
