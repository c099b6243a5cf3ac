package cli

import (
	"errors"
	"os"
	"os/exec"
	"slices"

	"github.com/spf13/cobra"

	"github.com/soaksim/soaksim/internal/controller/instrument"
)

const aboutInstrumentedBuild = `In the instrumented build, a lock that is held across a call does not stop virtual time, every
HTTP transport reaches the fake cloud, and Go's randomness follows the seed. It is made from your
own Go toolchain, which stays as it is. The first build compiles every dependency again, and later
ones come from Go's cache. What it builds is fit for tests only.

The exit status is Go's own, or 2 if the toolchain cannot be instrumented.`

func newTestCommand(a *app) *cobra.Command {
	return newGoCommand(a, "test", "Run go test, with the instrumented build")
}

func newBuildCommand(a *app) *cobra.Command {
	return newGoCommand(a, "build", "Run go build, with the instrumented build, for a binary made with cli.Main")
}

// newGoCommand returns a subcommand that passes all its arguments on to the go command of the same name.
func newGoCommand(a *app, verb, summary string) *cobra.Command {
	return &cobra.Command{
		Use: verb + " [go " + verb + "'s arguments]", Short: summary, Long: summary + ".\n\n" + aboutInstrumentedBuild,
		DisableFlagParsing: true, DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 && slices.Contains([]string{"-h", "-help", "--help"}, args[0]) {
				return cmd.Help()
			}
			return a.runGo(cmd, verb, args)
		},
	}
}

// runGo runs the go command with the instrumented build, and takes over its exit status.
func (a *app) runGo(cmd *cobra.Command, verb string, args []string) error {
	dir, err := os.MkdirTemp("", "soaksim-overlay-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	goCommand, err := instrument.Command(cmd.Context(), dir, verb, args)
	if err != nil {
		return err
	}
	goCommand.Stdin, goCommand.Stdout, goCommand.Stderr = cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()
	err = goCommand.Run()
	exit, hasExited := errors.AsType[*exec.ExitError](err)
	switch {
	case hasExited && exit.Exited():
		a.status = exit.ExitCode()
		return nil
	case hasExited || cmd.Context().Err() != nil:
		a.status = exitUndecided
	}
	return err
}
