// Package stats judges rates that were measured by counting iterations.
package stats

import "math"

// negligible is the share of a sum below which a further term cannot change it.
const negligible = 1e-17

// Interval returns the exact two-sided (Clopper-Pearson) confidence interval of
// a rate seen count times in n. With no trials it is 0 to 1.
func Interval(count, n int, confidence float64) (low, high float64) {
	if n <= 0 {
		return 0, 1
	}
	k := float64(min(max(count, 0), n))
	trials := float64(n)
	// Each end is the rate at which a count as extreme as k has this probability.
	tail := (1 - confidence) / 2
	rate := k / trials
	low, high = 0, 1
	if k > 0 {
		low = bisect(0, rate, func(p float64) bool { return binomialTail(k, trials, p, 1-p) > tail })
	}
	if k < trials {
		high = bisect(rate, 1, func(p float64) bool { return binomialTail(trials-k, trials, 1-p, p) < tail })
	}
	return low, high
}

// bisect returns the point between low and high at which isPast turns from false to true.
func bisect(low, high float64, isPast func(float64) bool) float64 {
	// The loop ends at 14 significant digits. The count is only a safeguard.
	for range 200 {
		mid := (low + high) / 2
		if high-low <= 1e-14*high {
			break
		}
		if isPast(mid) {
			high = mid
		} else {
			low = mid
		}
	}
	return (low + high) / 2
}

// binomialTail is the probability of k or more successes in n trials of probability p, where q
// is 1-p. k must be at or above the mean. There the terms shrink, so a few standard deviations
// of them suffice.
func binomialTail(k, n, p, q float64) float64 {
	// The terms are relative to the first one.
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
	// The table has a row for each side, and columns for the trials with and without the finding.
	a, c := float64(min(count, n)), float64(max(baseCount, 0))
	b, d := float64(n)-a, float64(baseN)-c
	if a*d > b*c {
		return min(1, hypergeometricTail(a, b, c, d))
	}
	// The first cell is at or below its mean, where the terms of the upper tail do not shrink. Those
	// of the lower tail do, so that one is summed, with the columns swapped.
	return max(0, 1-hypergeometricTail(b+1, a-1, d-1, c+1))
}

// hypergeometricTail is the probability that a two-by-two table with the row and column totals
// of (a b; c d) has a or more in its first cell.
func hypergeometricTail(a, b, c, d float64) float64 {
	total := a + b + c + d
	p, q := (a+c)/total, (b+d)/total
	logFirstTerm := logBinomial(a, a+b, p, q) + logBinomial(c, c+d, p, q) - logBinomial(a+c, total, p, q)
	// The terms are relative to the first one.
	sum, term := 0.0, 1.0
	for term > sum*negligible {
		sum += term
		term *= b * c / ((a + 1) * (d + 1))
		// Step to the next table with the same row and column totals.
		a, b = a+1, b-1
		c, d = c-1, d+1
	}
	return sum * math.Exp(logFirstTerm)
}

// logBinomial is the logarithm of the probability of exactly k successes in n,
// where q is 1-p. Subtracting log-factorials near n = 1e9 would lose ten digits,
// so their large parts are cancelled by hand through Stirling's formula.
func logBinomial(k, n, p, q float64) float64 {
	switch k {
	case 0:
		return n * accurateLog(q, p)
	case n:
		return n * accurateLog(p, q)
	}
	return stirlingError(n) - stirlingError(k) - stirlingError(n-k) -
		divergence(k, n*p) - divergence(n-k, n*q) +
		math.Log(n/(2*math.Pi*k*(n-k)))/2
}

// accurateLog returns log(x). For x near 1 it works from complement, which is 1-x and has more
// significant digits there.
func accurateLog(x, complement float64) float64 {
	if complement < 0.5 {
		return math.Log1p(-complement)
	}
	return math.Log(x)
}

// divergence is x·log(x/mean) - (x-mean), kept accurate for x near mean.
func divergence(x, mean float64) float64 {
	return x*math.Log1p((x-mean)/mean) - (x - mean)
}

// stirlingError is log(n!) minus Stirling's approximation of it.
func stirlingError(n float64) float64 {
	if n >= 100 {
		// From here on, two terms of the series are more accurate than the subtraction below.
		return (1 - 1/(30*n*n)) / (12 * n)
	}
	exact, _ := math.Lgamma(n + 1)
	return exact - (n*math.Log(n) - n + math.Log(2*math.Pi*n)/2)
}
