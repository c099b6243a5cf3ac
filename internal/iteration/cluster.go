package iteration

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/kube"
	"github.com/soaksim/soaksim/scenarios"
)

var collectionDelay = scenarios.Between(10*time.Millisecond, 200*time.Millisecond)

// A cluster is the API server, and the record of the managed objects in it.
type cluster struct {
	w      *world
	server *kube.Server
	// writer is who is behind the write under way.
	writer string
	// arriving is the object that the call under way addresses.
	arriving kube.Key
	// live holds the managed objects that exist, oldest first.
	live  []*managed
	byRef map[history.Ref]*managed
	// keepVersions is set when a fault may need a backup.
	keepVersions bool
	collecting   bool
	// restless is when the last watch event so far will have arrived.
	restless time.Duration
}

// managed is an object that stands for a cloud resource.
type managed struct {
	key      kube.Key
	kind     Kind
	state    history.Object
	versions []version
	edits    int
}

type version struct {
	at     time.Duration
	object *unstructured.Unstructured
}

func newCluster(w *world) *cluster {
	c := &cluster{w: w, byRef: map[history.Ref]*managed{}}
	c.keepVersions = slices.ContainsFunc(w.spec.Faults, func(f scenarios.Fault) bool { return f.Kind == scenarios.Restore })
	c.server = kube.New(w.target.Types, kube.Config{
		Now:      time.Now,
		Random:   func(what string) uint64 { return w.sim.Bits("kube", what) },
		OnChange: c.changed,
		Unowned:  !w.owned,
	})
	return c
}

func refOf(o *unstructured.Unstructured) history.Ref {
	return history.Ref{Kind: o.GetKind(), Namespace: o.GetNamespace(), Name: o.GetName()}
}

func keyOf(o *unstructured.Unstructured) kube.Key {
	return kube.Key{Group: o.GroupVersionKind().Group, Kind: o.GetKind(), Namespace: o.GetNamespace(), Name: o.GetName()}
}

func (c *cluster) changed(change kube.Change) {
	c.planCollection()
	o := cmp.Or(change.New, change.Old)
	kind := c.w.target.Kinds[o.GroupVersionKind().GroupKind()]
	if kind == nil {
		return
	}
	state := kind.Read(o)
	state.Ref, state.Gone = refOf(o), change.New == nil
	c.w.work.place(&state)

	m := c.byRef[state.Ref]
	if m == nil {
		m = &managed{key: keyOf(o), kind: kind}
		c.byRef[state.Ref] = m
		c.live = append(c.live, m)
	} else if key := keyOf(o); key != m.key {
		c.w.refuse(fmt.Errorf("the groups %q and %q both have a %s, and findings could not tell them apart: rename one", m.key.Group, key.Group, state.Ref))
		return
	}
	if c.keepVersions {
		m.versions = append(m.versions, version{c.w.sim.Now(), o})
	}
	if !reflect.DeepEqual(&state, &m.state) {
		m.state = state
		c.w.sim.Record(history.Event{By: c.writer, Object: &state})
	}
	if state.Gone {
		delete(c.byRef, state.Ref)
		c.live = slices.DeleteFunc(c.live, func(other *managed) bool { return other == m })
		if c.writer != history.Backup {
			c.w.work.went(state.Ref)
		}
	}
}

// planCollection looks for garbage once the write under way is complete.
func (c *cluster) planCollection() {
	if c.collecting {
		return
	}
	c.collecting = true
	c.w.sim.After(0, func() {
		if c.collecting = c.server.GarbagePending(); !c.collecting {
			return
		}
		c.w.sim.After(c.w.sim.Draw("garbage", "", collectionDelay), func() {
			c.collecting, c.writer = false, history.GarbageCollector
			c.server.CollectGarbage()
			c.planCollection()
		})
	})
}

func (c *cluster) atRest() bool { return !c.collecting && c.w.sim.Now() >= c.restless }

// arrive completes the record of a call.
func (c *cluster) arrive(r *kube.Request, call *history.Call) {
	c.arriving = kube.Key{Group: r.Group, Kind: r.Kind, Namespace: r.Namespace, Name: r.Name}
	if call.Op == history.KubeUpdate || call.Op == history.KubePatch || call.Op == history.KubeCreate {
		call.Sets = c.server.Sets(r)
	}
	m := c.byRef[history.Ref{Kind: r.Kind, Namespace: r.Namespace, Name: r.Name}]
	if call.For == (history.Ref{}) && m != nil && m.key == c.arriving {
		call.For = m.state.Ref
	}
}

// resolve gives a kind to the request of a controller that was set up without one.
func (c *cluster) resolve(ref history.Ref) history.Ref {
	if ref.Kind != "" {
		return ref
	}
	for _, m := range c.live {
		if m.key.Namespace == ref.Namespace && m.key.Name == ref.Name {
			return m.state.Ref
		}
	}
	return ref
}

func (c *cluster) create(by string, o *unstructured.Unstructured) error {
	c.writer = by
	created, err := c.server.Create(o)
	if status, ok := o.Object["status"]; ok && err == nil && created.Object["status"] == nil {
		created = created.DeepCopy()
		created.Object["status"] = status
		_, err = c.server.UpdateStatus(created)
	}
	return err
}

// modify changes an object, and its status, if it exists.
func (c *cluster) modify(by string, key kube.Key, change func(*unstructured.Unstructured)) error {
	stored := c.server.Get(key)
	if stored == nil {
		return nil
	}
	o := stored.DeepCopy()
	change(o)
	c.writer = by
	updated, err := c.server.Update(o)
	if err != nil || reflect.DeepEqual(updated.Object["status"], o.Object["status"]) || c.server.Get(key) == nil {
		return err
	}
	o.SetResourceVersion(updated.GetResourceVersion())
	_, err = c.server.UpdateStatus(o)
	return err
}

// remove asks for an object's deletion, if it exists.
func (c *cluster) remove(by string, key kube.Key) error {
	if c.server.Get(key) == nil {
		return nil
	}
	c.writer = by
	return c.server.Delete(key)
}

func (c *cluster) snapshot() []*unstructured.Unstructured {
	objects := make([]*unstructured.Unstructured, len(c.live))
	for i, m := range c.live {
		objects[i] = c.server.Get(m.key).DeepCopy()
	}
	return objects
}
