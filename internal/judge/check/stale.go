package check

import (
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/result"
)

// newStaleStatusCheck returns the check that finds objects which claimed to be ready and synced
// for longer than limit while a read of the cloud would have shown otherwise.
func newStaleStatusCheck(limit time.Duration) stateCheck {
	return func(s *state.State) []result.Violation {
		var found []result.Violation
		for _, o := range s.Objects {
			if at, contradiction := firstStaleMoment(s, o, limit); contradiction != "" {
				message := "claimed health for over " + explain.FormatDuration(limit) + " while a read would have " + contradiction
				found = append(found, objectViolation(result.StaleStatus, o, at, message))
			}
		}
		return found
	}
}

// firstStaleMoment returns the time at which an object's claim of health had first been wrong for
// longer than limit, and what a read would have shown then. That text is empty if there was no such
// time. While no controller could have written a status, the count stands still.
func firstStaleMoment(s *state.State, o *state.Object, limit time.Duration) (at time.Duration, contradiction string) {
	var wrongFor time.Duration
	for i, version := range o.Versions {
		if !claimsHealth(version.State) {
			wrongFor = 0
			continue
		}
		claim := state.Span{From: version.At, To: s.Now}
		if i+1 < len(o.Versions) {
			claim.To = o.Versions[i+1].At
		}
		for _, span := range splitWhereReadsChange(s, version.State, claim) {
			contradiction = contradictionAt(s, version.State, span.From)
			if contradiction == "" {
				wrongFor = 0
				continue
			}
			if anyContains(s.StatusUnwritable, span.From) {
				continue
			}
			wrongFor += span.To - span.From
			if wrongFor > limit {
				return span.To - (wrongFor - limit), contradiction
			}
		}
	}
	return 0, ""
}

func claimsHealth(o *history.Object) bool { return o.Ready && !o.Unsynced && !o.Deleting && !o.Gone }

// splitWhereReadsChange cuts a span into pieces, within each of which a read of the object's
// resources gives one answer, and a controller either can or cannot write a status.
func splitWhereReadsChange(s *state.State, o *history.Object, whole state.Span) []state.Span {
	var cuts []time.Duration
	for _, span := range slices.Concat(s.StatusUnwritable, s.CloudUnreadable) {
		cuts = append(cuts, span.From, span.To)
	}
	for _, id := range o.IDs {
		for _, r := range s.ResourcesWithID(id) {
			for _, read := range r.Reads {
				cuts = append(cuts, read.At)
			}
		}
	}
	cuts = slices.DeleteFunc(cuts, func(t time.Duration) bool { return t <= whole.From || t >= whole.To })
	slices.Sort(cuts)

	var pieces []state.Span
	from := whole.From
	for _, to := range append(cuts, whole.To) {
		pieces = append(pieces, state.Span{From: from, To: to})
		from = to
	}
	return pieces
}

// contradictionAt says how a read at this time would have shown an object not to be healthy, in
// words that follow "a read would have". It returns "" if the read would have agreed.
func contradictionAt(s *state.State, o *history.Object, at time.Duration) string {
	if anyContains(s.CloudUnreadable, at) {
		return "failed"
	}
	if len(o.IDs) == 0 {
		return "had no ID to look for"
	}
	for _, id := range o.IDs {
		seen := readAt(s, o, id, at)
		if seen == nil || seen.Change == history.Deleted {
			return "missed " + id
		}
		if state.DiffersFromSpec(o, seen) {
			return "shown " + id + " to differ from its spec"
		}
	}
	return ""
}

// readAt returns what a get of one of an object's IDs would have shown at a time, or nil if it would have shown nothing yet.
func readAt(s *state.State, o *history.Object, id string, at time.Duration) *history.Resource {
	for _, r := range slices.Backward(s.ResourcesWithID(id)) {
		for _, read := range slices.Backward(r.Reads) {
			if read.At <= at && state.CanRecord(o, r.Kind) {
				return read.State
			}
		}
	}
	return nil
}

func anyContains(spans []state.Span, t time.Duration) bool {
	return slices.ContainsFunc(spans, func(span state.Span) bool { return span.From <= t && t < span.To })
}
