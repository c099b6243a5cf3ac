package iteration

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// touched is the annotation that a conflict fault's other writer counts up.
const touched = "soaksim.io/touched"

func (w *world) actors() map[scenarios.FaultKind]inject.Actor {
	return map[scenarios.FaultKind]inject.Actor{
		scenarios.Crash:      w.onProcess(w.crash),
		scenarios.Stop:       w.onProcess(w.stop),
		scenarios.Pause:      w.onProcess(w.pause),
		scenarios.ClockStep:  w.onProcess(func(r *replica, f inject.Firing) { r.clock.Step(f.Length) }),
		scenarios.WatchBreak: w.onProcess(w.breakWatches),
		scenarios.Conflict:   w.conflict,
		scenarios.Drift:      w.onResource(w.cloud.CanDrift, w.cloud.Drift),
		scenarios.Vanish:     w.onResource(w.cloud.CanVanish, w.cloud.Vanish),
		scenarios.Edit:       w.onObject(notDeleting, w.edit),
		scenarios.Delete:     w.onObject(notDeleting, w.delete),
		scenarios.Rewrite:    w.onObject(w.canRewrite, w.rewrite),
		scenarios.ClearHalt:  w.onObject(w.isHalted, w.clearHalt),
		scenarios.Restore:    w.restore,
	}
}

// must ends the iteration if the API server refused one of the simulator's own writes.
func (w *world) must(err error) {
	if err != nil {
		w.fail(result.SetupFailed, fmt.Errorf("the API server refused a write by %s: %w", w.cluster.writer, err))
	}
}

// victims returns the objects that a firing may strike.
func (w *world) victims(f inject.Firing) []*managed {
	if f.Call == nil {
		return slices.DeleteFunc(slices.Clone(w.cluster.live), func(m *managed) bool { return !inject.Names(f.Object, m.state.Ref) })
	}
	if m := w.cluster.byRef[f.Call.For]; m != nil {
		return []*managed{m}
	}
	return nil
}

// onObject aims a fault at an object that is fit for it.
func (w *world) onObject(fit func(*managed, inject.Firing) bool, act func(*managed, inject.Firing)) inject.Actor {
	return func(f inject.Firing) (func(), history.Ref) {
		victims := slices.DeleteFunc(w.victims(f), func(m *managed) bool { return !fit(m, f) })
		if len(victims) == 0 {
			return nil, history.Ref{}
		}
		m := victims[w.sim.Pick(f.Key+".object", "", len(victims))]
		return func() { act(m, f) }, m.state.Ref
	}
}

// onResource aims a fault at a resource that an object records, or that the call under way makes.
func (w *world) onResource(fit func(fakecloud.Key) bool, act func(fakecloud.Key)) inject.Actor {
	recorded := func(m *managed) (fakecloud.Key, bool) {
		for _, id := range m.state.IDs {
			for _, kind := range w.target.Resources {
				if k := (fakecloud.Key{Kind: kind.Name, ID: id}); cmp.Or(m.state.ResourceKind, k.Kind) == k.Kind && fit(k) {
					return k, true
				}
			}
		}
		return fakecloud.Key{}, false
	}
	return w.onObject(func(m *managed, f inject.Firing) bool {
		_, ok := recorded(m)
		return ok || (f.Call != nil && f.Call.Op == history.CloudCreate && f.When != scenarios.Before)
	}, func(m *managed, f inject.Firing) {
		k, ok := recorded(m)
		if f.Call != nil && f.Call.Op == history.CloudCreate && f.When != scenarios.Before {
			k = fakecloud.Key{Kind: f.Call.Kind, ID: f.Call.Name}
			ok = fit(k)
		}
		if ok {
			act(k)
		}
	})
}

func notDeleting(m *managed, _ inject.Firing) bool { return !m.state.Deleting }

func (w *world) edit(m *managed, _ inject.Firing) {
	m.edits++
	w.must(w.cluster.modify(history.User, m.key, func(o *unstructured.Unstructured) { m.kind.Edit(o, m.edits) }))
}

func (w *world) delete(m *managed, _ inject.Firing) { w.must(w.cluster.remove(history.User, m.key)) }

func (w *world) canRewrite(m *managed, f inject.Firing) bool {
	// The call that a fault follows may be the very one that writes the annotation.
	key := cmp.Or(f.Annotation, history.ExternalName)
	return w.cluster.server.Get(m.key).GetAnnotations()[key] != f.Value || (f.Call != nil && slices.Contains(f.Call.Sets, key))
}

func (w *world) rewrite(m *managed, f inject.Firing) {
	w.must(w.cluster.modify(history.OtherWriter, m.key, func(o *unstructured.Unstructured) {
		annotate(o, cmp.Or(f.Annotation, history.ExternalName), f.Value)
	}))
}

func (w *world) isHalted(m *managed, _ inject.Firing) bool {
	halted, _ := w.current().Halted(m.state.Ref)
	return halted
}

func (w *world) clearHalt(m *managed, f inject.Firing) {
	_, id := w.current().Halted(m.state.Ref)
	w.must(w.cluster.modify(history.Human, m.key, func(o *unstructured.Unstructured) {
		if id != "" && !f.Careless && !m.kind.Record(o, id) {
			w.refuse(fmt.Errorf("a careful clear-halt must record an ID on %s: give its Kind an Annotation or a Field", m.state.Ref))
		}
		annotate(o, history.CreatePending, "")
		// Controllers that follow Crossplane do not wake for the pending stamp alone.
		touch(o)
	}))
}

func (w *world) conflict(f inject.Firing) (func(), history.Ref) {
	key := w.cluster.arriving
	writes := []history.Op{history.KubeUpdate, history.KubePatch, history.KubeStatus, history.KubeDelete}
	if !slices.Contains(writes, f.Call.Op) || w.cluster.server.Get(key) == nil {
		return nil, history.Ref{}
	}
	return func() { w.must(w.cluster.modify(history.OtherWriter, key, touch)) }, history.Ref{}
}

func touch(o *unstructured.Unstructured) {
	n, _ := strconv.Atoi(o.GetAnnotations()[touched])
	annotate(o, touched, strconv.Itoa(n+1))
}

// annotate sets an annotation, or removes it if value is empty.
func annotate(o *unstructured.Unstructured, key, value string) {
	if value == "" {
		unstructured.RemoveNestedField(o.Object, "metadata", "annotations", key)
		return
	}
	_ = unstructured.SetNestedField(o.Object, value, "metadata", "annotations", key) // A stored object's metadata is a map.
}
