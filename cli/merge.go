package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
)

func newMergeCommand(a *app) *cobra.Command {
	var outDir, baseline, accepted string
	cmd := &cobra.Command{
		Use:   "merge DIR...",
		Short: "Join the reports of the shards of a run or an audit, and judge the whole",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			merged, err := mergeShards(dirs)
			if err != nil {
				return err
			}
			compare, err := readBaseline(baseline)
			if err != nil {
				return err
			}
			accept, err := readAccepted(accepted)
			switch {
			case err != nil:
				return err
			case accepted != "" && merged.Causes == nil:
				return errors.New("--accept is for the shards of an audit; those of a run take --baseline")
			case baseline != "" && merged.Causes != nil:
				return errors.New("--baseline is for the shards of a run; those of an audit take --accept")
			}
			if err := reports.Prepare(outDir); err != nil {
				return err
			}
			compare(merged)
			accept(merged)
			return a.publish(cmd, merged, outDir)
		},
	}
	cmd.Flags().StringVar(&outDir, "out", "out", "the `DIR` for the merged reports")
	addBaselineFlag(cmd, &baseline)
	addAcceptFlag(cmd, &accepted)
	return cmd
}

// mergeShards reads the report of one shard from each folder, and joins them into one.
func mergeShards(dirs []string) (*result.Report, error) {
	shards := map[string]*result.Report{}
	for _, dir := range dirs {
		if shards[dir] != nil {
			return nil, fmt.Errorf("%s: the shard is repeated", dir)
		}
		shard, err := reports.Read(dir)
		if err != nil {
			return nil, err
		}
		shards[dir] = shard
	}
	return reports.Merge(shards)
}
