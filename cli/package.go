package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/soaksim/soaksim/internal/controller/instrument"
	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/soak"
)

// loadPackage builds the package that --package names, if any, and puts its targets in the place of the binary's own.
func (c *scenarioCommand) loadPackage(cmd *cobra.Command, _ []string) error {
	if c.packageDir == "" {
		return nil
	}
	targets, err := c.app.buildTargets(cmd, c.packageDir)
	if err != nil {
		if cmd.Context().Err() != nil {
			c.app.status = exitUndecided
		}
		return fmt.Errorf("the package in %s: %w", escape.Path(c.packageDir), err)
	}
	c.app.targets, c.app.packageDir = targets, c.packageDir
	if !c.flags.Changed("target") {
		c.targetName = targets[0].Name
	}
	return nil
}

// buildTargets builds the package in a folder, instrumented, and returns the targets that it registers.
func (a *app) buildTargets(cmd *cobra.Command, dir string) ([]*soak.Target, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	build, err := buildArguments(cmd, dir)
	if err != nil {
		return nil, err
	}
	a.tempDir, err = os.MkdirTemp("", "soaksim-package-")
	if err != nil {
		return nil, err
	}
	binary := filepath.Join(a.tempDir, "targets")
	goCommand, err := instrument.Command(cmd.Context(), a.tempDir, build[0], append([]string{"-C", dir, "-o", binary}, build[1:]...))
	if err != nil {
		return nil, err
	}
	cmd.PrintErrln("Building the package, instrumented. The first time, that takes some minutes.")
	goCommand.Stdout, goCommand.Stderr = cmd.ErrOrStderr(), cmd.ErrOrStderr()
	if err := goCommand.Run(); err != nil {
		return nil, fmt.Errorf("it does not build: %w", err)
	}
	return soak.TargetsOf(cmd.Context(), binary, dir)
}

// buildArguments returns the arguments of the go command that builds what holds a package's targets. That is the package
// itself if it calls cli.Main, and otherwise its tests.
func buildArguments(cmd *cobra.Command, dir string) ([]string, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, errors.New("there is no such folder")
	}
	const format = `{{if eq .Name "main"}}{{range .Deps}}{{if eq . "github.com/soaksim/soaksim/cli"}}command {{end}}{{end}}{{end}}` +
		`{{if or .TestGoFiles .XTestGoFiles}}tests{{end}}`
	list := exec.CommandContext(cmd.Context(), "go", "list", "-C", dir, "-f", format)
	list.Stderr = cmd.ErrOrStderr()
	holds, err := list.Output()
	switch {
	case err != nil:
		return nil, fmt.Errorf("`go list` cannot load it: %w", err)
	case strings.Contains(string(holds), "command"):
		return []string{"build"}, nil
	case strings.Contains(string(holds), "tests"):
		return []string{"test", "-c"}, nil
	}
	return nil, errors.New("it has no tests, and is no command that calls cli.Main")
}
