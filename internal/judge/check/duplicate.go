package check

import (
	"slices"

	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/result"
)

// findDuplicates finds each resource that was made for an object while another of the same kind
// existed for it. It runs at the end, when every resource that can be tied to an object has been.
// Two that the object has recorded together were both wanted, and are no duplicates.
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
			return old.DeletedStep != 0 && old.DeletedStep < r.CreatedStep
		})
		original := slices.IndexFunc(older, func(old *state.Resource) bool { return !old.HasSibling || !r.HasSibling })
		if original >= 0 && r.MadeByController() {
			message := r.ID + " was made for " + r.Owner.Ref.String() + " while " + older[original].ID + " existed"
			found = append(found, resourceViolation(result.Duplicate, r, r.CreatedAt, message))
		}
		existing[key] = append(older, r)
	}
	return found
}
