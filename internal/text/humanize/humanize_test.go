package humanize_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/text/humanize"
)

var _ = DescribeTable("Share",
	func(count, n int, want string) { Expect(humanize.Share(count, n)).To(Equal(want)) },
	Entry("bounds what never showed", 0, 1000, "none in 1,000, under 0.37%"),
	Entry("rounds an interval outwards", 3, 100, "3 of 100, 3% [0.62%..8.6%]"),
	Entry("doubts even what always showed", 1000, 1000, "1,000 of 1,000, 100% [99.6%..100%]"),
	Entry("does not round to always", 99999, 100000, "99,999 of 100,000, 99.999% [99.994%..99.99998%]"),
	Entry("does not round to never", 1, 1000000, "1 of 1,000,000, 0.0001% [0.0000025%..0.00056%]"),
	Entry("claims nothing of no iterations", 0, 0, "none in 0, rate unknown"),
)

var _ = It("counts things", func() {
	Expect(humanize.Count(1, "run")).To(Equal("1 run"))
	Expect(humanize.Count(1234567, "run")).To(Equal("1,234,567 runs"))
	Expect(humanize.Number(-123456)).To(Equal("-123,456"))
})

var _ = DescribeTable("Span",
	func(seconds float64, want string) { Expect(humanize.Span(seconds)).To(Equal(want)) },
	Entry(nil, 3.14, "3.1 s"),
	Entry(nil, 150.0, "2.5 minutes"),
	Entry(nil, 700000.0, "8.1 days"),
	Entry(nil, 1e11, "3168.8 years"),
)
