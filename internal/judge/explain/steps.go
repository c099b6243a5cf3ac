package explain

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/text/humanize"
	"github.com/soaksim/soaksim/result"
)

// A step is a line of a story.
type step struct {
	history.Event
	text string
	// aside marks a remark on the steps around it, which has no time of its own.
	aside bool
	// violation marks the moment of the violation.
	violation bool
}

// narrate words selected events, dropping those that tell nothing new.
func narrate(events []history.Event) []step {
	var steps []step
	known := map[history.Ref]*history.Object{}
	for _, e := range events {
		text := Line(e)
		switch last := len(steps) - 1; {
		case e.Object != nil:
			text = change(known[e.Object.Ref], e.Object)
			known[e.Object.Ref] = e.Object
		case e.Resource != nil && last >= 0 && causedBy(e, steps[last].Event):
			call, fault, struck := strings.Cut(steps[last].text, faultMark)
			if steps[last].text = call + lag(e.At, e.Resource); struck {
				steps[last].text += faultMark + fault
			}
			continue
		}
		if text != "" {
			steps = append(steps, step{Event: e, text: text})
		}
	}
	return steps
}

// causedBy reports whether a change to a resource is just what the call before it asked for.
func causedBy(effect, call history.Event) bool {
	return call.Call != nil && call.At == effect.At && call.By == effect.By &&
		mentions(call, effect.Resource.ID) && effect.Resource.Change != history.Deleting
}

// change says what changed in an object since its last state, which may be nil.
// It is empty if only stamps did, since the write that set them says so.
func change(was, now *history.Object) string {
	if now.Gone {
		return object(now)
	}
	var news []string
	if was == nil || was.Gone {
		was, news = &history.Object{}, []string{"appears"}
	}
	for _, fact := range []struct {
		changed, holds bool
		yes, no        string
	}{
		{!slices.Equal(was.IDs, now.IDs), len(now.IDs) > 0, "records " + strings.Join(now.IDs, " and "), "records nothing"},
		{was.Ready != now.Ready, now.Ready, "is ready", "is not ready"},
		{was.Unsynced != now.Unsynced, now.Unsynced, "is not synced", "is synced"},
		{was.Deleting != now.Deleting, now.Deleting, "is being deleted", "is back"},
		{was.Incomplete() && now.Pending.IsZero(), true, "loses its pending stamp", ""},
	} {
		if fact.changed && fact.holds {
			news = append(news, fact.yes)
		} else if fact.changed {
			news = append(news, fact.no)
		}
	}
	if len(news) == 0 {
		return ""
	}
	return now.Ref.String() + " " + strings.Join(news, ", ")
}

// markViolation adds a step for the moment at which the violation was established.
func markViolation(steps []step, v result.Violation) []step {
	i := slices.IndexFunc(steps, func(s step) bool { return s.At > v.At || (s.At == v.At && s.Phase == history.Teardown) })
	if i < 0 {
		i = len(steps)
	}
	return slices.Insert(steps, i, step{Event: history.Event{At: v.At}, text: "=> " + string(v.Finding), violation: true})
}

// longestCycle is the most steps that fold takes for one round of a retry loop.
const longestCycle = 4

// fold tells each run of repeats once.
func fold(steps []step) []step {
	var folded []step
	for len(steps) > 0 {
		length, rounds := cycle(steps)
		folded = append(folded, steps[:length]...)
		last := steps[length*rounds-1].Event
		repeats := fmt.Sprintf("x%s, until %s", humanize.Number(rounds), Stamp(last.At))
		switch {
		case rounds > 1 && length == 1:
			folded[len(folded)-1].text += "  " + repeats
		case rounds > 1:
			at := history.Event{At: steps[length-1].At}
			folded = append(folded, step{Event: at, text: fmt.Sprintf("(these %d steps %s)", length, repeats), aside: true})
		}
		steps = steps[length*rounds:]
	}
	return folded
}

// cycle finds the shortest sequence that steps starts by repeating.
func cycle(steps []step) (length, rounds int) {
	for length = 1; length <= longestCycle; length++ {
		end := length
		for end < len(steps) && steps[end].By == steps[end-length].By && steps[end].text == steps[end-length].text {
			end++
		}
		if rounds = end / length; rounds > 1 {
			return length, rounds
		}
	}
	return 1, 1
}

// bound keeps the most telling steps that fit in limit lines, gaps included.
func bound(steps []step, v result.Violation, limit int) []step {
	if len(steps) <= limit {
		return steps
	}
	events := make([]history.Event, len(steps))
	for i, s := range steps {
		events[i] = s.Event
	}
	keep := make([]bool, len(steps))
	for i, s := range steps {
		keep[i] = s.violation
	}
	for _, i := range byImportance(events, v) {
		was := keep[i]
		if keep[i] = true; len(withGaps(steps, keep)) > limit {
			keep[i] = was
			break
		}
	}
	return withGaps(steps, keep)
}

func withGaps(steps []step, keep []bool) []step {
	var kept []step
	var skipped int
	var since time.Duration
	for i, s := range steps {
		if keep[i] {
			kept = append(kept, s)
			continue
		}
		if skipped++; skipped == 1 {
			since = s.At
		}
		if i+1 == len(steps) || keep[i+1] {
			gap := "(" + humanize.Count(skipped, "more step") + ")"
			kept, skipped = append(kept, step{Event: history.Event{At: since}, text: gap, aside: true}), 0
		}
	}
	return kept
}
