package timeline

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/reports/internal/htmlreport/svg"
)

// A timeScale maps virtual time to x coordinates. The distance between two neighbouring
// moments grows with the logarithm of the time between them, because what matters is
// often two seconds out of forty minutes.
type timeScale struct {
	// times are the moments at which something is drawn, in order, and xs are their coordinates.
	times []time.Duration
	xs    []float64
}

const (
	// minGapWidth keeps moments apart that follow each other within milliseconds.
	// It is added to the log10 of each gap, before all widths are scaled to fit the plot.
	minGapWidth = 0.45
	// briefGap is the length of time from which a gap starts to widen.
	briefGap = 100 * time.Millisecond
	// idleGap is the length of time from which a gap widens no more, and is marked as cut.
	idleGap = 20 * time.Second
)

// newTimeScale spreads moments, of which there must be at least one, from plotLeft to plotRight.
func newTimeScale(moments []time.Duration) timeScale {
	s := timeScale{times: slices.Compact(slices.Sorted(slices.Values(moments)))}
	s.xs = make([]float64, len(s.times))
	for i := 1; i < len(s.times); i++ {
		gap := min(s.gapBefore(i), float64(idleGap))
		s.xs[i] = s.xs[i-1] + minGapWidth + math.Log10(1+gap/float64(briefGap))
	}
	totalWidth := max(s.xs[len(s.xs)-1], 1)
	for i := range s.xs {
		s.xs[i] = plotLeft + s.xs[i]/totalWidth*(plotRight-plotLeft)
	}
	return s
}

// gapBefore returns the nanoseconds between the i'th moment and the one before it.
// They are a float so that the absurd times of a damaged report cannot overflow and give
// coordinates outside the plot.
func (s timeScale) gapBefore(i int) float64 { return float64(s.times[i]) - float64(s.times[i-1]) }

// x returns the coordinate of a time. A time between two moments is interpolated,
// and one beyond either end of the scale is put at that end.
func (s timeScale) x(at time.Duration) float64 {
	i, found := slices.BinarySearch(s.times, at)
	if i == len(s.times) {
		return s.xs[i-1]
	}
	if found || i == 0 {
		return s.xs[i]
	}
	gapWidth := s.xs[i] - s.xs[i-1]
	sincePrevious := float64(at) - float64(s.times[i-1])
	return s.xs[i-1] + gapWidth*sincePrevious/max(s.gapBefore(i), 1)
}

// axis returns the shapes of a time axis at height y. Every moment gets a tick, and as many
// as there is room for get a longer tick and a label, starting with keyMoments.
func (s timeScale) axis(y float64, keyMoments []time.Duration) []svg.Shape {
	const (
		shortTick    = 3
		longTick     = 8
		labelOffset  = 21
		labelSpacing = 5
	)
	shapes := []svg.Shape{svg.Line("axis", plotLeft, y, plotRight, y)}
	for i, x := range s.xs {
		shapes = append(shapes, svg.Line("axis", x, y, x, y+shortTick))
		if i > 0 && s.gapBefore(i) >= float64(idleGap) {
			shapes = append(shapes, s.axisBreak(i, y)...)
		}
	}
	var labelled usedSpans
	for _, at := range slices.Concat(keyMoments, s.times) {
		x := s.x(at)
		text := explain.FormatTime(at)
		if labelled.tryReserve(spanAround(x, svg.TextWidth(text)/2+labelSpacing)) {
			shapes = append(shapes, svg.Line("axis", x, y, x, y+longTick), svg.Text("middle", x, y+labelOffset, text))
		}
	}
	return shapes
}

// axisBreak returns the symbol that says that the gap before the i'th moment was cut
// short and, above it if there is room, how long that gap really is.
func (s timeScale) axisBreak(i int, y float64) []svg.Shape {
	const labelRise = 8
	left := s.xs[i-1]
	right := s.xs[i]
	middle := (left + right) / 2
	length := shortDuration(s.times[i] - s.times[i-1])
	shapes := []svg.Shape{svg.Break.At("axis", middle, y).WithTip(length + " elapsed")}
	// The label is above the axis, so it may overhang each end of the gap by half a character.
	if svg.TextWidth(length) <= right-left+svg.CharWidth {
		shapes = append(shapes, svg.Text("quiet middle", middle, y-labelRise, length))
	}
	return shapes
}

// shortDuration writes d to the nearest second, without the zeros at its end: "30m", not "30m0s".
func shortDuration(d time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.Round(time.Second).String())
}
