package iteration

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/kube"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// A workload plays the user, who creates and deletes copies of the target's objects.
//
// One copy of all those objects is a set. The scenario says how many sets exist side by side;
// each has a slot, in which a new set may replace one that has gone.
type workload struct {
	world *world
	// members holds the latest object of each key that the workload has created.
	members map[kube.Key]*setMember
	// sets holds every set that has been created, in the order of their numbers.
	sets []*objectSet
	// tearingDown is set once the teardown has taken over all deleting.
	tearingDown bool
}

// An objectSet is one copy of the target's objects.
type objectSet struct {
	// number counts all sets from 1, and generation those before it in its slot.
	number, slot, generation int
	// suffix ends the names of its objects.
	suffix  string
	members []*setMember
	// comesBackAfter, if set, is how long after it has gone the user creates it again, under the same names.
	comesBackAfter *time.Duration
	// ending is set once the user has begun to delete the set as a whole.
	ending bool
}

// A setMember is one object of a set.
type setMember struct {
	set      *objectSet
	key      kube.Key
	manifest *unstructured.Unstructured
	// originalName is its name in the target's manifests.
	originalName string
	// supporting is set if it stands for no cloud resource, as a Secret does not.
	supporting bool
	// refersToOthers is history.Object.RefersToOthers.
	refersToOthers bool
	// comesBackAfter, if set, is how long after it has gone the user creates it again.
	comesBackAfter *time.Duration
	// done is set once it has gone for good.
	done bool
}

func newWorkload(w *world) *workload {
	return &workload{world: w, members: map[kube.Key]*setMember{}}
}

// start plans the creation of the first set in each slot.
func (l *workload) start() {
	settings := l.world.spec.Workload
	for slot := range settings.Objects {
		l.planInChaos("workload.createAt", slot, settings.CreateAt, func() { l.createSet(slot, 0, nameSuffix(slot, 0)) })
	}
}

// planInChaos plans an action after a wait that is drawn from a setting of the scenario.
// The action is dropped if the wait is "never", or if the chaos phase is over by then.
func (l *workload) planInChaos(setting string, slot int, wait scenarios.Range, action func()) {
	if wait.Min == scenarios.Never {
		return
	}
	s := l.world.sim
	s.After(s.Draw(setting, strconv.Itoa(slot), wait), func() {
		if s.InChaos() {
			action()
		}
	})
}

// createSet creates a set of objects, and plans their deletion.
func (l *workload) createSet(slot, generation int, suffix string) {
	target, settings := l.world.target, l.world.spec.Workload
	set := &objectSet{number: len(l.sets) + 1, slot: slot, generation: generation, suffix: suffix}
	l.sets = append(l.sets, set)
	copies := target.Copies(suffix)
	if settings.DeleteBy == scenarios.ByNamespace {
		moved := target.inOwnNamespaces(copies, suffix)
		for _, namespace := range moved.namespaces {
			l.addMember(set, namespace, namespace.GetName(), false /* refers to others */)
		}
		for _, fixture := range moved.fixtures {
			l.create(fixture)
		}
		copies = moved.objects
	}
	for i, o := range copies {
		l.addMember(set, o, nameWithoutSuffix(target.Objects[i]), refersToOthers(o, copies))
	}
	l.planInChaos("workload.deleteAfter", slot, settings.DeleteAfter, func() { l.deleteSet(set) })
}

// nameSuffix returns what the names in a set end in. The first sets are main, main-2 and so on,
// and their first replacements main-1-2 and main-2-2.
func nameSuffix(slot, generation int) string {
	switch {
	case generation > 0:
		return fmt.Sprintf("-%d-%d", slot+1, generation+1)
	case slot > 0:
		return fmt.Sprintf("-%d", slot+1)
	}
	return ""
}

// addMember creates an object as part of a set.
func (l *workload) addMember(set *objectSet, o *unstructured.Unstructured, originalName string, refers bool) {
	target := l.world.target
	m := &setMember{
		set: set, key: target.Types.KeyOf(o), manifest: o, originalName: originalName, refersToOthers: refers,
		supporting: target.Kinds[o.GroupVersionKind().GroupKind()] == nil,
	}
	set.members = append(set.members, m)
	l.members[m.key] = m
	l.create(o)
}

