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
	known := texts(result.Findings())
	if word := literal.Word(key); slices.Contains(known, word) {
		return word, nil
	}
	return "", unknown("finding", key, known)
}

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

func parseExpectation(text string) (string, error) {
	word := literal.Word(text)
	switch {
	case slices.Contains(expectationWords, word):
		return word, nil
	case !strings.ContainsAny(word, "0123456789"):
		return "", unknown("expectation", text, expectationWords)
	}
	from, to, two := strings.Cut(word, "..")
	if !two {
		to = from
	}
	low, lowErr := parsePercent(from)
	high, highErr := parsePercent(to)
	// A bare "1" could be a count, and the "0.5" of "0.5..7%" a half or half a percent.
	unclear := !two && !strings.Contains(word, "%") ||
		low != 0 && strings.Contains(from, "%") != strings.Contains(to, "%")
	switch {
	case lowErr != nil || highErr != nil || unclear || strings.Contains(word, "..."):
		return "", fmt.Errorf("%s is not an expectation; write none, some, all, any or a range such as 3%%..7%%", literal.Quote(text))
	case min(low, high) < 0 || max(low, high) > 100:
		return "", fmt.Errorf("the rates in %s must lie between 0%% and 100%%, written as in 3%%..7%%", literal.Quote(text))
	case low > high:
		return "", fmt.Errorf("the range %s is reversed; write %s", formatRates(low, high), formatRates(high, low))
	}
	return formatRates(low, high), nil
}

func parsePercent(text string) (float64, error) {
	digits, percent := strings.CutSuffix(strings.TrimSpace(text), "%")
	f, err := literal.Float(digits)
	if !percent {
		f = literal.Shift(f, 2)
	}
	return f, err
}

func formatRates(low, high float64) string {
	return literal.FormatFloat(low) + "%.." + literal.FormatFloat(high) + "%"
}
