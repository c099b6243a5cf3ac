package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/internal/judge/stats"
	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/internal/text/humanize"
	"github.com/soaksim/soaksim/reports/internal/htmlreport/svg"
	"github.com/soaksim/soaksim/result"
)

// The layout of a curve chart, in SVG units from its top left corner.
const (
	curveWidth = 520
	plotLeft   = 56
	plotRight  = curveWidth - 12
	plotTop    = 14
	plotBottom = 204
	legendTop  = plotBottom + 54
	// gridLines is the number of horizontal lines above the one at zero.
	gridLines = 4
)

// symbols tell the cases of one chart apart. Further cases get a chart of their own.
var symbols = []svg.Symbol{svg.Dot, svg.Square, svg.Triangle, svg.Diamond}

// curveCharts plots the rate of f against one param, with a line for each case of the runs.
func curveCharts(runs []result.Run, param string, f result.Finding) []Chart {
	var charts []Chart
	subject := scenarioName(runs[0])
	byCase := groupBy(runs, func(r result.Run) string { return r.Case })
	for cases := range slices.Chunk(byCase, len(symbols)) {
		c := curve{param: param, finding: f, values: paramValues(runs, param), top: axisTop(runs, f)}
		c.Width = curveWidth
		c.Height = legendTop - 8 // Each row of the legend extends this.
		c.Label = chartTitle(f, param) + "."
		c.drawAxes()
		for i, caseRuns := range cases {
			c.drawSeries(caseRuns, i, len(cases))
		}
		charts = append(charts, Chart{Title: chartTitle(f, param), Subject: subject, Curve: &c.Picture})
	}
	return charts
}

// axisTop returns the lowest round rate that no confidence interval exceeds. The y axis ends
// there, so that low rates do not lie flat on the x axis.
func axisTop(runs []result.Run, f result.Finding) float64 {
	var highest float64
	for _, run := range runs {
		_, high := stats.Interval(run.Findings[f], run.Iterations, humanize.Confidence)
		highest = max(highest, high)
	}
	tops := []float64{0.004, 0.01, 0.02, 0.04, 0.1, 0.2, 0.4, 1}
	i, _ := slices.BinarySearch(tops, highest)
	return tops[i]
}

// A curve is a line chart that is being drawn: the rate of one finding against one param.
type curve struct {
	svg.Picture
	param   string
	finding result.Finding
	// values holds the param's values along the x axis. They are drawn evenly spaced, not to scale,
	// since a matrix tends to be dense where it matters.
	values []string
	// top is the rate at the top of the y axis.
	top float64
}

func (c *curve) columnWidth() float64 { return (plotRight - plotLeft) / float64(len(c.values)) }

// x returns the horizontal position of a value of the param, in the middle of its column.
func (c *curve) x(value string) float64 {
	return plotLeft + c.columnWidth()*(float64(slices.Index(c.values, value))+0.5)
}

// y returns the vertical position of a rate.
func (c *curve) y(rate float64) float64 { return plotBottom - rate/c.top*(plotBottom-plotTop) }

func (c *curve) drawAxes() {
	for i := range gridLines + 1 {
		rate := c.top * float64(i) / gridLines
		c.Add(svg.Line("rule", plotLeft, c.y(rate), plotRight, c.y(rate)), svg.Text("quiet end", plotLeft-8, c.y(rate)+4, humanize.Percent(rate)))
	}
	c.Add(svg.Line("axis", plotLeft, plotBottom, plotRight, plotBottom))
	// A label is left out if it would overlap the one before it, which ends at labelsEnd.
	var labelsEnd float64
	for _, value := range c.values {
		x := c.x(value)
		label := escape.Clip(value, 14)
		c.Add(svg.Line("axis", x, plotBottom, x, plotBottom+5))
		halfWidth := svg.TextWidth(label)/2 + 3
		if x-halfWidth >= labelsEnd {
			c.Add(svg.Text("middle", x, plotBottom+19, label))
			labelsEnd = x + halfWidth
		}
	}
	c.Add(svg.Text("title middle", (plotLeft+plotRight)/2, plotBottom+37, escape.Clip(c.param, 50)))
}

// drawSeries draws the runs of the i-th of n cases. Each case is shifted sideways a little, so
// that none hides another. The rates are also added to the picture's label, as text.
func (c *curve) drawSeries(runs []result.Run, i, n int) {
	class := fmt.Sprint("series s", i)
	gap := min(9, c.columnWidth()/float64(n+1))
	xOffset := (float64(i) - float64(n-1)/2) * gap
	slices.SortStableFunc(runs, func(a, b result.Run) int { return cmp.Compare(c.x(a.Params[c.param]), c.x(b.Params[c.param])) })
	var path, tips []string
	var points []svg.Shape
	for _, run := range runs {
		count := run.Findings[c.finding]
		low, high := stats.Interval(count, run.Iterations, humanize.Confidence)
		x := c.x(run.Params[c.param]) + xOffset
		y := c.y(rate(run, c.finding))
		tip := verdict.Name(run) + ": " + humanize.Share(count, run.Iterations)
		// The whisker is a vertical line over the confidence interval, with a short bar at each end.
		whisker := fmt.Sprintf("M%.1f %.1fh6m-3 0V%.1fm-3 0h6", x-3, c.y(high), c.y(low))
		points = append(points, svg.Shape{Class: class + " whisker", Path: whisker}, symbols[i].At(class+" point", x, y).WithTip(tip))
		path = append(path, fmt.Sprintf("%.1f %.1f", x, y))
		tips = append(tips, tip)
	}
	c.Add(svg.Shape{Class: class + " line", Path: "M" + strings.Join(path, "L")})
	c.Add(points...)
	c.Label += " " + strings.Join(tips, "; ") + "."
	if name := runs[0].Case; name != "" {
		c.drawLegendEntry(name, class, i)
	}
}

// drawLegendEntry draws a sample of the i-th series, and its name. The legend has two columns.
func (c *curve) drawLegendEntry(name, class string, i int) {
	column, row := i%2, i/2
	x := plotLeft + float64(column)*(plotRight-plotLeft)/2
	y := legendTop + float64(row)*18
	c.Add(
		svg.Line(class+" line", x, y, x+34, y),
		symbols[i].At(class+" point", x+17, y),
		svg.Text("", x+40, y+4, escape.Clip(name, 27)),
	)
	c.Height = y + 12
}
