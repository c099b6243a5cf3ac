package explain

import (
	"slices"
	"strings"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/calls"
	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/internal/text/humanize"
	"github.com/soaksim/soaksim/result"
)

const (
	// maxFaultsNamed is how many different faults the end of a story names.
	maxFaultsNamed = 5
	// maxErrorLength is the most characters of the controller's last error that a story shows.
	maxErrorLength = 400
)

// closingLines returns the remarks that end a story: a reply that the controller could not decode, its last error, the faults behind a stuck
// object, whether events are missing, and either that the failure is flaky or what shrinking achieved.
func closingLines(f result.Failure, allEvents bool) []string {
	var lines []string
	undecoded := f.Violation.DecodingError
	if undecoded.Text != "" {
		lines = append(lines, "The controller could not decode "+escape.Line(replyBefore(f, undecoded))+", at "+FormatTime(undecoded.At)+
			", so check the cloud's description: "+escape.Clip(escape.Line(undecoded.Text), maxErrorLength))
	}
	if last := f.Violation.LastError; last.Text != "" && last.Text != undecoded.Text {
		lines = append(lines, "Last error, at "+FormatTime(last.At)+": "+escape.Clip(escape.Line(last.Text), maxErrorLength))
	}
	// An object is found stuck long after its cause, which the steps may have no room for.
	if faults := describeFaults(f); findingOf(f) == result.Stuck && faults != "" {
		lines = append(lines, "Faults behind it: "+escape.Line(faults)+".")
	}
	if allEvents && f.EventsOmitted > 0 {
		lines = append(lines, "Left out of this history: "+humanize.Count(f.EventsOmitted, "event")+".")
	}
	if f.Flaky {
		return append(lines, "Flaky: the same iteration did not show this again, so a replay may pass.")
	}
	if shrinking := describeShrinking(f.Before, f.After); shrinking != "" {
		lines = append(lines, shrinking)
	}
	return lines
}

// replyBefore names the reply that an error of the controller is most likely about: that to the last call to the
// cloud which its process made for the failure's object.
func replyBefore(f result.Failure, reported history.Log) string {
	for _, e := range slices.Backward(f.History.Events) {
		if c := e.Call; c != nil && c.Op.IsCloud() && e.At <= reported.At && e.By == reported.By && c.For == f.Violation.Object {
			return "the reply to " + calls.Label(c)
		}
	}
	return "a reply"
}

// describeShrinking says how much of the original failure was left after shrinking, as in
// "1 of 3 faults is enough." It returns "" if shrinking took nothing away.
func describeShrinking(before, after result.Size) string {
	var sentences []string
	if before.Faults > 0 && after.Faults == 0 && after.Objects > 0 {
		sentences = append(sentences, "It takes no fault.")
	}
	var reductions []string
	thingsLeft := 0
	noteReduction := func(had, has int, noun string) {
		if has > 0 && has < had {
			reductions = append(reductions, humanize.Number(has)+" of "+humanize.Count(had, noun))
			thingsLeft += has
		}
	}
	noteReduction(before.Faults, after.Faults, "fault")
	noteReduction(before.Objects, after.Objects, "object")
	switch {
	case thingsLeft == 1:
		sentences = append(sentences, reductions[0]+" is enough.")
	case thingsLeft > 1:
		sentences = append(sentences, strings.Join(reductions, " and ")+" are enough.")
	}
	return strings.Join(sentences, " ")
}

// describeFaults names the faults that fired before a failure's violation, each once with how often. It
// returns "" if there were none.
func describeFaults(f result.Failure) string {
	var names []string
	count := map[string]int{}
	for _, e := range f.History.Events {
		var name string
		switch {
		case e.At > f.Violation.At:
			continue
		case e.Fault != nil && e.Fault.Call == nil:
			name = strings.TrimPrefix(describeFault(e.Fault), "fault: ")
		case e.Call != nil && len(e.Call.Struck) > 0:
			name = strings.Join(e.Call.Struck, " and ") + " at " + calls.Label(e.Call)
			if e.Call.For != (history.Ref{}) {
				name += " for " + e.Call.For.String()
			}
		default:
			continue
		}
		count[name]++
		if count[name] == 1 {
			names = append(names, name)
		}
	}
	shown := slices.Clone(names[:min(len(names), maxFaultsNamed)])
	for i, name := range shown {
		if count[name] > 1 {
			shown[i] += " x" + humanize.Number(count[name])
		}
	}
	if len(names) > len(shown) {
		shown = append(shown, "and "+humanize.Number(len(names)-len(shown))+" more")
	}
	return strings.Join(shown, "; ")
}
