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
	"syscall"
	"testing"

	"github.com/soaksim/soaksim/internal/iteration"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

const (
	// maxStrays is how many iterations may leave goroutines behind before the worker is replaced.
	maxStrays = 100
	// maxPlays is how many iterations it plays at most. Each costs about 1 KB for good, because Go 1.26
	// never frees its record of a WaitGroup's bubble, and a controller's globals may grow as well.
	maxPlays = 5000
	// heapFloor spares a small heap from being collected every few iterations.
	heapFloor = 24 << 20
)

// Wanted returns the name of the target that this process was started to serve, if it is a worker.
func Wanted() (target string, isWorker bool) { return os.LookupEnv(targetVariable) }

// Serve answers jobs until its parent goes away, and then exits.
func Serve(load func() (*iteration.Target, error)) {
	// The terminal interrupts the whole group, but it is for the parent to wind up.
	signal.Ignore(os.Interrupt)
	syscall.CloseOnExec(jobsFD)
	syscall.CloseOnExec(outcomesFD)
	s := &server{outcomes: json.NewEncoder(os.NewFile(outcomesFD, "outcomes"))}
	target, err := load()
	if err == nil {
		s.stage, err = iteration.NewStage(target)
	}
	if err != nil {
		s.quit(result.Problem{Kind: result.SetupFailed, Message: err.Error()})
	}
	// synctest needs a *testing.T, and this is how a program gets one. serve
	// exits before the testing package can print a verdict of its own.
	os.Args = os.Args[:1]
	testing.Main(func(string, string) (bool, error) { return true, nil }, []testing.InternalTest{{Name: "worker", F: s.serve}}, nil, nil)
}

type server struct {
	stage  *iteration.Stage
	spec   *scenarios.Spec
	plays  int
	strays int

	mu       sync.Mutex
	outcomes *json.Encoder
}

func (s *server) serve(t *testing.T) {
	ballast := make([]byte, heapFloor) // Never touched, so it takes no memory.
	dog := watch(s.quit)
	for job := range receive(profile()) {
		dog.Store(true)
		out := s.play(t, job)
		dog.Store(false)
		s.send(out)
		runtime.KeepAlive(ballast)
	}
}

// receive also ends the process when the parent does, even in the middle of a job.
func receive(atExit func()) <-chan Job {
	jobs := make(chan Job)
	go func() {
		pipe := json.NewDecoder(pollable(jobsFD))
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

// profile writes a CPU profile of the worker to the folder that SOAKSIM_PROFILE names, if it is set.
func profile() (stop func()) {
	if dir := os.Getenv("SOAKSIM_PROFILE"); dir != "" {
		if file, err := os.CreateTemp(dir, "worker-*.prof"); err == nil {
			_ = pprof.StartCPUProfile(file) // It fails only if the target is profiling itself.
		}
	}
	return pprof.StopCPUProfile
}

// pollable keeps a read from holding the worker's only processor.
func pollable(fd int) *os.File {
	_ = syscall.SetNonblock(fd, true) // A blocking pipe is only slower.
	return os.NewFile(uintptr(fd), "jobs")
}

func (s *server) play(t *testing.T, job Job) Outcome {
	if job.Spec != nil {
		s.spec = job.Spec
	}
	it := iteration.Iteration{Spec: s.spec, Seed: job.Seed, Logs: job.Logs}
	if job.Trace {
		it.OnPark = func() { fmt.Fprintf(os.Stderr, "%s%s\n", traceMark, debug.Stack()) }
	}
	played := s.stage.Play(t, it)
	out := summarize(played, len(s.spec.Faults))
	if job.History {
		out.History = played.History
	}
	if played.Strays {
		if s.strays++; out.Problem == nil {
			out.Warning = diagnoseStrays()
		}
	}
	s.plays++
	out.Last = s.plays >= maxPlays || s.strays >= maxStrays || out.Problem != nil
	return out
}

func summarize(played iteration.Outcome, faults int) Outcome {
	out := Outcome{
		Violations: played.Violations, Creates: played.Creates, Untied: played.Untied, Events: len(played.History.Events),
		Fired: make([]int, faults), Digest: digestOf(played.History), Problem: played.Problem,
	}
	if out.Creates == 0 {
		out.Complaint = played.Complaint
	}
	for i := range played.History.Events {
		e := &played.History.Events[i]
		out.Virtual = e.At
		if e.Reconcile != nil {
			out.Reconciles++
		} else if e.Fault != nil {
			out.Fired[e.Fault.Index]++
		}
	}
	return out
}

func (s *server) send(out Outcome) {
	s.mu.Lock()
	if s.outcomes.Encode(out) != nil || out.Last {
		os.Exit(0)
	}
	s.mu.Unlock()
}

func (s *server) quit(p result.Problem) { s.send(Outcome{Problem: &p, Last: true}) }
