// Package timeline draws a failure in lanes: the process, the API server, what
// truly exists in the cloud, and what reads of the cloud show.
package timeline

import (
	"cmp"
	"slices"
	"time"

	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/reports/internal/htmlreport/svg"
	"github.com/soaksim/soaksim/result"
)

const (
	width     = 1080
	plotLeft  = 128
	plotRight = width - 36

	trackHeight = 20
	barHeight   = 16
	lanePadding = 6
	leastLane   = 42
	// maxScaledBars is how many bars of a track add their ends to the scale.
	maxScaledBars = 15
)

type lane struct {
	title, subtitle string
	tracks          []*track
}

// Draw returns the timeline of a failure, and how many events that matter it has no mark for.
func Draw(f result.Failure) (picture svg.Picture, omitted int) {
	s := newScene(f)
	lanes := s.lanes()
	c := canvas{scale: newScale(s.moments(lanes))}
	for i, l := range lanes {
		c.lane(l, i%2 == 1)
	}
	c.guides(s)
	c.front = append(c.front, svg.Text("title", 10, c.y+22, "Virtual time"), svg.Text("quiet", 10, c.y+36, "not to scale"))
	c.front = append(c.front, c.axis(c.y+22, s.chiefMoments())...)
	c.y += 50
	c.track(&s.phases)
	return svg.Picture{
		Width: width, Height: c.y + lanePadding, Shapes: slices.Concat(c.back, c.middle, c.front),
		Label: "Timeline of " + explain.Headline(f) + ". The text after it tells the same story.",
	}, s.omitted
}

func (s *scene) lanes() []lane {
	object := "objects"
	if len(s.objects) == 1 {
		object = s.objects[0].key
	}
	return []lane{
		{"Faults", "and the finding", []*track{&s.faults}},
		{"Process", "its cloud calls", append(slices.Clip(s.processes[:min(len(s.processes), maxObjects)]), &s.calls)},
		{"API server", object, append(slices.Clip(s.objects), &s.writes, &s.grace)},
		{"Cloud: truth", "what exists", s.truth},
		{"Cloud: visible", "what gets show", s.visible},
	}
}

// moments returns the times that the scale must keep apart.
func (s *scene) moments(lanes []lane) []time.Duration {
	var marks, ends []time.Duration
	for _, l := range append(slices.Clip(lanes), lane{tracks: []*track{&s.phases}}) {
		for _, t := range l.tracks {
			for _, m := range t.marks {
				marks = append(marks, m.at)
			}
			for _, b := range t.bars[:min(len(t.bars), maxScaledBars)] {
				ends = append(ends, b.from, b.to)
			}
		}
	}
	ends = slices.DeleteFunc(ends, func(at time.Duration) bool { return at < 0 || at > s.last })
	return slices.Concat(marks, ends, []time.Duration{s.last})
}

// chiefMoments are those of the violation, of the faults and of the creates.
func (s *scene) chiefMoments() []time.Duration {
	moments := []time.Duration{s.Violation.At}
	for _, m := range s.faults.marks {
		moments = append(moments, m.at)
	}
	for _, t := range s.truth {
		if len(t.bars) > 0 {
			moments = append(moments, t.bars[0].from)
		}
	}
	return moments
}

// A canvas is filled from the top down, in three layers.
type canvas struct {
	scale
	y                   float64
	back, middle, front []svg.Shape
	// graceY is where the grace windows' own track ends.
	graceY float64
}

func (c *canvas) lane(l lane, shaded bool) {
	top := c.y
	c.y += lanePadding
	for _, t := range l.tracks {
		c.track(t)
	}
	c.y = max(c.y+lanePadding, top+leastLane)
	if shaded {
		c.back = append(c.back, svg.Box("lane", 0, top, width, c.y-top))
	}
	c.back = append(c.back, svg.Line("rule", 0, c.y, width, c.y))
	c.front = append(c.front, svg.Text("title", 10, top+19, l.title), svg.Text("quiet", 10, top+33, escape.Clip(l.subtitle, 16)))
}

func (c *canvas) track(t *track) {
	if len(t.bars)+len(t.marks) == 0 {
		return
	}
	slices.SortStableFunc(t.marks, func(a, b mark) int { return cmp.Compare(a.at, b.at) })
	var taken shelf
	for _, m := range t.marks {
		taken = append(taken, [2]float64{c.x(m.at) - 8, c.x(m.at) + 8})
	}
	y := c.y + trackHeight/2
	for _, b := range t.bars {
		c.bar(b, y, taken)
	}
	labels, rows := stack(labelsOf(t.marks, c.scale))
	for _, l := range labels {
		leader, text := l.draw(y)
		c.middle, c.front = append(c.middle, leader), append(c.front, text)
	}
	for _, m := range t.marks {
		c.front = append(c.front, m.symbol.At(m.class, c.x(m.at), y).WithTip(m.tip))
	}
	c.y += trackHeight + float64(rows*labelHeight)
}

// bar draws a bar with its label at the first place where no mark covers it.
func (c *canvas) bar(b bar, y float64, taken shelf) {
	from, to, until := c.x(b.from), c.x(b.to), explain.Stamp(b.to)
	if b.to == forever {
		to, until = width-12, "the end"
	}
	box := svg.Box("bar "+b.class, from, y-barHeight/2, max(to-from, 1.5), barHeight)
	c.middle = append(c.middle, box.WithTip(b.labels[0]+", from "+explain.Stamp(max(b.from, 0))+" to "+until))
	if b.class == "grace" {
		c.graceY = y + barHeight/2
	}
	for _, text := range b.labels {
		room := svg.TextWidth(text)
		for x := from + 5; x+room <= to-2; x += 4 {
			if taken.free(x, x+room) {
				c.front = append(c.front, svg.Text("on "+b.class, x, y+4, text))
				return
			}
		}
	}
}

// guides carries faults, the violation and the grace windows down through the lanes.
func (c *canvas) guides(s *scene) {
	for _, b := range s.grace.bars {
		c.back = append(c.back, svg.Box("window", c.x(b.from), c.graceY, c.x(b.to)-c.x(b.from), c.y-c.graceY))
	}
	for _, m := range s.faults.marks {
		c.back = append(c.back, svg.Line("guide "+m.class, c.x(m.at), lanePadding+trackHeight/2, c.x(m.at), c.y+22))
	}
}
