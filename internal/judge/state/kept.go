package state

import (
	"slices"
	"strings"

	"github.com/soaksim/soaksim/history"
)

// A Loss is a value that the cloud returned only once, and that is not where an object says that it keeps it.
type Loss struct {
	history.Kept
	// Resource is the one whose value it should be.
	Resource *Resource
}

// LostValue returns a value that an object has lost, and false if there is none. Each place must hold the value of
// one of its resources, and the value of each resource must be in some place. An object has no way to know
// the values of a resource that it imported.
func (s *State) LostValue(o *Object) (Loss, bool) {
	if len(o.Kept) == 0 {
		return Loss{}, false
	}
	made := slices.DeleteFunc(s.ExistingResourcesOf(o), func(r *Resource) bool {
		return !r.MadeByController() || o.IsBystanderOf(r) || r.DeletedStep != 0
	})
	for _, kept := range o.Kept {
		for _, r := range made {
			isKept := slices.ContainsFunc(o.Kept, func(k history.Kept) bool { return k.Field == kept.Field && holdsValueOf(k, r) })
			if r.Fields[kept.Field] != "" && !isKept && !s.HasSpareFor(o, r) {
				return Loss{Kept: kept, Resource: r}, true
			}
		}
		if len(made) > 0 && !slices.ContainsFunc(made, func(r *Resource) bool { return holdsValueOf(kept, r) }) {
			withField := slices.IndexFunc(made, func(r *Resource) bool { return r.Fields[kept.Field] != "" })
			return Loss{Kept: kept, Resource: made[max(withField, 0)]}, true
		}
	}
	return Loss{}, false
}

// holdsValueOf reports whether what is kept in one place contains the true value of a resource's field.
func holdsValueOf(kept history.Kept, r *Resource) bool {
	// An API that speaks JSON stores a text with its quotation marks.
	value := strings.Trim(r.Fields[kept.Field], `"`)
	return kept.Value != "" && (kept.Field == "" || (value != "" && strings.Contains(kept.Value, value)))
}
