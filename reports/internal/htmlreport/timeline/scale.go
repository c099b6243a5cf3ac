package timeline

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/reports/internal/htmlreport/svg"
)

// A scale spaces moments by the logarithm of the time between them: what matters
// is often two seconds out of forty minutes.
type scale struct {
	times []time.Duration
	xs    []float64
}

const (
	// leastGap keeps moments apart that follow each other within milliseconds.
	leastGap = 0.45
	// briefGap is the time from which a gap starts to widen.
	briefGap = 100 * time.Millisecond
	// idleGap is the time from which a gap widens no more, and is marked as cut.
	idleGap = 20 * time.Second
)

func newScale(moments []time.Duration) scale {
	s := scale{times: slices.Compact(slices.Sorted(slices.Values(moments)))}
	s.xs = make([]float64, len(s.times))
	for i := 1; i < len(s.times); i++ {
		s.xs[i] = s.xs[i-1] + leastGap + math.Log10(1+min(s.gap(i), float64(idleGap))/float64(briefGap))
	}
	total := max(s.xs[len(s.xs)-1], 1)
	for i := range s.xs {
		s.xs[i] = plotLeft + s.xs[i]/total*(plotRight-plotLeft)
	}
	return s
}

// gap is the time before the i'th moment, in nanoseconds.
func (s scale) gap(i int) float64 { return float64(s.times[i]) - float64(s.times[i-1]) }

// x places a time. One beyond either end is put at that end.
func (s scale) x(at time.Duration) float64 {
	switch i, found := slices.BinarySearch(s.times, at); {
	case i == len(s.times):
		return s.xs[i-1]
	case found || i == 0:
		return s.xs[i]
	default:
		return s.xs[i-1] + (s.xs[i]-s.xs[i-1])*(float64(at)-float64(s.times[i-1]))/max(s.gap(i), 1)
	}
}

// axis marks every moment and each idle stretch, and labels as many as there is
// room for, the chief moments first.
func (s scale) axis(y float64, chief []time.Duration) []svg.Shape {
	shapes := []svg.Shape{svg.Line("axis", plotLeft, y, plotRight, y)}
	for i, x := range s.xs {
		shapes = append(shapes, svg.Line("axis", x, y, x, y+3))
		if i == 0 || s.gap(i) < float64(idleGap) {
			continue
		}
		middle, length := (s.xs[i-1]+x)/2, roughly(s.times[i]-s.times[i-1])
		shapes = append(shapes, svg.Break.At("axis", middle, y).WithTip(length+" pass"))
		if svg.TextWidth(length) <= x-s.xs[i-1]+svg.CharWidth {
			shapes = append(shapes, svg.Text("quiet middle", middle, y-8, length))
		}
	}
	var labelled shelf
	for _, at := range slices.Concat(chief, s.times) {
		x, stamp := s.x(at), explain.Stamp(at)
		if half := svg.TextWidth(stamp)/2 + 5; labelled.take(x-half, x+half) {
			shapes = append(shapes, svg.Line("axis", x, y, x, y+8), svg.Text("middle", x, y+21, stamp))
		}
	}
	return shapes
}

// roughly writes a long time without the zeros at its end: "30m", not "30m0s".
func roughly(d time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.Round(time.Second).String())
}

// A shelf is a line on which labels must not overlap.
type shelf [][2]float64

func (s shelf) free(from, to float64) bool {
	return !slices.ContainsFunc(s, func(used [2]float64) bool { return from < used[1] && used[0] < to })
}

func (s *shelf) take(from, to float64) bool {
	if !s.free(from, to) {
		return false
	}
	*s = append(*s, [2]float64{from, to})
	return true
}
