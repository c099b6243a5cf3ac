package stats_test

import (
	"math"
	"math/big"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/judge/stats"
	"github.com/soaksim/soaksim/result"
)

func choose(n, k int) *big.Int { return new(big.Int).Binomial(int64(n), int64(k)) }

// binomialSum adds the probabilities of from to to successes, by the definition.
func binomialSum(from, to, n int, p float64) float64 {
	sum := 0.0
	for k := from; k <= to; k++ {
		ways, _ := choose(n, k).Float64()
		sum += ways * math.Pow(p, float64(k)) * math.Pow(1-p, float64(n-k))
	}
	return sum
}

// fisher counts tables in exact arithmetic.
func fisher(count, n, baseCount, baseN int) float64 {
	total, ways := count+baseCount, new(big.Int)
	for k := count; k <= min(n, total); k++ {
		ways.Add(ways, new(big.Int).Mul(choose(n, k), choose(baseN, total-k)))
	}
	p, _ := new(big.Rat).SetFrac(ways, choose(n+baseN, total)).Float64()
	return p
}

var _ = Describe("Interval", func() {
	It("leaves exactly half the risk in each tail", func() {
		for _, n := range []int{1, 2, 10, 99, 250} {
			for count := 0; count <= n; count += 1 + n/20 {
				for _, confidence := range []float64{0.95, 0.999} {
					low, high := stats.Interval(count, n, confidence)
					tail := (1 - confidence) / 2
					if count > 0 {
						Expect(binomialSum(count, n, n, low)).To(BeNumerically("~", tail, 1e-10), "%d of %d", count, n)
					}
					if count < n {
						Expect(binomialSum(0, count, n, high)).To(BeNumerically("~", tail, 1e-10), "%d of %d", count, n)
					}
				}
			}
		}
	})

	It("matches the closed form for none and for all of a billion", func() {
		const n = 1_000_000_000
		edge := -math.Expm1(math.Log(0.025) / n)
		low, high := stats.Interval(0, n, 0.95)
		Expect(low).To(BeZero())
		Expect(high).To(BeNumerically("~", edge, edge*1e-9))
		low, high = stats.Interval(n, n, 0.95)
		Expect(low).To(BeNumerically("~", 1-edge, 1e-14))
		Expect(high).To(Equal(1.0))
	})

	It("meets the normal approximation in the middle of a billion", func() {
		low, high := stats.Interval(300_000_000, 1_000_000_000, 0.95)
		half := math.Sqrt2 * math.Erfinv(0.95) * math.Sqrt(0.3*0.7/1e9)
		Expect(low).To(BeNumerically("~", 0.3-half, 2e-9))
		Expect(high).To(BeNumerically("~", 0.3+half, 2e-9))
	})

	It("knows nothing without trials", func() {
		low, high := stats.Interval(0, 0, 0.95)
		Expect([]float64{low, high}).To(Equal([]float64{0, 1}))
	})
})

var _ = Describe("PHigher", func() {
	It("agrees with exact arithmetic", func() {
		for _, sizes := range [][2]int{{1, 1}, {4, 4}, {7, 19}, {300, 120}} {
			n, baseN := sizes[0], sizes[1]
			for count := 0; count <= n; count += 1 + n/12 {
				for baseCount := 0; baseCount <= baseN; baseCount += 1 + baseN/12 {
					want := fisher(count, n, baseCount, baseN)
					Expect(stats.PHigher(count, n, baseCount, baseN)).To(BeNumerically("~", want, want*1e-9),
						"%d of %d against %d of %d", count, n, baseCount, baseN)
				}
			}
		}
	})

	It("stays right for a billion trials", func() {
		const n = 1_000_000_000
		Expect(stats.PHigher(10, n, 0, n)).To(BeNumerically("~", 1.0/1024, 1e-9))
		z := 50_000 / math.Sqrt(2*n*0.25)
		Expect(stats.PHigher(n/2+50_000, n, n/2, n)).To(BeNumerically("~", math.Erfc(z/math.Sqrt2)/2, 1e-5))
		Expect(stats.PHigher(1, n, n/2, n)).To(Equal(1.0))
		Expect(stats.PHigher(n, n, 0, n)).To(BeZero())
	})

	It("finds nothing without trials", func() {
		Expect(stats.PHigher(5, 10, 0, 0)).To(Equal(1.0))
	})
})

var _ = Describe("ParseRates", func() {
	It("reads a range as fractions", func() {
		low, high, ok := stats.ParseRates("0.7%..7%")
		Expect(ok).To(BeTrue())
		Expect([]float64{low, high}).To(Equal([]float64{0.007, 0.07}))
	})

	It("refuses everything else", func() {
		for _, e := range []result.Expectation{result.None, "", "5%", "3..7", "7%..3%", "0%..101%", "NaN%..1%"} {
			_, _, ok := stats.ParseRates(e)
			Expect(ok).To(BeFalse(), string(e))
		}
	})
})
