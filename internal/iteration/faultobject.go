package iteration

import (
	"time"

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

func (o storedObject) Delete(by string) { o.world.failIfRefused(o.world.cluster.delete(by, o.key)) }

// A faultObject shows an object that stands for a cloud resource to faults. It implements fault.Object.
type faultObject struct {
	storedObject
	managed *managedObject
}

func (o faultObject) State() history.Object { return o.managed.state }
func (o faultObject) PendingStamp() string  { return o.managed.kind.PendingStamp() }

func (o faultObject) Annotation(key string) string {
	stored := o.world.cluster.server.Get(o.key)
	if stored == nil {
		return ""
	}
	return stored.GetAnnotations()[key]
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
			if state.CanRecord(&o.managed.state, kind.Name) {
				keys = append(keys, fakecloud.Key{Kind: kind.Name, ID: id})
			}
		}
	}
	return keys
}

// Halt reports whether the controller has left the object for a human, as fault.Object describes.
func (o faultObject) Halt() (halted bool, unrecordedID string) {
	halt, halted := o.world.state().HaltOf(o.managed.state.Ref)
	if len(halt.Unrecorded) > 0 {
		unrecordedID = halt.Unrecorded[0].ID
	}
	return halted, unrecordedID
}

func (o faultObject) EditSpec() {
	m := o.managed
	m.edits++
	o.world.failIfRefused(o.world.cluster.update(history.User, o.key, func(u *unstructured.Unstructured) { m.kind.Edit(u, m.edits) }))
}

func (o faultObject) RecordID(m fault.Manifest, id string) bool {
	return o.managed.kind.RecordID(&unstructured.Unstructured{Object: m.UnstructuredContent()}, id)
}
