package check

import (
	"fmt"
	"maps"
	"slices"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/result"
)

func handleLeaks(pool int) observer {
	open := map[string]int{}
	return func(w *World, e *history.Event) []result.Violation {
		blame := func(process, format string, args ...any) []result.Violation {
			return []result.Violation{{Finding: result.HandleLeak, At: e.At, Message: process + " " + fmt.Sprintf(format, args...)}}
		}
		if e.Phase == history.End && w.idle() {
			for _, process := range slices.Sorted(maps.Keys(w.running)) {
				if open[process] > pool {
					return blame(process, "still held %d of its clients when idle after teardown", open[process])
				}
			}
		}
		if e.Handle == nil {
			return nil
		}
		switch e.Handle.Change {
		case history.Opened:
			if open[e.By]++; open[e.By] > max(e.Handle.Workers, pool) {
				return blame(e.By, "held %d clients at once, but needs at most %d", open[e.By], max(e.Handle.Workers, pool))
			}
		case history.Closed:
			open[e.By]--
		case history.ClosedTwice:
			return blame(e.By, "closed client %d twice", e.Handle.ID)
		case history.UsedAfterClose:
			return blame(e.By, "used client %d after closing it", e.Handle.ID)
		}
		return nil
	}
}

// idle reports whether the controller has no object left to work on.
func (w *World) idle() bool {
	return !slices.ContainsFunc(w.objects, func(o *object) bool { return !o.Gone && !w.isHalted(o) })
}
