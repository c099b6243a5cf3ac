package check

import (
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/result"
)

// findLeaks reports each resource that the controller made or imported, that still exists, and that no object records.
func findLeaks(s *state.State) []result.Violation {
	var found []result.Violation
	for _, r := range s.Leaked() {
		origin := ""
		if r.Preexisting {
			origin = ", imported by " + r.Owner.Ref.String()
		} else if r.Owner != nil {
			origin = ", made for " + r.Owner.Ref.String()
		}
		found = append(found, resourceViolation(result.Leak, r, s.Now, r.ID+origin+"; no object records it"+leakHint(r)))
	}
	return found
}
