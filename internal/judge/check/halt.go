package check

import (
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/result"
)

const (
	// idleAfterReconcile is how long the cloud must go uncalled once a reconcile
	// has passed over the object, for settling to end early. It outlasts a poll and a first retry.
	idleAfterReconcile = 90 * time.Second
	// idleWithoutReconcile is the same with no such reconcile to go by. It outlasts
	// controller-runtime's longest backoff, 1000 seconds.
	idleWithoutReconcile = 20 * time.Minute
)

// A halt is a halted object, and what its last attempt made that nothing records.
type halt struct {
	*object
	made []*resource
}

func halts(w *World) []result.Violation {
	var found []result.Violation
	for _, h := range w.halts() {
		if len(h.made) == 0 {
			found = append(found, h.violation(result.NeedlessHalt, w.now, "is halted, but nothing was made or its ID is known"))
			continue
		}
		r := h.made[0]
		v := r.violation(result.Halted, w.now, h.Ref.String()+" is halted, rightly: its last attempt made "+r.ID+", which nothing records")
		v.Object = h.Ref
		found = append(found, v)
	}
	return found
}

// Halted reports whether an object is halted, and the ID that a careful human would find for it, if any.
func (w *World) Halted(ref history.Ref) (halted bool, id string) {
	if o := w.byRef[ref]; o == nil || !w.isHalted(o) {
		return false, ""
	}
	for _, h := range w.halts() {
		if h.Ref == ref && len(h.made) > 0 {
			return true, h.made[0].ID
		}
	}
	return true, ""
}

func (w *World) isHalted(o *object) bool {
	if o.Gone || o.Ready || !o.Incomplete() || len(w.running) == 0 {
		return false
	}
	return w.now-o.idleSince >= w.patience || w.now-max(o.lastCloudUse, w.upSince) >= idleWithoutReconcile
}

// halts gives each halt at most one resource of each kind, since one attempt
// accounts for no more. A resource that is tied to no object goes to the first
// halt that could have made it.
func (w *World) halts() []halt {
	var all []halt
	taken := map[*resource]bool{}
	for _, o := range w.objects {
		if !w.isHalted(o) {
			continue
		}
		h := halt{object: o}
		for _, owner := range []*object{o, nil} {
			for _, r := range w.resources {
				if r.from < o.pendingStep || r.owner != owner || taken[r] || !w.unrecorded(r) || h.covers(r.Kind) ||
					(owner == nil && (len(h.made) > 0 || !accepts(o.Object, r))) {
					continue
				}
				taken[r] = true
				h.made = append(h.made, r)
			}
		}
		all = append(all, h)
	}
	return all
}

func (h halt) covers(kind string) bool {
	return slices.ContainsFunc(h.made, func(r *resource) bool { return r.Kind == kind })
}
