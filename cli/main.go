// Package cli implements the soaksim command. Call Main to build a binary that has targets of
// your own.
package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/soaksim/soaksim/internal/bundled"
	"github.com/soaksim/soaksim/internal/text/suggest"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/soak"
)

// The exit statuses.
const (
	exitPassed    = 0
	exitFailed    = 1
	exitBadInput  = 2
	exitUndecided = 3
)

// Main runs the command and exits. The first target is the default, and the
// bundled target "runtime" comes last. Call it at the start of main: see soak.Register.
func Main(targets ...*soak.Target) {
	hasOwnTargets := len(targets) > 0
	if !slices.ContainsFunc(targets, func(t *soak.Target) bool { return t.Name == "runtime" }) {
		targets = append(slices.Clone(targets), bundled.Target())
	}
	soak.Register(targets...)
	debug.SetTraceback("crash") // A panic or a fatal error then ends in SIGABRT, and not with the status of bad input.

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal is not caught, and ends the process at once.
	context.AfterFunc(ctx, stop)
	a := &app{targets: targets, hasOwnTargets: hasOwnTargets}
	if err := a.rootCommand().ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, err)
		if a.status == exitPassed {
			a.status = exitBadInput
		}
	}
	_ = os.RemoveAll(a.tempDir) // What is left is only a binary in the system's temporary folder.
	os.Exit(a.status)
}

// An app holds the state of one invocation of the command. An error from a subcommand counts
// as bad input, unless the subcommand has set another exit status.
type app struct {
	targets []*soak.Target
	// hasOwnTargets is set if the binary has any but the bundled one.
	hasOwnTargets bool
	// packageDir is the folder of the package that the targets come from, and tempDir holds its build. Both are
	// empty without --package.
	packageDir, tempDir string
	// status is the exit status so far.
	status int
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   filepath.Base(os.Args[0]),
		Short: "Soak a Kubernetes controller against a fake cloud, and report what leaks",
		Long: "Soak a Kubernetes controller against a fake cloud, under a virtual clock, and report what leaks.\n\n" +
			"Exit status: 0 every expectation held; 1 one did not; 2 bad input; 3 undecided.",
		SilenceUsage: true, SilenceErrors: true,
	}
	root.SetFlagErrorFunc(suggestFlag)
	root.AddCommand(
		newInitCommand(), newAuditCommand(a), newRunCommand(a), newReplayCommand(a), newExploreCommand(a), newThresholdCommand(a), newMergeCommand(a),
		newTestCommand(a), newBuildCommand(a), newDescribeCommand(), newServeCommand(a),
		newListCommand(), newShowCommand(), newValidateCommand(a), newSchemaCommand(), newVersionCommand(),
	)
	return root
}

// setExitStatus takes a verdict into account in the exit status. Failed outranks Undecided,
// and Passed changes nothing.
func (a *app) setExitStatus(v result.Verdict) {
	switch {
	case v == result.Failed:
		a.status = exitFailed
	case v == result.Undecided && a.status == exitPassed:
		a.status = exitUndecided
	}
}

func (a *app) targetNames() []string {
	var names []string
	for _, t := range a.targets {
		names = append(names, t.Name)
	}
	return names
}

func (a *app) target(name string) (*soak.Target, error) {
	names := a.targetNames()
	if i := slices.Index(names, name); i >= 0 {
		return a.targets[i], nil
	}
	return nil, fmt.Errorf("%s has no target %q; did you mean %q? (it has %q)", a.sourceOfTargets(), name, suggest.Nearest(name, names), names)
}

// sourceOfTargets names where the targets come from, for messages.
func (a *app) sourceOfTargets() string {
	if a.packageDir != "" {
		return "the package"
	}
	return "this binary"
}

// suggestFlag adds the nearest valid name to an error about an unknown flag.
func suggestFlag(cmd *cobra.Command, err error) error {
	// The oldest pflag that soaksim allows has no type for this error.
	unknown, ok := strings.CutPrefix(err.Error(), "unknown flag: --")
	if !ok {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	return fmt.Errorf("%w; did you mean --%s?", err, suggest.Nearest(unknown, names))
}
