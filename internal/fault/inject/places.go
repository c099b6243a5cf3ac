package inject

import (
	"slices"

	"github.com/soaksim/soaksim/history"
)

// A Locator gives each call of an iteration its Place. The zero value is ready.
type Locator struct {
	counts map[history.Place]int
}

// Locate counts a call and returns its Place. A write is named by the most
// telling annotation that it sets, so that its Place survives changes to the
// controller's other writes.
func (l *Locator) Locate(call *history.Call) history.Place {
	if l.counts == nil {
		l.counts = map[history.Place]int{}
	}
	l.count(history.Place{Op: call.Op}, call.Sets)
	if call.For != (history.Ref{}) {
		l.count(history.Place{Op: call.Op, Object: call.For}, call.Sets)
	}
	place := history.Place{Op: call.Op, Object: call.For, Sets: mostTelling(call.Sets)}
	place.Nth = l.counts[place]
	return place
}

func (l *Locator) count(place history.Place, sets []string) {
	l.counts[place]++
	for _, place.Sets = range sets {
		l.counts[place]++
	}
}

func mostTelling(sets []string) string {
	if len(sets) == 0 {
		return ""
	}
	for _, a := range []string{history.CreateSucceeded, history.CreatePending, history.CreateFailed} {
		if slices.Contains(sets, a) {
			return a
		}
	}
	return sets[0]
}
