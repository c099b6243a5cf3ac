package iteration

import (
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/internal/kube"
)

// A storedObject lets faults write to whatever object is stored under a key. It implements
// fault.StoredObject, which documents its methods.
type storedObject struct {
	world *world
	key   kube.Key
}

func (o storedObject) Update(by string, change func(fault.Manifest)) {
	o.world.failIfRefused(o.world.cluster.update(by, o.key, func(u *unstructured.Unstructured) { change(u) }))
}

func (o storedObject) Delete(by string) {
	o.world.failIfRefused(o.world.cluster.delete(by, o.key, metav1.DeletePropagationBackground))
}

// A faultObject shows an object that stands for a cloud resource to faults. It implements fault.Object.
type faultObject struct {
	storedObject
	managed *managedObject
}

func (o faultObject) State() history.Object { return o.managed.state }
func (o faultObject) PendingStamp() string  { return o.managed.kind.PendingStamp() }

func (o faultObject) Text(path ...string) string {
	text, _, _ := unstructured.NestedString(o.managed.stored.Object, path...)
	return text
}

func (o faultObject) SetText(by string, path []string, value string) {
	var err error
	o.Update(by, func(m fault.Manifest) {
		if value == "" {
			unstructured.RemoveNestedField(m.UnstructuredContent(), path...)
		} else {
			err = unstructured.SetNestedField(m.UnstructuredContent(), value, path...)
		}
	})
	if err != nil || (value != "" && !o.managed.state.Gone && o.Text(path...) != value) {
		o.world.refuse(fmt.Errorf("a rewrite cannot set %s on %s, whose schema has no such text field", strings.Join(path, "."), o.managed.state.Ref))
	}
}

func (o faultObject) DeleteAsUser()               { o.world.workload.delete(o.key) }
func (o faultObject) Replace(after time.Duration) { o.world.workload.replace(o.key, after) }

func (o faultObject) InLiveSet() bool { return o.liveSet() != nil }

func (o faultObject) DeleteSet() {
	if set := o.liveSet(); set != nil {
		o.world.workload.deleteSet(set)
	}
}

func (o faultObject) ReplaceSet(after time.Duration) {
	if set := o.liveSet(); set != nil {
		o.world.workload.replaceSet(set, after)
	}
}

// liveSet returns the set that InLiveSet looks for, or nil.
func (o faultObject) liveSet() *objectSet {
	now := o.world.state()
	number := now.SetOf(now.Object(o.managed.state.Ref))
	if number == 0 || o.world.workload.sets[number-1].ending {
		return nil
	}
	return o.world.workload.sets[number-1]
}

func (o faultObject) VersionAt(at time.Duration) fault.Manifest {
	object := o.managed.versions[0].object
	for _, version := range o.managed.versions {
		if version.at <= at {
			object = version.object
		}
	}
	return object.DeepCopy()
}

func (o faultObject) Resources() []fakecloud.Key {
	var keys []fakecloud.Key
	for _, id := range o.managed.state.IDs {
		for _, kind := range o.world.target.Resources {
			if state.Records(&o.managed.state, kind.Name, id) {
				keys = append(keys, fakecloud.Key{Kind: kind.Name, ID: id})
			}
		}
	}
	return keys
}

func (o faultObject) IsHalted() bool {
	now := o.world.state()
	object := now.Object(o.managed.state.Ref)
	halted := now.IsHalted(object)
	if halted && !object.Incomplete() {
		o.world.refuse(fmt.Errorf("a clear-halt removes the pending stamp, and cannot release %s, which shows its halt in another way", object.Ref))
	}
	return halted
}

func (o faultObject) UnrecordedID() string {
	for _, halt := range o.world.state().Halts() {
		if halt.Ref == o.managed.state.Ref && len(halt.Unrecorded) > 0 {
			return halt.Unrecorded[0].ID
		}
	}
	return ""
}

func (o faultObject) EditSpec() {
	m := o.managed
	m.edits++
	o.world.failIfRefused(o.world.cluster.update(history.User, o.key, func(u *unstructured.Unstructured) { m.kind.Edit(u, m.edits) }))
}

func (o faultObject) RecordID(m fault.Manifest, id string) bool {
	return o.managed.kind.RecordID(&unstructured.Unstructured{Object: m.UnstructuredContent()}, id)
}
