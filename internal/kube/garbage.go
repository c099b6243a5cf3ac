package kube

import (
	"cmp"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

// collectorManager is the field manager of the real garbage collector and namespace controller.
const collectorManager = "kube-controller-manager"

// A collector remembers where garbage may be, so that nothing has to scan every object.
type collector struct {
	dependents map[types.UID]idSet
	suspects   idSet
}

type idSet map[id]struct{}

func (set *idSet) add(i id) {
	if *set == nil {
		*set = idSet{}
	}
	(*set)[i] = struct{}{}
}

func (set *idSet) sorted() []id {
	return slices.SortedFunc(maps.Keys(*set), func(a, b id) int {
		return cmp.Or(cmp.Compare(a.res.gvk.Group, b.res.gvk.Group), cmp.Compare(a.res.gvk.Kind, b.res.gvk.Kind), a.name.compare(b.name))
	})
}

// track notes every object whose fate a transition may have changed.
func (s *Server) track(c transition) {
	e := cmp.Or(c.next, c.old)
	if c.old == nil || c.next == nil || !equal(metadata(c.old.object)["ownerReferences"], metadata(c.next.object)["ownerReferences"]) {
		s.reindex(c)
	}
	if c.next == nil || isDeleting(e.object) {
		s.garbage.suspects.add(e.id)
		if c.next == nil || awaitsDependents(e.object) && !awaitsDependents(cmp.Or(c.old, e).object) {
			maps.Copy(s.garbage.suspects, s.garbage.dependents[e.object.GetUID()])
		}
	}
	if c.next == nil && e.res.namespaced {
		s.garbage.suspects.add(id{s.types.namespaces, name{name: e.name.namespace}})
	}
}

func (s *Server) reindex(c transition) {
	g := &s.garbage
	if c.old != nil {
		for _, ref := range c.old.object.GetOwnerReferences() {
			if delete(g.dependents[ref.UID], c.old.id); len(g.dependents[ref.UID]) == 0 {
				delete(g.dependents, ref.UID)
			}
			if owner, _ := s.ownerOf(c.old, ref); owner != nil {
				g.suspects.add(owner.id)
			}
		}
	}
	if c.next == nil {
		return
	}
	for _, ref := range c.next.object.GetOwnerReferences() {
		if g.dependents == nil {
			g.dependents = map[types.UID]idSet{}
		}
		set := g.dependents[ref.UID]
		set.add(c.next.id)
		g.dependents[ref.UID] = set
		g.suspects.add(c.next.id)
	}
}

// GarbagePending reports whether CollectGarbage would do anything.
func (s *Server) GarbagePending() bool {
	for i := range s.garbage.suspects {
		if s.chore(i) == nil {
			delete(s.garbage.suspects, i)
		}
	}
	return len(s.garbage.suspects) > 0
}

// CollectGarbage runs one pass of the garbage collector and the namespace
// controller. Work that the pass uncovers waits for the next one.
func (s *Server) CollectGarbage() {
	if !s.GarbagePending() {
		return
	}
	for _, i := range s.garbage.suspects.sorted() {
		if do := s.chore(i); do != nil {
			do()
		}
	}
}

// chore returns the next thing that the controllers would do about an object, or nil.
func (s *Server) chore(i id) func() {
	e := s.find(i.res, i.name)
	switch {
	case e == nil:
		return nil
	case !isDeleting(e.object):
		return s.dependentChore(e)
	case slices.Contains(e.object.GetFinalizers(), metav1.FinalizerOrphanDependents):
		return func() { s.orphanDependents(e) }
	case awaitsDependents(e.object) && !s.isBlocked(e):
		return func() { s.finishForeground(e) }
	case e.res.isNamespace():
		return s.namespaceChore(e)
	default:
		return nil
	}
}

// dependentChore deletes an object that has lost all its owners, and otherwise forgets those it has lost.
func (s *Server) dependentChore(e *entry) func() {
	refs := e.object.GetOwnerReferences()
	var kept []metav1.OwnerReference
	var waiting bool
	for _, ref := range refs {
		switch owner, resolvable := s.ownerOf(e, ref); {
		case !resolvable:
			return nil
		case owner != nil && awaitsDependents(owner.object):
			waiting = true
		case owner != nil:
			kept = append(kept, ref)
		}
	}
	switch {
	case len(kept) == len(refs), len(kept) == 0 && checkDeletable(e, nil) != nil:
		return nil
	case len(kept) > 0:
		return func() { s.edit(e, func(o *object) { o.SetOwnerReferences(kept) }) }
	case waiting && len(s.dependentsOf(e)) > 0:
		return func() { s.deleteInForeground(e) }
	default:
		return func() { s.discard(e, &metav1.DeleteOptions{}) }
	}
}

// ownerOf returns nil for an owner that is gone. A reference that cannot be
// looked up proves nothing, so the real collector leaves its holder alone.
func (s *Server) ownerOf(e *entry, ref metav1.OwnerReference) (owner *entry, resolvable bool) {
	res := s.types.byGVK[schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind)]
	if res == nil || res.unmodelled || res.namespaced && !e.res.namespaced {
		return nil, false
	}
	if owner = s.find(res, name{res.scope(e.name.namespace), ref.Name}); owner == nil || owner.object.GetUID() != ref.UID {
		return nil, true
	}
	return owner, true
}

