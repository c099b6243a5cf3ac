package iteration

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/scenarios"
)

// restore kills every process and makes each managed object anew from a backup.
// An object that is being deleted is left alone, as backup tools leave it out.
func (w *world) restore(f inject.Firing) (func(), history.Ref) {
	if !slices.ContainsFunc(w.cluster.live, func(m *managed) bool { return !m.state.Deleting }) {
		return nil, history.Ref{}
	}
	return func() {
		for _, r := range w.fleet.running() {
			w.fleet.end(r, history.Crashed)
		}
		for _, m := range slices.Clone(w.cluster.live) {
			if !m.state.Deleting {
				w.restoreObject(m, f)
			}
		}
	}, history.Ref{}
}

func (w *world) restoreObject(m *managed, f inject.Firing) {
	c := w.cluster
	backup := m.versions[0].object
	for _, v := range m.versions {
		if v.at <= w.sim.Now()-f.Age {
			backup = v.object
		}
	}
	backup = backup.DeepCopy()
	for _, field := range []string{"uid", "resourceVersion", "creationTimestamp", "generation", "managedFields", "ownerReferences"} {
		unstructured.RemoveNestedField(backup.Object, "metadata", field)
	}
	status, hadStatus := backup.Object["status"]
	if f.Status != scenarios.StatusKept {
		delete(backup.Object, "status")
	}

	w.must(c.modify(history.Backup, m.key, func(o *unstructured.Unstructured) { o.SetFinalizers(nil) }))
	w.must(c.remove(history.Backup, m.key))
	w.must(c.create(history.Backup, backup))
	if f.Status == scenarios.StatusLate && hadStatus {
		w.busyUntil = max(w.busyUntil, w.sim.Now()+f.Length+1)
		w.sim.After(f.Length, func() {
			w.must(c.modify(history.Backup, m.key, func(o *unstructured.Unstructured) { o.Object["status"] = status }))
		})
	}
}
