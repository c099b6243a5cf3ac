package cli

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/soaksim/soaksim/internal/text/literal"
	"github.com/soaksim/soaksim/scenarios"
)

// An axis is the range of values that a threshold search tries: durations, whole numbers or
// fractions. Durations are held in nanoseconds.
type axis struct {
	low, high float64
	// step is the resolution of the search: every value tried is a multiple of it above low.
	step float64
	// format writes a value as the text of a param.
	format func(float64) string
}

// parseAxis reads the LOW..HIGH of --range, as numbers if it can, and otherwise as durations.
func parseAxis(text string) (axis, error) {
	left, right, _ := strings.Cut(text, "..")
	low, errLow := parseNumber(left)
	high, errHigh := parseNumber(right)
	if errLow == nil && errHigh == nil && low < high {
		a := axis{low: low, high: high, step: roundStep(high - low), format: formatNumber}
		// "0..1" is taken as a range of fractions, and "1..50" as one of whole numbers.
		wholeNumbers := high > 1 && !strings.ContainsAny(left+right, ".%")
		if wholeNumbers {
			a.step = 1
		}
		return a, nil
	}
	r, err := scenarios.ParseRange(text)
	if err != nil {
		return axis{}, fmt.Errorf("--range %s: %w", text, err)
	}
	if r.Min == r.Max {
		return axis{}, fmt.Errorf("--range %s: want LOW..HIGH, such as 0s..5m, 0%%..20%% or 1..50", text)
	}
	step := max(1, roundStep(float64(r.Max-r.Min)))
	return axis{low: float64(r.Min), high: float64(r.Max), step: step, format: formatNanoseconds}, nil
}

// formatNumber keeps nine significant digits, which hides the rounding errors of adding up steps.
func formatNumber(v float64) string { return strconv.FormatFloat(v, 'g', 9, 64) }

func formatNanoseconds(v float64) string { return scenarios.Fixed(time.Duration(v)).String() }

// parseNumber reads a number or a percentage, and refuses infinity.
func parseNumber(text string) (float64, error) {
	number, err := literal.LooseFraction(strings.TrimSpace(text))
	if math.IsInf(number, 0) {
		return 0, strconv.ErrRange
	}
	return number, err
}

// roundStep returns the power of ten that cuts a span into 1,000 to 10,000 steps.
func roundStep(span float64) float64 { return math.Pow10(int(math.Floor(math.Log10(span))) - 3) }
