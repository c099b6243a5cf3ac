package cli

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/soaksim/soaksim/fakecloud/aws"
	"github.com/soaksim/soaksim/fakecloud/rest"
	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/scenarios"
)

func newListCommand() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the catalogue", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			catalogue, err := scenarios.Load()
			if err != nil {
				return err
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, s := range catalogue {
				fmt.Fprintf(table, "%s\t%s\n", s.Name, s.Description)
			}
			return table.Flush()
		},
	}
}

func newShowCommand() *cobra.Command {
	return &cobra.Command{
		Use: "show NAME", Short: "Print a scenario, to read or to start your own from", Args: cobra.ExactArgs(1),
		ValidArgsFunction: completeCatalogue,
		RunE: func(cmd *cobra.Command, refs []string) error {
			loaded, err := scenarios.Load(refs...)
			for i, s := range loaded {
				// Text is the whole file, so a file with several scenarios is printed only once.
				if i > 0 && s.File == loaded[i-1].File {
					continue
				}
				if i > 0 {
					fmt.Fprintln(cmd.OutOrStdout(), "---")
				}
				fmt.Fprint(cmd.OutOrStdout(), s.Text())
			}
			return err
		},
	}
}

func newValidateCommand(a *app) *cobra.Command {
	var c scenarioCommand
	cmd := &cobra.Command{
		Use: "validate SCENARIO...", Short: "Check scenarios, and that the target can honour them, without running them",
		RunE: func(cmd *cobra.Command, refs []string) error {
			target, specs, err := c.targetAndRuns(cmd, refs)
			if err == nil {
				err = target.Validate(specs)
			}
			if err != nil {
				return err
			}
			applicable := 0
			warned := map[string]bool{}
			for _, spec := range specs {
				if !target.Applies(spec) {
					continue
				}
				applicable++
				for _, warning := range spec.Warnings() {
					if text := escape.Line(spec.Name + ": " + warning); !warned[text] {
						warned[text] = true
						cmd.PrintErrln("warning:", text)
					}
				}
			}
			for _, warning := range target.Warnings() {
				cmd.PrintErrln("warning:", warning)
			}
			fmt.Fprintf(cmd.OutOrStdout(), "valid: %d of %d runs apply to %s\n", applicable, len(specs), target.Name)
			return nil
		},
	}
	c.addTargetFlags(cmd, a)
	return cmd
}

func newSchemaCommand() *cobra.Command {
	var ofDescriptions, ofAWS bool
	cmd := &cobra.Command{
		Use: "schema", Short: "Print the JSON Schema of scenario files, for editors", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			schema := scenarios.Schema
			if ofDescriptions {
				schema = rest.Schema
			} else if ofAWS {
				schema = aws.Schema
			}
			_, err := cmd.OutOrStdout().Write(schema())
			return err
		},
	}
	cmd.Flags().BoolVar(&ofDescriptions, "description", false, "print that of the descriptions of clouds instead")
	cmd.Flags().BoolVar(&ofAWS, "aws", false, "print that of the descriptions of AWS services instead")
	cmd.MarkFlagsMutuallyExclusive("description", "aws")
	return cmd
}

// completeCatalogue offers the names of the built-in scenarios for shell completion.
func completeCatalogue(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	catalogue, _ := scenarios.Load()
	var names []string
	for _, s := range catalogue {
		names = append(names, s.Name+"\t"+s.Description)
	}
	return names, cobra.ShellCompDirectiveDefault
}