func (s *Server) dependentsOf(e *entry) []*entry {
	set := s.garbage.dependents[e.object.GetUID()]
	var all []*entry
	for _, i := range set.sorted() {
		all = append(all, s.find(i.res, i.name))
	}
	return all
}

func awaitsDependents(o *object) bool {
	return isDeleting(o) && slices.Contains(o.GetFinalizers(), metav1.FinalizerDeleteDependents)
}

func (s *Server) isBlocked(e *entry) bool {
	return slices.ContainsFunc(s.dependentsOf(e), func(d *entry) bool {
		return slices.ContainsFunc(d.object.GetOwnerReferences(), func(ref metav1.OwnerReference) bool {
			return ref.UID == e.object.GetUID() && isSet(ref.BlockOwnerDeletion)
		})
	})
}

func (s *Server) deleteInForeground(e *entry) {
	if slices.ContainsFunc(s.dependentsOf(e), func(d *entry) bool { return awaitsDependents(d.object) }) {
		// This may be a cycle, in which every member would wait for the next.
		s.edit(e, func(o *object) {
			refs := o.GetOwnerReferences()
			for i := range refs {
				refs[i].BlockOwnerDeletion = new(false)
			}
			o.SetOwnerReferences(refs)
		})
	}
	s.discard(s.find(e.res, e.name), propagate(metav1.DeletePropagationForeground))
}

// finishForeground lets an owner go, after starting on the dependents that do not block it.
func (s *Server) finishForeground(e *entry) {
	for _, d := range s.dependentsOf(e) {
		if d = s.find(d.res, d.name); d != nil && !isDeleting(d.object) {
			if do := s.dependentChore(d); do != nil {
				do()
			}
		}
	}
	s.dropFinalizer(e.id, metav1.FinalizerDeleteDependents)
}

func (s *Server) orphanDependents(e *entry) {
	for _, d := range s.dependentsOf(e) {
		s.edit(d, func(o *object) {
			refs := slices.DeleteFunc(o.GetOwnerReferences(), func(ref metav1.OwnerReference) bool { return ref.UID == e.object.GetUID() })
			if len(refs) == 0 {
				refs = nil
			}
			o.SetOwnerReferences(refs)
		})
	}
	s.dropFinalizer(e.id, metav1.FinalizerOrphanDependents)
}

func (s *Server) dropFinalizer(i id, finalizer string) {
	s.edit(s.find(i.res, i.name), func(o *object) {
		setFinalizers(o, slices.DeleteFunc(o.GetFinalizers(), func(f string) bool { return f == finalizer }))
	})
}

// discard deletes an object that is known to be deletable.
func (s *Server) discard(e *entry, options *metav1.DeleteOptions) {
	if _, err := s.deleteEntry(e, options); err != nil {
		panic("fakekube: the garbage collector was refused: " + err.Error())
	}
}

// edit is a write by a built-in controller, which needs no validation.
func (s *Server) edit(e *entry, change func(*object)) {
	o := editable(e.object)
	change(o)
	if isDeleting(o) && !isHeld(e.res, o) {
		s.remove(e)
		return
	}
	s.recordOwnership(&Request{res: e.res, agent: collectorManager}, o, e.object)
	s.store(e.res, e, o)
}
