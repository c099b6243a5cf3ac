package check

import (
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/result"
)

// wrongDeletes counts as wanted, too, a resource that is meant to outlive its object.
func wrongDeletes(w *World, e *history.Event) []result.Violation {
	if e.Resource == nil || !byController(e) || (e.Resource.Change != history.Deleting && e.Resource.Change != history.Deleted) {
		return nil
	}
	r := w.resource(e.Resource)
	if r.orphaned {
		return []result.Violation{r.violation(result.WrongDelete, e.At, e.By+" deleted "+r.ID+", which was orphaned on purpose")}
	}
	for _, o := range w.recorders[r.ID] {
		if accepts(o.Object, r) && !o.looksOn(r) && (!o.Deleting || o.Orphan) {
			v := r.violation(result.WrongDelete, e.At, e.By+" deleted "+r.ID+", which "+o.Ref.String()+" records and wants")
			v.Object = o.Ref
			return []result.Violation{v}
		}
	}
	return nil
}
