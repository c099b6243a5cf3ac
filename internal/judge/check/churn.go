package check

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/calls"
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/result"
)

// Writes are churn once they have gone on for churnLength, in enough rounds.
const (
	churnLength = time.Minute
	// roundGap is the least time between two rounds. Writes that come closer together count as one.
	roundGap = 3 * time.Second
	// needlessRounds is enough for writes that get nowhere: those that change nothing, undo another, or build again.
	needlessRounds = 3
	// updateRounds is enough for any updates of one resource. Work that takes several steps needs fewer.
	updateRounds = 20
	// Under a slow poll there is no time for so many, and slowRounds that span slowLength are enough.
	slowRounds = 4
	slowLength = 25 * time.Minute
)

const unprovoked = "with nothing left to react to, "

// A churnCheck finds a controller that keeps writing to the cloud with nothing left to react to.
type churnCheck struct {
	// quiet holds what has been written for each object since it last had anything to react to. The nil
	// object stands for the writes that are tied to none.
	quiet map[*state.Object]*quietTime
	// lagUntil holds the time from which reads show every change to an object's resources.
	lagUntil map[*state.Object]time.Duration
	// write is an accepted write whose effect, if it has one, is the next event.
	write *history.Event
}

// A quietTime is what has been written for an object while nothing disturbed it.
type quietTime struct {
	needless, refused, rebuilds rounds
	updates                     map[*state.Resource]*rounds
	// deleted holds the kinds of resource that the controller has deleted.
	deleted map[string]bool
}

// rounds counts the bursts of one sort of write.
type rounds struct {
	count       int
	first, last time.Duration
}

// add counts a write, and reports whether there have now been enough rounds to call it churn.
func (r *rounds) add(at time.Duration, enough int) bool {
	if r.count == 0 {
		r.first = at
	}
	if r.count == 0 || at-r.last >= roundGap {
		r.count++
		r.last = at
	}
	return r.count >= enough && at-r.first >= churnLength
}

func newChurnCheck() eventCheck {
	c := &churnCheck{quiet: map[*state.Object]*quietTime{}, lagUntil: map[*state.Object]time.Duration{}}
	return func(s *state.State, e *history.Event) []result.Violation {
		found := c.judgeLastWrite(s, e)
		c.forgetIfDisturbed(s, e)
		switch call := e.Call; {
		case call == nil || !calls.IsCloudWrite(call.Op) || len(call.Struck) > 0 || call.Detail == calls.GoingToFail:
		case call.Outcome == history.OK:
			c.write = e
		default:
			found = append(found, c.judgeRefusedWrite(s, e)...)
		}
		return found
	}
}

// forgetIfDisturbed starts the count again for the objects to which an event gives something to react to.
func (c *churnCheck) forgetIfDisturbed(s *state.State, e *history.Event) {
	switch {
	case e.Fault != nil || e.Process != "":
		clear(c.quiet)
	case e.Object != nil && !e.ByController && e.By != history.Cloud:
		// One object's resource may depend on the others, as a list of peers does.
		clear(c.quiet)
	case e.Call != nil && (len(e.Call.Struck) > 0 || len(e.Call.Missed) > 0 || e.Call.Detail == calls.GoingToFail):
		delete(c.quiet, s.Object(e.Call.For))
	case e.Object != nil:
		if o := s.Object(e.Object.Ref); o.Edits != o.Previous.Edits || o.Deleting != o.Previous.Deleting {
			delete(c.quiet, o)
		}
	case e.Resource != nil:
		r := s.Resource(e.Resource.Kind, e.Resource.ID)
		c.lagUntil[r.Owner] = max(c.lagUntil[r.Owner], r.GetAt, r.ListAt)
		if r.Change == history.Restored || (r.Broken && !e.ByController) {
			delete(c.quiet, r.Owner)
		}
	}
}

func hasAllParts(s *state.State, o *state.Object) bool {
	_, missing := s.MissingPart(o)
	return !missing
}

func (c *churnCheck) quietOf(o *state.Object) *quietTime {
	if c.quiet[o] == nil {
		c.quiet[o] = &quietTime{updates: map[*state.Resource]*rounds{}, deleted: map[string]bool{}}
	}
	return c.quiet[o]
}

