// Command bench measures how the time to a verdict grows with the work, and what the searches save. Each figure is a
// ratio of two measurements that take turns in one run. docs/performance.md gives the method.
package main

import (
	"cmp"
	"embed"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"

	"github.com/soaksim/soaksim/cli"
	"github.com/soaksim/soaksim/internal/bundled"
	"github.com/soaksim/soaksim/soak"
)

//go:embed inputs
var inputs embed.FS

var (
	rounds = flag.Int("rounds", 3, "how often the two sides of a row take turns; the median round counts")
	only   = flag.String("only", "", "measure only the rows whose names match this regular expression")
)

// asCommand, as the first argument, makes this program the soaksim command for its targets.
const asCommand = "soaksim"

func main() {
	targets := []*soak.Target{bundled.Target(), withCRDs("one-crd"), withCRDs("many-crds", crdFolder), withKinds(3), withKinds(30)}
	if len(os.Args) > 1 && os.Args[1] == asCommand {
		os.Args = os.Args[1:]
		cli.Main(targets...)
	}
	soak.Register(targets...)
	flag.Parse()
	log.SetFlags(0)
	if err := measureRows(); err != nil {
		log.Fatal(err)
	}
}

// measureRows prints each row that is asked for. It works in a temporary folder, which has the inputs.
func measureRows() error {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "soaksim-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := os.Chdir(dir); err != nil {
		return err
	}
	if err := os.CopyFS(".", inputs); err != nil {
		return err
	}
	if err := writeCRDs(); err != nil {
		return err
	}

	for _, r := range rows {
		if !wanted.MatchString(r.name) {
			continue
		}
		if err := r.print(); err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
	}
	return nil
}

// print measures the two sides of a row in turn, and prints the round with the median ratio of times.
func (r row) print() error {
	var pairs [][2]cost
	for range max(*rounds, 1) {
		var pair [2]cost
		for i, side := range []measurement{r.base, r.other} {
			var err error
			pair[i], err = side()
			if err != nil {
				return err
			}
		}
		pairs = append(pairs, pair)
	}
	slices.SortFunc(pairs, func(a, b [2]cost) int { return cmp.Compare(a[1].seconds/a[0].seconds, b[1].seconds/b[0].seconds) })
	base, other := pairs[len(pairs)/2][0], pairs[len(pairs)/2][1]

	fmt.Printf("%s (goal: %s)\n", r.name, r.goal)
	printRatio := func(what string, base, other float64) {
		if base > 0 {
			fmt.Printf("  %-12s %9.5g %9.5g   %.2f times\n", what, base, other, other/base)
		}
	}
	printRatio("CPU seconds", base.seconds, other.seconds)
	printRatio("peak MB", base.megabytes, other.megabytes)
	printRatio("plays", base.plays, other.plays)
	printRatio("reconciles", base.reconciles, other.reconciles)
	printRatio("faults fired", base.faults, other.faults)
	return nil
}
