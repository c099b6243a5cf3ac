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
func newStaleStatusCheck(limit time.Duration) eventCheck {
	return func(s *state.State, e *history.Event) []result.Violation {
		if e.Phase != history.Teardown && e.Phase != history.End {
			return nil
		}
		var found []result.Violation
		for _, o := range s.Objects {
			outOfLine := s.OutOfLine(o)
			if e.Phase == history.Teardown && outOfLine == nil {
				// The look back over the whole history is needed only once, at the end.
				continue
			}
			if at, contradiction := firstStaleMoment(s, o, limit); contradiction != "" {
				message := "claimed health for over " + explain.FormatDuration(limit) + " while a read would have " + contradiction
				found = append(found, objectViolation(result.StaleStatus, o, at, message+staleHint(o)))
			} else if e.Phase == history.Teardown && hidesLastingFault(s, o, limit) {
				found = append(found, objectViolation(result.StaleStatus, o, s.Now, "claims health after settling, while "+outOfLine.ID+" still differs from its spec"))
			}
		}
		return found
	}
}

// hidesLastingFault reports whether an object claims health now, although a read has shown otherwise for longer
// than limit. That catches one which admits it most of the time, but not at the moment of judging.
func hidesLastingFault(s *state.State, o *state.Object, limit time.Duration) bool {
	since := s.Now - limit
	return state.ClaimsHealth(o.Object) && since > s.CalmSince && !anyContains(s.StatusUnwritable, s.Now) &&
		len(splitWhereReadsChange(s, o.Object, state.Span{From: since, To: s.Now})) == 1 && contradictionAt(s, o.Object, since) != ""
}

// firstStaleMoment returns the time at which an object's claim of health had first been wrong for
// longer than limit, and what a read would have shown then. That text is empty if there was no such
// time. The count stands still while no controller could have written a status, and while the object
// makes no claim. It starts again only once a read would agree, so blinking out of health hides nothing.
func firstStaleMoment(s *state.State, o *state.Object, limit time.Duration) (at time.Duration, contradiction string) {
	var wrongFor time.Duration
	for i, version := range o.Versions {
		claimsHealth := state.ClaimsHealth(version.State)
		if !claimsHealth && wrongFor == 0 {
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
			if !claimsHealth || anyContains(s.StatusUnwritable, span.From) {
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
	switch {
	case o.NoResource:
		return ""
	case anyContains(s.CloudUnreadable, at):
		return "failed"
	case len(o.IDs) == 0:
		return noID
	}
	for _, part := range state.PartsOf(o) {
		if contradiction := contradictionOfPart(s, o, part, at); contradiction != "" && s.StandsForResource(o, part) {
			return contradiction
		}
	}
	return ""
}

const noID = "had no ID to look for"

// contradictionOfPart is contradictionAt for one part. Where a search finds several resources for it, any of them will do.
func contradictionOfPart(s *state.State, o *history.Object, part history.Part, at time.Duration) string {
	contradiction := noID
	for _, id := range part.IDs {
		switch seen := readAt(s, part, id, at); {
		case seen == nil || seen.Change == history.Deleted:
			contradiction = "missed " + id
		case seen.Broken && !o.ObserveOnly:
			contradiction = "shown that the create of " + id + " has failed"
		case state.DiffersFromSpec(o, seen):
			contradiction = "shown " + id + " to differ from its spec"
		default:
			return ""
		}
	}
	return contradiction
}

// readAt returns what a get of one of a part's IDs would have shown at a time, or nil if it would have shown nothing yet.
func readAt(s *state.State, part history.Part, id string, at time.Duration) *history.Resource {
	for _, r := range slices.Backward(s.ResourcesWithID(id)) {
		for _, read := range slices.Backward(r.Reads) {
			if read.At <= at && state.Fits(part, r.Kind) {
				return read.State
			}
		}
	}
	return nil
}

func anyContains(spans []state.Span, t time.Duration) bool {
	return slices.ContainsFunc(spans, func(span state.Span) bool { return span.From <= t && t < span.To })
}
