package timeline

import (
	"fmt"
	"slices"

	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/reports/internal/htmlreport/svg"
)

const (
	labelHeight  = 14
	maxLabelRows = 4
	maxLabel     = 36
	// apart is the distance from which like calls that worked each get a label: a second create is news.
	apart = 70
)

// A label is the text of a mark, on a row under it.
type label struct {
	text, class string
	x, from, to float64
	row         int
}

// labelsOf labels the first of each run of like marks, and gives it their count.
func labelsOf(marks []mark, s scale) []label {
	var labels []label
	for len(marks) > 0 {
		first := marks[0]
		n := 1
		for n < len(marks) && marks[n].label == first.label && (first.class != "solid" || s.x(marks[n].at)-s.x(marks[n-1].at) < apart) {
			n++
		}
		l := label{text: escape.Clip(first.label, maxLabel), class: first.class, x: s.x(first.at)}
		if n > 1 {
			l.text += fmt.Sprintf(" ×%d", n)
		}
		room := svg.TextWidth(l.text) + 8
		if l.from, l.to = l.x, l.x+room; l.to > width {
			l.from, l.to = l.x-room, l.x
		}
		labels, marks = append(labels, l), marks[n:]
	}
	return labels
}

// stack gives labels their rows, and drops those for which there is none. Going from
// the right, a label can pass under the leaders of those after it without crossing any.
func stack(labels []label) (placed []label, rows int) {
	var shelves [maxLabelRows]shelf
	for _, l := range slices.Backward(labels) {
		lowest := 0
		for _, other := range placed {
			if l.from < other.to && other.from < l.to {
				lowest = max(lowest, other.row+1)
			}
		}
		for try := range maxLabelRows {
			if l.row = (lowest + try) % maxLabelRows; shelves[l.row].take(l.from, l.to) {
				placed, rows = append(placed, l), max(rows, l.row+1)
				break
			}
		}
	}
	return placed, rows
}

// draw returns a label's leader and text, given the height of its mark.
func (l label) draw(y float64) (leader, text svg.Shape) {
	baseline := y + trackHeight/2 + labelHeight*float64(l.row+1) - 3
	class := "label"
	if l.class == "fault" || l.class == "crash" || l.class == "finding" {
		class += " alarm"
	}
	text = svg.Text(class, l.x+4, baseline, l.text)
	if l.from < l.x {
		text = svg.Text(class+" end", l.x-4, baseline, l.text)
	}
	return svg.Line("leader", l.x, y, l.x, baseline+2), text
}
