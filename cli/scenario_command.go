package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/soaksim/soaksim/internal/text/suggest"
	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

const (
	// maxJobs limits the number of child processes that play iterations.
	maxJobs = 1024
	// maxSeed is the largest whole number that every JSON reader keeps exact.
	maxSeed = 1<<53 - 1
)

// A scenarioCommand is the part that all commands which take scenarios have in common. It holds
// their shared flags, and turns those and the arguments into a target and a list of runs.
type scenarioCommand struct {
	app   *app
	flags *pflag.FlagSet

	// The values of the flags. One that a command does not offer stays zero.
	targetName string
	packageDir string
	caseName   string
	// assignments holds each --set as it was typed, NAME=VALUE.
	assignments []string
	iterations  int
	seed        int64
	jobs        int
	outDir      string
	strict      bool
	noShrink    bool
}

// addTargetFlags ties c to cmd and a, and adds the flags of any command that reads scenarios
// for a target. It must be called before any other method, directly or through addRunFlags.
func (c *scenarioCommand) addTargetFlags(cmd *cobra.Command, a *app) {
	c.app = a
	c.flags = cmd.Flags()
	c.flags.StringVar(&c.targetName, "target", a.targets[0].Name, "the controller to soak: "+strings.Join(a.targetNames(), ", "))
	c.flags.StringVar(&c.packageDir, "package", "", "build the package in `DIR`, instrumented, and use the targets that it or its tests register")
	cmd.PreRunE = c.loadPackage
	c.flags.StringArrayVar(&c.assignments, "set", nil, "override a param, as `NAME=VALUE` (repeatable)")
	_ = cmd.RegisterFlagCompletionFunc("target", cobra.FixedCompletions(a.targetNames(), cobra.ShellCompDirectiveNoFileComp))
	cmd.ValidArgsFunction = completeCatalogue
}

// addRunFlags is addTargetFlags, plus the flags of any command that plays many iterations.
func (c *scenarioCommand) addRunFlags(cmd *cobra.Command, a *app) {
	c.addTargetFlags(cmd, a)
	c.flags.StringVar(&c.caseName, "case", "", "take only the case of this `NAME`")
	c.flags.Int64Var(&c.seed, "seed", 0, "the seed (default: the scenario's)")
	c.flags.IntVar(&c.jobs, "jobs", 0, "worker processes (default: one a core)")
	c.flags.StringVar(&c.outDir, "out", "out", "the `DIR` for reports and saved failures")
}

// addStrictFlag adds --strict, for a command that gives a verdict on findings.
func (c *scenarioCommand) addStrictFlag() {
	c.flags.BoolVar(&c.strict, "strict", false, "fail on shared-resource, churn and lost-secret too")
}

// addNoShrinkFlag adds --no-shrink, for a command that shrinks the first failure of each finding.
func (c *scenarioCommand) addNoShrinkFlag() {
	c.flags.BoolVar(&c.noShrink, "no-shrink", false, "report and save each failure as it was found, without cutting it down")
}

// load reads the scenarios that refs names, and prints their warnings. It also returns the
// values of --set by param name, and refuses a name that none of the scenarios has.
func (c *scenarioCommand) load(cmd *cobra.Command, refs []string) ([]*scenarios.Scenario, map[string]string, error) {
	loaded, err := scenarios.Load(refs...)
	if err != nil {
		return nil, nil, err
	}
	var params []string
	for _, scenario := range loaded {
		params = append(params, scenario.Params()...)
		for _, warning := range scenario.Warnings {
			cmd.PrintErrln("warning:", warning)
		}
	}
	set := map[string]string{}
	for _, assignment := range c.assignments {
		name, value, ok := strings.Cut(assignment, "=")
		if !ok {
			return nil, nil, fmt.Errorf("--set %s: want NAME=VALUE", assignment)
		}
		set[name] = value
	}
	for _, name := range slices.Sorted(maps.Keys(set)) {
		if err := checkParam("--set", name, params); err != nil {
			return nil, nil, err
		}
	}
	return loaded, set, nil
}

// loadRuns returns the runs of the scenarios that refs names, with the flags applied.
func (c *scenarioCommand) loadRuns(cmd *cobra.Command, refs []string) ([]scenarios.Spec, error) {
	loaded, set, err := c.load(cmd, refs)
	if err != nil {
		return nil, err
	}
	return c.expandRuns(loaded, set)
}

// checkParam returns an error about flag, with a suggestion, unless name is one of params.
func checkParam(flag, name string, params []string) error {
	switch {
	case slices.Contains(params, name):
		return nil
	case len(params) == 0:
		return fmt.Errorf("%s: there is no param %q, nor any other", flag, name)
	}
	return fmt.Errorf("%s: there is no param %q; did you mean %q?", flag, name, suggest.Nearest(name, params))
}

// expandRuns returns the runs of the loaded scenarios, with the params in set and with --case,
// --iterations and --seed applied.
func (c *scenarioCommand) expandRuns(loaded []*scenarios.Scenario, set map[string]string) ([]scenarios.Spec, error) {
	var specs []scenarios.Spec
	var caseNames []string
	for _, scenario := range loaded {
		scenarioSpecs, err := scenario.Specs(set)
		if err != nil {
			return nil, err
		}
		for _, spec := range scenarioSpecs {
			caseNames = append(caseNames, spec.Case)
			if c.caseName == "" || c.caseName == spec.Case {
				specs = append(specs, c.applyOverrides(spec))
			}
		}
	}
	if len(specs) == 0 {
		return nil, fmt.Errorf("--case: there is no case %q; did you mean %q?", c.caseName, suggest.Nearest(c.caseName, caseNames))
	}
	return specs, c.checkNumericFlags()
}

// applyOverrides returns spec with the values of --iterations, --seed and --strict, where they were
// given.
func (c *scenarioCommand) applyOverrides(spec scenarios.Spec) scenarios.Spec {
	if c.iterations != 0 {
		spec.Iterations = c.iterations
	}
	if c.flags.Changed("seed") {
		spec.Seed = c.seed
	}
	spec.Strict = spec.Strict || c.strict
	return spec
}

func (c *scenarioCommand) checkNumericFlags() error {
	switch {
	case c.flags.Changed("iterations") && c.iterations < 1:
		return errors.New("--iterations must be at least 1")
	case c.flags.Changed("jobs") && (c.jobs < 1 || c.jobs > maxJobs):
		return errors.New("--jobs must be from 1 to 1024")
	case c.seed < 0 || c.seed > maxSeed:
		return errors.New("--seed must be from 0 to 2^53-1")
	}
	return nil
}

// targetAndRuns returns the target and the runs that the command line names.
func (c *scenarioCommand) targetAndRuns(cmd *cobra.Command, refs []string) (*soak.Target, []scenarios.Spec, error) {
	target, err := c.app.target(c.targetName)
	if err != nil {
		return nil, nil, err
	}
	specs, err := c.loadRuns(cmd, refs)
	return target, specs, err
}

// withOutDir makes sure that reports can be written, before play takes its time. If play refuses its input, no new folder
// is left behind. Validating first would read a large target's manifests twice.
func (c *scenarioCommand) withOutDir(play func() (*result.Report, error)) (*result.Report, error) {
	var newFolders []string
	for dir := filepath.Clean(c.outDir); isMissing(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		newFolders = append(newFolders, dir)
	}
	if err := reports.Prepare(c.outDir); err != nil {
		return nil, err
	}
	report, err := play()
	if err != nil {
		for _, dir := range newFolders {
			_ = os.Remove(dir) // One that is not empty stays.
		}
	}
	return report, err
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}
