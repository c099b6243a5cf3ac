package timeline

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/reports/internal/htmlreport/svg"
	"github.com/soaksim/soaksim/result"
)

const (
	// maxMarks, maxResources and maxObjects are about what a reader can take in.
	maxMarks     = 70
	maxResources = 6
	maxObjects   = 3

	// forever ends a bar that nothing ended.
	forever = time.Duration(math.MaxInt64)
)

// A track is one line of a lane: what lasted, and what happened at a moment.
type track struct {
	// key names the object or resource that the track follows.
	key   string
	bars  []bar
	marks []mark
}

type bar struct {
	from, to time.Duration
	class    string
	// labels are ever shorter, for ever narrower bars.
	labels []string
}

type mark struct {
	at                time.Duration
	symbol            svg.Symbol
	class, label, tip string
}

// begin starts a bar, and ends the one before.
func (t *track) begin(at time.Duration, class string, labels ...string) {
	t.end(at)
	t.bars = append(t.bars, bar{at, forever, class, labels})
}

func (t *track) end(at time.Duration) {
	if last := len(t.bars) - 1; last >= 0 && t.bars[last].to > at {
		t.bars[last].to = max(at, t.bars[last].from)
	}
}

func (t *track) mark(e history.Event, symbol svg.Symbol, class, label string) {
	tip := strings.Join(strings.Fields(explain.Stamp(e.At)+" "+e.By+" "+explain.Line(e)), " ")
	t.marks = append(t.marks, mark{e.At, symbol, class, label, tip})
}

// A scene is what a timeline shows, before it has a layout.
type scene struct {
	result.Failure
	faults, calls, writes, grace, phases track
	processes, objects, truth, visible   []*track
	// succeeded is the stamp behind the latest grace window.
	succeeded time.Time
	// last is the latest time shown.
	last time.Duration
	// omitted counts the events that matter but have no mark.
	omitted int
}

// newScene draws bars from all the events that matter, so that they end when they
// should, and marks from only the most telling.
func newScene(f result.Failure) *scene {
	s := &scene{Failure: f, last: f.Violation.At}
	events := explain.Select(f)
	telling := explain.Telling(events, f.Violation, maxMarks)
	s.omitted = len(events) - len(telling)
	s.cast(telling)
	for _, e := range events {
		s.extend(e)
		s.last = max(s.last, e.At)
	}
	states := map[history.Ref]*history.Object{}
	for _, e := range telling {
		s.punctuate(e, states)
	}
	s.faults.marks = append(s.faults.marks, mark{f.Violation.At, svg.Flag, "finding", string(f.Finding), explain.Headline(f)})
	return s
}

// cast picks the objects and resources that get a track. The violation's own always does.
func (s *scene) cast(events []history.Event) {
	others := 0
	for _, e := range events {
		if r := e.Resource; r != nil && find(s.truth, r.ID) == nil && (r.ID == s.Violation.ID || others < maxResources-1) {
			s.truth, s.visible = append(s.truth, &track{key: r.ID}), append(s.visible, &track{key: r.ID})
			if r.ID != s.Violation.ID {
				others++
			}
		}
		if o := e.Object; o != nil && find(s.objects, o.Ref.String()) == nil && len(s.objects) < maxObjects {
			s.objects = append(s.objects, &track{key: o.Ref.String()})
		}
	}
	if ref := s.Violation.Object.String(); ref != "" && len(s.objects) == 0 {
		s.objects = []*track{{key: ref}}
	}
}

func find(tracks []*track, key string) *track {
	if i := slices.IndexFunc(tracks, func(t *track) bool { return t.key == key }); i >= 0 {
		return tracks[i]
	}
	return nil
}

// punctuate adds the marks of an event.
func (s *scene) punctuate(e history.Event, states map[history.Ref]*history.Object) {
	switch {
	case e.Call != nil:
		s.call(e)
	case e.Fault != nil:
		s.faults.mark(e, svg.Bolt, "fault", strings.TrimPrefix(explain.Line(e), "fault: "))
	case e.Panic != nil:
		s.calls.mark(e, svg.Cross, "crash", "panic")
	case e.Process == history.Crashed:
		s.calls.mark(e, svg.Cross, "crash", "crash")
	case e.Process != "" && e.Process != history.Started:
		s.calls.mark(e, svg.Square, "hollow", string(e.Process))
	case e.Handle != nil:
		s.calls.mark(e, svg.Square, "hollow", explain.Line(e))
	case e.Object != nil:
		if !isController(e.By) {
			s.writes.mark(e, svg.Square, "hollow", deed(e, states[e.Object.Ref]))
		}
		states[e.Object.Ref] = e.Object
	case e.Resource != nil && e.Resource.Change != history.Created && !isController(e.By):
		if t := find(s.truth, e.Resource.ID); t != nil {
			t.mark(e, svg.Square, "hollow", string(e.Resource.Change)+" by "+cmp.Or(e.By, history.Cloud))
		}
	}
}

// deed says what an actor did to an object, given its last state, which may be nil.
func deed(e history.Event, was *history.Object) string {
	switch {
	case e.Object.Gone || (e.Object.Deleting && (was == nil || !was.Deleting)):
		return e.By + " deletes"
	case was == nil || was.Gone:
		return e.By + " creates"
	case was.Incomplete() && !e.Object.Incomplete():
		return e.By + " clears the halt"
	}
	return e.By + " edits"
}

// isController tells processes, which are numbered, from the other actors.
func isController(by string) bool { return strings.Contains(by, "#") }

func (s *scene) call(e history.Event) {
	c := e.Call
	if len(c.Struck) > 0 {
		s.faults.mark(e, svg.Bolt, "fault", strings.Join(c.Struck, ", ")+": "+string(c.Op))
	}
	_, label, _ := strings.Cut(string(c.Op), ".")
	if len(c.Sets) > 0 {
		label = shorten.Replace(strings.Join(c.Sets, " + "))
	}
	class := "solid"
	if c.Outcome != history.OK {
		class, label = "hollow", label+": "+strings.Replace(c.Outcome, history.NoEffect, "no effect", 1)
	}
	switch read := find(s.visible, c.Name); {
	case !c.Op.IsCloud():
		s.writes.mark(e, svg.Diamond, class, label)
	case c.Op == history.CloudGet && read != nil:
		read.mark(e, svg.Dot, class, label)
	default:
		s.calls.mark(e, svg.Dot, class, label)
	}
}

var shorten = strings.NewReplacer("crossplane.io/external-create-", "", "crossplane.io/external-", "", "crossplane.io/", "")
