package explain

import (
	"cmp"
	"maps"
	"slices"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/result"
)

const (
	// nearbyEvents is how many events on either side of a key event rank above all others.
	nearbyEvents = 5
	// maxLandmarks is how many landmarks rank next: faults, starts of phases, and
	// events about the violation's resource.
	maxLandmarks = 12
)

// MostInformative returns at most limit events, in their original order, choosing those
// that say most about a violation. Whenever it keeps an event about a resource, it also
// keeps the deletion of that resource, which would otherwise seem to have leaked too.
func MostInformative(events []history.Event, v result.Violation, limit int) []history.Event {
	if len(events) <= limit {
		return events
	}
	deletionOf := map[string]int{}
	for i, e := range events {
		if e.Resource != nil && e.Resource.Change == history.Deleted {
			deletionOf[e.Resource.ID] = i
		}
	}
	keep := map[int]bool{}
	for _, i := range rankByImportance(events, v) {
		together := []int{i}
		if r := events[i].Resource; r != nil && deletionOf[r.ID] > i {
			together = append(together, deletionOf[r.ID])
		}
		if len(keep)+len(together) > limit {
			break
		}
		for _, index := range together {
			keep[index] = true
		}
	}
	var kept []history.Event
	for _, i := range slices.Sorted(maps.Keys(keep)) {
		kept = append(kept, events[i])
	}
	return kept
}

// rankByImportance returns the indexes of all events, the most informative first: the
// telling calls, those next to the violation or its likely cause, then landmarks, and then the rest. Within each
// of these groups, the events closest to the violation or the cause come first.
func rankByImportance(events []history.Event, v result.Violation) []int {
	if len(events) == 0 {
		return nil
	}
	cause, moment := keyEvents(events, v)
	distance := func(i int) int { return min(abs(i-cause), abs(i-moment)) }
	byDistance := make([]int, len(events))
	for i := range byDistance {
		byDistance[i] = i
	}
	slices.SortStableFunc(byDistance, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })

	telling := tellingCalls(events[:moment+1])
	var nearby, landmarks, rest []int
	for _, i := range byDistance {
		e := events[i]
		switch {
		case slices.Contains(telling, i):
		case distance(i) <= nearbyEvents:
			nearby = append(nearby, i)
		case len(landmarks) < maxLandmarks && (mentionsResource(e, v.ID) || e.Phase != "" || showsFault(e)):
			landmarks = append(landmarks, i)
		default:
			rest = append(rest, i)
		}
	}
	return slices.Concat(telling, nearby, landmarks, rest)
}

// tellingCalls returns the indexes of the calls that explain most, wherever in a long history they are: the first
// false miss that the controller acted on, together with that act, and the last delete that was blocked.
func tellingCalls(events []history.Event) []int {
	var actedOn, blocked []int
	lastMiss := -1
	for i, e := range events {
		creates := e.Call != nil && e.Call.Op == history.CloudCreate
		letsGo := e.Object != nil && e.Object.Gone
		switch {
		case (creates || letsGo) && lastMiss >= 0 && actedOn == nil:
			actedOn = []int{lastMiss, i}
		case e.Call == nil:
		case len(e.Call.Missed) > 0:
			lastMiss = i
		case e.Call.BlockedBy != "":
			blocked = []int{i}
		case e.Call.Op == history.CloudGet && e.Call.Outcome == history.OK:
			lastMiss = -1
		}
	}
	return slices.Concat(actedOn, blocked)
}

// keyEvents returns the indexes of the violation's likely cause and of the last event up
// to the violation itself. The two can be far apart, because leaks, halts and stuck objects
// are only established once everything has settled. The cause is taken to be the first event
// about the violation's resource or, if there is none, the last fault before the violation.
func keyEvents(events []history.Event, v result.Violation) (cause, moment int) {
	lastFault := 0
	for i, e := range events {
		if e.At > v.At {
			break
		}
		moment = i
		if showsFault(e) {
			lastFault = i
		}
	}
	firstMention := slices.IndexFunc(events, func(e history.Event) bool { return mentionsResource(e, v.ID) })
	if firstMention < 0 {
		return lastFault, moment
	}
	return firstMention, moment
}

// showsFault reports whether an event is the firing of a fault, or a call that a fault affected.
func showsFault(e history.Event) bool {
	return e.Fault != nil || (e.Call != nil && len(e.Call.Struck) > 0)
}

func abs(n int) int { return max(n, -n) }
