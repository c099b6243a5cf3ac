package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/soak"
)

// shownPlacements is how many placements are printed for each outcome.
const shownPlacements = 5

func (a *app) exploreCommand() *cobra.Command {
	var s selection
	var depth int
	cmd := &cobra.Command{
		Use:   "explore SCENARIO",
		Short: "Try a crash, an error and a lost reply at every call of a clean run",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, refs []string) error {
			target, specs, err := s.choose(cmd, a, refs)
			if err != nil {
				return err
			}
			if err := reports.Prepare(s.out); err != nil {
				return err
			}
			onProgress, done := progress()
			report, err := soak.Explore(cmd.Context(), target, specs, depth, soak.Options{Jobs: s.jobs, Progress: onProgress})
			done()
			if err != nil {
				return err
			}
			for _, run := range report.Runs {
				printPlacements(cmd.OutOrStdout(), run)
			}
			return a.publish(cmd, report, s.out)
		},
	}
	s.bindRun(cmd, a)
	s.flags.IntVar(&depth, "depth", 1, "try every placement of up to `N` faults")
	return cmd
}

func printPlacements(w io.Writer, run result.Run) {
	fmt.Fprintf(w, "%s: %d placements, counting the empty one; %d tried (report.json lists all)\n",
		escape.Line(reports.Name(run)), run.Planned, run.Iterations)
	const clean = "no finding"
	byOutcome := map[string][]result.Placement{}
	for _, p := range run.Placements {
		var names []string
		for _, f := range p.Findings {
			names = append(names, string(f))
		}
		slices.Sort(names)
		outcome := strings.Join(names, " + ")
		if outcome == "" {
			outcome = clean
		}
		byOutcome[outcome] = append(byOutcome[outcome], p)
	}
	for _, outcome := range slices.Sorted(maps.Keys(byOutcome)) {
		placements := byOutcome[outcome]
		fmt.Fprintf(w, "  %6d  %s\n", len(placements), escape.Line(outcome))
		if outcome == clean {
			continue
		}
		for _, p := range placements[:min(len(placements), shownPlacements)] {
			fmt.Fprintf(w, "            [%s]\n", escape.Line(strings.Join(p.Faults, ", ")))
		}
	}
	fmt.Fprintln(w)
}
