package explain

import (
	"cmp"
	"maps"
	"slices"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/result"
)

// Telling returns, in their order, the limit events that tell most about a violation.
// With a resource comes its deletion, or it would seem to have leaked too.
func Telling(events []history.Event, v result.Violation, limit int) []history.Event {
	if len(events) <= limit {
		return events
	}
	deletions := map[string]int{}
	for i, e := range events {
		if e.Resource != nil && e.Resource.Change == history.Deleted {
			deletions[e.Resource.ID] = i
		}
	}
	keep := map[int]bool{}
	for _, i := range byImportance(events, v) {
		end := i
		if r := events[i].Resource; r != nil {
			end = max(i, deletions[r.ID])
		}
		if len(keep) == limit || (end != i && len(keep) == limit-1) {
			break
		}
		keep[i], keep[end] = true, true
	}
	var kept []history.Event
	for _, i := range slices.Sorted(maps.Keys(keep)) {
		kept = append(kept, events[i])
	}
	return kept
}

const (
	// nearby is how many events on either side of a turning point outrank all others.
	nearby = 5
	// landmarks is how many faults, phases and mentions of the resource come next.
	landmarks = 12
)

// byImportance returns the indexes of events, the most telling first.
func byImportance(events []history.Event, v result.Violation) []int {
	points := turningPoints(events, v)
	distance := func(i int) int {
		nearest := len(events)
		for _, p := range points {
			nearest = min(nearest, max(i-p, p-i))
		}
		return nearest
	}
	order := make([]int, len(events))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })

	var near, marks, rest []int
	for _, i := range order {
		switch e := events[i]; {
		case distance(i) <= nearby:
			near = append(near, i)
		case len(marks) < landmarks && (mentions(e, v.ID) || e.Phase != "" || isFault(e)):
			marks = append(marks, i)
		default:
			rest = append(rest, i)
		}
	}
	return slices.Concat(near, marks, rest)
}

// turningPoints finds the moment of the violation and the likely cause. They can be far
// apart: leaks, halts and stuck objects are only established once the world has settled.
func turningPoints(events []history.Event, v result.Violation) []int {
	moment, lastFault := 0, -1
	for i, e := range events {
		if e.At > v.At {
			break
		}
		if moment = i; isFault(e) {
			lastFault = i
		}
	}
	cause := slices.IndexFunc(events, func(e history.Event) bool { return mentions(e, v.ID) })
	if cause < 0 {
		cause = max(lastFault, 0)
	}
	return []int{cause, moment}
}

func isFault(e history.Event) bool {
	return e.Fault != nil || (e.Call != nil && len(e.Call.Struck) > 0)
}
