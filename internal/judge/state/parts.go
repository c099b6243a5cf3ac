package state

import (
	"slices"

	"github.com/soaksim/soaksim/history"
)

// PartsOf returns the resources that an object needs. Where the target does not describe them, those are
// the ones whose IDs it holds.
func PartsOf(o *history.Object) []history.Part {
	if o.Parts != nil {
		return o.Parts
	}
	parts := make([]history.Part, len(o.IDs))
	for i := range parts {
		parts[i] = history.Part{Kind: o.ResourceKind, IDs: o.IDs[i : i+1], Wants: o.Wants}
	}
	return parts
}

// Fits reports whether a resource of this kind can be the given part of an object.
func Fits(part history.Part, kind string) bool { return part.Kind == "" || part.Kind == kind }

// partOf returns the part of an object that is the resource of this kind and ID, and false if there is none.
func partOf(o *history.Object, kind, id string) (history.Part, bool) {
	if o.Parts == nil {
		part := history.Part{Kind: o.ResourceKind, Wants: o.Wants}
		return part, Fits(part, kind) && slices.Contains(o.IDs, id)
	}
	for _, part := range o.Parts {
		if Fits(part, kind) && slices.Contains(part.IDs, id) {
			return part, true
		}
	}
	return history.Part{}, false
}

// Records reports whether an object holds the ID of the resource of this kind and ID, or can find it.
func Records(o *history.Object, kind, id string) bool {
	_, found := partOf(o, kind, id)
	return found
}

// Needs returns how many resources of a kind an object needs at most. That is one unless its parts say more.
func Needs(o *history.Object, kind string) int {
	count := 0
	for _, part := range o.Parts {
		if Fits(part, kind) {
			count++
		}
	}
	return max(count, 1)
}

// existingOf returns the resources that exist as a part of an object.
func (s *State) existingOf(part history.Part) []*Resource {
	var found []*Resource
	for _, id := range part.IDs {
		for _, r := range s.resourcesByID[id] {
			if r.exists() && Fits(part, r.Kind) {
				found = append(found, r)
			}
		}
	}
	return found
}

// MissingPart returns a resource that an object needs and does not have, and false if it has them all.
// The part has no ID if the object records none for it.
func (s *State) MissingPart(o *Object) (history.Part, bool) {
	if o.Parts == nil && !o.NoResource && len(s.ExistingResourcesOf(o)) == 0 {
		return history.Part{IDs: o.IDs}, true
	}
	for _, part := range PartsOf(o.Object) {
		if s.StandsForResource(o.Object, part) && len(s.existingOf(part)) == 0 {
			return part, true
		}
	}
	// Where callers choose IDs, one ID may stand for resources of several kinds.
	for _, r := range o.Made {
		lost := history.Part{Kind: r.Kind, IDs: []string{r.ID}}
		if r.vanished && Records(o.Object, r.Kind, r.ID) && len(s.existingOf(lost)) == 0 {
			return lost, true
		}
	}
	return history.Part{}, false
}

// StandsForResource reports whether a part of an object should be a resource. A bare list of IDs may also hold
// some of things that never were, such as the rules of a firewall.
func (s *State) StandsForResource(o *history.Object, part history.Part) bool {
	isKnown := func(id string) bool { return len(s.resourcesByID[id]) > 0 }
	return o.Parts != nil || isKnown(part.IDs[0]) || !slices.ContainsFunc(o.IDs, isKnown)
}

// HasSpareFor reports whether an object that finds its resources by a search would still find one of this
// kind without r.
func (s *State) HasSpareFor(o *Object, r *Resource) bool {
	part, _ := partOf(o.Object, r.Kind, r.ID)
	return slices.ContainsFunc(s.existingOf(part), func(other *Resource) bool {
		return other != r && other.Kind == r.Kind && other.DeletedStep == 0
	})
}

// wantsOf returns the fields that an object's spec asks of a resource, or nil if that is not known.
func wantsOf(o *history.Object, r *history.Resource) map[string]string {
	part, _ := partOf(o, r.Kind, r.ID)
	return part.Wants
}

// DiffersFromSpec reports whether a resource is not as an object wants it. Where the target
// does not say how to read the spec, only a drift fault or a failed create makes it differ.
func DiffersFromSpec(o *history.Object, r *history.Resource) bool {
	if o.ObserveOnly {
		return false
	}
	wants := wantsOf(o, r)
	if wants == nil || r.Broken {
		return r.Drifted || r.Broken
	}
	for field, want := range wants {
		if r.Fields[field] != want {
			return true
		}
	}
	return false
}

// OutOfLine returns an existing resource of an object that differs from its spec, or nil.
func (s *State) OutOfLine(o *Object) *Resource {
	for _, r := range s.ExistingResourcesOf(o) {
		if DiffersFromSpec(o.Object, r.Resource) {
			return r
		}
	}
	return nil
}
