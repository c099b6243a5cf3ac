package timeline

import (
	"cmp"
	"slices"
	"time"

	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/reports/internal/htmlreport/svg"
)

// The measures of the picture, in pixels.
const (
	pictureWidth = 1080
	// The titles of lanes start at titleLeft, and the time scale runs from plotLeft to plotRight.
	titleLeft = 10
	plotLeft  = 128
	plotRight = pictureWidth - 36
	// openBarRight is where a bar that never ends is drawn to, a little past the scale.
	openBarRight = pictureWidth - 12

	trackHeight = 20
	barHeight   = 16
	// minBarWidth keeps a very brief state visible.
	minBarWidth = 1.5
	// markHalfWidth is how far a mark's symbol reaches to either side.
	markHalfWidth = 8
	lanePadding   = 6
	// minLaneHeight leaves room for a title and a subtitle.
	minLaneHeight = 42
	// The line of the time axis is axisOffset below the last lane, in a band of axisHeight.
	axisOffset = 22
	axisHeight = 50
)

// A canvas collects the shapes of a timeline, from the top of the picture down.
type canvas struct {
	scale timeScale
	// y is the top of the part that is still empty.
	y float64
	// The shapes are in three layers. back has the shading and the guides, middle has the
	// bars and the labels' leader lines, and front has the marks and all text.
	back, middle, front []svg.Shape
	// graceBottom is the lower edge of the bars of grace periods, once they are drawn.
	graceBottom float64
}

// picture returns all that has been drawn, with a description for screen readers.
func (c *canvas) picture(description string) svg.Picture {
	return svg.Picture{
		Width:  pictureWidth,
		Height: c.y + lanePadding,
		Label:  description,
		Shapes: slices.Concat(c.back, c.middle, c.front),
	}
}

// drawLane draws a lane's tracks, its title, and a rule under it.
func (c *canvas) drawLane(l lane, shaded bool) {
	const (
		titleOffset       = 19
		maxSubtitleLength = 16 // This many characters fit to the left of the plot.
	)
	top := c.y
	c.y += lanePadding
	for _, t := range l.tracks {
		c.drawTrack(t)
	}
	c.y = max(c.y+lanePadding, top+minLaneHeight)
	if shaded {
		c.back = append(c.back, svg.Box("lane", 0, top, pictureWidth, c.y-top))
	}
	c.back = append(c.back, svg.Line("rule", 0, c.y, pictureWidth, c.y))
	c.drawTitle(top+titleOffset, l.title, escape.Clip(l.subtitle, maxSubtitleLength))
}

// drawTitle writes a title in the left margin, and a subtitle on the line under it.
func (c *canvas) drawTitle(baseline float64, title, subtitle string) {
	const lineHeight = 14
	c.front = append(c.front, svg.Text("title", titleLeft, baseline, title), svg.Text("quiet", titleLeft, baseline+lineHeight, subtitle))
}

// drawAxis draws the time axis, which labels keyMoments before any other moments.
func (c *canvas) drawAxis(keyMoments []time.Duration) {
	c.drawTitle(c.y+axisOffset, "Virtual time", "not to scale")
	c.front = append(c.front, c.scale.axis(c.y+axisOffset, keyMoments)...)
	c.y += axisHeight
}

// drawTrack draws a track's bars and marks, and the marks' labels under it. It sorts
// the marks by time. An empty track takes no room.
func (c *canvas) drawTrack(t *track) {
	if len(t.bars) == 0 && len(t.marks) == 0 {
		return
	}
	slices.SortStableFunc(t.marks, func(a, b mark) int { return cmp.Compare(a.at, b.at) })
	var underMarks usedSpans
	for _, m := range t.marks {
		underMarks = append(underMarks, spanAround(c.scale.x(m.at), markHalfWidth))
	}
	centreY := c.y + trackHeight/2
	for _, b := range t.bars {
		c.drawBar(b, centreY, underMarks)
	}
	labels, labelRows := assignRows(labelsOf(t.marks, c.scale))
	for _, l := range labels {
		leader, text := l.shapes(centreY)
		c.middle = append(c.middle, leader)
		c.front = append(c.front, text)
	}
	for _, m := range t.marks {
		c.front = append(c.front, m.symbol.At(m.class, c.scale.x(m.at), centreY).WithTip(m.tip))
	}
	c.y += trackHeight + float64(labelRows*labelHeight)
}

// drawBar draws a bar, and on it the longest of its labels that fits between the track's marks.
func (c *canvas) drawBar(b bar, centreY float64, underMarks usedSpans) {
	const baselineOffset = 4 // This centres the text on the bar.
	extent := span{from: c.scale.x(b.from), to: c.scale.x(b.to)}
	until := explain.FormatTime(b.to)
	if b.to == forever {
		extent.to = openBarRight
		until = "the end"
	}
	box := svg.Box("bar "+b.class, extent.from, centreY-barHeight/2, max(extent.to-extent.from, minBarWidth), barHeight)
	tip := b.labels[0] + ", from " + explain.FormatTime(max(b.from, 0)) + " to " + until
	c.middle = append(c.middle, box.WithTip(tip))
	if b.class == graceBar {
		c.graceBottom = centreY + barHeight/2
	}
	for _, text := range b.labels {
		if x, fits := placeInBar(svg.TextWidth(text), extent, underMarks); fits {
			c.front = append(c.front, svg.Text("on "+b.class, x, centreY+baselineOffset, text))
			return
		}
	}
}

// placeInBar returns the leftmost place inside a bar at which text of the given width
// is clear of all marks. fits is false if there is no such place.
func placeInBar(textWidth float64, barExtent span, underMarks usedSpans) (x float64, fits bool) {
	const (
		leftPadding  = 5
		rightPadding = 2
		step         = 4
	)
	for x := barExtent.from + leftPadding; x+textWidth <= barExtent.to-rightPadding; x += step {
		if underMarks.isFree(span{from: x, to: x + textWidth}) {
			return x, true
		}
	}
	return 0, false
}

// drawGuides shades each grace period down through the lanes under it, and draws a
// vertical line from each fault and from the finding down to the time axis. It must
// be called after the lanes are drawn and before the axis is.
func (c *canvas) drawGuides(s *scene) {
	for _, b := range s.gracePeriods.bars {
		left := c.scale.x(b.from)
		right := c.scale.x(b.to)
		c.back = append(c.back, svg.Box("window", left, c.graceBottom, right-left, c.y-c.graceBottom))
	}
	const faultsCentreY = lanePadding + trackHeight/2 // The faults are the first track of the first lane.
	for _, m := range s.faults.marks {
		x := c.scale.x(m.at)
		c.back = append(c.back, svg.Line("guide "+m.class, x, faultsCentreY, x, c.y+axisOffset))
	}
}
