package timeline

import (
	"cmp"
	"strings"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/result"
)

// The CSS classes of bars.
const (
	phaseBar   = "phase"
	outageBar  = "outage"
	runningBar = "running"
	storedBar  = "stored"
	readyBar   = "ready"
	graceBar   = "grace"
	existsBar  = "exists"
	// violationBar is for the resource that the violation is about.
	violationBar = "culprit"
	// dashedBar is for a process that is paused, and for a resource that reads do not show yet.
	dashedBar = "hidden"
)

// violationSuffixes end the label of the resource that the violation is about.
var violationSuffixes = map[result.Finding]string{
	result.Leak:        ": leaked",
	result.Duplicate:   ": duplicate",
	result.Halted:      ": not recorded",
	result.WrongDelete: ": wrongly deleted",
}

// updateBars starts and ends the bars of the states that an event changes.
func (s *scene) updateBars(e history.Event) {
	switch {
	case e.Phase == history.End:
		s.phases.endBar(e.At)
	case e.Phase != "":
		s.phases.startBar(e.At, phaseBar, string(e.Phase))
	case e.Process != "":
		s.updateProcessBars(e)
	case e.Object != nil:
		s.updateObjectBars(e.At, e.Object)
	case e.Resource != nil:
		s.updateResourceBars(e.At, e.Resource)
	case e.Fault != nil && isOutage(e.Fault):
		// Outages may overlap, so a new one does not end the one before.
		outage := bar{from: e.At, to: e.At + e.Fault.For, class: outageBar, labels: []string{"outage"}}
		s.faults.bars = append(s.faults.bars, outage)
	}
}

// isOutage reports whether a fault affects an operation for a stretch of time.
func isOutage(fault *history.Fault) bool { return fault.Op != "" && fault.For > 0 }

// updateProcessBars shows when a controller process runs and when it is paused.
func (s *scene) updateProcessBars(e history.Event) {
	t := s.processTrack(e.By)
	switch e.Process {
	case history.Started, history.Resumed:
		// The short label is the number alone: "#2" of "controller#2".
		number := e.By[max(strings.LastIndex(e.By, "#"), 0):]
		t.startBar(e.At, runningBar, e.By, number)
	case history.Paused:
		t.startBar(e.At, dashedBar, e.By+" paused", "paused")
	case history.Crashed, history.Exited:
		t.endBar(e.At)
		t.key = "" // This frees the track for the next process.
	}
}

// processTrack returns the track of a process. A new process takes the first track
// that an ended one has freed, so that a restart continues on the same line.
func (s *scene) processTrack(process string) *track {
	t := cmp.Or(findTrack(s.processes, process), findTrack(s.processes, ""))
	if t == nil {
		t = &track{}
		s.processes = append(s.processes, t)
	}
	t.key = process
	return t
}

// updateObjectBars shows which resource IDs an object records, and whether it is
// ready or being deleted. It ignores an object that has no track.
func (s *scene) updateObjectBars(at time.Duration, object *history.Object) {
	t := findTrack(s.objects, object.Ref.String())
	if t == nil {
		return
	}
	if object.Gone {
		t.endBar(at)
		return
	}
	ids := strings.Join(object.IDs, ", ")
	class := storedBar
	label := "records " + ids
	switch {
	case object.NoResource:
		label = object.Ref.Kind
	case ids == "":
		label = "no ID"
	}
	shortLabel := cmp.Or(ids, label)
	switch {
	case object.Deleting:
		label += ", deleting"
	case object.Ready && !object.Supporting:
		class = readyBar
		label += ", ready"
	}
	if len(s.objects) > 1 {
		label = object.Ref.Name + ": " + label
	}
	if !t.hasOpenBar(label) {
		t.startBar(at, class, label, shortLabel)
	}
	// There is one track for grace periods, and it belongs to the first object.
	if t == s.objects[0] {
		s.updateGracePeriod(at, object.Succeeded)
	}
}

// updateGracePeriod starts a grace period if succeeded, the time in an object's create-succeeded
// annotation, has changed. The bar starts when the annotation is stored. Its end counts from the
// annotation's value, which is in whole seconds and so may be up to a second earlier.
func (s *scene) updateGracePeriod(at time.Duration, succeeded time.Time) {
	if s.GracePeriod <= 0 || succeeded.Equal(s.lastSucceeded) {
		return
	}
	s.lastSucceeded = succeeded
	s.gracePeriods.endBar(at)
	until := succeeded.Add(s.GracePeriod).Sub(s.History.Start)
	if until > at {
		s.gracePeriods.startBar(at, graceBar, "grace period, "+explain.FormatDuration(s.GracePeriod), "grace")
		s.gracePeriods.endBar(until)
	}
}

// updateResourceBars shows when a cloud resource exists, and when reads show it.
// It ignores a resource that has no tracks.
func (s *scene) updateResourceBars(at time.Duration, resource *history.Resource) {
	trueTrack := findTrack(s.trueResources, resource.ID)
	visibleTrack := findTrack(s.visibleResources, resource.ID)
	if trueTrack == nil {
		return
	}
	class := existsBar
	label := resource.ID
	if resource.ID == s.Violation.ID {
		class = violationBar
		label += violationSuffixes[s.Finding]
	}
	visibleAt := max(resource.GetAt, at)
	switch resource.Change {
	case history.Created:
		trueTrack.startBar(at, class, label, resource.ID)
		if visibleAt > at {
			visibleTrack.startBar(at, dashedBar, "unseen for "+explain.FormatDuration(visibleAt-at), "unseen")
		}
		visibleTrack.startBar(visibleAt, existsBar, resource.ID)
	case history.Deleted:
		trueTrack.endBar(at)
		visibleTrack.endBar(visibleAt)
	}
}