func (l *workload) create(o *unstructured.Unstructured) {
	if err := l.world.cluster.create(history.User, l.world.fillInCloudURL(o)); err != nil {
		l.world.fail(result.SetupFailed, fmt.Errorf("creating %s: %w", refOf(o), err))
	}
}

// made reports whether the object of this key is one that the workload created.
func (l *workload) made(key kube.Key) bool { return l.members[key] != nil && !l.members[key].done }

// fillInSet notes in an object's state which set it belongs to, if the workload created it.
func (l *workload) fillInSet(key kube.Key, o *history.Object) {
	if member := l.members[key]; member != nil {
		o.Set = member.set.number
		o.Original = member.originalName
		o.RefersToOthers = member.refersToOthers
	}
}

// delete has the user delete one object, in the foreground if the scenario says so.
func (l *workload) delete(key kube.Key) {
	policy := metav1.DeletePropagationBackground
	if l.world.spec.Workload.DeleteBy == scenarios.InForeground {
		policy = metav1.DeletePropagationForeground
	}
	l.world.failIfRefused(l.world.cluster.delete(history.User, key, policy))
}

// deleteSet has the user delete a set. Supporting objects stay until the rest have gone, since the
// controller may need them. A namespace, however, takes all that is in it at once.
func (l *workload) deleteSet(set *objectSet) {
	set.ending = true
	byNamespace := l.world.spec.Workload.DeleteBy == scenarios.ByNamespace
	for _, m := range set.members {
		goesWithNamespace := byNamespace && m.key.Namespace != ""
		if !m.done && !goesWithNamespace && (!m.supporting || m.isNamespace()) {
			l.delete(m.key)
		}
	}
}

func (m *setMember) isNamespace() bool { return m.supporting && m.key.Kind == "Namespace" }

// replace has the user delete one of the workload's objects, and create it again when it has been gone for a time.
func (l *workload) replace(key kube.Key, after time.Duration) {
	l.members[key].comesBackAfter = &after
	l.delete(key)
}

// replaceSet has the user delete a set, and create it again when all of it has been gone for a time.
func (l *workload) replaceSet(set *objectSet, after time.Duration) {
	set.comesBackAfter = &after
	l.deleteSet(set)
}

// planNextSet plans the set that takes the place of one that has gone.
func (l *workload) planNextSet(gone *objectSet) {
	settings, generation := l.world.spec.Workload, gone.generation+1
	if gone.comesBackAfter != nil {
		l.world.settleAfter(*gone.comesBackAfter, func() {
			if !l.tearingDown {
				l.createSet(gone.slot, generation, gone.suffix)
			}
		})
		return
	}
	suffix := nameSuffix(gone.slot, generation)
	if settings.SameName {
		suffix = gone.suffix
	}
	l.planInChaos("workload.replaceAfter", gone.slot, settings.ReplaceAfter, func() { l.createSet(gone.slot, generation, suffix) })
}

// objectGone is called for each object that has gone.
func (l *workload) objectGone(key kube.Key) {
	if !l.made(key) {
		return
	}
	m := l.members[key]
	if m.comesBackAfter == nil {
		l.memberDone(m)
		return
	}
	l.world.settleAfter(*m.comesBackAfter, func() {
		m.comesBackAfter = nil
		if m.set.ending || l.tearingDown {
			l.memberDone(m)
		} else {
			l.create(m.manifest)
		}
	})
}

// memberDone counts an object that has gone for good. If only supporting objects are left of its set,
// it deletes those. If nothing is left, it plans the set's replacement.
func (l *workload) memberDone(m *setMember) {
	m.done = true
	set := m.set
	left := slices.DeleteFunc(slices.Clone(set.members), func(other *setMember) bool { return other.done })
	switch {
	case len(left) == 0:
		l.planNextSet(set)
	case !m.supporting && !l.tearingDown && !slices.ContainsFunc(left, func(other *setMember) bool { return !other.supporting }):
		// The write that made the object go is still being served.
		l.world.settleAfter(0, func() {
			for _, other := range left {
				l.delete(other.key)
			}
		})
	}
}
