package cli

import (
	"fmt"
	"io"
	"maps"

	"github.com/spf13/cobra"

	"github.com/soaksim/soaksim/internal/judge/stats"
	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

// probeIterations caps the scenario's own number of iterations at each value tried, since a
// search makes some 25 runs.
const probeIterations = 200

// probeConfidence is the confidence level of the interval that is printed for each value tried.
const probeConfidence = 0.95

// A thresholdCommand is "soaksim threshold", which varies one param to find the value at which
// a finding starts or stops showing. The run at one value is called a probe.
type thresholdCommand struct {
	scenarioCommand
	param, valueRange, finding string
}

func newThresholdCommand(a *app) *cobra.Command {
	var c thresholdCommand
	cmd := &cobra.Command{
		Use:   "threshold SCENARIO",
		Short: "Search a param for the point where a finding starts or stops",
		Args:  cobra.ExactArgs(1),
		RunE:  c.execute,
	}
	c.addRunFlags(cmd, a)
	c.flags.IntVar(&c.iterations, "iterations", 0, fmt.Sprintf("iterations at each value (default: the scenario's, at most %d)", probeIterations))
	c.flags.StringVar(&c.param, "param", "", "the `NAME` of the param to vary")
	c.flags.StringVar(&c.valueRange, "range", "", "its values, as `LOW..HIGH`: 0s..5m, 0%..20% or 1..50")
	c.flags.StringVar(&c.finding, "finding", string(result.Leak), "the finding to look for")
	// These fail only for a flag that does not exist.
	_ = cmd.MarkFlagRequired("param")
	_ = cmd.MarkFlagRequired("range")
	return cmd
}

func (c *thresholdCommand) execute(cmd *cobra.Command, refs []string) error {
	target, err := c.app.target(c.targetName)
	if err != nil {
		return err
	}
	values, err := parseAxis(c.valueRange)
	if err != nil {
		return err
	}
	searches, err := c.planSearches(cmd, refs, target, values)
	if err != nil {
		return err
	}
	if err := reports.Prepare(c.outDir); err != nil {
		return err
	}
	report := &result.Report{Runs: []result.Run{}}
	for _, search := range searches {
		onProgress, clearProgress := newProgress()
		found, err := soak.Threshold(cmd.Context(), target, search, soak.Options{Jobs: c.jobs, Progress: onProgress})
		clearProgress()
		if err != nil {
			return err
		}
		c.printSearch(cmd.OutOrStdout(), found, values)
		for _, probe := range found.Probes {
			report.Runs = append(report.Runs, probe.Run)
		}
	}
	verdict.Judge(report)
	c.app.setExitStatus(report.Verdict)
	return c.app.writeReports(report, c.outDir)
}

// planSearches returns one search for each run that the scenario has once the param is fixed.
func (c *thresholdCommand) planSearches(cmd *cobra.Command, refs []string, target *soak.Target, values axis) ([]soak.Search, error) {
	loaded, set, err := c.load(cmd, refs)
	if err != nil {
		return nil, err
	}
	for _, scenario := range loaded {
		if err := checkParam("--param", c.param, scenario.Params()); err != nil {
			return nil, err
		}
	}
	specsAt := func(value float64) ([]scenarios.Spec, error) {
		set := maps.Clone(set)
		set[c.param] = values.format(value)
		return c.expandRuns(loaded, set)
	}
	specs, err := specsAt(values.low)
	if err != nil {
		return nil, err
	}
	var searches []soak.Search
	for i, spec := range specs {
		if !target.Applies(spec) {
			continue
		}
		searches = append(searches, soak.Search{
			Finding: result.Finding(c.finding), Low: values.low, High: values.high, Step: values.step,
			Spec: func(value float64) (scenarios.Spec, error) {
				specs, err := specsAt(value)
				if err != nil {
					return scenarios.Spec{}, err
				}
				return c.probeSpec(specs[i]), nil
			},
		})
	}
	if len(searches) == 0 {
		return nil, fmt.Errorf("no run of %s applies to the target %s", refs[0], target.Name)
	}
	return searches, nil
}

// probeSpec adapts a run for use as a probe. It caps the iterations unless --iterations was
// given, and lists the searched param first among the swept ones, so that reports show its
// value.
func (c *thresholdCommand) probeSpec(spec scenarios.Spec) scenarios.Spec {
	if c.iterations == 0 {
		spec.Iterations = min(spec.Iterations, probeIterations)
	}
	swept := []string{c.param}
	for _, name := range spec.Swept {
		if name != c.param {
			swept = append(swept, name)
		}
	}
	spec.Swept = swept
	return spec
}

// printSearch prints the rate of the finding at each value tried, and then the thresholds
// found.
func (c *thresholdCommand) printSearch(w io.Writer, found *soak.Searched, values axis) {
	finding := result.Finding(c.finding)
	first := found.Probes[0].Run
	// The heading leaves out the searched param, which probeSpec put first.
	first.Swept = first.Swept[1:]
	fmt.Fprintf(w, "%s on %s\n  %12s  %s\n", escape.Line(reports.Name(first)), first.Target, escape.Line(c.param), finding)
	decided := true
	for _, probe := range found.Probes {
		count := probe.Run.Findings[finding]
		low, high := stats.Interval(count, probe.Run.Iterations, probeConfidence)
		fmt.Fprintf(w, "  %12s  %d of %d  (%.1f%% to %.1f%%)\n", values.format(probe.Value), count, probe.Run.Iterations, 100*low, 100*high)
		for _, reason := range probe.Run.Reasons {
			decided = false
			fmt.Fprintf(w, "UNDECIDED: %s\n", escape.Line(reason))
		}
	}
	for _, boundary := range found.Boundaries {
		// with is the probe on the side of the boundary where the finding shows.
		with, without := boundary.Above, boundary.Below
		change := "starts"
		if with.Run.Findings[finding] == 0 {
			with, without = without, with
			change = "stops"
		}
		fmt.Fprintf(w, "%s %s at %s=%s: it shows in %d of %d iterations at %s, and in none at %s.\n", finding, change, escape.Line(c.param),
			values.format(boundary.Above.Value), with.Run.Findings[finding], with.Run.Iterations, values.format(with.Value), values.format(without.Value))
	}
	switch {
	case len(found.Boundaries) > 1:
		fmt.Fprintln(w, "The outcome is not monotonic, so there is no single threshold. A rare finding can look like this too: try more iterations.")
	case len(found.Boundaries) == 1 || !decided:
		// The lines above say all that is known.
	case first.Findings[finding] > 0:
		fmt.Fprintf(w, "No threshold: %s shows at every value tried.\n", finding)
	default:
		fmt.Fprintf(w, "No threshold: %s shows at no value tried.\n", finding)
	}
	fmt.Fprintln(w)
}
