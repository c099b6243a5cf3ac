// Package stats judges rates that were measured by counting iterations.
package stats

import (
	"math"
	"strconv"
	"strings"

	"github.com/soaksim/soaksim/internal/text/literal"
	"github.com/soaksim/soaksim/result"
)

// negligible is the share of a sum below which a further term cannot change it.
const negligible = 1e-17

// Interval returns the exact two-sided (Clopper-Pearson) confidence interval of
// a rate seen count times in n. With no trials it is 0 to 1.
func Interval(count, n int, confidence float64) (low, high float64) {
	if n <= 0 {
		return 0, 1
	}
	k, trials := float64(min(max(count, 0), n)), float64(n)
	tail := (1 - confidence) / 2
	rate := k / trials
	low, high = 0, 1
	if k > 0 {
		low = bisect(0, rate, func(p float64) bool { return atLeast(k, trials, p, 1-p) > tail })
	}
	if k < trials {
		high = bisect(rate, 1, func(p float64) bool { return atLeast(trials-k, trials, 1-p, p) < tail })
	}
	return low, high
}

// bisect returns the point between low and high at which past turns true.
func bisect(low, high float64, past func(float64) bool) float64 {
	for range 200 {
		mid := (low + high) / 2
		if high-low <= 1e-14*high {
			break
		}
		if past(mid) {
			high = mid
		} else {
			low = mid
		}
	}
	return (low + high) / 2
}

// atLeast is the binomial probability of k or more successes, for k at or above
// the mean. There the terms shrink, so a few standard deviations of them suffice.
func atLeast(k, n, p, q float64) float64 {
	sum, term := 0.0, 1.0
	for i := k; i <= n && term > sum*negligible; i++ {
		sum += term
		term *= (n - i) * p / ((i + 1) * q)
	}
	return sum * math.Exp(logBinomial(k, n, p, q))
}

// PHigher returns the one-sided p-value of Fisher's exact test that count in n
// is a higher rate than baseCount in baseN. It is 1 if either side has no trials.
func PHigher(count, n, baseCount, baseN int) float64 {
	if n <= 0 || baseN <= 0 || count <= 0 || baseCount >= baseN {
		return 1
	}
	a, c := float64(min(count, n)), float64(max(baseCount, 0))
	b, d := float64(n)-a, float64(baseN)-c
	if a*d > b*c {
		return min(1, tablesFrom(a, b, c, d))
	}
	// At or below the mean it is the other tail whose terms shrink.
	return max(0, 1-tablesFrom(b+1, a-1, d-1, c+1))
}

// tablesFrom is the probability that a two-by-two table with the margins of
// (a b; c d) has a or more in its first cell.
func tablesFrom(a, b, c, d float64) float64 {
	total := a + b + c + d
	p, q := (a+c)/total, (b+d)/total
	first := logBinomial(a, a+b, p, q) + logBinomial(c, c+d, p, q) - logBinomial(a+c, total, p, q)
	sum, term := 0.0, 1.0
	for ; term > sum*negligible; a, b, c, d = a+1, b-1, c-1, d+1 {
		sum += term
		term *= b * c / ((a + 1) * (d + 1))
	}
	return sum * math.Exp(first)
}

// logBinomial is the logarithm of the probability of exactly k successes in n,
// where q is 1-p. Subtracting log-factorials near n = 1e9 would lose ten digits,
// so their large parts are cancelled by hand through Stirling's formula.
func logBinomial(k, n, p, q float64) float64 {
	switch k {
	case 0:
		return n * logOf(q, p)
	case n:
		return n * logOf(p, q)
	}
	return stirlingRest(n) - stirlingRest(k) - stirlingRest(n-k) -
		divergence(k, n*p) - divergence(n-k, n*q) +
		math.Log(n/(2*math.Pi*k*(n-k)))/2
}

// logOf returns log(x), using rest = 1-x where that has more digits.
func logOf(x, rest float64) float64 {
	if rest < 0.5 {
		return math.Log1p(-rest)
	}
	return math.Log(x)
}

// divergence is x·log(x/mean) - (x-mean), kept accurate for x near mean.
func divergence(x, mean float64) float64 {
	return x*math.Log1p((x-mean)/mean) - (x - mean)
}

// stirlingRest is log(n!) less Stirling's approximation of it.
func stirlingRest(n float64) float64 {
	if n >= 100 {
		return (1 - 1/(30*n*n)) / (12 * n)
	}
	exact, _ := math.Lgamma(n + 1)
	return exact - (n*math.Log(n) - n + math.Log(2*math.Pi*n)/2)
}

// ParseRates returns the ends of a canonical range such as "3%..7%", as
// fractions of 1. For any other expectation ok is false.
func ParseRates(e result.Expectation) (low, high float64, ok bool) {
	from, to, _ := strings.Cut(string(e), "..")
	low, lowOK := fraction(from)
	high, highOK := fraction(to)
	if !lowOK || !highOK || low > high {
		return 0, 0, false
	}
	return low, high, true
}

// fraction reads "7%" as 0.07. It returns false unless text is a percentage from 0% to 100%.
func fraction(text string) (float64, bool) {
	rate, hasSign, err := literal.Percentage(text, parseHundredths)
	return rate, hasSign && err == nil && rate >= 0 && rate <= 1
}

// parseHundredths reads "7" as 0.07. Moving the decimal point in the text rounds once, where
// parsing and then dividing by 100 would round twice.
func parseHundredths(digits string) (float64, error) { return strconv.ParseFloat(digits+"e-2", 64) }
