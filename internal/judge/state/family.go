package state

import (
	"cmp"
	"maps"
	"slices"
)

// maxAncestors bounds a walk from an object to its parent and on, since owner references can form a circle.
const maxAncestors = 16

// ParentOf returns the object that owns an object, or for which the controller made it. It may be gone, or nil.
func (s *State) ParentOf(o *Object) *Object {
	if o.parent.Name == "" {
		return nil
	}
	return s.objectsByRef[o.parent]
}

// ancestorsOf returns an object's parent, that one's parent, and so on.
func (s *State) ancestorsOf(o *Object) []*Object {
	var ancestors []*Object
	for parent := s.ParentOf(o); parent != nil && len(ancestors) < maxAncestors; parent = s.ParentOf(parent) {
		ancestors = append(ancestors, parent)
	}
	return ancestors
}

// AreRelated reports whether one of two objects descends from the other.
func (s *State) AreRelated(a, b *Object) bool {
	return slices.Contains(s.ancestorsOf(a), b) || slices.Contains(s.ancestorsOf(b), a)
}

// SetOf returns the number of the workload's set that an object or one of its ancestors belongs to, or 0.
func (s *State) SetOf(o *Object) int {
	set := o.Set
	for _, ancestor := range s.ancestorsOf(o) {
		set = cmp.Or(set, ancestor.Set)
	}
	return set
}

// ChildrenOf returns the existing children of an object, oldest first. Those of an earlier object of its name are not its own.
func (s *State) ChildrenOf(o *Object) []*Object {
	return slices.DeleteFunc(slices.Clone(s.childrenByParent[o.Ref]), func(child *Object) bool {
		return child.Gone || child.parent != o.Ref || child.createdStep < o.createdStep
	})
}

// LiveChildrenOf returns the children of an object that are of one kind, and are not being deleted.
func (s *State) LiveChildrenOf(o *Object, kind string) []*Object {
	return slices.DeleteFunc(s.ChildrenOf(o), func(child *Object) bool { return child.Deleting || child.Ref.Kind != kind })
}

// SurplusKind returns a kind of which an object has more children than it wants, or "".
func (s *State) SurplusKind(o *Object) string {
	for _, kind := range slices.Sorted(maps.Keys(o.Children)) {
		if len(s.LiveChildrenOf(o, kind)) > o.Children[kind] {
			return kind
		}
	}
	return ""
}

// LackingKind returns a kind of which an object has fewer children than it wants, or "".
func (s *State) LackingKind(o *Object) string {
	for _, kind := range slices.Sorted(maps.Keys(o.Children)) {
		if len(s.LiveChildrenOf(o, kind)) < o.Children[kind] {
			return kind
		}
	}
	return ""
}

// MayOutlastTeardown reports whether an object is one that nobody has had reason to delete: it is
// meant to last, or its parent is still there or meant to leave it behind.
func (s *State) MayOutlastTeardown(o *Object) bool {
	parent := s.ParentOf(o)
	return !o.Deleting && (o.Lasting || (parent != nil && (!parent.Gone || parent.Orphan)))
}
