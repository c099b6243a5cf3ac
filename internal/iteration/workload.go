package iteration

import (
	"fmt"
	"slices"
	"strconv"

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
	// members finds an object's set by its kind and name, which are unique among the copies.
	members  map[history.Ref]setMember
	setsMade int
}

// An objectSet is one copy of the target's objects.
type objectSet struct {
	// number counts all sets from 1, and generation those before it in its slot.
	number, slot, generation int
	keys                     []kube.Key
	// remaining counts its objects that have not gone yet.
	remaining int
}

// A setMember is one object of a set.
type setMember struct {
	set *objectSet
	// originalName is its name in the target's manifests.
	originalName string
}

func newWorkload(w *world) *workload {
	return &workload{world: w, members: map[history.Ref]setMember{}}
}

// start plans the creation of the first set in each slot.
func (l *workload) start() {
	settings := l.world.spec.Workload
	for slot := range settings.Objects {
		l.planInChaos("workload.createAt", slot, settings.CreateAt, func() { l.createSet(slot, 0) })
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
func (l *workload) createSet(slot, generation int) {
	w := l.world
	l.setsMade++
	set := &objectSet{number: l.setsMade, slot: slot, generation: generation, remaining: len(w.target.Objects)}
	for i, o := range Copies(w.target.Objects, set.nameSuffix()) {
		l.members[history.Ref{Kind: o.GetKind(), Name: o.GetName()}] = setMember{set: set, originalName: nameWithoutSuffix(w.target.Objects[i])}
		set.keys = append(set.keys, keyOf(o))
		if err := w.cluster.create(history.User, o); err != nil {
			w.fail(result.SetupFailed, fmt.Errorf("creating %s: %w", refOf(o), err))
			return
		}
	}
	l.planInChaos("workload.deleteAfter", slot, w.spec.Workload.DeleteAfter, func() {
		for _, key := range set.keys {
			w.failIfRefused(w.cluster.delete(history.User, key))
		}
	})
}

// nameSuffix returns what the names in a set end in. The first sets are main, main-2 and so on,
// and their first replacements main-1-2 and main-2-2.
func (s *objectSet) nameSuffix() string {
	switch {
	case s.generation > 0:
		return fmt.Sprintf("-%d-%d", s.slot+1, s.generation+1)
	case s.slot > 0:
		return fmt.Sprintf("-%d", s.slot+1)
	}
	return ""
}

// fillInSet notes in an object's state which set it belongs to, if the workload created it.
func (l *workload) fillInSet(o *history.Object) {
	if member, ours := l.members[history.Ref{Kind: o.Ref.Kind, Name: o.Ref.Name}]; ours {
		o.Set = member.set.number
		o.Original = member.originalName
	}
}

// objectGone counts an object that has gone. If it was the last of its set, it plans the set's replacement.
func (l *workload) objectGone(ref history.Ref) {
	member, ours := l.members[history.Ref{Kind: ref.Kind, Name: ref.Name}]
	if !ours {
		return
	}
	set := member.set
	set.remaining--
	if set.remaining == 0 {
		l.planInChaos("workload.replaceAfter", set.slot, l.world.spec.Workload.ReplaceAfter, func() { l.createSet(set.slot, set.generation+1) })
	}
}

// tearDown deletes every object that stands for a cloud resource. It spares those that are halted, which wait for a human.
func (l *workload) tearDown() {
	w := l.world
	before := w.state()
	for _, m := range slices.Clone(w.cluster.managed) {
		if o := before.Object(m.state.Ref); o == nil || !before.IsHalted(o) {
			w.failIfRefused(w.cluster.delete(history.User, m.key))
		}
	}
}
