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

// maxLength is more than any number or duration needs.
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

var durationPart = regexp.MustCompile(`^(\d+(?:\.\d+)?|\.\d+) ?(\pL*) ?`)

// Duration reads a signed duration such as "30s", "1m 30s", "1.5h", "1d" or "0".
func Duration(text string) (time.Duration, error) {
	rest, negative := strings.CutPrefix(Word(text), "-")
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

// sumParts adds in exact arithmetic, because a float64 cannot hold every nanosecond of a year.
func sumParts(rest, text string) (*big.Rat, error) {
	total := new(big.Rat)
	for first := true; first || rest != ""; first = false {
		part := durationPart.FindStringSubmatch(rest)
		if part == nil || len(rest) > maxLength || part[2] == "" && part[0] != rest {
			return nil, fmt.Errorf("%s is not a duration; write one such as 30s, 1m30s or 1.5h", Quote(text))
		}
		rest = rest[len(part[0]):]
		amount, _ := new(big.Rat).SetString(part[1])
		unit, known := units[part[2]]
		switch {
		case part[2] == "" && amount.Sign() != 0:
			return nil, fmt.Errorf("%s has no unit; write %[2]ss for seconds or %[2]sm for minutes", Quote(text), text)
		case part[2] != "" && !known:
			return nil, fmt.Errorf("%s has the unknown unit %s; use ns, us, ms, s, m, h or d", Quote(text), Quote(part[2]))
		}
		total.Add(total, amount.Mul(amount, big.NewRat(int64(unit), 1)))
	}
	return total, nil
}

// FormatDuration writes d exactly, leaving out the parts that are zero.
func FormatDuration(d time.Duration) string {
	return durationTidier.Replace(d.String() + ".")
}

// The full stop marks the end, so that "1m0.5s" keeps its seconds.
var durationTidier = strings.NewReplacer("h0m0s.", "h", "h0m", "h", "m0s.", "m", "µs.", "us", "s.", "s")
