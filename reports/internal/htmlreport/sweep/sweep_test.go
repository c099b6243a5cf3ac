package sweep_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/testutil/sample"
	"github.com/soaksim/soaksim/reports/internal/htmlreport/sweep"
	"github.com/soaksim/soaksim/result"
)

// point returns a run of the named case with a number of leaks. params holds names and values
// in turn.
func point(name string, leaks int, params ...string) result.Run {
	run := sample.At(sample.Run("s", sample.Counts{result.Leak: leaks}, nil), params...)
	run.Case = name
	return run
}

var _ = Describe("Charts", func() {
	It("has none unless a param varies", func() {
		Expect(sweep.Charts([]result.Run{point("a", 1), point("b", 2, "lag", "")})).To(BeEmpty())
	})

	It("draws a curve for each case over one param, in order of size and with intervals", func() {
		charts := sweep.Charts([]result.Run{point("a", 1000, "lag", "1m"), point("a", 0, "lag", "5s"), point("b", 30, "lag", "5s")})
		Expect(charts).To(HaveLen(1))
		Expect(charts[0].Curve.Label).To(Equal("Rate of leak by lag." +
			" s/a lag=5s: none in 1,000, under 0.37%; s/a lag=1m: 1,000 of 1,000, 100% [99.6%..100%]." +
			" s/b lag=5s: 30 of 1,000, 3% [2%..4.3%]."))
		Expect(charts[0].Curve.Shapes).To(ContainElements(HaveField("Class", "series s0 whisker"), HaveField("Class", "series s1 whisker")))
	})

	It("starts another chart when the cases outnumber the symbols", func() {
		var runs []result.Run
		for _, name := range []string{"a", "b", "c", "d", "e"} {
			runs = append(runs, point(name, 0, "lag", "1s"), point(name, 0, "lag", "2s"))
		}
		Expect(sweep.Charts(runs)).To(HaveLen(2))
	})

	It("adds another finding where nothing leaked", func() {
		runs := []result.Run{point("", 0, "lag", "1s"), point("", 0, "lag", "2s")}
		runs[1].Findings[result.Halted] = 5
		Expect(sweep.Charts(runs)).To(HaveExactElements(HaveField("Title", "Rate of leak by lag"), HaveField("Title", "Rate of halted by lag")))
	})

	It("draws a heat map over two params, with a hole for a run that never ran", func() {
		unrun := point("", 0, "lag", "1m", "p", "10%")
		unrun.Iterations = 0
		charts := sweep.Charts([]result.Run{
			point("", 0, "lag", "5s", "p", "10%"), point("", 1, "lag", "5s", "p", "0.02"), point("", 1000, "lag", "1m", "p", "0.02"), unrun,
		})
		Expect(charts).To(ConsistOf(HaveField("HeatMap", &sweep.HeatMap{
			Down: "lag", Across: "p", Columns: []string{"0.02", "10%"}, Rows: []sweep.Row{
				{Value: "5s", Cells: []sweep.Cell{{Rate: "0.1%", Interval: "0.0025%..0.56%", Heat: 1}, {Rate: "0%", Interval: "0%..0.37%"}}},
				{Value: "1m", Cells: []sweep.Cell{{Rate: "100%", Interval: "99.6%..100%", Heat: 5}, {}}},
			},
		})))
	})

	It("draws a heat map for each value of a third param", func() {
		charts := sweep.Charts([]result.Run{point("", 0, "a", "1", "b", "1", "c", "1"), point("", 0, "a", "2", "b", "2", "c", "2")})
		Expect(charts).To(HaveExactElements(HaveField("Subject", "s c=1 on runtime"), HaveField("Subject", "s c=2 on runtime")))
	})
})
