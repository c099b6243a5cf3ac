package cli

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/soak"
)

// quietProgress is how often progress is logged where there is no terminal.
const quietProgress = 30 * time.Second

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" }

// progress returns a reporter to standard error, and a function that clears up after it.
func progress() (report func(soak.Progress), done func()) {
	if !isTerminal(os.Stderr) {
		last := time.Now()
		return func(p soak.Progress) {
			if time.Since(last) >= quietProgress {
				last = time.Now()
				fmt.Fprintf(os.Stderr, "%d iterations done, at %q\n", p.Done, p.Scenario)
			}
		}, func() {}
	}
	var bar *progressbar.ProgressBar
	var shown soak.Progress
	erase := func() { fmt.Fprint(os.Stderr, "\r\x1b[K") }
	return func(p soak.Progress) {
		// An exploration's total grows with each depth, and a bar that was once full stays so.
		if bar == nil || p.Total != shown.Total {
			erase()
			bar, shown = progressbar.NewOptions(cmp.Or(p.Total, -1), progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetWidth(20),
				progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionShowCount(), progressbar.OptionShowIts(),
				progressbar.OptionSetSpinnerChangeInterval(0)), soak.Progress{}
		}
		if p.Scenario != shown.Scenario {
			bar.Describe(fmt.Sprintf("%-22.22s", escape.Line(p.Scenario)))
		}
		shown = p
		_ = bar.Set(p.Done) // A terminal that has gone is no reason to stop.
	}, erase
}

// publish writes a report's files and prints it. Each happens even if the other fails.
func (a *app) publish(cmd *cobra.Command, report *result.Report, dir string) error {
	a.conclude(report.Verdict)
	err := a.write(report, dir)
	style := reports.Style{Color: isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "", Dir: dir, Command: os.Args[0]}
	if err != nil {
		style.Dir = ""
	}
	if printErr := reports.Text(cmd.OutOrStdout(), report, style); err == nil {
		err = printErr
	}
	return err
}

func (a *app) write(report *result.Report, dir string) error {
	err := reports.Write(dir, report)
	if err != nil {
		a.conclude(result.Undecided)
	}
	return err
}
