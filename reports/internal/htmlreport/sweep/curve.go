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

const (
	curveWidth = 520
	plotLeft   = 56
	plotRight  = curveWidth - 12
	plotTop    = 14
	plotBottom = 204
	legendTop  = plotBottom + 54
	gridLines  = 4
)

// symbols tell the cases of one chart apart. Further cases get a chart of their own.
var symbols = []svg.Symbol{svg.Dot, svg.Square, svg.Triangle, svg.Diamond}

func curves(runs []result.Run, param string, f result.Finding) []Chart {
	var charts []Chart
	subject := verdict.FullName(result.Run{Scenario: runs[0].Scenario, Target: runs[0].Target})
	for cases := range slices.Chunk(group(runs, func(r result.Run) string { return r.Case }), len(symbols)) {
		c := curve{param: param, finding: f, values: values(runs, param), top: ceiling(runs, f)}
		c.Width, c.Height, c.Label = curveWidth, legendTop-8, title(f, param)+"."
		c.axes()
		for i, runs := range cases {
			c.series(runs, i, len(cases))
		}
		charts = append(charts, Chart{Title: title(f, param), Subject: subject, Curve: &c.Picture})
	}
	return charts
}

// ceiling returns a round rate above every interval, so that low rates do not lie flat on the axis.
func ceiling(runs []result.Run, f result.Finding) float64 {
	var highest float64
	for _, run := range runs {
		_, high := stats.Interval(run.Findings[f], run.Iterations, humanize.Confidence)
		highest = max(highest, high)
	}
	tops := []float64{0.004, 0.01, 0.02, 0.04, 0.1, 0.2, 0.4, 1}
	i, _ := slices.BinarySearch(tops, highest)
	return tops[i]
}

type curve struct {
	svg.Picture
	param   string
	finding result.Finding
	// values are evenly spaced, since a matrix tends to be dense where it matters.
	values []string
	top    float64
}

func (c *curve) step() float64 { return (plotRight - plotLeft) / float64(len(c.values)) }

func (c *curve) x(value string) float64 {
	return plotLeft + c.step()*(float64(slices.Index(c.values, value))+0.5)
}

func (c *curve) y(rate float64) float64 { return plotBottom - rate/c.top*(plotBottom-plotTop) }

func (c *curve) axes() {
	for i := range gridLines + 1 {
		rate := c.top * float64(i) / gridLines
		c.Add(svg.Line("rule", plotLeft, c.y(rate), plotRight, c.y(rate)), svg.Text("quiet end", plotLeft-8, c.y(rate)+4, humanize.Percent(rate)))
	}
	c.Add(svg.Line("axis", plotLeft, plotBottom, plotRight, plotBottom))
	var used float64
	for _, value := range c.values {
		x, label := c.x(value), escape.Clip(value, 14)
		c.Add(svg.Line("axis", x, plotBottom, x, plotBottom+5))
		if half := svg.TextWidth(label)/2 + 3; x-half >= used {
			c.Add(svg.Text("middle", x, plotBottom+19, label))
			used = x + half
		}
	}
	c.Add(svg.Text("title middle", (plotLeft+plotRight)/2, plotBottom+37, escape.Clip(c.param, 50)))
}

// series draws the i'th of n cases, a little aside from the others so that none hides another.
func (c *curve) series(runs []result.Run, i, n int) {
	class, aside := fmt.Sprint("series s", i), (float64(i)-float64(n-1)/2)*min(9, c.step()/float64(n+1))
	slices.SortStableFunc(runs, func(a, b result.Run) int { return cmp.Compare(c.x(a.Params[c.param]), c.x(b.Params[c.param])) })
	var path, told []string
	var points []svg.Shape
	for _, run := range runs {
		count := run.Findings[c.finding]
		low, high := stats.Interval(count, run.Iterations, humanize.Confidence)
		x, y, tip := c.x(run.Params[c.param])+aside, c.y(rate(run, c.finding)), verdict.Name(run)+": "+humanize.Share(count, run.Iterations)
		whisker := fmt.Sprintf("M%.1f %.1fh6m-3 0V%.1fm-3 0h6", x-3, c.y(high), c.y(low))
		points = append(points, svg.Shape{Class: class + " whisker", Path: whisker}, symbols[i].At(class+" point", x, y).WithTip(tip))
		path, told = append(path, fmt.Sprintf("%.1f %.1f", x, y)), append(told, tip)
	}
	c.Add(svg.Shape{Class: class + " line", Path: "M" + strings.Join(path, "L")})
	c.Add(points...)
	c.Label += " " + strings.Join(told, "; ") + "."
	if name := runs[0].Case; name != "" {
		x, y := plotLeft+float64(i%2)*(plotRight-plotLeft)/2, legendTop+float64(i/2)*18
		c.Add(svg.Line(class+" line", x, y, x+34, y), symbols[i].At(class+" point", x+17, y), svg.Text("", x+40, y+4, escape.Clip(name, 27)))
		c.Height = y + 12
	}
}
