// Command bench times Crossplane's managed reconciler on one workload in four ways: under
// soaksim, in a loop on the fake client, in a loop on envtest, and under a manager on a
// trivial server. Then it measures how soaksim scales. docs/performance.md gives the method.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/go-logr/logr"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/soaksim/soaksim/examples/crossplane/plain"
	"github.com/soaksim/soaksim/soak"
)

// The workload is this many objects, each of which exists for this many virtual minutes.
const (
	objects = 10
	minutes = 10
)

var (
	target = plain.Target()

	timePerRound     = flag.Duration("each", 2*time.Second, "how long each way runs in each round")
	rounds           = flag.Int("rounds", 5, "how often the ways take turns; the median round counts")
	memoryIterations = flag.Int("memory", 100_000, "the iterations whose peak memory is compared with that of a tenth as many; 0 leaves this out")
	peakOf           = flag.Int("peak-of", 0, "print only the peak memory of this many iterations")
)

func main() {
	soak.Register(target)
	flag.Parse()
	log.SetFlags(0)
	ctrllog.SetLogger(logr.Discard())
	if *peakOf > 0 {
		printPeakMemory(*peakOf)
		return
	}
	// runFloor uses synctest, which needs a *testing.T, so the benchmark runs as a test. The
	// arguments are dropped so that package testing does not see this command's flags.
	os.Args = os.Args[:1]
	testing.Main(func(string, string) (bool, error) { return true, nil }, []testing.InternalTest{{Name: "bench", F: bench}}, nil, nil)
}

// bench takes every measurement, prints the results and exits.
func bench(t *testing.T) {
	onEnvtest, stop := startEnvtest()
	cores := runtime.GOMAXPROCS(1)
	rates := medianRates(
		func() float64 { return measureSoak(workload(), 1).reconciles },
		func() float64 { return reconcileRate(fakeClientLoop) },
		func() float64 { return reconcileRate(onEnvtest) },
		func() float64 { return reconcileRate(func() int { return runFloor(t) }) },
	)
	stop()
	fmt.Printf("Reconciles a second: %d objects, %d virtual minutes, one core, no faults\n", objects, minutes)
	fmt.Printf("  %-38s %8.0f\n", "soaksim", rates[0])
	// The rates after the first are in this order. A goal is how many times as fast soaksim should be.
	others := []struct {
		name string
		goal float64
	}{
		{name: "a loop on the fake client", goal: 3},
		{name: "a loop on envtest", goal: 60},
		{name: "a manager on a trivial server (floor)", goal: 0.75},
	}
	for i, way := range others {
		fmt.Printf("  %-38s %8.0f   soaksim is %.2f times that (goal: at least %g)\n", way.name, rates[i+1], rates[0]/rates[i+1], way.goal)
	}

	runtime.GOMAXPROCS(cores)
	printScaling()
	os.Exit(0)
}

func exitOnError(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
