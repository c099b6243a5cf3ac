package check

import (
	"fmt"
	"maps"
	"slices"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/result"
)

// newHandleLeakCheck returns the check of cloud clients. A process may hold one for each reconcile
// that it can run at once, or pool of them if that is more, and only pool once it has nothing left
// to do. It must not close a client twice, or use one that it has closed.
func newHandleLeakCheck(pool int) eventCheck {
	// open counts the open clients of each process.
	open := map[string]int{}
	return func(s *state.State, e *history.Event) []result.Violation {
		violation := func(process, format string, args ...any) []result.Violation {
			return []result.Violation{{Finding: result.HandleLeak, At: e.At, Message: process + " " + fmt.Sprintf(format, args...)}}
		}
		if e.Phase == history.End && !hasWorkLeft(s) {
			for _, process := range slices.Sorted(maps.Keys(s.Running)) {
				if open[process] > pool {
					return violation(process, "still held %d of its clients when idle after teardown", open[process])
				}
			}
		}
		if e.Handle == nil {
			return nil
		}
		switch e.Handle.Change {
		case history.Opened:
			open[e.By]++
			if needed := max(e.Handle.Workers, pool); open[e.By] > needed {
				return violation(e.By, "held %d clients at once, but needs at most %d", open[e.By], needed)
			}
		case history.Closed:
			open[e.By]--
		case history.ClosedTwice:
			return violation(e.By, "closed client %d twice", e.Handle.ID)
		case history.UsedAfterClose:
			return violation(e.By, "used client %d after closing it", e.Handle.ID)
		}
		return nil
	}
}

// hasWorkLeft reports whether any object remains that the controller may be working on: any but one that it has left for a human (see state.Halt).
func hasWorkLeft(s *state.State) bool {
	return slices.ContainsFunc(s.Objects, func(o *state.Object) bool { return !o.Gone && !s.IsHalted(o) })
}
