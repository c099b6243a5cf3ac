package timeline

import "slices"

// A span is a range of x coordinates.
type span struct{ from, to float64 }

// spanAround returns the span that reaches halfWidth to either side of x.
func spanAround(x, halfWidth float64) span { return span{from: x - halfWidth, to: x + halfWidth} }

func (s span) overlaps(other span) bool { return s.from < other.to && other.from < s.to }

// usedSpans are the parts of one row of the drawing that are taken, and that no further text may cover.
type usedSpans []span

func (used usedSpans) isFree(s span) bool { return !slices.ContainsFunc(used, s.overlaps) }

// tryReserve marks a span as taken if it is free, and reports whether it was free.
func (used *usedSpans) tryReserve(s span) bool {
	if !used.isFree(s) {
		return false
	}
	*used = append(*used, s)
	return true
}
