package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

// medianRates runs the measurements in turn for several rounds, and returns the median of
// each. Taking turns makes a busy spell of the machine affect them all alike.
func medianRates(ways ...func() float64) []float64 {
	samples := make([][]float64, len(ways))
	for range *rounds {
		for i, way := range ways {
			samples[i] = append(samples[i], way())
		}
	}
	medians := make([]float64, len(ways))
	for i := range samples {
		slices.Sort(samples[i])
		medians[i] = samples[i][len(samples[i])/2]
	}
	return medians
}

// reconcileRate repeats a workload for the time of one round, and returns the reconciles a
// second. once runs the workload and returns its number of reconciles.
func reconcileRate(once func() int) float64 {
	began := time.Now()
	reconciles := 0
	for time.Since(began) < *timePerRound {
		reconciles += once()
	}
	return float64(reconciles) / time.Since(began).Seconds()
}

// workload returns the benchmark's scenario. It has no faults.
func workload() scenarios.Spec {
	spec := scenarios.New("bench")
	spec.Duration = minutes * time.Minute
	spec.Workload.Objects = objects
	return spec
}

// A throughput counts reconciles and iterations a second.
type throughput struct{ reconciles, iterations float64 }

// measureSoak runs spec with a number of child processes for the time of one round. The clock
// starts after a warm-up, as the other measurements leave out their start too: a worker takes
// a tenth of a second to start, and the first iteration is played twice.
func measureSoak(spec scenarios.Spec, jobs int) throughput {
	var warmedUpAt, lastDoneAt time.Time
	done := 0
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	spec.Iterations = 1_000_000 // The run is cancelled long before it has played them all.
	// Iterations are counted in order, so those that finish during the first come in a burst.
	warmUp := 10 * jobs
	report, err := soak.Run(ctx, target, []scenarios.Spec{spec}, soak.Options{Jobs: jobs, Progress: func(p soak.Progress) {
		switch {
		case p.Done == warmUp:
			warmedUpAt = time.Now()
		case p.Done > warmUp && ctx.Err() == nil:
			lastDoneAt = time.Now()
			done = p.Done - warmUp
			if lastDoneAt.Sub(warmedUpAt) >= *timePerRound {
				cancel()
			}
		}
	}})
	exitOnError(err)
	run := report.Runs[0]
	if len(run.Unmet) > 0 || len(run.Problems) > 0 || run.Creates != run.Iterations*spec.Workload.Objects {
		exitOnError(fmt.Errorf("the workload went wrong: %v", run.Reasons))
	}
	iterations := float64(done) / lastDoneAt.Sub(warmedUpAt).Seconds()
	return throughput{reconciles: iterations * float64(run.Reconciles) / float64(run.Iterations), iterations: iterations}
}

// printScaling prints how speed changes with more worker processes, and how peak memory changes with more iterations.
func printScaling() {
	medians := medianRates(
		func() float64 { return measureSoak(workload(), 1).iterations },
		func() float64 { return measureSoak(workload(), 2).iterations },
	)
	oneJob, twoJobs := medians[0], medians[1]
	fmt.Printf("Iterations a second: %.1f with one job, %.1f with two: %.2f times (goal: at least 1.8)\n", oneJob, twoJobs, twoJobs/oneJob)
	if *memoryIterations == 0 {
		return
	}
	parent, worker := measurePeakMemory(*memoryIterations / 10)
	longParent, longWorker := measurePeakMemory(*memoryIterations)
	fmt.Printf("Peak MB after %d and %d iterations (goal: within 1.5 times, and a worker under 200)\n", *memoryIterations/10, *memoryIterations)
	fmt.Printf("  a worker   %4.0f %4.0f   %.2f times\n  its parent %4.0f %4.0f   %.2f times\n",
		worker, longWorker, longWorker/worker, parent, longParent, longParent/parent)
}

// measurePeakMemory returns the peak megabytes of a run's parent process and of its largest
// worker. It starts this command again to measure them, since a process cannot reset its peak.
func measurePeakMemory(iterations int) (parent, worker float64) {
	self, err := os.Executable()
	exitOnError(err)
	cmd := exec.Command(self, "-peak-of", strconv.Itoa(iterations))
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	exitOnError(err)
	_, err = fmt.Sscan(string(output), &parent, &worker)
	exitOnError(err)
	return parent, worker
}

// printPeakMemory runs iterations, and prints the peak megabytes of this process and then of
// its largest worker. The iterations are short, since a leak would grow with each manager and
// not with each poll.
func printPeakMemory(iterations int) {
	spec := scenarios.New("memory")
	spec.Iterations = iterations
	spec.Duration = time.Minute
	report, err := soak.Run(context.Background(), target, []scenarios.Spec{spec}, soak.Options{})
	exitOnError(err)
	if report.Verdict != result.Passed {
		log.Fatal(report.Runs[0].Reasons)
	}
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		exitOnError(syscall.Getrusage(who, &usage))
		megabytes := float64(usage.Maxrss) / 1024
		if runtime.GOOS == "darwin" {
			megabytes /= 1024 // macOS counts bytes, where Linux counts kilobytes.
		}
		fmt.Println(megabytes)
	}
}
