package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/bundled"
	"github.com/soaksim/soaksim/internal/iteration"
	"github.com/soaksim/soaksim/internal/worker"
	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// A cost is what a piece of work took, and how much work that was. What was not measured is zero.
type cost struct {
	// seconds is the CPU time of all its processes, and megabytes the peak memory of the largest.
	seconds, megabytes        float64
	plays, reconciles, faults float64
}

// A measurement does a piece of work. It fails if that did not go as it should, so that no time is given for work that was not done.
type measurement func() (cost, error)

// command measures a whole soaksim command on two jobs, from its start to its reports.
func command(want result.Verdict, args ...string) measurement {
	return func() (cost, error) {
		self, err := os.Executable()
		if err != nil {
			return cost{}, err
		}
		if err := os.RemoveAll("out"); err != nil {
			return cost{}, err
		}
		cmd := exec.Command(self, slices.Concat([]string{asCommand}, args, []string{"--jobs", "2"})...)
		output, _ := cmd.CombinedOutput() // The report has the verdict.
		report, err := reports.Read("out/report.json")
		if err != nil || report.Verdict != want {
			return cost{}, fmt.Errorf("the verdict should be %s:\n%s", want, output)
		}

		usage, run := cmd.ProcessState.SysUsage().(*syscall.Rusage), report.Runs[0]
		megabytes := float64(usage.Maxrss) / 1024
		if runtime.GOOS == "darwin" {
			megabytes /= 1024 // macOS counts bytes, where Linux counts kilobytes.
		}
		return cost{
			seconds: cpuSeconds(usage), megabytes: megabytes,
			plays: float64(run.Iterations), reconciles: float64(run.Reconciles), faults: float64(run.FaultsFired),
		}, nil
	}
}

func cpuSeconds(usage *syscall.Rusage) float64 {
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

// auditPlays measures a worker on plays such as an audit makes: either the one with no fault, or the same with the reply
// to the create lost.
func auditPlays(leaks bool) measurement {
	const plays = 1000
	spec := scenarios.New("audit")
	spec.Duration = 80 * time.Second
	settings := bundled.Target().Settings
	settings.Replicas, settings.RestartDelay = spec.Controller.Replicas, spec.Controller.RestartDelay
	spec.Controller = settings
	if leaks {
		spec.Faults = []scenarios.Fault{{Kind: scenarios.LoseReply, Op: history.CloudCreate, Nth: 1}}
	}

	return func() (cost, error) {
		var before, after syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_CHILDREN, &before); err != nil {
			return cost{}, err
		}
		total := cost{plays: plays}
		pool := worker.NewPool(worker.Program{}, "runtime", 1, false /* isolate */)
		for i := range plays {
			out, err := pool.Do(context.Background(), worker.Job{Spec: &spec, Seed: iteration.Seed(1, i), Outline: true, Screened: true})
			if err != nil || out.Problem != nil || (out.FirstViolation(result.Leak) != nil) != leaks {
				pool.Close()
				return cost{}, fmt.Errorf("play %d went wrong: %v %v", i, out.Problem, out.Findings())
			}
			total.reconciles += float64(out.Reconciles)
		}
		// A worker's time is counted once it has ended.
		pool.Close()
		err := syscall.Getrusage(syscall.RUSAGE_CHILDREN, &after)
		total.seconds = cpuSeconds(&after) - cpuSeconds(&before)
		return total, err
	}
}
