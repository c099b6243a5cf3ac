package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/soaksim/soaksim/internal/openapi"
	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/internal/text/humanize"
	"github.com/soaksim/soaksim/internal/text/yamltree"
)

func newDescribeCommand() *cobra.Command {
	var only string
	cmd := &cobra.Command{
		Use: "describe OPENAPI", Short: "Print a description of the cloud in an OpenAPI file, to review and commit", Args: cobra.ExactArgs(1),
		Long: "Print a description of the cloud in an OpenAPI 2 or 3 file, in JSON or YAML, to review and commit.\n\n" +
			"Comments mark each guess, and list what was left out and why. References are followed only within\n" +
			fmt.Sprintf("the file's folder, and up to %d MiB in all.", openapi.MaxBytes>>20),
		RunE: func(cmd *cobra.Command, args []string) error {
			description, err := openapi.Describe(args[0], only)
			if _, writeError := fmt.Fprint(cmd.OutOrStdout(), description.Text); writeError != nil {
				return writeError
			}
			if err != nil {
				return errors.New(escape.Line(err.Error()))
			}
			cmd.PrintErrf("Described %s, and left out %s.\n", humanize.Count(description.Collections, "collection"), humanize.Count(description.LeftOut, "operation"))
			if description.TooLarge {
				cmd.PrintErrf("warning: the description is larger than the %d MiB that soaksim loads: choose a part with --only\n", yamltree.MaxBytes>>20)
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&only, "only", "", "take only the collections whose paths contain this `TEXT`, and their parents")
	return cmd
}
