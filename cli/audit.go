package cli

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/scaffold"
	"github.com/soaksim/soaksim/internal/search/audit"
	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

// maxBudget is the most plays that an audit can be asked for.
const maxBudget = 1_000_000_000

// An auditCommand is "soaksim audit", which looks for what can go wrong with no scenario to go by.
type auditCommand struct {
	scenarioCommand
	budget        int
	wallTime      time.Duration
	shard, accept string
}

func newAuditCommand(a *app) *cobra.Command {
	var c auditCommand
	cmd := &cobra.Command{
		Use:   "audit [SCENARIO]",
		Short: "Find what can go wrong with a controller, and list what to fix",
		Long: "Find what can go wrong with a controller, and list what to fix. It needs no scenario. One that is given supplies\n" +
			"only the controller's settings and the cloud's features and bounds.\n\n" +
			"In a project for which `soaksim init` has written a test, it builds that test and audits its targets.\n\n" +
			"Exit status: 1 if there is a cause that is neither a halt nor accepted; else 3 if it could not finish; else 0.",
		Args: cobra.MaximumNArgs(1),
		RunE: c.execute,
	}
	c.addRunFlags(cmd, a)
	cmd.PreRunE = c.loadProject
	c.flags.IntVar(&c.budget, "budget", 0, fmt.Sprintf("make at most `N` plays in the search of each target (default %d, unless --for is given)", audit.DefaultBudget))
	c.flags.DurationVar(&c.wallTime, "for", 0, "search for this much wall time in all")
	c.flags.StringVar(&c.shard, "shard", "", "make only part `I/N` of the search, I counting from 0")
	addAcceptFlag(cmd, &c.accept)
	return cmd
}

// loadProject is loadPackage. Unless the command line or the binary names a target, the package is by default the
// test that "soaksim init" has written for the project that the current folder is in.
func (c *auditCommand) loadProject(cmd *cobra.Command, args []string) error {
	namesBundledTarget := c.flags.Changed("target") && slices.Contains(c.app.targetNames(), c.targetName)
	if c.packageDir == "" && !c.app.hasOwnTargets && !namesBundledTarget {
		c.packageDir = scaffold.FindTest(".")
	}
	// A mistake in the flags should not wait for a build.
	if _, err := c.options(); err != nil {
		return err
	}
	return c.loadPackage(cmd, args)
}

// options returns the options that the flags give.
func (c *auditCommand) options() (soak.AuditOptions, error) {
	shard, err := parseShard(c.shard)
	switch {
	case c.flags.Changed("for") && c.wallTime <= 0:
		err = errors.New("--for must be positive")
	case c.flags.Changed("budget") && (c.budget < 1 || c.budget > maxBudget):
		err = fmt.Errorf("--budget must be from 1 to %d", maxBudget)
	}
	return soak.AuditOptions{Options: soak.Options{Jobs: c.jobs, Shard: shard, For: c.wallTime}, Budget: c.budget}, errors.Join(err, c.checkNumericFlags())
}

func (c *auditCommand) execute(cmd *cobra.Command, refs []string) error {
	options, err := c.options()
	if err != nil {
		return err
	}
	audits, err := c.planAudits(cmd, refs)
	if err != nil {
		return err
	}
	accept, err := readAccepted(c.accept)
	if err != nil {
		return err
	}
	options.For /= time.Duration(len(audits))
	report, err := c.withOutDir(func() (*result.Report, error) {
		all := &result.Report{Shard: options.Shard, Causes: []result.Cause{}}
		for _, planned := range audits {
			one, err := planned.run(cmd, options)
			if err != nil {
				return nil, err
			}
			all.Runs, all.Causes = append(all.Runs, one.Runs...), append(all.Causes, one.Causes...)
		}
		return all, nil
	})
	if err != nil {
		return err
	}
	report.Causes = verdict.JoinCauses(report.Causes)
	verdict.Judge(report)
	accept(report)
	return c.app.publish(cmd, report, c.outDir)
}

// A plannedAudit is a target, and the settings under which to audit it.
type plannedAudit struct {
	target   *soak.Target
	settings scenarios.Spec
}

// run makes the audit. It shows its progress on standard error, and each cause as it is found.
func (p plannedAudit) run(cmd *cobra.Command, options soak.AuditOptions) (*result.Report, error) {
	onProgress, clearProgress := newProgress()
	defer clearProgress()
	began := time.Now()
	options.Settings, options.Progress = &p.settings, onProgress
	options.OnCause = func(c result.Cause) {
		clearProgress()
		cmd.PrintErrf("found after %.1f s: %s\n", time.Since(began).Seconds(), escape.Line(c.Title))
	}
	return soak.Audit(cmd.Context(), p.target, options)
}

// planAudits returns the audit of the target that --target names or, without that, those of a package's targets
// or that of the binary's first.
func (c *auditCommand) planAudits(cmd *cobra.Command, refs []string) ([]plannedAudit, error) {
	targets := c.app.targets
	if c.flags.Changed("target") || c.packageDir == "" {
		target, err := c.app.target(c.targetName)
		if err != nil {
			return nil, err
		}
		targets = []*soak.Target{target}
	}
	specs, err := c.loadSettings(cmd, refs)
	if err != nil {
		return nil, err
	}
	var audits []plannedAudit
	for _, target := range targets {
		applying := slices.DeleteFunc(slices.Clone(specs), func(spec scenarios.Spec) bool { return !target.Applies(spec) })
		if len(applying) > 1 {
			return nil, fmt.Errorf("%s holds %d runs, and an audit takes its settings from one: choose it with --case and --set", refs[0], len(applying))
		}
		for _, settings := range applying {
			// A later target that is refused should be so before the first has taken its time.
			if len(audits) > 0 {
				if err := target.Validate(nil); err != nil {
					return nil, err
				}
			}
			audits = append(audits, plannedAudit{target: target, settings: settings})
		}
	}
	if len(audits) == 0 {
		return nil, specs[0].Errorf("targets", "it is for %q, and not for %s", specs[0].Targets, targets[0].Name)
	}
	return audits, nil
}

// loadSettings returns the runs of the scenario that refs names or, if there is none, one with the defaults.
func (c *auditCommand) loadSettings(cmd *cobra.Command, refs []string) ([]scenarios.Spec, error) {
	if len(refs) == 0 {
		if c.caseName != "" || len(c.assignments) > 0 {
			return nil, errors.New("--case and --set need a scenario")
		}
		return []scenarios.Spec{c.applyOverrides(scenarios.New("audit"))}, nil
	}
	specs, err := c.loadRuns(cmd, refs)
	hasMore := func(spec scenarios.Spec) bool {
		return len(spec.Faults) > 0 || len(spec.Expect) > 0 || spec.Gives("workload")
	}
	if slices.ContainsFunc(specs, hasMore) {
		cmd.PrintErrln("warning: an audit makes up its own workload and faults, and expects nothing, so those of the scenario play no part")
	}
	return specs, err
}

// addAcceptFlag adds --accept to cmd, and stores its value in path.
func addAcceptFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "accept", "", "fail only for the causes that this `FILE` does not list, one ID on each line")
}

// readAccepted reads the list of causes at path, and returns a function that accepts them in the report of an audit.
// If path is empty, that function does nothing. Call it before the audit, which may overwrite the file.
func readAccepted(path string) (accept func(*result.Report), err error) {
	if path == "" {
		return func(*result.Report) {}, nil
	}
	ids, err := reports.ReadAccepted(path)
	if err != nil {
		return nil, fmt.Errorf("--accept: %w", err)
	}
	return func(r *result.Report) { reports.Accept(r, ids) }, nil
}
