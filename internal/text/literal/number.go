package literal

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	// decimalNumber leaves out what else strconv.ParseFloat accepts, such as "inf" and "0x1p-2".
	decimalNumber = regexp.MustCompile(`^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$`)
	// wholeNumber allows a trailing ".0" or ".00". It leaves out "1.000", which is one in some countries and a thousand in others.
	wholeNumber = regexp.MustCompile(`^([-+]?\d+(_\d+)*)(\.00?)?$`)
)

// Int reads a decimal whole number such as "1000", "1_000" or "1e3".
func Int(text string) (int64, error) {
	word := Normalize(text)
	if digits := wholeNumber.FindStringSubmatch(word); digits != nil {
		n, err := strconv.ParseInt(strings.ReplaceAll(digits[1], "_", ""), 10, 64)
		if errors.Is(err, strconv.ErrRange) {
			return 0, fmt.Errorf("%s is too large", Quote(text))
		}
		return n, err
	}
	f, err := Float(text)
	isWholeWithExponent := err == nil && strings.Contains(word, "e") && f == math.Trunc(f)
	if isWholeWithExponent {
		// From 2^53 on, a float64 cannot hold every whole number.
		if math.Abs(f) >= 1<<53 {
			return 0, fmt.Errorf("%s is too large", Quote(text))
		}
		return int64(f), nil
	}
	return 0, fmt.Errorf("%s is not a whole number; write digits only, such as 1000", Quote(text))
}

// Float reads a finite decimal number.
func Float(text string) (float64, error) {
	word := Normalize(text)
	f, err := strconv.ParseFloat(word, 64)
	switch {
	case err != nil || len(word) > maxLength || !decimalNumber.MatchString(word):
		return 0, fmt.Errorf("%s is not a number; write one such as 0.5, with a point", Quote(text))
	case f == 0:
		return 0, nil // This turns "-0" into plain 0.
	}
	return f, nil
}

// ShiftDecimalPoint moves the decimal point of f to the right, or to the left if places is negative.
// Unlike multiplying by 100, shifting by 2 turns 0.07 into exactly 7.
func ShiftDecimalPoint(f float64, places int) float64 {
	// The text is always a number, and an overflow gives the infinity that it should.
	shifted, _ := strconv.ParseFloat(FormatFloat(f)+"e"+strconv.Itoa(places), 64)
	return shifted
}

// FormatFloat writes f exactly, without an exponent.
func FormatFloat(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }
