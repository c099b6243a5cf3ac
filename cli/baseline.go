package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
)

// addBaselineFlag adds --baseline to cmd, and stores its value in path.
func addBaselineFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "baseline", "", "accept the findings of this earlier `REPORT.json`, at their rates there")
}

// readBaseline reads the report at path, and returns a function that compares a new report
// with it. If path is empty, that function does nothing. Call readBaseline before the run,
// which may overwrite the file.
func readBaseline(path string) (compare func(*result.Report), err error) {
	if path == "" {
		return func(*result.Report) {}, nil
	}
	baseline, err := reports.Read(path)
	if err != nil {
		return nil, fmt.Errorf("--baseline: %w", err)
	}
	return func(r *result.Report) { reports.Compare(r, baseline) }, nil
}
