package literal_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/text/literal"
)

var _ = Describe("durations", func() {
	DescribeTable("are read",
		func(text string, want time.Duration) { Expect(literal.Duration(text)).To(Equal(want)) },
		EntryDescription("%q as %v"),
		Entry(nil, "0", time.Duration(0)),
		Entry(nil, "1m 30s", 90*time.Second),
		Entry(nil, " 1M30S ", 90*time.Second),
		Entry(nil, "2\u00a0minutes", 2*time.Minute),
		Entry(nil, "1.5d", 36*time.Hour),
		Entry(nil, "-.5s", -500*time.Millisecond),
		Entry(nil, "3µs", 3*time.Microsecond),
		Entry(nil, "315359999.999999999s", literal.MaxDuration-1),
	)

	DescribeTable("are refused",
		func(text, cause string) {
			Expect(literal.Duration(text)).Error().To(MatchError(ContainSubstring(cause)))
		},
		EntryDescription("%q: %s"),
		Entry(nil, "30", `"30" has no unit; write 30s for seconds or 30m for minutes`),
		Entry(nil, "1m 30", "has no unit"),
		Entry(nil, "1 000s", "is not a duration"),
		Entry(nil, "1,5s", "is not a duration"),
		Entry(nil, "1:30", "is not a duration"),
		Entry(nil, "", "is not a duration"),
		Entry(nil, "1mo", `unknown unit "mo"`),
		Entry(nil, "0.5ns", "finer than a nanosecond"),
		Entry(nil, "3651d", "limit of 10 years"),
		Entry(nil, "99999999999999999999999h", "limit of 10 years"),
	)

	It("are written short and exact", func() {
		for _, text := range []string{"0s", "10s", "10m", "1h", "1h5s", "1h10m", "1m0.5s", "1h0.5s", "1.5us", "20ms", "-1m30s", "1m0.000000001s"} {
			d, err := literal.Duration(text)
			Expect(err).NotTo(HaveOccurred())
			Expect(literal.FormatDuration(d)).To(Equal(text))
		}
	})
})

var _ = Describe("numbers", func() {
	It("are read in each clear spelling", func() {
		for _, text := range []string{"1000", " +1000 ", "01000", "1_000", "1e3", "1.0E+3", "1000.0"} {
			Expect(literal.Int(text)).To(BeEquivalentTo(1000), text)
		}
		for _, text := range []string{"0.07", ".07", "7%", "7 %", "7e-2"} {
			Expect(literal.Fraction(text)).To(Equal(0.07), text)
		}
	})

	It("are refused where they could be misread", func() {
		for _, text := range []string{"1,000", "1.000", "1.5", "0x10", "1e-1", "1e30", "99999999999999999999", ""} {
			Expect(literal.Int(text)).Error().To(HaveOccurred(), text)
		}
		for _, text := range []string{"0,5", "NaN", "inf", "1e999", "0x1p-2", "%", "5%%"} {
			Expect(literal.Fraction(text)).Error().To(HaveOccurred(), text)
		}
	})
})

var _ = Describe("percentages", func() {
	It("give the number as written, and whether it had the sign", func() {
		for text, wantSign := range map[string]bool{"7%": true, "7": false} {
			number, hasSign, err := literal.Percentage(text, literal.Float)
			Expect(err).NotTo(HaveOccurred())
			Expect(number).To(Equal(7.0))
			Expect(hasSign).To(Equal(wantSign), text)
		}
	})

	It("are exact as a Fraction, and divided by 100 as a LooseFraction", func() {
		Expect(literal.Fraction("0.7%")).To(Equal(0.007))
		Expect(literal.LooseFraction("0.7%")).To(Equal(0.006999999999999999))
		Expect(literal.LooseFraction("1_000")).To(Equal(1000.0))
		Expect(literal.LooseFraction("5%%")).Error().To(HaveOccurred())
	})
})

var _ = Describe("booleans", func() {
	It("are words in any letter case", func() {
		Expect(literal.Bool("Yes")).To(BeTrue())
		Expect(literal.Bool("OFF")).To(BeFalse())
		Expect(literal.Bool("2")).Error().To(MatchError(`"2" is neither true nor false`))
	})
})
