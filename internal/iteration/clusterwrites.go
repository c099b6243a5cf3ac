package iteration

import (
	"maps"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/internal/kube"
)

// These are the writes of the simulator's own actors, such as the user. They take no time and
// meet no fault. In each, by is the actor whom the history names for the write.

// create stores a new object. The API server drops the status of a new object, so any that it has is written in a second step.
func (c *cluster) create(by string, o *unstructured.Unstructured) error {
	c.writer = writer{name: by}
	created, err := c.server.Create(o)
	status, hasStatus := o.Object["status"]
	if err != nil || !hasStatus {
		return err
	}
	if c.world.target.Types.IsStoredOnly(o.GroupVersionKind().GroupKind()) {
		return c.addToStatus(created, status)
	}
	if created.Object["status"] != nil {
		return nil
	}
	withStatus := created.DeepCopy()
	withStatus.Object["status"] = status
	_, err = c.server.UpdateStatus(withStatus)
	return err
}

// addToStatus lays the fields of a manifest's status over the one that a new built-in object starts with.
func (c *cluster) addToStatus(created *unstructured.Unstructured, status any) error {
	given, _ := status.(map[string]any)
	withStatus := created.DeepCopy()
	initial, hasStatus := withStatus.Object["status"].(map[string]any)
	if !hasStatus || len(given) == 0 {
		return nil
	}
	maps.Copy(initial, given)
	_, err := c.server.UpdateStatus(withStatus)
	return err
}

// update stores what change makes of a copy of an object, status included. It does nothing if there is no such object.
func (c *cluster) update(by string, key kube.Key, change func(*unstructured.Unstructured)) error {
	stored := c.server.Get(key)
	if stored == nil {
		return nil
	}
	o := stored.DeepCopy()
	change(o)
	c.writer = writer{name: by}
	updated, err := c.server.Update(o)
	if err != nil {
		return err
	}
	// Removing the last finalizer may have made the object go.
	if reflect.DeepEqual(updated.Object["status"], o.Object["status"]) || c.server.Get(key) == nil {
		return nil
	}
	o.SetResourceVersion(updated.GetResourceVersion())
	_, err = c.server.UpdateStatus(o)
	return err
}

// delete asks for an object's deletion. It does nothing if there is no such object.
func (c *cluster) delete(by string, key kube.Key, policy metav1.DeletionPropagation) error {
	if c.server.Get(key) == nil {
		return nil
	}
	c.writer = writer{name: by}
	return c.server.DeleteWith(key, policy)
}
