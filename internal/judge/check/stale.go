package check

import (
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
		past := newLookBack(s)
		for _, o := range s.Objects {
			outOfLine := s.OutOfLine(o)
			if e.Phase == history.Teardown && outOfLine == nil {
				// The look back over the whole history is needed only once, at the end.
				continue
			}
			if at, contradiction := firstStaleMoment(past, o, limit); contradiction != "" {
				message := "claimed health for over " + explain.FormatDuration(limit) + " while a read would have " + contradiction
				found = append(found, objectViolation(result.StaleStatus, o, at, message+staleHint(o)))
			} else if e.Phase == history.Teardown && hidesLastingFault(past, o, limit) {
				found = append(found, objectViolation(result.StaleStatus, o, s.Now, "claims health after settling, while "+outOfLine.ID+" still differs from its spec"))
			}
		}
		return found
	}
}

// hidesLastingFault reports whether an object claims health now, although a read has shown otherwise for longer
// than limit. That catches one which admits it most of the time, but not at the moment of judging.
func hidesLastingFault(s *lookBack, o *state.Object, limit time.Duration) bool {
	since := s.Now - limit
	return state.ClaimsHealth(o.Object) && since > s.CalmSince && !s.unwritable.contain(s.Now) &&
		len(s.splitWhereReadsChange(o.Object, state.Span{From: since, To: s.Now})) == 1 && contradictionAt(s, o.Object, since) != ""
}

// firstStaleMoment returns the time at which an object's claim of health had first been wrong for
// longer than limit, and what a read would have shown then. That text is empty if there was no such
// time. The count stands still while no controller could have written a status, and while the object
// makes no claim. It starts again only once a read would agree, so blinking out of health hides nothing.
func firstStaleMoment(s *lookBack, o *state.Object, limit time.Duration) (at time.Duration, contradiction string) {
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
		for _, span := range s.splitWhereReadsChange(version.State, claim) {
			contradiction = contradictionAt(s, version.State, span.From)
			if contradiction == "" {
				wrongFor = 0
				continue
			}
			if !claimsHealth || s.unwritable.contain(span.From) {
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

// contradictionAt says how a read at this time would have shown an object not to be healthy, in
// words that follow "a read would have". It returns "" if the read would have agreed.
func contradictionAt(s *lookBack, o *history.Object, at time.Duration) string {
	switch {
	case o.NoResource:
		return ""
	case s.unreadable.contain(at):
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
func contradictionOfPart(s *lookBack, o *history.Object, part history.Part, at time.Duration) string {
	contradiction := noID
	for _, id := range part.IDs {
		switch seen := s.readsOf(part.Kind, id).at(at); {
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
