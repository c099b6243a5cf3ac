package cli

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/soak"
)

// progressLogInterval is how often progress is logged where there is no terminal.
const progressLogInterval = 30 * time.Second

// newProgress returns a function that shows progress on standard error, and one that clears it
// from the screen afterwards. A terminal gets a bar, and anything else an occasional line.
func newProgress() (onProgress func(soak.Progress), clearProgress func()) {
	if isTerminal(os.Stderr) {
		return new(progressBar).update, eraseLine
	}
	lastLogged := time.Now()
	logProgress := func(p soak.Progress) {
		if time.Since(lastLogged) >= progressLogInterval {
			lastLogged = time.Now()
			fmt.Fprintf(os.Stderr, "%d iterations done, at %q\n", p.Done, p.Scenario)
		}
	}
	return logProgress, func() {}
}

// A progressBar draws progress on one line of a terminal.
type progressBar struct {
	bar *progressbar.ProgressBar
	// shown is the progress that bar shows.
	shown soak.Progress
}

func (b *progressBar) update(p soak.Progress) {
	// The total of an exploration grows with each depth. A bar that has been full stays full, so
	// a new total needs a new bar.
	if b.bar == nil || p.Total != b.shown.Total {
		eraseLine()
		// A total of -1 gives a spinner, for when the total is not known.
		b.bar = progressbar.NewOptions(cmp.Or(p.Total, -1),
			progressbar.OptionSetWriter(os.Stderr),
			progressbar.OptionSetWidth(20),
			progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionShowCount(),
			progressbar.OptionShowIts(),
			progressbar.OptionSetSpinnerChangeInterval(0),
		)
		b.shown = soak.Progress{}
	}
	if p.Scenario != b.shown.Scenario {
		// The name is padded or cut to one width, so that the bar stays in place.
		b.bar.Describe(fmt.Sprintf("%-22.22s", escape.Line(p.Scenario)))
	}
	b.shown = p
	_ = b.bar.Set(p.Done) // The run should go on even if the terminal cannot be written to.
}

// eraseLine blanks the current line of the terminal on standard error.
func eraseLine() { fmt.Fprint(os.Stderr, "\r\x1b[K") }
