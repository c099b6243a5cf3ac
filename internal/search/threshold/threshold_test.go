package threshold_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/search/threshold"
)

var _ = Describe("Scan", func() {
	It("cuts a wide range into sixteen parts", func() {
		Expect(threshold.Scan(0, 160, 1)).To(And(HaveLen(17), ContainElements(0.0, 10.0, 150.0, 160.0)))
	})

	It("tries each step of a narrow range once, and ends at its top", func() {
		Expect(threshold.Scan(10, 15, 2)).To(Equal([]float64{10, 12, 14, 15}))
	})
})

var _ = DescribeTable("Midpoint",
	func(below, above, want float64, wantOK bool) {
		got, ok := threshold.Midpoint(below, above, 5)
		Expect(ok).To(Equal(wantOK))
		Expect(got).To(Equal(want))
	},
	Entry("halves an even number of steps", 10.0, 30.0, 20.0, true),
	Entry("stays on a step", 10.0, 25.0, 15.0, true),
	Entry("stops at neighbours", 10.0, 15.0, 10.0, false),
)
