// Package humanize writes counts, rates and spans of time for people to read.
package humanize

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/soaksim/soaksim/internal/judge/stats"
)

// Confidence is the confidence level of every interval that a report shows.
const Confidence = 0.95

// Number writes n with commas between its thousands, as in "1,234,567".
func Number(n int) string {
	text := strconv.Itoa(n)
	// Go from the right in steps of three digits, and put no comma after a minus sign.
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// Count writes a number of things, as in "1 run" or "2 runs", given the singular noun.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Percent writes a fraction of 1 as a percentage. It never rounds to 0% or 100%, which
// would claim "never" or "always".
func Percent(rate float64) string { return formatPercent(rate, math.Round) }

// formatPercent writes a fraction of 1 as a percentage with two significant digits, or
// near 100% with as many as it takes to differ from 100%. The last digit is rounded with round.
func formatPercent(rate float64, round func(float64) float64) string {
	if rate <= 0 {
		return "0%"
	}
	if rate >= 1 {
		return "100%"
	}
	// Two significant digits need one decimal more than the first digit does.
	decimals := 1 - magnitude(100*rate)
	if rate > 0.9 {
		// Go as far as the first significant digit of what is missing from 100%.
		decimals = max(1, -magnitude(100*(1-rate)))
	}
	scale := math.Pow10(decimals)
	text := strconv.FormatFloat(round(100*rate*scale)/scale, 'f', decimals, 64)
	if decimals > 0 {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text + "%"
}

// magnitude returns the power of ten of the first significant digit of x: 1 for 37, and -2 for 0.05.
func magnitude(x float64) int { return int(math.Floor(math.Log10(x))) }

// Interval writes the confidence interval of the rate of something seen count times in
// n trials, as in "0.62%..8.6%". Both ends are rounded outwards.
func Interval(count, n int) string {
	low, high := stats.Interval(count, n, Confidence)
	return formatPercent(low, math.Floor) + ".." + formatPercent(high, math.Ceil)
}

// Rate writes the rate of something seen count times in n trials, with its confidence
// interval: "3% [0.62%..8.6%]", or "under 3.7%" if it was never seen.
func Rate(count, n int) string {
	if n <= 0 {
		return "rate unknown"
	}
	if count == 0 {
		_, high := stats.Interval(0, n, Confidence)
		return "under " + formatPercent(high, math.Ceil)
	}
	return Percent(float64(count)/float64(n)) + " [" + Interval(count, n) + "]"
}

// Share is Rate with the counts in front: "3 of 100, 3% [0.62%..8.6%]" or "none in 100, under 3.7%".
func Share(count, n int) string {
	if count == 0 {
		return "none in " + Number(n) + ", " + Rate(0, n)
	}
	return Number(count) + " of " + Number(n) + ", " + Rate(count, n)
}

// timeUnits are the units of Span, from the largest down.
var timeUnits = []struct {
	name    string
	seconds float64
}{
	{name: "years", seconds: 365.25 * 86400},
	{name: "days", seconds: 86400},
	{name: "hours", seconds: 3600},
	{name: "minutes", seconds: 60},
}

// Span writes a length of time in the largest unit of which it has at least two, as in
// "8.1 days". It takes seconds because virtual time adds up to more than a time.Duration holds.
func Span(seconds float64) string {
	for _, unit := range timeUnits {
		if seconds >= 2*unit.seconds {
			return fmt.Sprintf("%.1f %s", seconds/unit.seconds, unit.name)
		}
	}
	return fmt.Sprintf("%.1f s", seconds)
}
