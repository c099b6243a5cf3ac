package scenarios

import (
	"slices"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/fault"
)

// Warnings says what a run leaves untested, although it may seem to test it.
func (s Spec) Warnings() []string {
	hitsDeletes := func(f Fault) bool {
		return f.At == nil && f.Sets == "" && (f.Op == history.CloudDelete || (f.Action == "" && f.Op.Matches(history.CloudDelete)))
	}
	if s.deletesInChaos() || (s.Cloud.DeleteFailure == 0 && !slices.ContainsFunc(s.Faults, hitsDeletes)) {
		return nil
	}
	return []string{"no fault can meet the delete of an object, since faults end before the teardown and nothing is deleted earlier: " +
		"set workload.deleteAfter to less than the duration"}
}

// deletesInChaos reports whether the user can delete an object while faults are in force.
func (s Spec) deletesInChaos() bool {
	deletes := func(f Fault) bool {
		kind := fault.Lookup(string(f.Kind))
		return kind != nil && kind.DeletesAsUser
	}
	return s.Workload.DeleteAfter.Min < s.Duration-s.Workload.CreateAt.Min || slices.ContainsFunc(s.Faults, deletes)
}
