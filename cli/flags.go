package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/soaksim/soaksim/internal/text/suggest"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

// A selection is the flags that turn scenarios into runs on a target.
type selection struct {
	flags      *pflag.FlagSet
	target     string
	only       string
	set        []string
	iterations int
	seed       int64
	jobs       int
	out        string
}

// bindTarget adds the flags of any command that reads scenarios for a target.
func (s *selection) bindTarget(cmd *cobra.Command, a *app) {
	s.flags = cmd.Flags()
	s.flags.StringVar(&s.target, "target", a.targets[0].Name, "the controller to soak: "+strings.Join(a.targetNames(), ", "))
	s.flags.StringArrayVar(&s.set, "set", nil, "override a param, as `NAME=VALUE` (repeatable)")
	_ = cmd.RegisterFlagCompletionFunc("target", cobra.FixedCompletions(a.targetNames(), cobra.ShellCompDirectiveNoFileComp))
	cmd.ValidArgsFunction = completeCatalogue
}

// bindRun adds the flags of any command that plays many iterations.
func (s *selection) bindRun(cmd *cobra.Command, a *app) {
	s.bindTarget(cmd, a)
	s.flags.StringVar(&s.only, "case", "", "take only the case of this `NAME`")
	s.flags.Int64Var(&s.seed, "seed", 0, "the seed (default: the scenario's)")
	s.flags.IntVar(&s.jobs, "jobs", 0, "worker processes (default: one a core)")
	s.flags.StringVar(&s.out, "out", "out", "the `DIR` for reports and saved failures")
}

// load reads scenarios, and the values of --set for them.
func (s *selection) load(cmd *cobra.Command, refs []string) ([]*scenarios.Scenario, map[string]string, error) {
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
	for _, assignment := range s.set {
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

func checkParam(flag, name string, params []string) error {
	switch {
	case slices.Contains(params, name):
		return nil
	case len(params) == 0:
		return fmt.Errorf("%s: there is no param %q, nor any other", flag, name)
	}
	return fmt.Errorf("%s: there is no param %q; did you mean %q?", flag, name, suggest.Nearest(name, params))
}

// expand returns the runs of scenarios, as the flags change them.
func (s *selection) expand(loaded []*scenarios.Scenario, set map[string]string) ([]scenarios.Spec, error) {
	var specs []scenarios.Spec
	var cases []string
	for _, scenario := range loaded {
		own, err := scenario.Specs(set)
		if err != nil {
			return nil, err
		}
		for _, spec := range own {
			if cases = append(cases, spec.Case); s.only == "" || s.only == spec.Case {
				specs = append(specs, s.override(spec))
			}
		}
	}
	if len(specs) == 0 {
		return nil, fmt.Errorf("--case: there is no case %q; did you mean %q?", s.only, suggest.Nearest(s.only, cases))
	}
	return specs, s.checkCounts()
}

func (s *selection) override(spec scenarios.Spec) scenarios.Spec {
	if s.iterations != 0 {
		spec.Iterations = s.iterations
	}
	if s.flags.Changed("seed") {
		spec.Seed = s.seed
	}
	return spec
}

func (s *selection) checkCounts() error {
	switch {
	case s.flags.Changed("iterations") && s.iterations < 1:
		return errors.New("--iterations must be at least 1")
	case s.flags.Changed("jobs") && (s.jobs < 1 || s.jobs > 1024):
		return errors.New("--jobs must be from 1 to 1024")
	case s.seed < 0 || s.seed >= 1<<53:
		return errors.New("--seed must be from 0 to 2^53-1")
	}
	return nil
}

// choose returns the target and the runs that a command line names.
func (s *selection) choose(cmd *cobra.Command, a *app, refs []string) (*soak.Target, []scenarios.Spec, error) {
	target, err := a.target(s.target)
	if err != nil {
		return nil, nil, err
	}
	loaded, set, err := s.load(cmd, refs)
	if err != nil {
		return nil, nil, err
	}
	specs, err := s.expand(loaded, set)
	if err != nil {
		return nil, nil, err
	}
	return target, specs, target.Validate(specs)
}

func parseShard(text string) (*result.Shard, error) {
	if text == "" {
		return nil, nil
	}
	left, right, _ := strings.Cut(text, "/")
	index, errIndex := strconv.Atoi(left)
	count, errCount := strconv.Atoi(right)
	if errIndex != nil || errCount != nil || index < 0 || index >= count {
		return nil, fmt.Errorf("--shard %s: want I/N, with I from 0 to N-1", text)
	}
	return &result.Shard{Index: index, Count: count}, nil
}

func flagError(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	return fmt.Errorf("%w; did you mean --%s?", err, suggest.Nearest(unknown.GetSpecifiedName(), names))
}
