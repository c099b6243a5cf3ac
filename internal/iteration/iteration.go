// Package iteration plays one iteration: it builds a world of a fake cloud, a fake API server
// and the controller's processes from a scenario and a target, and takes that world through its
// phases. What comes out is a history. Judging it is the job of package check.
package iteration

import (
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// An Iteration says what to play.
type Iteration struct {
	// Spec already has the target's own controller settings filled in.
	Spec *scenarios.Spec
	Seed int64
	// KeepLogs puts the controller's log lines into the history.
	KeepLogs bool
	// KeepShapes fills in Outcome.Shapes, and KeepWrites Outcome.Writes.
	KeepShapes, KeepWrites bool
	// Screened waits only briefly for a leak to be cleaned up, in place of all of the spec's "settle".
	Screened bool
	// OnWait, if set, is called by each goroutine of the controller that is about to wait for the scheduler.
	OnWait func()
}

// An Outcome is what came of playing an Iteration.
type Outcome struct {
	History history.History
	// InvariantViolations are what the target's own invariants found. Those look at the stored
	// objects, and so cannot be applied to the history afterwards.
	InvariantViolations []result.Violation
	Complaints          Complaints
	// Shapes holds, for each form that the controller gave to the status of an object, when it first did.
	Shapes map[string]time.Duration
	// Writes lists the changes to what the API server stores, other than to Events and Leases.
	Writes []Write
	// CutShort is set if screening ended a wait. The history is otherwise the same as without screening.
	CutShort bool
	// Problem, if set, ended the iteration early. The history must then not be judged.
	Problem *result.Problem
	// Warnings name what the controller asked for and the simulator passed over, such as webhooks.
	Warnings []string
	// LeftGoroutines is set if some of the controller's goroutines were still blocked at the end.
	LeftGoroutines bool
}

// Seed returns the seed of one of a run's iterations. Iteration 0 has the run's own seed, so
// any iteration can be run again as a scenario of its own. Seeds stay below 2^53 to survive JSON.
func Seed(runSeed int64, iteration int) int64 {
	// The stride is odd, and near 2^53 over the golden ratio, so that runs with neighbouring seeds share no iteration.
	const stride = 0x13c6ef372fe94f
	return int64((uint64(runSeed) + uint64(iteration)*stride) & (1<<53 - 1))
}
