// Package humanize writes counts, rates and spans of time for people to read.
package humanize

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/soaksim/soaksim/internal/judge/stats"
)

// Confidence is that of every interval that a report shows.
const Confidence = 0.95

// Number writes n with its thousands apart.
func Number(n int) string {
	text := strconv.Itoa(n)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// Count writes a number of things, given the noun for one of them.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Percent writes a fraction of 1. It never rounds to 0% or 100%, which would
// claim "never" or "always".
func Percent(rate float64) string { return percent(rate, math.Round) }

// percent keeps two digits of a rate, and near 1 as many as tell it from 1.
func percent(rate float64, round func(float64) float64) string {
	if rate <= 0 {
		return "0%"
	}
	if rate >= 1 {
		return "100%"
	}
	decimals := 1 - int(math.Floor(math.Log10(100*rate)))
	if rate > 0.9 {
		decimals = max(1, -int(math.Floor(math.Log10(100*(1-rate)))))
	}
	scale := math.Pow10(decimals)
	text := strconv.FormatFloat(round(100*rate*scale)/scale, 'f', decimals, 64)
	if decimals > 0 {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text + "%"
}

// Interval writes the confidence interval of a rate seen count times in n, rounded outwards.
func Interval(count, n int) string {
	low, high := stats.Interval(count, n, Confidence)
	return percent(low, math.Floor) + ".." + percent(high, math.Ceil)
}

// Rate writes a rate seen count times in n, with its confidence interval.
func Rate(count, n int) string {
	if n <= 0 {
		return "rate unknown"
	}
	if count == 0 {
		_, high := stats.Interval(0, n, Confidence)
		return "under " + percent(high, math.Ceil)
	}
	return Percent(float64(count)/float64(n)) + " [" + Interval(count, n) + "]"
}

// Share writes the count too: "3 of 100, 3% [0.62%..8.6%]" or "none in 100, under 3.7%".
func Share(count, n int) string {
	if count == 0 {
		return "none in " + Number(n) + ", " + Rate(0, n)
	}
	return Number(count) + " of " + Number(n) + ", " + Rate(count, n)
}

// Span writes a number of seconds in the largest unit that it fills twice. Virtual
// time adds up to more than a time.Duration holds.
func Span(seconds float64) string {
	for _, unit := range []struct {
		seconds float64
		name    string
	}{{365.25 * 86400, "years"}, {86400, "days"}, {3600, "hours"}, {60, "minutes"}} {
		if seconds >= 2*unit.seconds {
			return fmt.Sprintf("%.1f %s", seconds/unit.seconds, unit.name)
		}
	}
	return fmt.Sprintf("%.1f s", seconds)
}
