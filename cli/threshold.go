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

// probeIterations caps a scenario's own count, since a search makes some 25 runs.
const probeIterations = 200

type thresholdFlags struct {
	selection
	param, span, finding string
}

func (a *app) thresholdCommand() *cobra.Command {
	var f thresholdFlags
	cmd := &cobra.Command{
		Use:   "threshold SCENARIO",
		Short: "Search a param for the point where a finding starts or stops",
		Args:  cobra.ExactArgs(1),
		RunE:  func(cmd *cobra.Command, refs []string) error { return a.threshold(cmd, refs, &f) },
	}
	f.bindRun(cmd, a)
	f.flags.IntVar(&f.iterations, "iterations", 0, fmt.Sprintf("iterations at each value (default: the scenario's, at most %d)", probeIterations))
	f.flags.StringVar(&f.param, "param", "", "the `NAME` of the param to vary")
	f.flags.StringVar(&f.span, "range", "", "its values, as `LOW..HIGH`: 0s..5m, 0%..20% or 1..50")
	f.flags.StringVar(&f.finding, "finding", string(result.Leak), "the finding to look for")
	_, _ = cmd.MarkFlagRequired("param"), cmd.MarkFlagRequired("range")
	return cmd
}

func (a *app) threshold(cmd *cobra.Command, refs []string, f *thresholdFlags) error {
	target, err := a.target(f.target)
	if err != nil {
		return err
	}
	values, err := parseAxis(f.span)
	if err != nil {
		return err
	}
	searches, err := f.searches(cmd, refs, target, values)
	if err != nil {
		return err
	}
	if err := reports.Prepare(f.out); err != nil {
		return err
	}
	report := &result.Report{Runs: []result.Run{}}
	for _, search := range searches {
		onProgress, done := progress()
		found, err := soak.Threshold(cmd.Context(), target, search, soak.Options{Jobs: f.jobs, Progress: onProgress})
		done()
		if err != nil {
			return err
		}
		f.print(cmd.OutOrStdout(), found, values)
		for _, probe := range found.Probes {
			report.Runs = append(report.Runs, probe.Run)
		}
	}
	verdict.Judge(report)
	a.conclude(report.Verdict)
	return a.write(report, f.out)
}

// searches returns one search for each run that the scenario has once the param is fixed.
func (f *thresholdFlags) searches(cmd *cobra.Command, refs []string, target *soak.Target, values axis) ([]soak.Search, error) {
	loaded, set, err := f.load(cmd, refs)
	if err != nil {
		return nil, err
	}
	for _, scenario := range loaded {
		if err := checkParam("--param", f.param, scenario.Params()); err != nil {
			return nil, err
		}
	}
	at := func(value float64) ([]scenarios.Spec, error) {
		set := maps.Clone(set)
		set[f.param] = values.format(value)
		return f.expand(loaded, set)
	}
	specs, err := at(values.low)
	var searches []soak.Search
	for i, spec := range specs {
		if !target.Applies(spec) {
			continue
		}
		searches = append(searches, soak.Search{
			Finding: result.Finding(f.finding), Low: values.low, High: values.high, Step: values.step,
			Spec: func(value float64) (scenarios.Spec, error) {
				specs, err := at(value)
				if err != nil {
					return scenarios.Spec{}, err
				}
				return f.probe(specs[i]), nil
			},
		})
	}
	if err == nil && len(searches) == 0 {
		err = fmt.Errorf("no run of %s applies to the target %s", refs[0], target.Name)
	}
	return searches, err
}

func (f *thresholdFlags) probe(spec scenarios.Spec) scenarios.Spec {
	if f.iterations == 0 {
		spec.Iterations = min(spec.Iterations, probeIterations)
	}
	swept := []string{f.param}
	for _, name := range spec.Swept {
		if name != f.param {
			swept = append(swept, name)
		}
	}
	spec.Swept = swept
	return spec
}

func (f *thresholdFlags) print(w io.Writer, found *soak.Searched, values axis) {
	finding, first := result.Finding(f.finding), found.Probes[0].Run
	first.Swept = first.Swept[1:]
	fmt.Fprintf(w, "%s on %s\n  %12s  %s\n", escape.Line(reports.Name(first)), first.Target, escape.Line(f.param), finding)
	decided := true
	for _, p := range found.Probes {
		count := p.Run.Findings[finding]
		low, high := stats.Interval(count, p.Run.Iterations, 0.95)
		fmt.Fprintf(w, "  %12s  %d of %d  (%.1f%% to %.1f%%)\n", values.format(p.Value), count, p.Run.Iterations, 100*low, 100*high)
		for _, reason := range p.Run.Reasons {
			decided = false
			fmt.Fprintf(w, "UNDECIDED: %s\n", escape.Line(reason))
		}
	}
	for _, b := range found.Boundaries {
		with, without, change := b.Above, b.Below, "starts"
		if with.Run.Findings[finding] == 0 {
			with, without, change = without, with, "stops"
		}
		fmt.Fprintf(w, "%s %s at %s=%s: it shows in %d of %d iterations at %s, and in none at %s.\n", finding, change, escape.Line(f.param),
			values.format(b.Above.Value), with.Run.Findings[finding], with.Run.Iterations, values.format(with.Value), values.format(without.Value))
	}
	switch {
	case len(found.Boundaries) > 1:
		fmt.Fprintln(w, "The outcome is not monotonic, so there is no single threshold. A rare finding can look like this too: try more iterations.")
	case len(found.Boundaries) == 1 || !decided:
	case first.Findings[finding] > 0:
		fmt.Fprintf(w, "No threshold: %s shows at every value tried.\n", finding)
	default:
		fmt.Fprintf(w, "No threshold: %s shows at no value tried.\n", finding)
	}
	fmt.Fprintln(w)
}