// judgeRefusedWrite counts a write that the cloud has refused, for an object which says that all is well and has
// nothing to repair. Waiting one's turn, behind a throttle or a child, is not counted.
func (c *churnCheck) judgeRefusedWrite(s *state.State, e *history.Event) []result.Violation {
	call, o := e.Call, s.Object(e.Call.For)
	waitsItsTurn := call.Outcome == "Throttled" || call.BlockedBy != ""
	if waitsItsTurn || o == nil || !state.ClaimsHealth(o.Object) || e.At < c.lagUntil[o] || s.OutOfLine(o) != nil {
		return nil
	}
	if !hasAllParts(s, o) || !c.quietOf(o).refused.add(e.At, needlessRounds) {
		return nil
	}
	return churn(o, e.At, unprovoked+"the controller keeps sending a "+calls.Label(call)+" that is refused as "+call.Outcome)
}

// judgeLastWrite judges the write that came just before an event, if there was one.
func (c *churnCheck) judgeLastWrite(s *state.State, next *history.Event) []result.Violation {
	if c.write == nil {
		return nil
	}
	write, call := c.write, c.write.Call
	c.write = nil
	r := s.Resource(call.Kind, call.Name)
	if old := next.Resource; r == nil && old != nil && call.Op == history.CloudCreate {
		// The call replaces a resource, and the new one comes with a later event.
		c.quietOf(s.Object(call.For)).deleted[old.Kind] = old.Change == history.Deleted
		c.write = write
	}
	if r == nil {
		return nil
	}
	o := cmp.Or(s.Object(call.For), r.Owner)
	hadEffect := next.Resource != nil && next.By == write.By
	if o != nil && (o.Deleting || o.Gone) {
		return nil
	}
	// Until an object is ready, and reads show what has been written, a write may be part of getting there.
	settled := (o == nil || (o.IsOrWasReady() && hasAllParts(s, o))) && write.At >= max(c.lagUntil[o], c.lagUntil[r.Owner])
	if how := c.quietOf(o).add(write, r, hadEffect, settled); how != "" {
		return churn(o, write.At, unprovoked+how)
	}
	return nil
}

// add counts a write to a resource. If that makes it churn, it says in what way.
func (q *quietTime) add(write *history.Event, r *state.Resource, hadEffect, settled bool) string {
	switch op := write.Call.Op; {
	case op == history.CloudDelete:
		q.deleted[r.Kind] = q.deleted[r.Kind] || hadEffect
	case op == history.CloudCreate && hadEffect:
		// Calls that are tied to no object may delete for one and create for another.
		if q.deleted[r.Kind] && write.Call.For != (history.Ref{}) && q.rebuilds.add(write.At, needlessRounds) {
			return "the controller keeps deleting its " + r.Kind + " and making another"
		}
		q.deleted[r.Kind] = false
	case !settled:
	case !hadEffect:
		if q.needless.add(write.At, needlessRounds) {
			return "the controller keeps sending a " + calls.Label(write.Call) + " that changes nothing in " + r.ID
		}
	case isBackToEarlierState(r):
		if q.needless.add(write.At, needlessRounds) {
			return r.ID + " keeps being changed back and forth"
		}
	default:
		q.needless = rounds{}
		q.updates[r] = cmp.Or(q.updates[r], &rounds{})
		updates := q.updates[r]
		if updates.add(write.At, updateRounds) || (updates.count >= slowRounds && write.At-updates.first >= slowLength) {
			return "the controller keeps updating " + r.ID
		}
	}
	return ""
}

// isBackToEarlierState reports whether the latest change has given a resource's fields values that they had not long ago.
func isBackToEarlierState(r *state.Resource) bool {
	const longestCycle = 16
	earlier := r.Reads[max(0, len(r.Reads)-1-longestCycle) : len(r.Reads)-1]
	hasSameFields := func(v state.Version[history.Resource]) bool { return maps.Equal(v.State.Fields, r.Fields) }
	// The history does not hold tags, so a change to those alone looks like none.
	return !hasSameFields(earlier[len(earlier)-1]) && slices.ContainsFunc(earlier, hasSameFields)
}

// churn returns the violation for an object, which may be nil.
func churn(o *state.Object, at time.Duration, message string) []result.Violation {
	if o == nil {
		return []result.Violation{{Finding: result.Churn, At: at, Message: message}}
	}
	return []result.Violation{{Finding: result.Churn, At: at, Object: o.Ref, Message: "for " + o.Ref.String() + ", " + message}}
}
