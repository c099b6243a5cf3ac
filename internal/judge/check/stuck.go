package check

import (
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/result"
)

// findStuck reports each object that, once the controller has had time to settle, is neither ready
// nor gone as it should be. It runs before the teardown, and again at history.End, after it.
//
// It passes over a halted object: one that the controller leaves alone on purpose, because it cannot tell
// whether its create took effect. findHalts reports that. An object that only waits for a halted one
// is not reported at all.
func findStuck(s *state.State) []result.Violation {
	var found []result.Violation
	halts := s.Halts()
	for _, o := range s.Objects {
		if o.Gone || s.IsHalted(o) || s.WaitsForHalt(o, halts) {
			continue
		}
		if why := whyStuck(s, o); why != "" {
			found = append(found, objectViolation(result.Stuck, o, s.Now, why))
		}
	}
	return found
}

// whyStuck says what an existing object has failed to reach, or returns "" if it is as it should be.
func whyStuck(s *state.State, o *state.Object) string {
	switch {
	case o.Deleting:
		return "was deleted, but never went"
	case s.Phase == history.End:
		return "remains after teardown"
	case len(o.IDs) == 0:
		// An object "records" a cloud resource by holding its ID, in an annotation or a field.
		return "records no resource after settling"
	case len(s.ExistingResourcesOf(o)) == 0:
		return "records " + o.IDs[0] + ", which does not exist"
	case !o.Ready:
		return "is not ready after settling"
	}
	return ""
}
