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

// An exploreCommand is "soaksim explore", which tries faults at every call in turn instead of at random.
type exploreCommand struct {
	scenarioCommand
	depth  int
	noSkip bool
}

func newExploreCommand(a *app) *cobra.Command {
	var c exploreCommand
	cmd := &cobra.Command{
		Use:   "explore SCENARIO",
		Short: "Try each fault, and each thing that a user does, at every call of a clean run",
		Args:  cobra.ExactArgs(1),
		RunE:  c.execute,
	}
	c.addRunFlags(cmd, a)
	c.addStrictFlag()
	c.addNoShrinkFlag()
	c.flags.IntVar(&c.depth, "depth", 1, "try every placement of up to `N` faults")
	c.flags.BoolVar(&c.noSkip, "no-skip", false, "play even the placements that lead to the same state as another")
	return cmd
}

func (c *exploreCommand) execute(cmd *cobra.Command, refs []string) error {
	target, specs, err := c.targetAndRuns(cmd, refs)
	if err != nil {
		return err
	}
	onProgress, clearProgress := newProgress()
	report, err := c.withOutDir(func() (*result.Report, error) {
		return soak.Explore(cmd.Context(), target, specs, c.depth, soak.Options{Jobs: c.jobs, NoShrink: c.noShrink, NoSkip: c.noSkip, Progress: onProgress})
	})
	clearProgress()
	if err != nil {
		return err
	}
	for _, run := range report.Runs {
		printPlacements(cmd.OutOrStdout(), run)
	}
	return c.app.publish(cmd, report, c.outDir)
}

// printPlacements groups the placements of an exploration by the findings that they gave, and
// prints the size of each group with a few examples. A placement is a set of faults, each at
// one call.
func printPlacements(w io.Writer, run result.Run) {
	fmt.Fprintf(w, "%s: %d placements, counting the empty one; %d tried (report.json lists them)\n",
		escape.Line(reports.Name(run)), run.Planned+run.Skipped, run.Iterations)
	if run.Skipped > 0 {
		fmt.Fprintf(w, "  %6d  skipped, as each leads to the same state as one that was tried\n", run.Skipped)
	}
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
