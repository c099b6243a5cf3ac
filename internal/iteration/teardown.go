package iteration

import (
	"cmp"
	"slices"
	"time"

	"github.com/soaksim/soaksim/scenarios"
)

// teardownGap is the time between two of the teardown's deletes.
var teardownGap = scenarios.Between(2*time.Second, 6*time.Second)

// maxFullGaps is how many gaps of that length a teardown has at most. With more objects the gaps shrink,
// so that those which go last are not polled for hours.
const maxFullGaps = 50

// tearDown deletes what a user made, one object after another, and then calls done. It never waits for
// one to go before it deletes the next. What the controller made is the controller's to clean up.
func (l *workload) tearDown(done func()) {
	l.tearingDown = true
	s := l.world.sim
	order := l.teardownOrder()
	var deleteFrom func(i int)
	deleteFrom = func(i int) {
		if i < len(order) {
			l.delete(order[i].key)
		}
		if i+1 >= len(order) {
			done()
			return
		}
		gap := s.Draw("teardown.gap", "", teardownGap)
		s.After(min(gap, gap*maxFullGaps/time.Duration(len(order))), func() { deleteFrom(i + 1) })
	}
	deleteFrom(0)
}

// teardownOrder returns the objects to delete, in a random order but with Secrets and the other
// supporting objects last. It spares those that are halted, which wait for a human.
func (l *workload) teardownOrder() []*managedObject {
	w := l.world
	now := w.state()
	isHalted := func(m *managedObject) bool { return now.IsHalted(now.Object(m.state.Ref)) }
	// A namespace is deleted in place of what is in it, unless that would take a halted object along.
	deletedWhole := map[string]bool{}
	for _, m := range w.cluster.managed {
		if member := l.members[m.key]; member != nil && member.isNamespace() {
			deletedWhole[m.key.Name] = true
		}
	}
	for _, m := range w.cluster.managed {
		if isHalted(m) {
			deletedWhole[m.key.Namespace] = false
		}
	}

	var first, last []*managedObject
	place := map[*managedObject]uint64{}
	for _, m := range w.cluster.managed {
		isNamespace := l.members[m.key] != nil && l.members[m.key].isNamespace()
		switch {
		case m.madeByController || isHalted(m) || deletedWhole[m.key.Namespace] || (isNamespace && !deletedWhole[m.key.Name]):
			continue
		case m.kind == nil && !isNamespace:
			last = append(last, m)
		default:
			first = append(first, m)
		}
		// Each object draws its own place, so that taking one away leaves the order of the rest.
		place[m] = w.sim.Bits("teardown.order", m.state.Ref.String())
	}
	byPlace := func(a, b *managedObject) int { return cmp.Compare(place[a], place[b]) }
	slices.SortFunc(first, byPlace)
	slices.SortFunc(last, byPlace)
	return append(first, last...)
}
