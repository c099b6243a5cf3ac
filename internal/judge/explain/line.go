// Package explain puts the history of a failure into words.
//
// [Line] describes one event. [Select] picks the events that matter to a failure, and
// [Story] turns those into the short account that reports and the command show.
package explain

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/calls"
	"github.com/soaksim/soaksim/internal/crossplane"
)

// faultPrefix comes between the description of a call and the faults that affected it.
const faultPrefix = "  <- fault: "

// FormatTime writes a virtual time as minutes and seconds, with hours when there are any.
func FormatTime(at time.Duration) string {
	at = at.Round(10 * time.Millisecond)
	clock := fmt.Sprintf("%02d:%05.2f", at%time.Hour/time.Minute, (at % time.Minute).Seconds())
	if at >= time.Hour {
		return fmt.Sprintf("%d:%s", at/time.Hour, clock)
	}
	return clock
}

// FormatDuration writes a duration to the millisecond or, from one second up, to the hundredth of a second.
func FormatDuration(d time.Duration) string {
	if d.Abs() >= time.Second {
		return d.Round(10 * time.Millisecond).String()
	}
	return d.Round(time.Millisecond).String()
}

// Line says what happened in an event, but not when or by whom.
func Line(e history.Event) string {
	switch {
	case e.Phase != "":
		return "-- " + string(e.Phase) + " --"
	case e.Process != "":
		return string(e.Process)
	case e.Reconcile != nil:
		return strings.TrimSpace("reconcile " + e.Reconcile.Object.String())
	case e.Call != nil:
		return describeCall(e.Call)
	case e.Object != nil:
		return describeObject(e.Object)
	case e.Resource != nil:
		return describeResource(e.At, e.Resource)
	case e.Handle != nil:
		return fmt.Sprintf("client %d %s", e.Handle.ID, e.Handle.Change)
	case e.Fault != nil:
		return describeFault(e.Fault)
	case e.Panic != nil:
		return "panic: " + e.Panic.Value
	}
	return ""
}

// describeCall gives a call's operation and subject, the annotations that it sets, its
// outcome unless that is a plain success, what it missed or what blocked it, and the faults that affected it.
func describeCall(c *history.Call) string {
	text := calls.Label(c)
	switch {
	case c.Op == history.CloudCreate && c.Name != "":
		text += " -> " + c.Name
	case c.Op.IsCloud() && c.Name != "":
		text += " " + c.Name
	case c.Name != "":
		text += " " + c.Kind + "/" + c.Name
	case c.Action == "":
		text += " " + c.Kind
	}
	if len(c.Sets) > 0 {
		text += "  sets " + crossplane.WithoutDomain(strings.Join(c.Sets, ", "))
	}
	switch c.Outcome {
	case history.OK:
		if len(c.Struck) > 0 {
			text += "  took effect"
		}
	case history.NoEffect:
		text += "  no effect"
	default:
		text += "  " + c.Outcome
	}
	switch {
	case c.BlockedBy != "":
		text += ", blocked by " + c.BlockedBy
	case len(c.Missed) > 0 && c.Op == history.CloudGet:
		text += ", though it exists"
	case len(c.Missed) > 0:
		text += "  misses " + strings.Join(c.Missed, " and ")
	}
	if c.Detail != "" {
		text += "  (" + c.Detail + ")"
	}
	if len(c.Struck) > 0 {
		text += faultPrefix + strings.Join(c.Struck, ", ")
	}
	return text
}

// describeObject gives the whole state of an object, as in "Network/a records vpc-1, ready".
func describeObject(o *history.Object) string {
	if o.Gone {
		return o.Ref.String() + " is gone"
	}
	facts := []string{describeIDs(o)}
	if o.NoResource {
		facts[0] = "exists"
	}
	if o.Incomplete() {
		facts = append(facts, "create pending")
	}
	if o.Ready && !o.Supporting {
		facts = append(facts, "ready")
	}
	if o.Unsynced {
		facts = append(facts, "not synced")
	}
	if o.Paused {
		facts = append(facts, "paused")
	}
	if o.Halted {
		facts = append(facts, "halted")
	}
	if o.Refused {
		facts = append(facts, "refused")
	}
	if o.Deleting {
		facts = append(facts, "deleting")
	}
	return o.Ref.String() + " " + strings.Join(facts, ", ")
}

// describeIDs says which resource IDs an object records.
func describeIDs(o *history.Object) string {
	if len(o.IDs) == 0 {
		return "records nothing"
	}
	return "records " + strings.Join(o.IDs, " and ")
}

// describeResource describes a change that was made to a resource at the given time.
func describeResource(at time.Duration, r *history.Resource) string {
	text := r.ID + " " + string(r.Change)
	if r.Change == history.Restored {
		text += ", as its delete has failed"
	}
	if r.Lost != "" && r.Change == history.Updated {
		text += ", and names " + r.Lost + ", which has vanished"
	} else if r.Drifted && r.Change == history.Updated {
		text += ", drifted"
	}
	if r.Broken && r.Change == history.Updated {
		text += ", broken by its failed create"
	}
	return text + describeLag(at, r)
}

// describeLag says when reads catch up with a change made at the given time. It returns "" if they see it at once.
func describeLag(at time.Duration, r *history.Resource) string {
	var text string
	if r.GetAt > at {
		text += "; gets see it at " + FormatTime(r.GetAt)
	}
	if r.ListAt > at && r.ListAt != r.GetAt {
		text += "; lists see it at " + FormatTime(r.ListAt)
	}
	return text
}

// describeFault gives a fault's kind, what it acted on, and its length if it has one.
func describeFault(f *history.Fault) string {
	text := "fault: " + f.Kind
	switch {
	case f.Op != "":
		text += " of " + string(f.Op)
	case f.Call != nil:
		text += " at " + cmp.Or(f.Call.Action, string(f.Call.Op))
	case f.Object != (history.Ref{}):
		text += " of " + f.Object.String()
	}
	if f.For != 0 {
		text += " (" + FormatDuration(f.For) + ")"
	}
	return text
}
