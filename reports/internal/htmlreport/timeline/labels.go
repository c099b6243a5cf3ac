package timeline

import (
	"fmt"
	"slices"

	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/reports/internal/htmlreport/svg"
)

const (
	// maxLabelRows is how many rows of labels a track may have under it.
	maxLabelRows = 4
	// maxLabelLength is in characters.
	maxLabelLength = 36

	// The rest are in pixels.
	labelHeight = 14
	// labelPadding is the space on either side of a label's text.
	labelPadding = 4
	// separateLabelDistance is the distance from which two equal calls that both succeeded
	// each get a label. A second create, unlike a retry, is something that the reader must see.
	separateLabelDistance = 70
)

// A label is the text of a mark. It stands on a row under the mark's track, joined
// to the mark by a vertical leader line.
type label struct {
	text      string
	markClass string
	markX     float64
	// extent is the room that the text takes, to the right or to the left of markX.
	extent span
	// row counts from 0, which is the row nearest to the track.
	row int
}

// labelsOf returns the labels of marks that are sorted by time. A series of equal
// marks shares one label, which is under the first and gives their count.
func labelsOf(marks []mark, scale timeScale) []label {
	var labels []label
	for len(marks) > 0 {
		count := seriesLength(marks, scale)
		labels = append(labels, newLabel(marks[0], count, scale))
		marks = marks[count:]
	}
	return labels
}

// seriesLength returns how many marks at the start of the list share the first one's label.
func seriesLength(marks []mark, scale timeScale) int {
	first := marks[0]
	for i := 1; i < len(marks); i++ {
		distance := scale.x(marks[i].at) - scale.x(marks[i-1].at)
		isSeparateSuccess := first.class == solidMark && distance >= separateLabelDistance
		if marks[i].label != first.label || isSeparateSuccess {
			return i
		}
	}
	return len(marks)
}

// newLabel returns the label of count equal marks. It is to the right of the first,
// or to its left if it would otherwise run off the picture.
func newLabel(first mark, count int, scale timeScale) label {
	text := escape.Clip(first.label, maxLabelLength)
	if count > 1 {
		text += fmt.Sprintf(" ×%d", count)
	}
	x := scale.x(first.at)
	width := svg.TextWidth(text) + 2*labelPadding
	extent := span{from: x, to: x + width}
	if extent.to > pictureWidth {
		extent = span{from: x - width, to: x}
	}
	return label{text: text, markClass: first.class, markX: x, extent: extent}
}

// assignRows puts labels on rows so that none overlap, and drops those that fit on no
// row. It returns the labels that it placed, and how many rows they need.
//
// It works from right to left, and tries each label first on the row below all those
// that it would overlap. The label then passes under their leader lines and crosses none.
func assignRows(labels []label) (placed []label, rowCount int) {
	var rows [maxLabelRows]usedSpans
	for _, next := range slices.Backward(labels) {
		preferredRow := 0
		for _, other := range placed {
			if next.extent.overlaps(other.extent) {
				preferredRow = max(preferredRow, other.row+1)
			}
		}
		for attempt := range maxLabelRows {
			next.row = (preferredRow + attempt) % maxLabelRows
			if rows[next.row].tryReserve(next.extent) {
				placed = append(placed, next)
				rowCount = max(rowCount, next.row+1)
				break
			}
		}
	}
	return placed, rowCount
}

// shapes returns the label's leader line and its text, given the y coordinate of its mark.
func (l label) shapes(markY float64) (leader, text svg.Shape) {
	const descent = 3 // The letters' tails need this much of the row under the baseline.
	baseline := markY + trackHeight/2 + labelHeight*float64(l.row+1) - descent
	class := "label"
	if slices.Contains([]string{faultMark, crashMark, findingMark}, l.markClass) {
		class += " alarm"
	}
	isLeftOfMark := l.extent.from < l.markX
	if isLeftOfMark {
		text = svg.Text(class+" end", l.markX-labelPadding, baseline, l.text)
	} else {
		text = svg.Text(class, l.markX+labelPadding, baseline, l.text)
	}
	return svg.Line("leader", l.markX, markY, l.markX, baseline+2), text
}
