package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/soaksim/soaksim/internal/controller/instrument"
)

// version is set by the linker in release archives.
var version string

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version, and those of the libraries under test", Args: cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			own, others := builtVersions()
			fmt.Fprintf(cmd.OutOrStdout(), "soaksim %s (%s)\n", cmp.Or(version, own), strings.Join(others, ", "))
		},
	}
}

// builtVersions reads from the binary's build information the version of soaksim itself, and those
// of Go and of the controller libraries that are linked in.
func builtVersions() (own string, others []string) {
	own = "(devel)"
	others = []string{runtime.Version(), string(instrument.Build()) + " build"}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return own, others
	}
	for _, module := range append(info.Deps, &info.Main) {
		// A module that is replaced by a folder keeps the version that was required.
		built := module.Version
		if module.Replace != nil && strings.HasPrefix(module.Replace.Version, "v") {
			built = module.Replace.Version
		}
		switch module.Path {
		case "github.com/soaksim/soaksim":
			if module.Replace == nil && module.Version != "" {
				own = module.Version
			}
		case "sigs.k8s.io/controller-runtime":
			others = append(others, "controller-runtime "+built)
		case "github.com/crossplane/crossplane-runtime", "github.com/crossplane/crossplane-runtime/v2":
			others = append(others, "crossplane-runtime "+built)
		}
	}
	return own, others
}
