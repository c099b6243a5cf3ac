package describe

import (
	"fmt"

	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/internal/text/humanize"
	"github.com/soaksim/soaksim/result"
)

// A FaultTotal says how often one fault of a scenario fired, over all the runs that declare it.
type FaultTotal struct {
	Scenario, Fault string

	timesFired int
	// iterationsFired counts the iterations in which the fault fired at least once.
	iterationsFired int
	iterations      int
}

// HowOften puts the counts into words, as in "fired 92 times, in 90 of 2,000 iterations".
func (t FaultTotal) HowOften() string {
	if t.iterations == 0 {
		return "was not counted, as no iteration finished"
	}
	iterations := humanize.Count(t.iterations, "iteration")
	if t.timesFired == 0 {
		return "never fired in " + iterations
	}
	return fmt.Sprintf("fired %s, in %s of %s", humanize.Count(t.timesFired, "time"), humanize.Number(t.iterationsFired), iterations)
}

// FaultTotals adds up the counts of each fault over the runs of its scenario. The
// totals are in the order in which the faults first appear.
func FaultTotals(runs ...result.Run) []FaultTotal {
	type faultKey struct {
		scenario, fault string
		// position tells apart two identical faults in one scenario's list.
		position int
	}
	var totals []FaultTotal
	indexOf := map[faultKey]int{}
	for _, run := range runs {
		for position, count := range run.Faults {
			key := faultKey{scenario: escape.Line(run.Scenario), fault: escape.Line(count.Fault), position: position}
			if _, seen := indexOf[key]; !seen {
				indexOf[key] = len(totals)
				totals = append(totals, FaultTotal{Scenario: key.scenario, Fault: key.fault})
			}
			total := &totals[indexOf[key]]
			total.timesFired += count.Fired
			total.iterationsFired += count.Iterations
			total.iterations += run.Iterations
		}
	}
	return totals
}
