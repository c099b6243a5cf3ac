package timeline

import (
	"cmp"
	"strings"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/calls"
	"github.com/soaksim/soaksim/internal/crossplane"
	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/reports/internal/htmlreport/svg"
	"github.com/soaksim/soaksim/result"
)

// The most that a timeline shows of each thing, which is about what a reader can take in.
const (
	maxMarks     = 70
	maxResources = 6
	maxObjects   = 3
	maxProcesses = 3
)

// A scene is the events of a failure, sorted into tracks of bars and marks. It is in
// terms of virtual time, and has no positions on the page.
type scene struct {
	result.Failure

	// faults has the faults that fired, and the finding itself.
	faults track
	// cloudCalls has the controller's calls to the cloud, and its crashes and other changes of state.
	cloudCalls track
	// apiWrites has the writes to the API server, by the controller and by other actors.
	apiWrites track
	// gracePeriods has the times after a create during which the controller should wait for its resource to appear.
	gracePeriods track
	// phases has the phases of the iteration: chaos, settle and teardown.
	phases track
	// processes has a track for each controller process that runs at one time.
	processes []*track
	// objects has a track for the stored state of each Kubernetes object.
	objects []*track
	// trueResources has a track for the time that each cloud resource exists, and
	// visibleResources has one for the time that reads show it, which may lag behind.
	trueResources, visibleResources []*track

	// lastSucceeded is the value of the create-succeeded annotation from which the latest grace period counts.
	lastSucceeded time.Time
	// endTime is the latest time shown.
	endTime time.Duration
	// unmarked counts the relevant events that were left without a mark to stay within maxMarks.
	unmarked int
}

// newScene builds the scene of a failure. Only the most informative events get marks,
// but bars are built from all the relevant events, so that they end when they should.
func newScene(f result.Failure) *scene {
	relevant := explain.Select(f)
	marked := explain.MostInformative(relevant, f.Violation, maxMarks)
	s := &scene{Failure: f, endTime: f.Violation.At, unmarked: len(relevant) - len(marked)}
	s.addResourceTracks(marked)
	s.addObjectTracks(marked)
	for _, e := range relevant {
		s.updateBars(e)
		s.endTime = max(s.endTime, e.At)
	}
	objectStates := map[history.Ref]*history.Object{}
	for _, e := range marked {
		s.markEvent(e, objectStates)
	}
	s.faults.marks = append(s.faults.marks, mark{
		at: f.Violation.At, symbol: svg.Flag, class: findingMark, label: string(f.Finding), tip: explain.Headline(f),
	})
	return s
}

// addResourceTracks gives tracks to the first resources that the events change. One
// of the maxResources places is kept for the resource that the violation is about.
func (s *scene) addResourceTracks(events []history.Event) {
	placesForOthers := maxResources - 1
	for _, e := range events {
		if e.Resource == nil || findTrack(s.trueResources, e.Resource.ID) != nil {
			continue
		}
		if e.Resource.ID != s.Violation.ID {
			if placesForOthers == 0 {
				continue
			}
			placesForOthers--
		}
		s.trueResources = append(s.trueResources, &track{key: e.Resource.ID})
		s.visibleResources = append(s.visibleResources, &track{key: e.Resource.ID})
	}
}

// addObjectTracks gives the first track to the object that the violation is about, and the others to
// the first objects that the events change.
func (s *scene) addObjectTracks(events []history.Event) {
	if key := s.Violation.Object.String(); key != "" {
		s.objects = []*track{{key: key}}
	}
	for _, e := range events {
		if e.Object == nil || len(s.objects) == maxObjects {
			continue
		}
		if key := e.Object.Ref.String(); findTrack(s.objects, key) == nil {
			s.objects = append(s.objects, &track{key: key})
		}
	}
}

