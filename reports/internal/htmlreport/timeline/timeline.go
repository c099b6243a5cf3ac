// Package timeline draws the events of a failure against virtual time. The picture
// has a lane each for the faults, the controller process, the API server, what truly
// exists in the cloud, and what reads of the cloud show.
//
// A lane has one or more tracks, and a track has bars for states and marks for events.
// The events are first sorted into the tracks of a scene, a timeScale then gives each
// moment its place, and a canvas turns both into shapes.
package timeline

import (
	"slices"
	"time"

	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/reports/internal/htmlreport/svg"
	"github.com/soaksim/soaksim/result"
)

// maxScaledBars is how many bars of each track get room of their own on the time
// scale. Later ones are fitted in between, so that they cannot crowd out the marks.
const maxScaledBars = 15

// A lane is a horizontal band of the picture: a group of tracks, with a title on the left.
type lane struct {
	title, subtitle string
	tracks          []*track
}

// Draw returns the timeline of a failure, and how many relevant events it had no room to mark.
func Draw(f result.Failure) (picture svg.Picture, unmarked int) {
	s := newScene(f)
	lanes := s.lanes()
	c := canvas{scale: newTimeScale(s.scaledMoments(lanes))}
	for i, l := range lanes {
		shaded := i%2 == 1
		c.drawLane(l, shaded)
	}
	c.drawGuides(s)
	c.drawAxis(s.keyMoments())
	c.drawTrack(&s.phases)
	return c.picture("Timeline of " + explain.Headline(f) + ". The text after it tells the same story."), s.unmarked
}

// lanes groups the scene's tracks into lanes, from top to bottom. The track of the
// phases is in none of them, since it is drawn under the time axis.
func (s *scene) lanes() []lane {
	objectsSubtitle := "objects"
	if len(s.objects) == 1 {
		objectsSubtitle = s.objects[0].key
	}
	processes := s.processes[:min(len(s.processes), maxProcesses)]
	return []lane{
		{title: "Faults", subtitle: "and the finding", tracks: []*track{&s.faults}},
		{title: "Process", subtitle: "its cloud calls", tracks: slices.Concat(processes, []*track{&s.cloudCalls})},
		{title: "API server", subtitle: objectsSubtitle, tracks: slices.Concat(s.objects, []*track{&s.apiWrites, &s.gracePeriods})},
		{title: "Cloud: truth", subtitle: "what exists", tracks: s.trueResources},
		{title: "Cloud: visible", subtitle: "what gets show", tracks: s.visibleResources},
	}
}

// scaledMoments returns the times that the scale must keep apart: those of the marks,
// the ends of the bars that lie within the time shown, and the end of that time.
func (s *scene) scaledMoments(lanes []lane) []time.Duration {
	tracks := []*track{&s.phases}
	for _, l := range lanes {
		tracks = append(tracks, l.tracks...)
	}
	var markTimes, barEnds []time.Duration
	for _, t := range tracks {
		for _, m := range t.marks {
			markTimes = append(markTimes, m.at)
		}
		for _, b := range t.bars[:min(len(t.bars), maxScaledBars)] {
			barEnds = append(barEnds, b.from, b.to)
		}
	}
	barEnds = slices.DeleteFunc(barEnds, func(at time.Duration) bool { return at < 0 || at > s.endTime })
	return slices.Concat(markTimes, barEnds, []time.Duration{s.endTime})
}

// keyMoments returns the times that the axis labels before any others: those of the
// violation, of the faults, and of the creation of each resource.
func (s *scene) keyMoments() []time.Duration {
	moments := []time.Duration{s.Violation.At}
	for _, m := range s.faults.marks {
		moments = append(moments, m.at)
	}
	for _, t := range s.trueResources {
		if len(t.bars) > 0 {
			moments = append(moments, t.bars[0].from)
		}
	}
	return moments
}
