package check

import (
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/result"
)

func staleStatus(limit time.Duration) func(*World) []result.Violation {
	return func(w *World) []result.Violation {
		var found []result.Violation
		for _, o := range w.objects {
			if at, why := w.staleFor(o, limit); why != "" {
				found = append(found, o.violation(result.StaleStatus, at,
					"claimed health for over "+explain.Length(limit)+" while a read would have "+why))
			}
		}
		return found
	}
}

// staleFor returns when and why an object's claim first stayed wrong beyond the limit.
func (w *World) staleFor(o *object, limit time.Duration) (time.Duration, string) {
	var wrongFor time.Duration
	for i, c := range o.changes {
		if s := c.state; !s.Ready || s.Unsynced || s.Deleting || s.Gone {
			wrongFor = 0
			continue
		}
		claim := span{c.at, w.now}
		if i+1 < len(o.changes) {
			claim.to = o.changes[i+1].at
		}
		from := claim.from
		for _, to := range w.turningPoints(c.state, claim) {
			why := w.contradiction(c.state, from)
			switch {
			case why == "":
				wrongFor = 0
			case !within(w.blind, from):
				if wrongFor += to - from; wrongFor > limit {
					return to - (wrongFor - limit), why
				}
			}
			from = to
		}
	}
	return 0, ""
}

// turningPoints returns the times in a span at which a read's answer, or a
// controller's chance to act on it, changes. The span's end is the last.
func (w *World) turningPoints(o *history.Object, in span) []time.Duration {
	var points []time.Duration
	for _, s := range slices.Concat(w.blind, w.unreadable) {
		points = append(points, s.from, s.to)
	}
	for _, id := range o.IDs {
		for _, r := range w.byID[id] {
			for _, v := range r.views {
				points = append(points, v.at)
			}
		}
	}
	points = slices.DeleteFunc(points, func(t time.Duration) bool { return t <= in.from || t >= in.to })
	slices.Sort(points)
	return append(points, in.to)
}

// contradiction says how a read at a time would have belied a healthy object.
func (w *World) contradiction(o *history.Object, at time.Duration) string {
	if within(w.unreadable, at) {
		return "failed"
	}
	if len(o.IDs) == 0 {
		return "had no ID to look for"
	}
	for _, id := range o.IDs {
		switch seen := w.visible(o, id, at); {
		case seen == nil || seen.Change == history.Deleted:
			return "missed " + id
		case differs(o, seen):
			return "shown " + id + " to differ from its spec"
		}
	}
	return ""
}

func (w *World) visible(o *history.Object, id string, at time.Duration) *history.Resource {
	for _, r := range slices.Backward(w.byID[id]) {
		for _, v := range slices.Backward(r.views) {
			if v.at <= at && accepts(o, r) {
				return v.state
			}
		}
	}
	return nil
}

// differs goes by the spec where the target says how to read it, and otherwise by drift.
func differs(o *history.Object, r *history.Resource) bool {
	if o.ObserveOnly {
		return false
	}
	if o.Wants == nil {
		return r.Drifted
	}
	for field, want := range o.Wants {
		if r.Fields[field] != want {
			return true
		}
	}
	return false
}

func within(spans []span, t time.Duration) bool {
	return slices.ContainsFunc(spans, func(s span) bool { return s.from <= t && t < s.to })
}