// markEvent adds the marks of an event. It keeps the latest state of each object in objectStates.
// A controller's changes to objects and resources get no mark, since the calls that made them have one.
func (s *scene) markEvent(e history.Event, objectStates map[history.Ref]*history.Object) {
	switch {
	case e.Call != nil:
		s.markCall(e)
	case e.Fault != nil:
		s.faults.addMark(e, svg.Bolt, faultMark, strings.TrimPrefix(explain.Line(e), "fault: "))
	case e.Panic != nil:
		s.cloudCalls.addMark(e, svg.Cross, crashMark, "panic")
	case e.Process == history.Crashed:
		s.cloudCalls.addMark(e, svg.Cross, crashMark, "crash")
	case e.Process != "" && e.Process != history.Started:
		s.cloudCalls.addMark(e, svg.Square, hollowMark, string(e.Process))
	case e.Handle != nil:
		s.cloudCalls.addMark(e, svg.Square, hollowMark, explain.Line(e))
	case e.Object != nil:
		if !e.ByController {
			s.apiWrites.addMark(e, svg.Square, hollowMark, describeObjectChange(e, objectStates[e.Object.Ref]))
		}
		objectStates[e.Object.Ref] = e.Object
	case e.Resource != nil && e.Resource.Change != history.Created && !e.ByController:
		if t := findTrack(s.trueResources, e.Resource.ID); t != nil {
			t.addMark(e, svg.Square, hollowMark, string(e.Resource.Change)+" by "+cmp.Or(e.By, history.Cloud))
		}
	}
}

// describeObjectChange says what an actor did to an object, as in "user deletes".
// before is the object's previous state, or nil if that is not known.
func describeObjectChange(e history.Event, before *history.Object) string {
	after := e.Object
	wasDeleting := before != nil && before.Deleting
	startsDeleting := after.Deleting && !wasDeleting
	switch {
	case after.Gone || startsDeleting:
		return e.By + " deletes"
	case before == nil || before.Gone:
		return e.By + " creates"
	case before.Incomplete() && !after.Incomplete():
		// A controller halts on an object whose create has no recorded outcome, until someone clears that.
		return e.By + " clears the halt"
	}
	return e.By + " edits"
}

// shortAction leaves out the start of a route's path, up to its last fixed segment. Labels are cut at their
// end, which is where routes differ. The mark's tooltip has the whole route.
func shortAction(action string) string {
	method, path, _ := strings.Cut(action, " /")
	segments := strings.Split(path, "/")
	for i := len(segments) - 1; i > 0; i-- {
		if !strings.HasPrefix(segments[i], "{") {
			return method + " " + strings.Join(segments[i:], "/")
		}
	}
	return action
}

// markCall adds a mark for a call, and another for any faults that affected it.
func (s *scene) markCall(e history.Event) {
	call := e.Call
	if len(call.Struck) > 0 {
		s.faults.addMark(e, svg.Bolt, faultMark, strings.Join(call.Struck, ", ")+": "+shortAction(calls.Label(call)))
	}
	// The label is the verb, as "create" of "cloud.create", unless the call has a name or sets annotations.
	_, verb, _ := strings.Cut(string(call.Op), ".")
	label := cmp.Or(shortAction(call.Action), verb)
	if len(call.Sets) > 0 {
		label = crossplane.Abbreviate(strings.Join(call.Sets, " + "))
	}
	class := solidMark
	if call.Outcome != history.OK {
		class = hollowMark
		label += ": " + strings.Replace(call.Outcome, history.NoEffect, "no effect", 1)
	} else if len(call.Missed) > 0 {
		class = hollowMark
		label += ": missed"
	}
	resourceTrack := findTrack(s.visibleResources, call.Name)
	switch {
	case !call.Op.IsCloud():
		s.apiWrites.addMark(e, svg.Diamond, class, label)
	case call.Op == history.CloudGet && resourceTrack != nil:
		resourceTrack.addMark(e, svg.Dot, class, label)
	default:
		s.cloudCalls.addMark(e, svg.Dot, class, label)
	}
}
