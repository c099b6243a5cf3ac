package explain

import (
	"fmt"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/text/humanize"
	"github.com/soaksim/soaksim/result"
)

// longestCycle is the most steps that collapseRepeats takes for one round of a retry loop.
const longestCycle = 4

// collapseRepeats replaces steps that repeat, as in a retry loop, by their first round and a count.
func collapseRepeats(steps []step) []step {
	var collapsed []step
	for len(steps) > 0 {
		length, rounds := leadingCycle(steps)
		collapsed = append(collapsed, steps[:length]...)
		last := steps[length*rounds-1]
		repeats := fmt.Sprintf("x%s, until %s", humanize.Number(rounds), FormatTime(last.At))
		switch {
		case rounds > 1 && length == 1:
			collapsed[len(collapsed)-1].text += "  " + repeats
		case rounds > 1:
			collapsed = append(collapsed, remark(steps[length-1].At, fmt.Sprintf("(these %d steps %s)", length, repeats)))
		}
		steps = steps[length*rounds:]
	}
	return collapsed
}

// leadingCycle finds the shortest sequence that repeats at the start of steps, and returns its
// length and how often it occurs in a row. If nothing repeats there, it returns 1 and 1.
func leadingCycle(steps []step) (length, rounds int) {
	for n := 1; n <= longestCycle; n++ {
		end := n
		for end < len(steps) && steps[end].By == steps[end-n].By && steps[end].text == steps[end-n].text {
			end++
		}
		if end/n > 1 {
			return n, end / n
		}
	}
	return 1, 1
}

// fitInLines keeps the violation and as many of the most informative steps as fit in
// limit lines. The remarks that stand for the omitted steps count towards the limit.
func fitInLines(steps []step, v result.Violation, limit int) []step {
	if len(steps) <= limit {
		return steps
	}
	events := make([]history.Event, len(steps))
	keep := make([]bool, len(steps))
	for i, s := range steps {
		events[i] = s.Event
		keep[i] = s.isViolation
	}
	for _, i := range rankByImportance(events, v) {
		wasKept := keep[i]
		keep[i] = true
		if len(omitSteps(steps, keep)) > limit {
			keep[i] = wasKept
			break
		}
	}
	return omitSteps(steps, keep)
}

// omitSteps returns the steps to keep, with a remark in place of each stretch of the others.
func omitSteps(steps []step, keep []bool) []step {
	var kept []step
	omitted := 0
	for i, s := range steps {
		if keep[i] {
			kept = append(kept, s)
			continue
		}
		omitted++
		if i+1 == len(steps) || keep[i+1] {
			firstOmitted := steps[i+1-omitted]
			kept = append(kept, remark(firstOmitted.At, "("+humanize.Count(omitted, "more step")+")"))
			omitted = 0
		}
	}
	return kept
}

// remark returns a step that comments on its neighbours. Its time only keeps it in place among the logs.
func remark(at time.Duration, text string) step {
	return step{Event: history.Event{At: at}, text: text, isRemark: true}
}
