// Package explain puts the events of a history into words.
package explain

import (
	"fmt"
	"strings"
	"time"

	"github.com/soaksim/soaksim/history"
)

const faultMark = "  <- fault: "

// Stamp writes a virtual time as minutes and seconds, with hours when there are any.
func Stamp(at time.Duration) string {
	at = at.Round(10 * time.Millisecond)
	clock := fmt.Sprintf("%02d:%05.2f", at%time.Hour/time.Minute, (at % time.Minute).Seconds())
	if at >= time.Hour {
		return fmt.Sprintf("%d:%s", at/time.Hour, clock)
	}
	return clock
}

// Length writes a duration no more precisely than a reader cares for.
func Length(d time.Duration) string {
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
		return call(e.Call)
	case e.Object != nil:
		return object(e.Object)
	case e.Resource != nil:
		return resource(e.At, e.Resource)
	case e.Handle != nil:
		return fmt.Sprintf("client %d %s", e.Handle.ID, e.Handle.Change)
	case e.Fault != nil:
		return fault(e.Fault)
	case e.Panic != nil:
		return "panic: " + e.Panic.Value
	}
	return ""
}

func call(c *history.Call) string {
	text := string(c.Op)
	switch {
	case c.Op == history.CloudCreate && c.Name != "":
		text += " -> " + c.Name
	case c.Op.IsCloud() && c.Name != "":
		text += " " + c.Name
	case c.Name != "":
		text += " " + c.Kind + "/" + c.Name
	default:
		text += " " + c.Kind
	}
	if len(c.Sets) > 0 {
		text += "  sets " + strings.ReplaceAll(strings.Join(c.Sets, ", "), "crossplane.io/", "")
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
	if len(c.Struck) > 0 {
		text += faultMark + strings.Join(c.Struck, ", ")
	}
	return text
}

func object(o *history.Object) string {
	if o.Gone {
		return o.Ref.String() + " is gone"
	}
	facts := []string{"records nothing"}
	if len(o.IDs) > 0 {
		facts[0] = "records " + strings.Join(o.IDs, " and ")
	}
	for _, f := range []struct {
		holds bool
		text  string
	}{{o.Incomplete(), "create pending"}, {o.Ready, "ready"}, {o.Unsynced, "not synced"}, {o.Deleting, "deleting"}} {
		if f.holds {
			facts = append(facts, f.text)
		}
	}
	return o.Ref.String() + " " + strings.Join(facts, ", ")
}

func resource(at time.Duration, r *history.Resource) string {
	text := r.ID + " " + string(r.Change)
	if r.Drifted && r.Change == history.Updated {
		text += ", drifted"
	}
	return text + lag(at, r)
}

// lag says when reads catch up with a change, if they are behind.
func lag(at time.Duration, r *history.Resource) string {
	var text string
	if r.GetAt > at {
		text += "; gets see it at " + Stamp(r.GetAt)
	}
	if r.ListAt > at && r.ListAt != r.GetAt {
		text += "; lists see it at " + Stamp(r.ListAt)
	}
	return text
}

func fault(f *history.Fault) string {
	text := "fault: " + f.Kind
	switch {
	case f.Op != "":
		text += " of " + string(f.Op)
	case f.Call != nil:
		text += " at " + string(f.Call.Op)
	case f.Object != (history.Ref{}):
		text += " of " + f.Object.String()
	}
	if f.For != 0 {
		text += " (" + Length(f.For) + ")"
	}
	return text
}
