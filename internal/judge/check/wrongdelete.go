package check

import (
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/result"
)

// findWrongDelete reports the controller's deletion of a resource that is still wanted: one that
// an object records and is not itself being deleted, or one that is meant to outlive its object.
func findWrongDelete(s *state.State, e *history.Event) []result.Violation {
	if e.Resource == nil || !e.ByController {
		return nil
	}
	if e.Resource.Change != history.Deleting && e.Resource.Change != history.Deleted {
		return nil
	}
	r := s.Resource(e.Resource.Kind, e.Resource.ID)
	deleted := e.By + " deleted " + r.ID
	if r.Orphaned {
		return []result.Violation{resourceViolation(result.WrongDelete, r, e.At, deleted+", which was orphaned on purpose")}
	}
	for _, o := range s.Recorders(r.Kind, r.ID) {
		wantsIt := !o.Deleting || o.Orphan
		if wantsIt && !o.IsBystanderOf(r) {
			violation := resourceViolation(result.WrongDelete, r, e.At, deleted+", which "+o.Ref.String()+" records and wants")
			violation.Object = o.Ref
			return []result.Violation{violation}
		}
	}
	return nil
}
