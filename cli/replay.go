package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

type replayFlags struct {
	selection
	logs, all bool
}

func (a *app) replayCommand() *cobra.Command {
	var f replayFlags
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Play a saved failure once and tell its story; exit 1 while it still fails",
		Args:  cobra.ExactArgs(1),
		RunE:  func(cmd *cobra.Command, refs []string) error { return a.replay(cmd, refs, &f) },
	}
	f.bindTarget(cmd, a)
	f.flags.StringVar(&f.only, "case", "", "take the case of this `NAME`")
	f.flags.Int64Var(&f.seed, "seed", 0, "play the iteration that has this seed (default: the file's)")
	f.flags.BoolVar(&f.logs, "logs", false, "show the controller's own logs")
	f.flags.BoolVar(&f.all, "all", false, "show every event")
	f.flags.StringVar(&f.out, "out", "", "also write reports, with a timeline, to `DIR`")
	return cmd
}

func (a *app) replay(cmd *cobra.Command, refs []string, f *replayFlags) error {
	target, spec, err := a.chooseReplay(cmd, refs, f)
	if err != nil {
		return err
	}
	if f.out != "" {
		if err := reports.Prepare(f.out); err != nil {
			return err
		}
	}
	replayed, err := soak.Replay(cmd.Context(), target, spec, f.logs)
	if err != nil {
		return err
	}
	run := replayed.Report.Runs[0]
	a.conclude(run.Verdict)
	if f.all && len(run.Failures) == 0 {
		fmt.Fprintln(cmd.OutOrStdout(), reports.Story(result.Failure{History: replayed.History}, true))
	}
	tell(cmd.OutOrStdout(), run, replayed.Unmatched, f.all)
	if f.out == "" {
		return nil
	}
	return a.write(replayed.Report, f.out)
}

// chooseReplay takes the target from the file, unless the flag names one.
func (a *app) chooseReplay(cmd *cobra.Command, refs []string, f *replayFlags) (*soak.Target, scenarios.Spec, error) {
	loaded, set, err := f.load(cmd, refs)
	if err != nil {
		return nil, scenarios.Spec{}, err
	}
	specs, err := f.expand(loaded, set)
	if err != nil {
		return nil, scenarios.Spec{}, err
	}
	if len(specs) > 1 {
		return nil, scenarios.Spec{}, fmt.Errorf("%s holds %d runs, and a replay is of one: choose it with --case and --set", refs[0], len(specs))
	}
	spec := specs[0]
	if f.flags.Changed("target") {
		target, err := a.target(f.target)
		return target, spec, err
	}
	if i := slices.IndexFunc(a.targets, func(t *soak.Target) bool { return t.Applies(spec) }); i >= 0 {
		return a.targets[i], spec, nil
	}
	return nil, spec, spec.Errorf("targets", "it is for %q, and this binary has %q: use another binary, or --target", spec.Targets, a.targetNames())
}

func tell(w io.Writer, run result.Run, unmatched []string, everything bool) {
	for _, f := range run.Failures {
		if slices.Contains(run.Unmet, f.Finding) || len(run.Unmet) == 0 {
			fmt.Fprintln(w, reports.Story(f, everything))
		}
	}
	for _, p := range run.Problems {
		fmt.Fprintf(w, "%s: %s\n%s\n", p.Kind, escape.Line(p.Message), p.Stack)
	}
	for _, fault := range unmatched {
		fmt.Fprintf(w, "The fault %s no longer matches any call.\n", escape.Line(fault))
	}
	for _, reason := range run.Reasons {
		fmt.Fprintln(w, escape.Line(reason))
	}
	switch {
	case run.Verdict == result.Failed:
		fmt.Fprintln(w, "FAILED: it still fails.")
	case run.Verdict == result.Undecided:
		fmt.Fprintln(w, "UNDECIDED")
	case len(run.Failures) > 0:
		fmt.Fprintln(w, "PASSED: the file expects what it shows.")
	default:
		fmt.Fprintln(w, "PASSED: the failure does not reproduce.")
	}
}
