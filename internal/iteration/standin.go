package iteration

import (
	"fmt"
	"path"
	"reflect"
	"strconv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/kube"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// A StandIn writes the status of the objects of one kind. soak.StandIn documents its fields.
type StandIn struct {
	Kind   schema.GroupKind
	After  scenarios.Range
	Status func(*unstructured.Unstructured) any
}

// A standInTask is the work of one of the target's stand-ins, given by its index, on one object.
type standInTask struct {
	standIn int
	object  kube.Key
}

// planStandIns has each stand-in for an object's kind react to a change. A new object or spec starts
// the stand-in's wait afresh, and a deletion ends it.
func (c *cluster) planStandIns(key kube.Key, change kube.Change) {
	for i, standIn := range c.world.target.StandIns {
		task := standInTask{standIn: i, object: key}
		switch {
		case standIn.Kind != schema.GroupKind{Group: key.Group, Kind: key.Kind}:
		case change.New == nil || isDeleting(change.New):
			delete(c.awaitingStatus, task)
		case change.Old == nil || asksForChange(change):
			c.planStatus(task)
		}
	}
}

// asksForChange reports whether an update has changed what an object asks for. Some kinds, such as
// Service, have no generation to show that.
func asksForChange(change kube.Change) bool {
	return change.Old.GetGeneration() != change.New.GetGeneration() || !reflect.DeepEqual(change.Old.Object["spec"], change.New.Object["spec"])
}

// planStatus plans a stand-in's write, in place of any that it has planned for the object before. The
// write belongs to no process of the controller, so it outlasts their crashes.
func (c *cluster) planStatus(task standInTask) {
	s, key := c.world.sim, task.object
	standIn := c.world.target.StandIns[task.standIn]
	c.statusesPlanned++
	serial := c.statusesPlanned
	c.awaitingStatus[task] = serial
	subject := path.Join(strconv.Itoa(task.standIn), key.Kind, key.Namespace, key.Name)
	s.After(s.Draw("stand-in", subject, standIn.After), func() {
		if c.awaitingStatus[task] == serial {
			delete(c.awaitingStatus, task)
			c.writeStatus(standIn, key)
		}
	})
}

// writeStatus gives an existing object the status that a stand-in has for it, if any. It ends the
// iteration if the API server refuses that status.
func (c *cluster) writeStatus(standIn StandIn, key kube.Key) {
	stored := c.server.Get(key)
	status := standIn.Status(stored.DeepCopy())
	if status == nil {
		return
	}
	o := stored.DeepCopy()
	o.Object["status"] = status
	c.writer = writer{name: history.OtherWriter}
	if _, err := c.server.UpdateStatusStrictly(o); err != nil {
		c.world.fail(result.SetupFailed, fmt.Errorf("the API server refused the status that a stand-in gave %s: %w", refOf(o), err))
	}
}
