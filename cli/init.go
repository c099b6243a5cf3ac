package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/soaksim/soaksim/internal/openapi"
	"github.com/soaksim/soaksim/internal/scaffold"
	"github.com/soaksim/soaksim/internal/text/escape"
)

func newInitCommand() *cobra.Command {
	var specification, only string
	cmd := &cobra.Command{
		Use: "init [DIR]", Short: "Write a first soak test for a kubebuilder project or a Crossplane provider", Args: cobra.MaximumNArgs(1),
		Long: "Write a first soak test for the kubebuilder project or the Crossplane provider in DIR, by default the current folder.\n\n" +
			"The test goes in test/soak, with a description of the cloud. Comments that begin with " + scaffold.Mark + " mark\n" +
			"what could not be worked out. No file is changed or replaced.",
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := "."
			if len(args) > 0 {
				dir = args[0]
			}
			description, err := describeForInit(specification, only)
			if err != nil {
				return err
			}
			done, err := scaffold.Write(dir, description)
			if err != nil {
				return errors.New(escape.Path(dir) + ": " + escape.Line(err.Error()))
			}
			printInit(cmd.OutOrStdout(), dir, done)
			return nil
		},
	}
	cmd.Flags().StringVar(&specification, "openapi", "", "describe the cloud from this OpenAPI `FILE`, and not by guessing")
	cmd.Flags().StringVar(&only, "only", "", "take from it only the collections whose paths contain this `TEXT`, and their parents")
	return cmd
}

// describeForInit returns the description of an OpenAPI file, or "" if none is named.
func describeForInit(specification, only string) (string, error) {
	if specification == "" && only != "" {
		return "", errors.New("--only needs --openapi")
	}
	if specification == "" {
		return "", nil
	}
	description, err := openapi.Describe(specification, only)
	switch {
	case err != nil:
		return "", errors.New(escape.Line(err.Error()))
	case description.TooLarge:
		return "", errors.New("the description would be larger than soaksim loads: choose a part with --only")
	}
	return "# " + scaffold.Mark + ": Review the guesses that are marked below.\n" + description.Text, nil
}

// printInit says what init has written, what is left to check, and which commands come next.
func printInit(w io.Writer, dir string, done scaffold.Result) {
	for _, name := range done.Written {
		fmt.Fprintln(w, "Wrote", escape.Path(filepath.Join(dir, name)))
	}
	for _, name := range done.Kept {
		fmt.Fprintln(w, "Kept", escape.Path(filepath.Join(dir, name))+", which was there already")
	}
	if len(done.Marks) > 0 {
		fmt.Fprintln(w, "\nTo check:")
	}
	for _, mark := range done.Marks {
		fmt.Fprintln(w, " ", escape.Line(mark))
	}
	fmt.Fprintln(w, "\nNext:")
	if filepath.Clean(dir) != "." {
		fmt.Fprintln(w, "  cd", escape.Path(dir))
	}
	if done.LacksCRDs {
		fmt.Fprintln(w, "  make manifests")
	}
	if done.LacksSoaksim {
		fmt.Fprintln(w, "  go mod edit -require github.com/soaksim/soaksim@v0.0.0 -replace github.com/soaksim/soaksim=PATH   # of your clone of soaksim")
		fmt.Fprintln(w, "  go mod tidy")
	}
	fmt.Fprintln(w, " ", escape.Path(filepath.Base(os.Args[0])), "audit")
}
