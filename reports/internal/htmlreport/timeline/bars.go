package timeline

import (
	"cmp"
	"strings"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/result"
)

// extend starts and ends the bars that an event bears on.
func (s *scene) extend(e history.Event) {
	switch {
	case e.Phase == history.End:
		s.phases.end(e.At)
	case e.Phase != "":
		s.phases.begin(e.At, "phase", string(e.Phase))
	case e.Process != "":
		s.process(e)
	case e.Object != nil:
		s.object(e.At, e.Object)
	case e.Resource != nil:
		s.resource(e.At, e.Resource)
	case e.Fault != nil && e.Fault.Op != "" && e.Fault.For > 0:
		s.faults.bars = append(s.faults.bars, bar{e.At, e.At + e.Fault.For, "outage", []string{"outage"}})
	}
}

// process gives a process the first track that is free, so that restarts line up.
func (s *scene) process(e history.Event) {
	t := find(s.processes, e.By)
	if t == nil {
		t = find(s.processes, "")
	}
	if t == nil {
		t = &track{}
		s.processes = append(s.processes, t)
	}
	switch t.key = e.By; e.Process {
	case history.Started, history.Resumed:
		t.begin(e.At, "running", e.By, e.By[max(strings.LastIndex(e.By, "#"), 0):])
	case history.Paused:
		t.begin(e.At, "hidden", e.By+" paused", "paused")
	case history.Crashed, history.Exited:
		t.end(e.At)
		t.key = ""
	}
}

func (s *scene) object(at time.Duration, o *history.Object) {
	t := find(s.objects, o.Ref.String())
	if t == nil {
		return
	}
	if o.Gone {
		t.end(at)
		return
	}
	class, label := "stored", "no ID"
	if len(o.IDs) > 0 {
		label = "records " + strings.Join(o.IDs, ", ")
	}
	switch {
	case o.Deleting:
		label += ", deleting"
	case o.Ready:
		class, label = "ready", label+", ready"
	}
	if len(s.objects) > 1 {
		label = o.Ref.Name + ": " + label
	}
	if n := len(t.bars); n == 0 || t.bars[n-1].labels[0] != label || t.bars[n-1].to != forever {
		t.begin(at, class, label, cmp.Or(strings.Join(o.IDs, ", "), "no ID"))
	}
	if t == s.objects[0] {
		s.stamp(at, o.Succeeded)
	}
}

// stamp opens a grace window when a new succeeded stamp is stored. The window's end
// counts from the stamp's value, which is in whole seconds and so up to one earlier.
func (s *scene) stamp(at time.Duration, succeeded time.Time) {
	if s.GracePeriod <= 0 || succeeded.Equal(s.succeeded) {
		return
	}
	s.succeeded = succeeded
	s.grace.end(at)
	if until := succeeded.Add(s.GracePeriod).Sub(s.History.Start); until > at {
		s.grace.begin(at, "grace", "grace period, "+explain.Length(s.GracePeriod), "grace")
		s.grace.end(until)
	}
}

func (s *scene) resource(at time.Duration, r *history.Resource) {
	truth, visible := find(s.truth, r.ID), find(s.visible, r.ID)
	if truth == nil {
		return
	}
	class, label := "exists", r.ID
	if r.ID == s.Violation.ID {
		class, label = "culprit", r.ID+culprits[s.Finding]
	}
	seen := max(r.GetAt, at)
	switch r.Change {
	case history.Created:
		truth.begin(at, class, label, r.ID)
		if seen > at {
			visible.begin(at, "hidden", "unseen for "+explain.Length(seen-at), "unseen")
		}
		visible.begin(seen, "exists", r.ID)
	case history.Deleted:
		truth.end(at)
		visible.end(seen)
	}
}

var culprits = map[result.Finding]string{
	result.Leak:        ": leaked",
	result.Duplicate:   ": duplicate",
	result.Halted:      ": not recorded",
	result.WrongDelete: ": wrongly deleted",
}
