package stats

import (
	"strconv"
	"strings"

	"github.com/soaksim/soaksim/internal/text/literal"
	"github.com/soaksim/soaksim/result"
)

// ParseRates returns the ends of a canonical range such as "3%..7%", as
// fractions of 1. For any other expectation ok is false.
func ParseRates(e result.Expectation) (low, high float64, ok bool) {
	from, to, _ := strings.Cut(string(e), "..")
	low, lowOK := parseRate(from)
	high, highOK := parseRate(to)
	if !lowOK || !highOK || low > high {
		return 0, 0, false
	}
	return low, high, true
}

// parseRate reads "7%" as 0.07. It returns false unless text is a percentage from 0% to 100%.
func parseRate(text string) (float64, bool) {
	rate, hasSign, err := literal.Percentage(text, parseHundredths)
	return rate, hasSign && err == nil && rate >= 0 && rate <= 1
}

// parseHundredths reads "7" as 0.07. Moving the decimal point in the text rounds once, where
// parsing and then dividing by 100 would round twice.
func parseHundredths(digits string) (float64, error) { return strconv.ParseFloat(digits+"e-2", 64) }
