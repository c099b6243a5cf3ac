package check

import (
	"slices"

	"github.com/soaksim/soaksim/result"
)

// duplicates looks back from the end, when every resource that can be tied to
// an object has been. Two that the object recorded together were both wanted.
func duplicates(w *World) []result.Violation {
	type group struct {
		owner *object
		kind  string
	}
	var found []result.Violation
	standing := map[group][]*resource{}
	for _, r := range w.resources {
		if r.CloudMade || r.owner == nil {
			continue
		}
		g := group{r.owner, r.Kind}
		earlier := slices.DeleteFunc(standing[g], func(old *resource) bool { return old.until != 0 && old.until < r.from })
		if i := slices.IndexFunc(earlier, func(old *resource) bool { return !old.sibling || !r.sibling }); i >= 0 && r.requested() {
			found = append(found, r.violation(result.Duplicate, r.createdAt,
				r.ID+" was made for "+r.owner.Ref.String()+" while "+earlier[i].ID+" existed"))
		}
		standing[g] = append(earlier, r)
	}
	return found
}
