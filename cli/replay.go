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

// A replayCommand is "soaksim replay", which plays a single iteration and prints what happened
// in it.
type replayCommand struct {
	scenarioCommand
	showLogs, showAllEvents bool
}

func newReplayCommand(a *app) *cobra.Command {
	var c replayCommand
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Play a saved failure once and tell its story; exit 1 while it still fails",
		Args:  cobra.ExactArgs(1),
		RunE:  c.execute,
	}
	c.addTargetFlags(cmd, a)
	c.addStrictFlag()
	c.flags.StringVar(&c.caseName, "case", "", "take the case of this `NAME`")
	c.flags.Int64Var(&c.seed, "seed", 0, "play the iteration that has this seed (default: the file's)")
	c.flags.BoolVar(&c.showLogs, "logs", false, "show the controller's own logs")
	c.flags.BoolVar(&c.showAllEvents, "all", false, "show every event")
	c.flags.StringVar(&c.outDir, "out", "", "also write reports, with a timeline, to `DIR`")
	return cmd
}

func (c *replayCommand) execute(cmd *cobra.Command, refs []string) error {
	target, spec, err := c.chooseOneRun(cmd, refs)
	if err != nil {
		return err
	}
	if c.outDir != "" {
		if err := reports.Prepare(c.outDir); err != nil {
			return err
		}
	}
	replayed, err := soak.Replay(cmd.Context(), target, spec, c.showLogs)
	if err != nil {
		return err
	}
	run := replayed.Report.Runs[0]
	c.app.setExitStatus(run.Verdict)
	if c.showAllEvents && len(run.Failures) == 0 {
		fmt.Fprintln(cmd.OutOrStdout(), reports.Story(result.Failure{History: replayed.History}, true /* everything */))
	}
	printReplay(cmd.OutOrStdout(), run, replayed.Unmatched, c.showAllEvents)
	if c.outDir == "" {
		return nil
	}
	return c.app.writeReports(replayed.Report, c.outDir)
}

// chooseOneRun returns the target and the run to replay, and fails if the file holds several
// runs. Unless --target names one, the target is the first that the run applies to.
func (c *replayCommand) chooseOneRun(cmd *cobra.Command, refs []string) (*soak.Target, scenarios.Spec, error) {
	specs, err := c.loadRuns(cmd, refs)
	if err != nil {
		return nil, scenarios.Spec{}, err
	}
	if len(specs) > 1 {
		return nil, scenarios.Spec{}, fmt.Errorf("%s holds %d runs, and a replay is of one: choose it with --case and --set", refs[0], len(specs))
	}
	spec := specs[0]
	if c.flags.Changed("target") {
		target, err := c.app.target(c.targetName)
		return target, spec, err
	}
	if i := slices.IndexFunc(c.app.targets, func(t *soak.Target) bool { return t.Applies(spec) }); i >= 0 {
		return c.app.targets[i], spec, nil
	}
	return nil, spec, spec.Errorf("targets", "it is for %q, and %s has %q: use another binary, --package or --target", spec.Targets, c.app.sourceOfTargets(), c.app.targetNames())
}

// printReplay prints the failures and problems of a replayed run, and then its verdict. If
// some findings were unexpected, it leaves out the others. unmatched lists the faults that
// matched no call.
func printReplay(w io.Writer, run result.Run, unmatched []string, allEvents bool) {
	for _, failure := range run.Failures {
		if slices.Contains(run.Unmet, failure.Finding) || len(run.Unmet) == 0 {
			fmt.Fprintln(w, reports.Story(failure, allEvents))
		}
	}
	for _, problem := range run.Problems {
		fmt.Fprintf(w, "%s: %s\n%s\n", problem.Kind, escape.Line(problem.Message), problem.Stack)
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
