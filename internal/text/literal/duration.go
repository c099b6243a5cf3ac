// Package literal reads durations, numbers and booleans as people write them,
// and refuses what could be meant in two ways.
package literal

import (
	"fmt"
	"math/big"
	"regexp"
	"strings"
	"time"
)

const day = 24 * time.Hour

// MaxDuration is ten years: far beyond any run, and far from overflowing a sum.
const MaxDuration = 3650 * day

// maxLength limits the text of a number or a duration, in bytes. It is more than any needs.
const maxLength = 400

var units = map[string]time.Duration{
	"ns": time.Nanosecond,
	"us": time.Microsecond, "µs": time.Microsecond, "μs": time.Microsecond,
	"ms": time.Millisecond,
	"s":  time.Second, "sec": time.Second, "secs": time.Second, "second": time.Second, "seconds": time.Second,
	"m": time.Minute, "min": time.Minute, "mins": time.Minute, "minute": time.Minute, "minutes": time.Minute,
	"h": time.Hour, "hr": time.Hour, "hrs": time.Hour, "hour": time.Hour, "hours": time.Hour,
	"d": day, "day": day, "days": day,
}

// durationPart matches the first part of a duration, and captures its number and its unit.
var durationPart = regexp.MustCompile(`^(\d+(?:\.\d+)?|\.\d+) ?(\pL*) ?`)

// Duration reads a signed duration such as "30s", "1m 30s", "1.5h", "1d" or "0".
func Duration(text string) (time.Duration, error) {
	rest, negative := strings.CutPrefix(Normalize(text), "-")
	if !negative {
		rest = strings.TrimPrefix(rest, "+")
	}
	total, err := sumParts(rest, strings.TrimSpace(text))
	switch {
	case err != nil:
		return 0, err
	case total.Cmp(big.NewRat(int64(MaxDuration), 1)) > 0:
		return 0, fmt.Errorf("%s is longer than the limit of 10 years", Quote(text))
	case !total.IsInt():
		return 0, fmt.Errorf("%s is finer than a nanosecond", Quote(text))
	case negative:
		return -time.Duration(total.Num().Int64()), nil
	}
	return time.Duration(total.Num().Int64()), nil
}

// sumParts adds up the parts of a duration without a sign, such as "1m 30s", in nanoseconds. text
// is the duration as it was written, for messages. The arithmetic is exact, because a float64
// cannot hold every nanosecond of a year.
func sumParts(rest, text string) (*big.Rat, error) {
	total := new(big.Rat)
	for {
		match := durationPart.FindStringSubmatch(rest)
		if match == nil || len(rest) > maxLength {
			return nil, notDurationError(text)
		}
		part, number, unitName := match[0], match[1], match[2]
		rest = rest[len(part):]
		amount, _ := new(big.Rat).SetString(number) // The pattern matches only valid numbers.
		unit, known := units[unitName]
		switch {
		case unitName == "" && rest != "":
			return nil, notDurationError(text)
		case unitName == "" && amount.Sign() != 0:
			return nil, fmt.Errorf("%s has no unit; write %[2]ss for seconds or %[2]sm for minutes", Quote(text), text)
		case unitName != "" && !known:
			return nil, fmt.Errorf("%s has the unknown unit %s; use ns, us, ms, s, m, h or d", Quote(text), Quote(unitName))
		}
		total.Add(total, amount.Mul(amount, big.NewRat(int64(unit), 1)))
		if rest == "" {
			return total, nil
		}
	}
}

func notDurationError(text string) error {
	return fmt.Errorf("%s is not a duration; write one such as 30s, 1m30s or 1.5h", Quote(text))
}

// FormatDuration writes d exactly, leaving out the parts that are zero.
func FormatDuration(d time.Duration) string {
	return zeroPartRemover.Replace(d.String() + ".")
}

// zeroPartRemover shortens the text of a time.Duration, as from "1h0m0s" to "1h", and spells
// "µs" in ASCII. The text must have a full stop appended, which the replacer removes. It marks
// the end, so that "1m0.5s" keeps its seconds.
var zeroPartRemover = strings.NewReplacer("h0m0s.", "h", "h0m", "h", "m0s.", "m", "µs.", "us", "s.", "s")
