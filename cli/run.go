package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/soak"
)

// A runCommand is "soaksim run", which plays every run of the given scenarios and reports on
// them.
type runCommand struct {
	scenarioCommand
	wallTime        time.Duration
	shard, baseline string
}

func newRunCommand(a *app) *cobra.Command {
	var c runCommand
	cmd := &cobra.Command{
		Use:   "run [SCENARIO...]",
		Short: "Run scenarios: files, folders or catalogue names; none means the catalogue",
		RunE:  c.execute,
	}
	c.addRunFlags(cmd, a)
	c.addStrictFlag()
	c.addNoShrinkFlag()
	c.flags.IntVar(&c.iterations, "iterations", 0, "iterations of each run (default: the scenario's)")
	c.flags.DurationVar(&c.wallTime, "for", 0, "run for this much wall time in all, instead of a number of iterations")
	c.flags.StringVar(&c.shard, "shard", "", "run only part `I/N` of the iterations, I counting from 0")
	addBaselineFlag(cmd, &c.baseline)
	cmd.MarkFlagsMutuallyExclusive("for", "iterations")
	return cmd
}

func (c *runCommand) execute(cmd *cobra.Command, refs []string) error {
	if c.flags.Changed("for") && c.wallTime <= 0 {
		return errors.New("--for must be positive")
	}
	shard, err := parseShard(c.shard)
	if err != nil {
		return err
	}
	target, specs, err := c.targetAndRuns(cmd, refs)
	if err != nil {
		return err
	}
	compare, err := readBaseline(c.baseline)
	if err != nil {
		return err
	}
	onProgress, clearProgress := newProgress()
	report, err := c.withOutDir(func() (*result.Report, error) {
		return soak.Run(cmd.Context(), target, specs, soak.Options{Jobs: c.jobs, Shard: shard, For: c.wallTime, NoShrink: c.noShrink, Progress: onProgress})
	})
	clearProgress()
	if err != nil {
		return err
	}
	compare(report)
	return c.app.publish(cmd, report, c.outDir)
}

// parseShard reads the "I/N" of --shard. It returns nil for an empty text, which means all
// iterations.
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
