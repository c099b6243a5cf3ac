package check

import (
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/result"
)

// findHalts reports each object on which the controller has stopped, not knowing whether its create
// took effect. The halt is right if a resource was made that nothing records, and needless otherwise.
func findHalts(s *state.State) []result.Violation {
	var found []result.Violation
	for _, halt := range s.Halts() {
		if len(halt.Unrecorded) == 0 {
			found = append(found, objectViolation(result.NeedlessHalt, halt.Object, s.Now, "is halted, but nothing was made or its ID is known"))
			continue
		}
		r := halt.Unrecorded[0]
		message := halt.Ref.String() + " is halted, rightly: its last attempt made " + r.ID + ", which nothing records"
		violation := resourceViolation(result.Halted, r, s.Now, message)
		violation.Object = halt.Ref
		found = append(found, violation)
	}
	return found
}
