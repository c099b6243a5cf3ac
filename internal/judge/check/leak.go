package check

import "github.com/soaksim/soaksim/result"

func leaks(w *World) []result.Violation {
	var found []result.Violation
	for _, r := range w.leaked() {
		made := ""
		if r.given {
			made = ", imported by " + r.owner.Ref.String()
		} else if r.owner != nil {
			made = ", made for " + r.owner.Ref.String()
		}
		found = append(found, r.violation(result.Leak, w.now, r.ID+made+"; no object records it"))
	}
	return found
}

// leaked returns the resources that exist with nothing to account for them.
func (w *World) leaked() []*resource {
	covered := map[*resource]bool{}
	for _, h := range w.halts() {
		for _, r := range h.made {
			covered[r] = true
		}
	}
	var leaked []*resource
	for _, r := range w.resources {
		if w.unrecorded(r) && !covered[r] {
			leaked = append(leaked, r)
		}
	}
	return leaked
}

// unrecorded reports whether a resource exists, is meant to stay, and is no object's.
func (w *World) unrecorded(r *resource) bool {
	answerable := r.requested() || (r.given && r.owner != nil)
	return answerable && r.until == 0 && !r.orphaned && w.recorder(r) == nil
}
