package check

import (
	"slices"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/result"
)

func stuck(w *World) []result.Violation {
	var found []result.Violation
	halts := w.halts()
	for _, o := range w.objects {
		if why := w.whyStuck(o, halts, w.phase == history.End); why != "" {
			found = append(found, o.violation(result.Stuck, w.now, why))
		}
	}
	return found
}

func (w *World) whyStuck(o *object, halts []halt, tornDown bool) string {
	switch {
	case o.Gone || w.isHalted(o) || w.behindHalt(o, halts):
		return ""
	case o.Deleting:
		return "was deleted, but never went"
	case tornDown:
		return "remains after teardown"
	case len(o.IDs) == 0:
		return "records no resource after settling"
	case len(w.recordedBy(o)) == 0:
		return "records " + o.IDs[0] + ", which does not exist"
	case !o.Ready:
		return "is not ready after settling"
	}
	return ""
}

// behindHalt reports whether an object can only be waiting for a halted one of
// its set: it has not begun to create, or it cannot delete a parent of the halted
// one's resource.
func (w *World) behindHalt(o *object, halts []halt) bool {
	for _, h := range halts {
		if h.Set != o.Set {
			continue
		}
		if !o.Deleting && !o.triedToCreate {
			return true
		}
		if o.Deleting && slices.ContainsFunc(append(w.recordedBy(h.object), h.made...), func(r *resource) bool {
			return slices.ContainsFunc(r.Parents, func(id string) bool { return slices.Contains(o.IDs, id) })
		}) {
			return true
		}
	}
	return false
}
