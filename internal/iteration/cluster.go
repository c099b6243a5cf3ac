package iteration

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/internal/kube"
	"github.com/soaksim/soaksim/scenarios"
)

// garbageCollectionDelay is how long the garbage collector takes to react to a write.
var garbageCollectionDelay = scenarios.Between(10*time.Millisecond, 200*time.Millisecond)

// A cluster is the API server of an iteration. It follows the objects that stand for cloud
// resources, and records their changes in the history.
type cluster struct {
	world  *world
	server *kube.Server
	// writer is the process or actor behind the write that is being served.
	writer string
	// addressed is the object that the latest call to arrive is about.
	addressed kube.Key
	// managed holds the existing objects that stand for cloud resources, oldest first.
	managed      []*managedObject
	managedByRef map[history.Ref]*managedObject
	// keepVersions is set if a fault may need the past versions of an object.
	keepVersions      bool
	collectionPlanned bool
	// watchesBusyUntil is a time by which every watch event so far will have been delivered.
	watchesBusyUntil time.Duration
}

// A managedObject is an object that stands for a cloud resource.
type managedObject struct {
	key  kube.Key
	kind Kind
	// state is what the history last recorded of it.
	state    history.Object
	versions []objectVersion
	// edits counts the user's changes to its spec.
	edits int
}

// An objectVersion is an object as it was stored from a time on.
type objectVersion struct {
	at     time.Duration
	object *unstructured.Unstructured
}

func newCluster(w *world) *cluster {
	c := &cluster{world: w, managedByRef: map[history.Ref]*managedObject{}}
	c.keepVersions = slices.ContainsFunc(w.spec.Faults, func(f scenarios.Fault) bool { return inject.KindOf(f).NeedsOldVersions })
	c.server = kube.New(w.target.Types, kube.Config{
		Now:               time.Now,
		Random:            func(what string) uint64 { return w.sim.Bits("kube", what) },
		OnChange:          c.onChange,
		OmitManagedFields: !w.tracksFieldOwners,
	})
	return c
}

func refOf(o *unstructured.Unstructured) history.Ref {
	return history.Ref{Kind: o.GetKind(), Namespace: o.GetNamespace(), Name: o.GetName()}
}

func keyOf(o *unstructured.Unstructured) kube.Key {
	return kube.Key{Group: o.GroupVersionKind().Group, Kind: o.GetKind(), Namespace: o.GetNamespace(), Name: o.GetName()}
}

// onChange is called by the API server after each write. If the object stands for a cloud
// resource, and something that the checks look at has changed, it records the new state.
func (c *cluster) onChange(change kube.Change) {
	c.planGarbageCollection()
	o := cmp.Or(change.New, change.Old)
	kind := c.world.target.Kinds[o.GroupVersionKind().GroupKind()]
	if kind == nil {
		return
	}
	m := c.follow(o, kind)
	if m == nil {
		return
	}
	if c.keepVersions {
		m.versions = append(m.versions, objectVersion{at: c.world.sim.Now(), object: o})
	}
	state := kind.Read(o)
	state.Ref = refOf(o)
	state.Gone = change.New == nil
	c.world.workload.fillInSet(&state)
	if !reflect.DeepEqual(&state, &m.state) {
		m.state = state
		c.world.sim.Record(history.Event{By: c.writer, Object: &state})
	}
	if state.Gone {
		c.forget(m)
	}
}

// follow returns the entry for an object, and adds one if it is new. If findings could not
// tell it from another object, it ends the iteration and returns nil.
func (c *cluster) follow(o *unstructured.Unstructured, kind Kind) *managedObject {
	ref, key := refOf(o), keyOf(o)
	m := c.managedByRef[ref]
	if m == nil {
		m = &managedObject{key: key, kind: kind}
		c.managedByRef[ref] = m
		c.managed = append(c.managed, m)
	}
	if m.key != key {
		c.world.refuse(fmt.Errorf("the groups %q and %q both have a %s, and findings could not tell them apart: rename one", m.key.Group, key.Group, ref))
		return nil
	}
	return m
}

// forget drops an object that is gone. The workload may then replace it, unless a restore is about to bring it back.
func (c *cluster) forget(m *managedObject) {
	delete(c.managedByRef, m.state.Ref)
	c.managed = slices.DeleteFunc(c.managed, func(other *managedObject) bool { return other == m })
	if c.writer != history.Backup {
		c.world.workload.objectGone(m.state.Ref)
	}
}

// planGarbageCollection looks for garbage once the write under way is complete. If there is
// some, it collects that a little later, and then looks again.
func (c *cluster) planGarbageCollection() {
	if c.collectionPlanned {
		return
	}
	c.collectionPlanned = true
	s := c.world.sim
	s.After(0, func() {
		c.collectionPlanned = c.server.GarbagePending()
		if !c.collectionPlanned {
			return
		}
		s.After(s.Draw("garbage", "", garbageCollectionDelay), func() {
			c.collectionPlanned = false
			c.writer = history.GarbageCollector
			c.server.CollectGarbage()
			c.planGarbageCollection()
		})
	})
}

// atRest reports whether no garbage is waiting to be collected, and no watch event to be delivered.
func (c *cluster) atRest() bool {
	return !c.collectionPlanned && c.world.sim.Now() >= c.watchesBusyUntil
}

// completeRecord fills in what is known of a call only when it arrives: the annotations that it
// would change and, if its context did not say, the object that it is for.
func (c *cluster) completeRecord(r *kube.Request, call *history.Call) {
	c.addressed = kube.Key{Group: r.Group, Kind: r.Kind, Namespace: r.Namespace, Name: r.Name}
	if call.Op == history.KubeUpdate || call.Op == history.KubePatch || call.Op == history.KubeCreate {
		call.Sets = c.server.ChangedAnnotations(r)
	}
	m := c.managedByRef[history.Ref{Kind: r.Kind, Namespace: r.Namespace, Name: r.Name}]
	if call.For == (history.Ref{}) && m != nil && m.key == c.addressed {
		call.For = m.state.Ref
	}
}

// fillInKind completes the name of an object that is being reconciled. A controller that was
// set up without a kind gives only a namespace and a name.
func (c *cluster) fillInKind(ref history.Ref) history.Ref {
	if ref.Kind != "" {
		return ref
	}
	for _, m := range c.managed {
		if m.key.Namespace == ref.Namespace && m.key.Name == ref.Name {
			return m.state.Ref
		}
	}
	return ref
}

// copyObjects returns a copy of each existing object that stands for a cloud resource.
func (c *cluster) copyObjects() []*unstructured.Unstructured {
	objects := make([]*unstructured.Unstructured, len(c.managed))
	for i, m := range c.managed {
		objects[i] = c.server.Get(m.key).DeepCopy()
	}
	return objects
}
