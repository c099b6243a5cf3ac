package scenarios

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/soaksim/soaksim/internal/text/literal"
)

// Never is the duration that a file spells "never".
const Never = time.Duration(math.MaxInt64)

// A Range is a duration that is drawn afresh each time it is needed.
type Range struct {
	Min, Max time.Duration
	// Tail makes the draw long-tailed instead of uniform: Min + (Max-Min)·u⁶ for
	// a uniform u. Half the draws fall in the lowest 2%, and a tenth in the upper half.
	Tail bool
}

// Fixed returns the Range that always gives d.
func Fixed(d time.Duration) Range { return Range{Min: d, Max: d} }

// Between returns the uniform Range from low to high.
func Between(low, high time.Duration) Range { return Range{Min: low, Max: high} }

// String returns the Range as a file would give it.
func (r Range) String() string {
	switch {
	case r.Tail:
		return formatDuration(r.Min) + ".." + formatDuration(r.Max) + " longtail"
	case r.Min == r.Max:
		return formatDuration(r.Min)
	}
	return formatDuration(r.Min) + ".." + formatDuration(r.Max)
}

// ParseRange reads "5s", "0s..5m", "1s..10m longtail" or "never". Either end may be negative.
func ParseRange(text string) (Range, error) {
	ends, tail := strings.CutSuffix(literal.Normalize(text), " longtail")
	from, to, isRange := strings.Cut(ends, "..")
	tooManyDots := strings.Contains(ends, "...") || strings.Contains(to, "..")
	missingEnd := isRange && (from == "" || to == "")
	tailWithoutRange := !isRange && tail
	// A dash at the very start is a minus sign; a later one, as in "1s-10s", is meant as "..".
	dashForDots := !isRange && strings.LastIndexAny(ends, "-–") > 0
	switch {
	case tooManyDots, missingEnd, tailWithoutRange, dashForDots:
		return Range{}, fmt.Errorf("%s is not a range; write one such as 1s..10s or 1s..10m longtail", literal.Quote(text))
	case !isRange:
		d, err := parseDuration(text)
		return Fixed(d), err
	}
	low, err := parseDuration(from)
	if err != nil {
		return Range{}, err
	}
	high, err := parseDuration(to)
	if err != nil {
		return Range{}, err
	}
	r := Range{Min: low, Max: high, Tail: tail}
	if low == Never {
		return Range{}, errNeverInRange
	}
	if err := r.checkEnds(); err != nil {
		return Range{}, err
	}
	return r, nil
}

var errNeverInRange = errors.New("never cannot be an end of a range")

// checkEnds refuses a reversed range, and one with Never at only one end or with a tail.
func (r Range) checkEnds() error {
	switch {
	case r != Fixed(Never) && (r.Min == Never || r.Max == Never):
		return errNeverInRange
	case r.Min > r.Max:
		return fmt.Errorf("the range %s is reversed; write %s", r, Range{Min: r.Max, Max: r.Min, Tail: r.Tail})
	}
	return nil
}

// parseDuration reads a single duration or "never".
func parseDuration(text string) (time.Duration, error) {
	word := literal.Normalize(text)
	switch {
	case word == "never":
		return Never, nil
	case strings.Contains(word, ".."):
		return 0, fmt.Errorf("%s is a range, but only a single duration fits here", literal.Quote(text))
	}
	return literal.Duration(text)
}

func formatDuration(d time.Duration) string {
	if d == Never {
		return "never"
	}
	return literal.FormatDuration(d)
}
