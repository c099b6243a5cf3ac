package cli

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
)

// isTerminal reports whether f is a terminal that understands escape sequences.
func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" }

// publish sets the exit status from a report, writes its files to dir and prints it. It prints
// the report even if the files cannot be written.
func (a *app) publish(cmd *cobra.Command, report *result.Report, dir string) error {
	a.setExitStatus(report.Verdict)
	writeErr := a.writeReports(report, dir)
	style := reports.Style{Color: isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "", Dir: dir, Command: os.Args[0], Package: a.packageDir}
	if writeErr != nil {
		// The text must not point to files that were not written.
		style.Dir = ""
	}
	printErr := reports.Text(cmd.OutOrStdout(), report, style)
	return cmp.Or(writeErr, printErr)
}

// writeReports writes a report's files to dir. If that fails, the command cannot exit as
// passed.
func (a *app) writeReports(report *result.Report, dir string) error {
	err := reports.Write(dir, report)
	if err != nil {
		a.setExitStatus(result.Undecided)
	}
	return err
}
