package iteration

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/kube"
)

// A managedObject is an object whose changes go into the history. Most stand for cloud resources.
type managedObject struct {
	key kube.Key
	// kind is nil for a supporting object: a Secret, ConfigMap or Namespace of the workload, or a child
	// of an undescribed kind that its parent counts.
	kind Kind
	// stored is the object as it was last stored, and state what the history last recorded of it.
	stored   *unstructured.Unstructured
	state    history.Object
	versions []objectVersion
	// madeByController is false for what a user, or a user's backup, made.
	madeByController bool
	// parent is the object's owner, or else the object for which the controller made it.
	parent history.Ref
	// specChanges is history.Object.Edits, and edits counts those of the edit fault.
	specChanges, edits int
	// searches and secrets are what its kind looked at, outside the object, when it last read it.
	searches []func(fakecloud.Resource) bool
	secrets  []kube.Key
}

// An objectVersion is an object as it was stored from a time on.
type objectVersion struct {
	at     time.Duration
	object *unstructured.Unstructured
}

// onChange is called by the API server after each write.
func (c *cluster) onChange(change kube.Change) {
	c.planGarbageCollection()
	o := cmp.Or(change.New, change.Old)
	key := c.world.target.Types.KeyOf(o)
	c.world.noteWrite(key, change.New)
	if m := c.follow(o, key, change.Old == nil); m != nil {
		c.noteChange(m, change)
		if c.writer.isController {
			c.world.noteShape(o)
		}
	}
	c.rereadAfterChangeTo(key)
	c.planStandIns(key, change)
}

// follow returns the entry for an object, and adds one if it is new. It returns nil for an object that
// is not followed. If findings could not tell it from another object, it also ends the iteration.
func (c *cluster) follow(o *unstructured.Unstructured, key kube.Key, isNew bool) *managedObject {
	ref := refOf(o)
	m := c.managedByRef[ref]
	if m != nil && m.key == key {
		return m
	}
	kind := c.world.target.Kinds[schema.GroupKind{Group: key.Group, Kind: key.Kind}]
	parent := c.ownerOf(o)
	if isNew && c.writer.madeFor != ref {
		parent = cmp.Or(parent, c.writer.madeFor)
	}
	switch {
	case kind == nil && !c.world.workload.made(key) && !c.countsChildren(parent, key.Kind):
		return nil
	case m != nil:
		c.world.refuse(fmt.Errorf("the groups %q and %q both have a %s, and findings could not tell them apart: rename one", m.key.Group, key.Group, ref))
		return nil
	}
	m = &managedObject{key: key, kind: kind, parent: parent, madeByController: c.writer.isController}
	// A restore drops owner references, so only a child that never had any is still the controller's to remove.
	if old := c.beingRestored; old != nil && old.key == key && len(old.stored.GetOwnerReferences()) == 0 {
		m.parent, m.madeByController = old.parent, old.madeByController
	}
	c.beingRestored = nil
	c.managedByRef[ref] = m
	c.managed = append(c.managed, m)
	return m
}

// countsChildren reports whether an object says how many children of a kind it wants.
func (c *cluster) countsChildren(parent history.Ref, kind string) bool {
	m := c.managedByRef[parent]
	if m == nil {
		return false
	}
	_, counts := m.state.Children[kind]
	return counts
}

// ownerOf returns the nearest of an object's owners, and of theirs, that is followed or is a fixture. A controlling
// owner comes before others. The result is the zero Ref if there is none.
func (c *cluster) ownerOf(o *unstructured.Unstructured) history.Ref {
	// Owner references can form a circle.
	const maxVisits = 16
	queue := []*unstructured.Unstructured{o}
	for i := 0; i < len(queue) && i < maxVisits; i++ {
		owners := queue[i].GetOwnerReferences()
		if controller := metav1.GetControllerOf(queue[i]); controller != nil {
			owners = slices.Insert(owners, 0, *controller)
		}
		for _, owner := range owners {
			group := schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).Group
			stored := c.server.Get(kube.Key{Group: group, Kind: owner.Kind, Namespace: queue[i].GetNamespace(), Name: owner.Name})
			if stored == nil {
				continue
			}
			if ref := refOf(stored); c.managedByRef[ref] != nil || c.world.target.hasLastingFixture(ref) {
				return ref
			}
			queue = append(queue, stored)
		}
	}
	return history.Ref{}
}

