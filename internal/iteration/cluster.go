package iteration

import (
	"errors"
	"slices"
	"strings"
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
	// writer is behind the write that is being served.
	writer writer
	// addressed is the object that the latest call to arrive is about.
	addressed kube.Key
	// managed holds the existing objects that are followed, oldest first.
	managed      []*managedObject
	managedByRef map[history.Ref]*managedObject
	// searchers holds those of them that are tied to their resources by a search, and secretReaders those
	// that take an ID or a value from a Secret.
	searchers, secretReaders []*managedObject
	// beingRestored is the object that a restore has just removed, and is about to make again.
	beingRestored *managedObject
	// keepVersions is set if a fault may need the past versions of an object.
	keepVersions      bool
	collectionPlanned bool
	// awaitingStatus holds the write that each stand-in has planned for each object, by its serial number.
	awaitingStatus  map[standInTask]int
	statusesPlanned int
	// watchesBusyUntil is a time by which every watch event so far will have been delivered.
	watchesBusyUntil time.Duration
}

// A writer is the process or actor behind a write.
type writer struct {
	name         string
	isController bool
	// madeFor is the object on whose behalf the controller writes, if that is known.
	madeFor history.Ref
}

func newCluster(w *world) *cluster {
	c := &cluster{world: w, managedByRef: map[history.Ref]*managedObject{}, awaitingStatus: map[standInTask]int{}}
	c.keepVersions = slices.ContainsFunc(w.spec.Faults, func(f scenarios.Fault) bool { return inject.KindOf(f).NeedsOldVersions })
	c.server = kube.New(w.target.Types, kube.Config{
		Now:               time.Now,
		Random:            func(what string) uint64 { return w.sim.Bits("kube", what) },
		OnChange:          c.onChange,
		OnUnsupported:     func(what string) { w.refuse(errors.New("the API server model refused " + what)) },
		OmitManagedFields: !w.tracksFieldOwners,
	})
	return c
}

func refOf(o *unstructured.Unstructured) history.Ref {
	return history.Ref{Kind: o.GetKind(), Namespace: o.GetNamespace(), Name: o.GetName()}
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
			c.writer = writer{name: history.GarbageCollector}
			c.server.CollectGarbage()
			c.planGarbageCollection()
		})
	})
}

// atRest reports whether no garbage is waiting to be collected, no stand-in to write, and no watch event to be delivered.
func (c *cluster) atRest() bool {
	return !c.collectionPlanned && len(c.awaitingStatus) == 0 && c.world.sim.Now() >= c.watchesBusyUntil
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

// identify completes the name of an object that is being reconciled, as controller.Host.Identify describes. A
// controller that was set up without a kind gives only a namespace and a name, and a guess may lack the namespace
// too. If several objects fit, it takes the kind that the controller is named after, or else the oldest object.
func (c *cluster) identify(ref history.Ref, controller string, isGuess bool) history.Ref {
	if ref.Kind != "" && !isGuess {
		return ref
	}
	var found history.Ref
	for _, m := range c.standingForResources() {
		sameNamespace := m.key.Namespace == ref.Namespace || (isGuess && ref.Namespace == "")
		fits := sameNamespace && m.key.Name == ref.Name && (ref.Kind == "" || ref.Kind == m.key.Kind)
		if fits && (found.Name == "" || strings.Contains(strings.ToLower(controller), strings.ToLower(m.key.Kind))) {
			found = m.state.Ref
		}
	}
	if found.Name == "" && !isGuess {
		return ref
	}
	return found
}

// standingForResources returns the objects that are followed, other than the supporting ones.
func (c *cluster) standingForResources() []*managedObject {
	return slices.DeleteFunc(slices.Clone(c.managed), func(m *managedObject) bool { return m.kind == nil })
}

// copyObjects returns a copy of each existing object that stands for a cloud resource.
func (c *cluster) copyObjects() []*unstructured.Unstructured {
	var objects []*unstructured.Unstructured
	for _, m := range c.standingForResources() {
		objects = append(objects, m.stored.DeepCopy())
	}
	return objects
}
