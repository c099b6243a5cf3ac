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

// A Cell gives the rate of one run in words, and as a Heat from 0 to 5. It is zero where there was no run.
type Cell struct {
	Rate, Interval string
	Heat           int
}

// heatSteps are the rates above which a cell gets one step hotter.
var heatSteps = []float64{0, 0.05, 0.25, 0.5, 0.9}

// heatMaps has one map for each case, and for each value of the params after the first two.
func heatMaps(runs []result.Run, params []string, f result.Finding) []Chart {
	name := func(run result.Run) string {
		run.Swept = params[2:]
		return verdict.FullName(run)
	}
	var charts []Chart
	for _, runs := range group(runs, name) {
		charts = append(charts, Chart{Title: title(f, params[:2]...), Subject: name(runs[0]), HeatMap: heatMap(runs, params[0], params[1], f)})
	}
	return charts
}

func heatMap(runs []result.Run, down, across string, f result.Finding) *HeatMap {
	m := &HeatMap{Down: escape.Line(down), Across: escape.Line(across)}
	rows, columns := values(runs, down), values(runs, across)
	for _, value := range columns {
		m.Columns = append(m.Columns, escape.Line(value))
	}
	for _, value := range rows {
		m.Rows = append(m.Rows, Row{escape.Line(value), make([]Cell, len(columns))})
	}
	for _, run := range runs {
		heat, _ := slices.BinarySearch(heatSteps, rate(run, f))
		m.Rows[slices.Index(rows, run.Params[down])].Cells[slices.Index(columns, run.Params[across])] = Cell{
			humanize.Percent(rate(run, f)), humanize.Interval(run.Findings[f], run.Iterations), heat,
		}
	}
	return m
}
