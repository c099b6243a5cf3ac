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

// A Chart is a Curve, for one swept param, or a HeatMap, for more.
type Chart struct {
	Title, Subject string
	Curve          *svg.Picture
	HeatMap        *HeatMap
}

// Charts returns those of every scenario that sweeps a param. They show the rate
// of leaks and, where nothing leaked, also that of the first finding that showed.
func Charts(runs []result.Run) []Chart {
	var charts []Chart
	ran := slices.DeleteFunc(slices.Clone(runs), func(r result.Run) bool { return r.Iterations == 0 })
	for _, scenario := range group(ran, func(r result.Run) string { return verdict.FullName(result.Run{Scenario: r.Scenario, Target: r.Target}) }) {
		params := varied(scenario)
		for _, f := range plotted(scenario) {
			if len(params) == 1 {
				charts = append(charts, curves(scenario, params[0], f)...)
			} else if len(params) > 1 {
				charts = append(charts, heatMaps(scenario, params, f)...)
			}
		}
	}
	return charts
}

func plotted(runs []result.Run) []result.Finding {
	counts := map[result.Finding]int{}
	for _, run := range runs {
		for f, count := range run.Findings {
			counts[f] += count
		}
	}
	for _, f := range verdict.Order(counts) {
		if counts[f] > 0 {
			return slices.Compact([]result.Finding{result.Leak, f})
		}
	}
	return []result.Finding{result.Leak}
}

// group splits runs by a key, keeping their order.
func group(runs []result.Run, key func(result.Run) string) [][]result.Run {
	var groups [][]result.Run
	index := map[string]int{}
	for _, run := range runs {
		k := key(run)
		if _, seen := index[k]; !seen {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], run)
	}
	return groups
}

// varied returns the swept params that took more than one value.
func varied(runs []result.Run) []string {
	var params []string
	for _, run := range runs {
		for _, param := range run.Swept {
			if !slices.Contains(params, param) {
				params = append(params, param)
			}
		}
	}
	return slices.DeleteFunc(params, func(param string) bool { return len(values(runs, param)) < 2 })
}

// values returns those of a param: by size if they have one, or else as they came.
func values(runs []result.Run, param string) []string {
	var all []string
	sizes, sized := map[string]float64{}, true
	for _, run := range runs {
		if value := run.Params[param]; !slices.Contains(all, value) {
			n, ok := size(value)
			all, sizes[value], sized = append(all, value), n, sized && ok
		}
	}
	if sized {
		slices.SortStableFunc(all, func(a, b string) int { return cmp.Compare(sizes[a], sizes[b]) })
	}
	return all
}

// size reads a duration, a number or a percentage. A range counts as its upper end.
func size(value string) (float64, bool) {
	if _, high, isRange := strings.Cut(value, ".."); isRange {
		value = high
	}
	if d, err := time.ParseDuration(value); err == nil {
		return d.Seconds(), true
	}
	number, err := literal.LooseFraction(value)
	return number, err == nil
}

func title(f result.Finding, params ...string) string {
	return escape.Line("Rate of " + string(f) + " by " + strings.Join(params, " and "))
}

func rate(run result.Run, f result.Finding) float64 {
	return float64(run.Findings[f]) / float64(run.Iterations)
}
