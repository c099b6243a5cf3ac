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
	decimal = regexp.MustCompile(`^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$`)
	// "1.000" is left out: it is one in some countries and a thousand in others.
	whole = regexp.MustCompile(`^([-+]?\d+(_\d+)*)(\.00?)?$`)
)

// Word returns text in lower case, trimmed, with each run of white space as one space.
func Word(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(text), " "))
}

// Quote quotes text for a message, cutting it short if it would swamp one.
func Quote(text string) string {
	const most = 60
	if len(text) > most {
		return strconv.Quote(strings.ToValidUTF8(text[:most], "") + "...")
	}
	return strconv.Quote(text)
}

// Bool reads true, yes or on, and false, no or off.
func Bool(text string) (bool, error) {
	switch Word(text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("%s is neither true nor false", Quote(text))
}

// Int reads a decimal whole number such as "1000", "1_000" or "1e3".
func Int(text string) (int64, error) {
	word := Word(text)
	if digits := whole.FindStringSubmatch(word); digits != nil {
		n, err := strconv.ParseInt(strings.ReplaceAll(digits[1], "_", ""), 10, 64)
		if errors.Is(err, strconv.ErrRange) {
			return 0, fmt.Errorf("%s is too large", Quote(text))
		}
		return n, err
	}
	if f, err := Float(text); err == nil && strings.Contains(word, "e") && f == math.Trunc(f) {
		if math.Abs(f) >= 1<<53 {
			return 0, fmt.Errorf("%s is too large", Quote(text))
		}
		return int64(f), nil
	}
	return 0, fmt.Errorf("%s is not a whole number; write digits only, such as 1000", Quote(text))
}

// Float reads a finite decimal number.
func Float(text string) (float64, error) {
	word := Word(text)
	f, err := strconv.ParseFloat(word, 64)
	switch {
	case err != nil || len(word) > maxLength || !decimal.MatchString(word):
		return 0, fmt.Errorf("%s is not a number; write one such as 0.5, with a point", Quote(text))
	case f == 0:
		return 0, nil // not minus zero
	}
	return f, nil
}

// Shift moves the decimal point of f to the right. Unlike multiplying, it turns
// 0.07 into exactly 7.
func Shift(f float64, places int) float64 {
	// The text is always a number, and an overflow gives the infinity that it should.
	shifted, _ := strconv.ParseFloat(FormatFloat(f)+"e"+strconv.Itoa(places), 64)
	return shifted
}

// FormatFloat writes f exactly, without an exponent.
func FormatFloat(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }
