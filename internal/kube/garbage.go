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

// A garbageIndex tells the garbage collector where it may have work, so that it never has to
// scan every object.
type garbageIndex struct {
	// dependents maps an owner's UID to the objects that have an owner reference to it.
	dependents map[types.UID]idSet
	// candidates are the objects that the collector may have to act on.
	candidates idSet
}

// An idSet is a set of objects. The zero value is ready to use.
type idSet map[objectID]struct{}

func (set *idSet) add(id objectID) {
	if *set == nil {
		*set = idSet{}
	}
	(*set)[id] = struct{}{}
}

// sorted returns the members by group, kind and name, so that they are visited in the same
// order in every run.
func (set *idSet) sorted() []objectID {
	return slices.SortedFunc(maps.Keys(*set), func(a, b objectID) int {
		return cmp.Or(cmp.Compare(a.res.gvk.Group, b.res.gvk.Group), cmp.Compare(a.res.gvk.Kind, b.res.gvk.Kind), a.name.compare(b.name))
	})
}

// trackGarbage updates the garbage index after a change. It adds as candidates all the objects
// that the change may have given the collector work on.
func (s *Server) trackGarbage(change transition) {
	e := cmp.Or(change.next, change.old)
	created, removed := change.old == nil, change.next == nil
	if created || removed || !equalJSON(metadata(change.old.object)["ownerReferences"], metadata(change.next.object)["ownerReferences"]) {
		s.reindexOwners(change)
	}
	if removed || isDeleting(e.object) {
		s.garbage.candidates.add(e.objectID)
		// Dependents are affected when their owner goes, or begins a foreground deletion.
		if removed || inForegroundDeletion(e.object) && !inForegroundDeletion(cmp.Or(change.old, e).object) {
			maps.Copy(s.garbage.candidates, s.garbage.dependents[e.object.GetUID()])
		}
	}
	if removed && e.res.namespaced {
		// A terminating namespace may have become empty.
		s.garbage.candidates.add(objectID{res: s.types.namespaces, name: objectName{name: e.name.namespace}})
	}
}

// reindexOwners replaces an object's old owner references with its new ones in the index. Its
// former owners become candidates, because it may have been blocking their deletion. So does
// the object, because its new owners may not exist.
func (s *Server) reindexOwners(change transition) {
	g := &s.garbage
	if change.old != nil {
		for _, ref := range change.old.object.GetOwnerReferences() {
			delete(g.dependents[ref.UID], change.old.objectID)
			if len(g.dependents[ref.UID]) == 0 {
				delete(g.dependents, ref.UID)
			}
			if owner, _ := s.ownerOf(change.old, ref); owner != nil {
				g.candidates.add(owner.objectID)
			}
		}
	}
	if change.next == nil {
		return
	}
	for _, ref := range change.next.object.GetOwnerReferences() {
		if g.dependents == nil {
			g.dependents = map[types.UID]idSet{}
		}
		set := g.dependents[ref.UID]
		set.add(change.next.objectID)
		g.dependents[ref.UID] = set
		g.candidates.add(change.next.objectID)
	}
}

// GarbagePending reports whether CollectGarbage would do anything.
func (s *Server) GarbagePending() bool {
	for id := range s.garbage.candidates {
		if s.nextCleanup(id) == nil {
			delete(s.garbage.candidates, id)
		}
	}
	return len(s.garbage.candidates) > 0
}

// CollectGarbage runs one pass of the garbage collector and the namespace
// controller. Work that the pass uncovers waits for the next one.
func (s *Server) CollectGarbage() {
	if !s.GarbagePending() {
		return
	}
	for _, id := range s.garbage.candidates.sorted() {
		if step := s.nextCleanup(id); step != nil {
			step()
		}
	}
}

// nextCleanup returns a function that takes the next step which the garbage collector or the
// namespace controller would take for an object, or nil if there is none. It changes nothing
// itself.
func (s *Server) nextCleanup(id objectID) func() {
	e := s.find(id.res, id.name)
	switch {
	case e == nil:
		return nil
	case !isDeleting(e.object):
		return s.dependentCleanup(e)
	case slices.Contains(e.object.GetFinalizers(), metav1.FinalizerOrphanDependents):
		return func() { s.orphanDependents(e) }
	case inForegroundDeletion(e.object) && !s.hasBlockingDependent(e):
		return func() { s.finishForegroundDeletion(e) }
	case e.res.isNamespace():
		return s.namespaceCleanup(e)
	default:
		return nil
	}
}

// dependentCleanup returns the step for an object whose owners are gone or are being deleted
// in the foreground. The step deletes the object if that is true of all its owners, and
// otherwise removes its references to those owners. It is nil if there is nothing to do.
func (s *Server) dependentCleanup(e *entry) func() {
	refs := e.object.GetOwnerReferences()
	var liveOwners []metav1.OwnerReference
	var ownerIsWaiting bool
	for _, ref := range refs {
		owner, resolvable := s.ownerOf(e, ref)
		switch {
		case !resolvable:
			return nil
		case owner != nil && inForegroundDeletion(owner.object):
			ownerIsWaiting = true
		case owner != nil:
			liveOwners = append(liveOwners, ref)
		}
	}
	switch {
	case len(liveOwners) == len(refs), len(liveOwners) == 0 && checkDeletable(e, nil) != nil:
		return nil
	case len(liveOwners) > 0:
		return func() { s.editAsController(e, func(o *object) { o.SetOwnerReferences(liveOwners) }) }
	case ownerIsWaiting && len(s.dependentsOf(e)) > 0:
		return func() { s.deleteInForeground(e) }
	default:
		return func() { s.mustDelete(e, &metav1.DeleteOptions{}) }
	}
}

// ownerOf returns the object that one of e's owner references names, or nil if that is gone.
// resolvable is false if the reference cannot be looked up: its kind is unknown or not
// modelled, or a cluster-scoped object names a namespaced owner. That proves nothing about the
// owner, so the real collector leaves e alone.
func (s *Server) ownerOf(e *entry, ref metav1.OwnerReference) (owner *entry, resolvable bool) {
	res := s.types.byGVK[schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind)]
	if res == nil || res.unmodelled || res.namespaced && !e.res.namespaced {
		return nil, false
	}
	owner = s.find(res, objectName{namespace: res.effectiveNamespace(e.name.namespace), name: ref.Name})
	if owner == nil || owner.object.GetUID() != ref.UID {
		return nil, true
	}
	return owner, true
}

// dependentsOf returns the objects that have an owner reference to e, in a fixed order.
func (s *Server) dependentsOf(e *entry) []*entry {
	set := s.garbage.dependents[e.object.GetUID()]
	var all []*entry
	for _, id := range set.sorted() {
		all = append(all, s.find(id.res, id.name))
	}
	return all
}

// inForegroundDeletion reports whether o is being deleted and must wait for its dependents to
// go first.
func inForegroundDeletion(o *object) bool {
	return isDeleting(o) && slices.Contains(o.GetFinalizers(), metav1.FinalizerDeleteDependents)
}

// hasBlockingDependent reports whether a dependent refers to e with blockOwnerDeletion set.
func (s *Server) hasBlockingDependent(e *entry) bool {
	return slices.ContainsFunc(s.dependentsOf(e), func(d *entry) bool {
		return slices.ContainsFunc(d.object.GetOwnerReferences(), func(ref metav1.OwnerReference) bool {
			return ref.UID == e.object.GetUID() && isTrue(ref.BlockOwnerDeletion)
		})
	})
}

// deleteInForeground passes an owner's foreground deletion on to e, which has dependents of
// its own.
func (s *Server) deleteInForeground(e *entry) {
	if slices.ContainsFunc(s.dependentsOf(e), func(d *entry) bool { return inForegroundDeletion(d.object) }) {
		// The owner references may form a cycle, in which every member would wait for the
		// next for ever. To break it, e stops blocking its owners.
		s.editAsController(e, func(o *object) {
			refs := o.GetOwnerReferences()
			for i := range refs {
				refs[i].BlockOwnerDeletion = new(false)
			}
			o.SetOwnerReferences(refs)
		})
	}
	s.mustDelete(s.find(e.res, e.name), withPropagation(metav1.DeletePropagationForeground))
}

// finishForegroundDeletion removes the foreground finalizer from an owner that no dependent
// blocks. It first starts the cleanup of the remaining dependents.
func (s *Server) finishForegroundDeletion(e *entry) {
	for _, listed := range s.dependentsOf(e) {
		// Each dependent is looked up again, in case an earlier step has changed it.
		d := s.find(listed.res, listed.name)
		if d == nil || isDeleting(d.object) {
			continue
		}
		if step := s.dependentCleanup(d); step != nil {
			step()
		}
	}
	s.dropFinalizer(e.objectID, metav1.FinalizerDeleteDependents)
}

// orphanDependents removes every owner reference to e, and then e's orphan finalizer.
func (s *Server) orphanDependents(e *entry) {
	for _, d := range s.dependentsOf(e) {
		s.editAsController(d, func(o *object) {
			refs := slices.DeleteFunc(o.GetOwnerReferences(), func(ref metav1.OwnerReference) bool { return ref.UID == e.object.GetUID() })
			if len(refs) == 0 {
				refs = nil
			}
			o.SetOwnerReferences(refs)
		})
	}
	s.dropFinalizer(e.objectID, metav1.FinalizerOrphanDependents)
}

func (s *Server) dropFinalizer(id objectID, finalizer string) {
	s.editAsController(s.find(id.res, id.name), func(o *object) {
		setFinalizers(o, slices.DeleteFunc(o.GetFinalizers(), func(f string) bool { return f == finalizer }))
	})
}

// mustDelete deletes an object that is known to be deletable, and panics if it is not.
func (s *Server) mustDelete(e *entry, options *metav1.DeleteOptions) {
	if _, err := s.deleteEntry(e, options); err != nil {
		panic("kube: the garbage collector was refused: " + err.Error())
	}
}

// editAsController changes an object on behalf of a built-in controller, without validation.
// change gets a shallow copy. An object that is being deleted is removed once it has no
// finalizer left.
func (s *Server) editAsController(e *entry, change func(*object)) {
	o := shallowCopy(e.object)
	change(o)
	if isDeleting(o) && !hasFinalizers(e.res, o) {
		s.remove(e)
		return
	}
	s.recordOwnership(&Request{res: s.types.versionOf(e), userAgent: collectorManager}, o, e.object)
	s.store(e.res, e, o)
}
