package scenarios

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/internal/text/literal"
	"github.com/soaksim/soaksim/result"
)

// invariantPrefix starts the name of a finding that only the target knows.
const invariantPrefix = "invariant/"

var expectationWords = keywords(result.None, result.Some, result.All, result.Any)

// findingName returns the canonical form of a key under expect. The name of an
// invariant is the target's, so it keeps its letter case.
func findingName(key string) (string, error) {
	n := len(invariantPrefix)
	if len(key) > n && strings.EqualFold(key[:n], invariantPrefix) {
		return invariantPrefix + key[n:], nil
	}
	known := toStrings(result.Findings())
	if word := literal.Normalize(key); slices.Contains(known, word) {
		return word, nil
	}
	return "", unknownNameError("finding", key, known)
}

// An expectationValue is the scalar type of the values under expect, which say in how many
// iterations a finding should show.
type expectationValue struct{}

func (expectationValue) read(text string, v reflect.Value) error {
	canonical, err := parseExpectation(text)
	v.SetString(canonical)
	return err
}

func (expectationValue) check(v reflect.Value) error {
	canonical, err := parseExpectation(v.String())
	if err == nil && canonical != v.String() {
		return fmt.Errorf("write %s as %q", literal.Quote(v.String()), canonical)
	}
	return err
}

func (expectationValue) write(v reflect.Value) string { return quote(v.String()) }

// parseExpectation returns the canonical form of an expectation: none, some, all, any, or a
// range of percentages such as "3%..7%". A single "5%" becomes "5%..5%".
func parseExpectation(text string) (string, error) {
	word := literal.Normalize(text)
	switch {
	case slices.Contains(expectationWords, word):
		return word, nil
	case !strings.ContainsAny(word, "0123456789"):
		return "", unknownNameError("expectation", text, expectationWords)
	}
	from, to, isRange := strings.Cut(word, "..")
	if !isRange {
		to = from
	}
	low, lowHasSign, lowErr := parsePercent(from)
	high, highHasSign, highErr := parsePercent(to)
	malformed := lowErr != nil || highErr != nil || strings.Contains(word, "...")
	// A single "1" without a percent sign could be meant as a count.
	couldBeCount := !isRange && !lowHasSign
	// The "0.5" of "0.5..7%" could be a half or half a percent. Only 0 means the same either way.
	mixesUnits := low != 0 && lowHasSign != highHasSign
	switch {
	case malformed || couldBeCount || mixesUnits:
		return "", fmt.Errorf("%s is not an expectation; write none, some, all, any or a range such as 3%%..7%%", literal.Quote(text))
	case min(low, high) < 0 || max(low, high) > 100:
		return "", fmt.Errorf("the rates in %s must lie between 0%% and 100%%, written as in 3%%..7%%", literal.Quote(text))
	case low > high:
		return "", fmt.Errorf("the range %s is reversed; write %s", formatRates(low, high), formatRates(high, low))
	}
	return formatRates(low, high), nil
}

// parsePercent reads "7%" or "0.07" as 7, and reports whether the text had the percent sign.
func parsePercent(text string) (percent float64, hasSign bool, err error) {
	number, hasSign, err := literal.Percentage(strings.TrimSpace(text), literal.Float)
	if !hasSign {
		number = literal.ShiftDecimalPoint(number, 2)
	}
	return number, hasSign, err
}

func formatRates(low, high float64) string {
	return literal.FormatFloat(low) + "%.." + literal.FormatFloat(high) + "%"
}
