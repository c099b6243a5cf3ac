package sweep

import (
	"slices"

	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/internal/text/humanize"
	"github.com/soaksim/soaksim/result"
)

// A HeatMap is a table of rates, with one param Down it and another Across.
type HeatMap struct {
	Down, Across string
	Columns      []string
	Rows         []Row
}

// A Row has the cells of one value of the first param.
type Row struct {
	Value string
	Cells []Cell
}

// A Cell gives the rate of one run and its confidence interval as text, and as a Heat from 0
// to 5 that picks its colour. It is the zero Cell where there was no run.
type Cell struct {
	Rate, Interval string
	Heat           int
}

// heatSteps are the rates above which a cell gets one step hotter.
var heatSteps = []float64{0, 0.05, 0.25, 0.5, 0.9}

// heatMapCharts returns heat maps over the first two params: one for each case, and for each
// combination of values of the remaining params.
func heatMapCharts(runs []result.Run, params []string, f result.Finding) []Chart {
	name := func(run result.Run) string {
		run.Swept = params[2:]
		return verdict.FullName(run)
	}
	var charts []Chart
	for _, runs := range groupBy(runs, name) {
		charts = append(charts, Chart{Title: chartTitle(f, params[:2]...), Subject: name(runs[0]), HeatMap: newHeatMap(runs, params[0], params[1], f)})
	}
	return charts
}

// newHeatMap tabulates the rate of f, with the values of the param down as rows and those of
// across as columns.
func newHeatMap(runs []result.Run, down, across string, f result.Finding) *HeatMap {
	m := &HeatMap{Down: escape.Line(down), Across: escape.Line(across)}
	rows, columns := paramValues(runs, down), paramValues(runs, across)
	for _, value := range columns {
		m.Columns = append(m.Columns, escape.Line(value))
	}
	for _, value := range rows {
		m.Rows = append(m.Rows, Row{Value: escape.Line(value), Cells: make([]Cell, len(columns))})
	}
	for _, run := range runs {
		heat, _ := slices.BinarySearch(heatSteps, rate(run, f))
		row := slices.Index(rows, run.Params[down])
		column := slices.Index(columns, run.Params[across])
		m.Rows[row].Cells[column] = Cell{
			Rate:     humanize.Percent(rate(run, f)),
			Interval: humanize.Interval(run.Findings[f], run.Iterations),
			Heat:     heat,
		}
	}
	return m
}
