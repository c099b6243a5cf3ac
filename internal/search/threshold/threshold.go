// Package threshold chooses the values to try when looking for the point in a range at which
// a finding starts or stops: first a coarse scan, and then bisection.
package threshold

import (
	"math"
	"slices"
)

// scanIntervals is the number of parts into which the first scan cuts a range.
const scanIntervals = 16

// Scan returns the values to try first. They are spread evenly from low to high, both included,
// and all but high are a whole number of steps above low.
func Scan(low, high, step float64) []float64 {
	steps := math.Ceil((high - low) / step)
	var values []float64
	for i := range scanIntervals + 1 {
		values = append(values, min(high, low+math.Round(steps*float64(i)/scanIntervals)*step))
	}
	return slices.Compact(values)
}

// Midpoint returns the value to try between two that gave different results. It returns false
// if they are only one step apart, and so cannot be narrowed down further.
func Midpoint(below, above, step float64) (float64, bool) {
	halfTheSteps := math.Floor(math.Round((above-below)/step) / 2)
	return below + halfTheSteps*step, halfTheSteps >= 1
}
