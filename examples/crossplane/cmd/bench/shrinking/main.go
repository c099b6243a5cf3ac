// Command shrinking times the shrinking of the failures of some scenarios, on Crossplane's managed reconciler. It uses only the
// released API, so that `make bench` can also build it against the release, and compare the two in one run.
package main

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/soaksim/soaksim/examples/crossplane/plain"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

//go:embed inputs
var inputs embed.FS

var (
	against = flag.String("against", "", "the build of this program to compare with")
	rounds  = flag.Int("rounds", 3, "how often the two take turns; the median round counts")
	only    = flag.String("measure", "", "measure only this input, and print that as JSON")
)

// A sample is one run of an input.
type sample struct {
	Shrinking time.Duration
	// These add up its stories.
	Stories, Objects, Faults int
	Duration                 time.Duration
}

func (s sample) String() string {
	return fmt.Sprintf("%6.2f s for %d stories, with %d objects, %d faults and %s in all", s.Shrinking.Seconds(), s.Stories, s.Objects, s.Faults, s.Duration)
}

func main() {
	target := plain.Target()
	soak.Register(target)
	flag.Parse()
	log.SetFlags(0)
	if *only != "" {
		exitOnError(json.NewEncoder(os.Stdout).Encode(measure(target, *only)))
		return
	}

	files, err := inputs.ReadDir("inputs")
	exitOnError(err)
	var ours, theirs time.Duration
	for _, file := range files {
		var here, there []sample
		for range max(*rounds, 1) {
			here, there = append(here, measure(target, file.Name())), append(there, measureOther(file.Name()))
		}
		now, released := median(here), median(there)
		ours, theirs = ours+now.Shrinking, theirs+released.Shrinking
		fmt.Printf("Shrinking %s: %.2f times the release\n  now      %s\n  released %s\n", file.Name(), now.Shrinking.Seconds()/released.Shrinking.Seconds(), now, released)
	}
	fmt.Printf("Shrinking all of them: %.2f times the release (goal: at most 0.33)\n", ours.Seconds()/theirs.Seconds())
}

// measure runs an input on one job, and times what follows its last iteration.
func measure(target *soak.Target, name string) sample {
	text, err := inputs.ReadFile("inputs/" + name)
	exitOnError(err)
	loaded, err := scenarios.Parse(name, text)
	exitOnError(err)
	specs, err := loaded[0].Specs(nil)
	exitOnError(err)
	var lastPlayed time.Time
	report, err := soak.Run(context.Background(), target, specs, soak.Options{Jobs: 1, Progress: func(soak.Progress) { lastPlayed = time.Now() }})
	exitOnError(err)

	run := report.Runs[0]
	if len(run.Failures) == 0 || len(run.Problems) > 0 {
		log.Fatalf("%s gave nothing to shrink: %v", name, run.Reasons)
	}
	s := sample{Shrinking: time.Since(lastPlayed), Stories: len(run.Failures)}
	for _, f := range run.Failures {
		s.Objects, s.Faults, s.Duration = s.Objects+f.After.Objects, s.Faults+f.After.Faults, s.Duration+f.After.Duration
	}
	return s
}

func measureOther(name string) (s sample) {
	cmd := exec.Command(*against, "-measure", name)
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	exitOnError(err)
	exitOnError(json.Unmarshal(output, &s))
	return s
}

func median(samples []sample) sample {
	slices.SortFunc(samples, func(a, b sample) int { return cmp.Compare(a.Shrinking, b.Shrinking) })
	return samples[len(samples)/2]
}

func exitOnError(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