// noteChange takes in a write to an object that is followed.
func (c *cluster) noteChange(m *managedObject, change kube.Change) {
	m.stored = cmp.Or(change.New, change.Old)
	m.parent = cmp.Or(c.ownerOf(m.stored), m.parent)
	if c.keepVersions {
		m.versions = append(m.versions, objectVersion{at: c.world.sim.Now(), object: m.stored})
	}
	// A deletion raises the generation too.
	specChanged := change.Old != nil && change.Old.GetGeneration() != m.stored.GetGeneration() && !isDeleting(m.stored)
	if specChanged && c.writer.madeFor != m.state.Ref {
		m.specChanges++
	}
	gone := change.New == nil
	c.recordState(m, c.writer.name, gone)
	if m.state.Unsynced {
		c.world.noteConditionMessage(m)
	}
	if gone {
		c.forget(m)
	}
}

func isDeleting(o *unstructured.Unstructured) bool {
	timestamp, _, _ := unstructured.NestedFieldNoCopy(o.Object, "metadata", "deletionTimestamp")
	return timestamp != nil
}

// recordState reads an object. If something that the checks look at has changed, it records the new state as the work of by.
func (c *cluster) recordState(m *managedObject, by string, gone bool) {
	state := history.Object{Supporting: true, NoResource: true, Ready: true}
	if m.kind != nil {
		m.searches, m.secrets = nil, nil
		state = m.kind.Read(m.stored, surroundings{cluster: c, of: m})
		// What an object wants may also be in its labels or annotations, which leave the generation alone.
		if by == history.User && m.state.Ref.Name != "" && m.specChanges == m.state.Edits && !wantTheSame(&m.state, &state) {
			m.specChanges++
		}
		state.Edits = m.specChanges
	}
	state.Ref = refOf(m.stored)
	state.Parent = m.parent
	state.Lasting = state.Lasting || c.world.target.hasLastingFixture(m.parent)
	state.Deleting = isDeleting(m.stored)
	state.Gone = gone
	c.world.workload.fillInSet(m.key, &state)
	if !reflect.DeepEqual(&state, &m.state) {
		m.state = state
		c.world.sim.Record(history.Event{By: by, Object: &state})
	}
}

// wantTheSame reports whether two states of an object ask for the same of its resources.
func wantTheSame(a, b *history.Object) bool {
	return maps.Equal(a.Wants, b.Wants) && slices.EqualFunc(a.Parts, b.Parts, func(x, y history.Part) bool { return maps.Equal(x.Wants, y.Wants) })
}

// hasLastingFixture reports whether an object is a fixture that stands for no cloud resource, and so is never deleted.
func (t *Target) hasLastingFixture(ref history.Ref) bool {
	return ref.Name != "" && slices.ContainsFunc(t.Fixtures, func(f *unstructured.Unstructured) bool {
		return f.GetKind() == ref.Kind && f.GetName() == ref.Name && t.Kinds[f.GroupVersionKind().GroupKind()] == nil
	})
}

// forget drops an object that is gone. The workload may then replace it, unless a restore is about to bring it back.
func (c *cluster) forget(m *managedObject) {
	delete(c.managedByRef, m.state.Ref)
	isIt := func(other *managedObject) bool { return other == m }
	c.managed = slices.DeleteFunc(c.managed, isIt)
	c.searchers = slices.DeleteFunc(c.searchers, isIt)
	c.secretReaders = slices.DeleteFunc(c.secretReaders, isIt)
	if c.writer.name == history.Backup {
		c.beingRestored = m
	} else {
		c.world.workload.objectGone(m.key)
	}
}
