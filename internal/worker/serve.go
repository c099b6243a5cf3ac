package worker

import (
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/soaksim/soaksim/internal/iteration"
	"github.com/soaksim/soaksim/internal/search/outline"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

const (
	// maxStrays is how many iterations may leave goroutines behind before the worker is replaced.
	maxStrays = 100
	// maxPlays is how many iterations a worker plays before it is replaced. Each costs about 1 KB for good,
	// because Go 1.26 never frees its record of a WaitGroup's bubble, and a controller's globals may grow as
	// well.
	maxPlays = 5000
	// heapFloor is the size of an allocation that is kept alive so that the garbage collector does not run
	// every few iterations.
	heapFloor = 48 << 20
)

// RequestedTarget returns the name of the target that this process was started to serve, if it is a
// worker.
func RequestedTarget() (target string, isWorker bool) { return os.LookupEnv(targetVariable) }

// Serve is the main function of a worker. It loads the target, answers jobs until the parent goes away,
// and then exits.
func Serve(load func() (*iteration.Target, error)) {
	// Ctrl-C in a terminal reaches every process of the group, but it is for the parent to decide when a
	// worker ends.
	signal.Ignore(os.Interrupt)
	syscall.CloseOnExec(jobsFD)
	syscall.CloseOnExec(outcomesFD)
	s := &server{outcomes: json.NewEncoder(os.NewFile(outcomesFD, "outcomes"))}
	target, err := load()
	if err == nil {
		s.target = target
		s.runner, err = iteration.NewRunner(target)
	}
	if err != nil {
		s.exitWithProblem(result.Problem{Kind: result.SetupFailed, Message: err.Error()})
	}
	// synctest needs a *testing.T, and this is how a program gets one. serve
	// exits before the testing package can print a verdict of its own.
	os.Args = os.Args[:1]
	testing.Main(func(string, string) (bool, error) { return true, nil }, []testing.InternalTest{{Name: "worker", F: s.serve}}, nil, nil)
}

// A server is the state of a worker process.
type server struct {
	target *iteration.Target
	runner *iteration.Runner
	// spec is that of the latest job that came with one.
	spec                 *scenarios.Spec
	plays                int
	iterationsWithStrays int
	// playing arms the watchdog. It is not set while a history is judged, which is no work of the controller's.
	playing *atomic.Bool

	// mu guards outcomes, to which the watchdog may write too.
	mu       sync.Mutex
	outcomes *json.Encoder
}

// serve plays each job that arrives. It never returns.
func (s *server) serve(t *testing.T) {
	ballast := make([]byte, heapFloor) // Never touched, so it takes no memory.
	s.playing = startWatchdog(s.exitWithProblem)
	for job := range receiveJobs(startProfile()) {
		s.send(s.play(t, job))
		runtime.KeepAlive(ballast)
	}
}

// receiveJobs returns a channel of the jobs that the parent sends. When the parent closes the pipe or
// dies, it calls atExit and ends the process, even in the middle of a job.
func receiveJobs(atExit func()) <-chan Job {
	jobs := make(chan Job)
	go func() {
		pipe := json.NewDecoder(nonblockingFile(jobsFD))
		for {
			var job Job
			if pipe.Decode(&job) != nil {
				atExit()
				os.Exit(0)
			}
			jobs <- job
		}
	}()
	return jobs
}

// startProfile starts a CPU profile of the worker in the folder that SOAKSIM_PROFILE names, if that is
// set.
func startProfile() (stop func()) {
	if dir := os.Getenv("SOAKSIM_PROFILE"); dir != "" {
		if file, err := os.CreateTemp(dir, "worker-*.prof"); err == nil {
			_ = pprof.StartCPUProfile(file) // It fails only if the target is profiling itself.
		}
	}
	return pprof.StopCPUProfile
}

// nonblockingFile opens a file descriptor so that a read which waits does not hold the worker's only
// processor.
func nonblockingFile(fd int) *os.File {
	_ = syscall.SetNonblock(fd, true) // A blocking pipe is only slower.
	return os.NewFile(uintptr(fd), "jobs")
}

// play plays and judges one job, and decides whether the worker should be replaced after it.
func (s *server) play(t *testing.T, job Job) Outcome {
	if job.Spec != nil {
		s.spec = job.Spec
	}
	it := iteration.Iteration{Spec: s.spec, Seed: job.Seed, KeepLogs: job.Logs, KeepShapes: job.Outline, KeepWrites: job.Writes, Screened: job.Screened}
	if job.Trace {
		it.OnWait = func() { fmt.Fprintf(os.Stderr, "%s%s\n", traceMark, debug.Stack()) }
	}
	s.playing.Store(true)
	played := s.runner.Play(t, it)
	s.playing.Store(false)

	out := judge(played, s.spec, s.target)
	if job.History {
		out.History = played.History
	}
	if job.Outline && out.Problem == nil {
		out.Outline = outline.Of(played.History, played.Shapes, out.Violations)
	}
	if played.LeftGoroutines {
		s.iterationsWithStrays++
		if out.Problem == nil {
			out.Warning = diagnoseStrays()
		}
	}
	s.plays++
	out.Last = s.plays >= maxPlays || s.iterationsWithStrays >= maxStrays || out.Problem != nil
	return out
}

// send writes an outcome to the parent. It ends the process if that was the last, or if the parent has
// gone.
func (s *server) send(out Outcome) {
	s.mu.Lock()
	if s.outcomes.Encode(out) != nil || out.Last {
		os.Exit(0)
	}
	s.mu.Unlock()
}

// exitWithProblem tells the parent why the worker cannot go on, and ends the process.
func (s *server) exitWithProblem(p result.Problem) { s.send(Outcome{Problem: &p, Last: true}) }
