// Package sweep charts how a rate varies with the params of a scenario's matrix.
package sweep

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/internal/text/literal"
	"github.com/soaksim/soaksim/reports/internal/htmlreport/svg"
	"github.com/soaksim/soaksim/result"
)

// A Chart has a Curve if one param is swept, or a HeatMap if several are.
type Chart struct {
	// Title says what is plotted, and Subject for which scenario and target.
	Title, Subject string
	Curve          *svg.Picture
	HeatMap        *HeatMap
}

// Charts returns the charts of every scenario that sweeps a param. They show the rate of leaks
// and, where nothing leaked, also that of the first finding that showed.
func Charts(runs []result.Run) []Chart {
	var charts []Chart
	ran := slices.DeleteFunc(slices.Clone(runs), func(r result.Run) bool { return r.Iterations == 0 })
	for _, scenario := range groupBy(ran, scenarioName) {
		params := variedParams(scenario)
		for _, f := range findingsToPlot(scenario) {
			if len(params) == 1 {
				charts = append(charts, curveCharts(scenario, params[0], f)...)
			} else if len(params) > 1 {
				charts = append(charts, heatMapCharts(scenario, params, f)...)
			}
		}
	}
	return charts
}

// scenarioName names the scenario and the target of a run, without its case and params.
func scenarioName(run result.Run) string {
	return verdict.FullName(result.Run{Scenario: run.Scenario, Target: run.Target})
}

// findingsToPlot returns Leak and, if none of the runs leaked, the first finding that did
// show.
func findingsToPlot(runs []result.Run) []result.Finding {
	counts := map[result.Finding]int{}
	for _, run := range runs {
		for f, count := range run.Findings {
			counts[f] += count
		}
	}
	for _, f := range verdict.SortedFindings(counts) {
		if counts[f] > 0 {
			return slices.Compact([]result.Finding{result.Leak, f})
		}
	}
	return []result.Finding{result.Leak}
}

// groupBy splits runs by a key, keeping their order.
func groupBy(runs []result.Run, key func(result.Run) string) [][]result.Run {
	var groups [][]result.Run
	index := map[string]int{}
	for _, run := range runs {
		k := key(run)
		if _, seen := index[k]; !seen {
			index[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], run)
	}
	return groups
}

// variedParams returns the swept params that took more than one value.
func variedParams(runs []result.Run) []string {
	var params []string
	for _, run := range runs {
		for _, param := range run.Swept {
			if !slices.Contains(params, param) {
				params = append(params, param)
			}
		}
	}
	return slices.DeleteFunc(params, func(param string) bool { return len(paramValues(runs, param)) < 2 })
}

// paramValues returns the different values that a param has in the runs. They are in ascending
// order if all are numeric, and otherwise in the order of the runs.
func paramValues(runs []result.Run, param string) []string {
	var all []string
	sizes := map[string]float64{}
	allNumeric := true
	for _, run := range runs {
		if value := run.Params[param]; !slices.Contains(all, value) {
			n, ok := numericValue(value)
			all = append(all, value)
			sizes[value] = n
			allNumeric = allNumeric && ok
		}
	}
	if allNumeric {
		slices.SortStableFunc(all, func(a, b string) int { return cmp.Compare(sizes[a], sizes[b]) })
	}
	return all
}

// numericValue reads a duration, a number or a percentage for sorting, and returns false for
// any other text. A range counts as its upper end.
func numericValue(value string) (float64, bool) {
	if _, high, isRange := strings.Cut(value, ".."); isRange {
		value = high
	}
	if d, err := time.ParseDuration(value); err == nil {
		return d.Seconds(), true
	}
	number, err := literal.LooseFraction(value)
	return number, err == nil
}

func chartTitle(f result.Finding, params ...string) string {
	return escape.Line("Rate of " + string(f) + " by " + strings.Join(params, " and "))
}

// rate returns the share of a run's iterations that showed f.
func rate(run result.Run, f result.Finding) float64 {
	return float64(run.Findings[f]) / float64(run.Iterations)
}
