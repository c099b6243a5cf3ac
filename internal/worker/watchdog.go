package worker

import (
	"fmt"
	"os"
	"regexp"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/soaksim/soaksim/internal/controller/instrument"
	"github.com/soaksim/soaksim/internal/iteration/recording"
	"github.com/soaksim/soaksim/result"
)

const (
	stallVariable       = "SOAKSIM_STALL_TIMEOUT"
	defaultStallTimeout = 10 * time.Second
	// stallChecks is how many checks in a row must see no progress. Counting checks, and not time, keeps a
	// worker that was suspended from being taken for a frozen one.
	stallChecks = 20
	// ownTimeouts is how many stall timeouts one step of the simulator's own may take.
	ownTimeouts = 12
	// maxStacks is how many goroutines a diagnosis shows.
	maxStacks = 3
)

// stallTimeout is how long, in real time, the scheduler may stand still.
func stallTimeout() time.Duration {
	if d, err := time.ParseDuration(os.Getenv(stallVariable)); err == nil && d > 0 {
		return d
	}
	return defaultStallTimeout
}

// startWatchdog returns a flag that is to be set while an iteration is being played. If the scheduler makes no
// progress for the stall timeout while it is set, the watchdog calls report with a diagnosis.
func startWatchdog(report func(result.Problem)) *atomic.Bool {
	playing := new(atomic.Bool)
	go func() {
		var lastProgress uint64
		standsStill := func() bool { return playing.Load() && recording.Progress.Load() == lastProgress }
		checksWithoutProgress := 0
		for {
			time.Sleep(stallTimeout() / stallChecks)
			checksWithoutProgress++
			if !standsStill() {
				lastProgress = recording.Progress.Load()
				checksWithoutProgress = 0
			} else if checksWithoutProgress%stallChecks == 0 {
				// The scheduler may move on while the stacks are being read.
				if problem := diagnoseStall(checksWithoutProgress / stallChecks); problem != nil && standsStill() {
					report(*problem)
				}
			}
		}
	}()
	return playing
}

// A goroutine is one entry of a stack dump: what it is doing, its stack, and the number of its synctest
// bubble.
type goroutine struct {
	state, stack string
	bubble       int
}

var goroutineHeader = regexp.MustCompile(`^goroutine \d+ \[(.*), synctest bubble (\d+)`)

// goroutinesOfLastIteration returns the goroutines of the latest iteration.
func goroutinesOfLastIteration() []goroutine {
	var dump strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&dump, 2) // Level 2 is the format of a panic, and a Builder cannot fail.
	var all []goroutine
	latest := 0
	for stack := range strings.SplitSeq(dump.String(), "\n\n") {
		if m := goroutineHeader.FindStringSubmatch(stack); m != nil {
			bubble, _ := strconv.Atoi(m[2])
			latest = max(latest, bubble)
			all = append(all, goroutine{state: m[1], stack: stack, bubble: bubble})
		}
	}
	return slices.DeleteFunc(all, func(g goroutine) bool { return g.bubble != latest })
}

// isSimulatorAtWork reports whether a goroutine is the one that builds the world and runs the scheduler, and is not waiting.
func (g goroutine) isSimulatorAtWork() bool {
	atWork := strings.HasPrefix(g.state, "runnable") || strings.HasPrefix(g.state, "running") || strings.HasPrefix(g.state, "syscall") || strings.HasPrefix(g.state, "GC ")
	return atWork && strings.Contains(g.stack, ".playInBubble.")
}

// diagnoseStall says why virtual time has stood still for some stall timeouts. Time advances only when every goroutine
// of the bubble is "durably" blocked, on something inside the bubble, so the cause is among those that are not.
// It returns nil if the time has been the simulator's own, and that may have more.
func diagnoseStall(timeouts int) *result.Problem {
	awake := slices.DeleteFunc(goroutinesOfLastIteration(), func(g goroutine) bool { return strings.Contains(g.state, "(durable)") })
	if own := slices.IndexFunc(awake, goroutine.isSimulatorAtWork); own >= 0 {
		if timeouts < ownTimeouts {
			return nil
		}
		return &result.Problem{Kind: result.LimitReached, Stack: awake[own].stack, Message: fmt.Sprintf(
			"one step of the simulator took more than the limit of %s: the scenario is too large, or a function of the target, such as an invariant, does not return",
			ownTimeouts*stallTimeout())}
	}
	inState := func(states ...string) []goroutine {
		return slices.DeleteFunc(slices.Clone(awake), func(g goroutine) bool {
			return !slices.ContainsFunc(states, func(s string) bool { return strings.HasPrefix(g.state, s) })
		})
	}
	cause := "a goroutine waits on something outside the simulation, such as I/O or a channel made before the iteration"
	if spinning := inState("running", "runnable"); len(spinning) > 0 {
		cause = "a goroutine is in a busy loop"
		awake = spinning
	} else if locked := inState("sync.Mutex", "sync.RWMutex"); len(locked) > 0 {
		cause = "a goroutine waits on a mutex, which stops virtual time. If the lock is held across a call, " + instrument.Advice
		awake = locked
	} else if !instrument.Active() && slices.ContainsFunc(awake, func(g goroutine) bool { return strings.Contains(g.stack, "\nnet/http.(*persistConn).") }) {
		cause = "an HTTP transport of the controller's own waits on a real connection: " + instrument.Advice
	}
	return &result.Problem{Kind: result.Frozen, Message: fmt.Sprintf("no progress for %s: %s", stallTimeout(), cause), Stack: joinStacks(awake)}
}

// abandonedSource matches a goroutine that controller-runtime v0.19 itself leaves behind, when a process ends
// while its caches sync. It only waits to hand over an error, and is nothing that a user could mend.
var abandonedSource = regexp.MustCompile(`^goroutine \d+ \[chan send.*\nsigs\.k8s\.io/controller-runtime/pkg/internal/source\.`)

// diagnoseStrays looks at the goroutines that an iteration left behind. Most are harmless. But a reconcile
// that never returned makes the iteration frozen, since the checks could conclude that the controller
// had chosen to leave its object alone.
func diagnoseStrays() *result.Problem {
	var hung, others []goroutine
	for _, g := range goroutinesOfLastIteration() {
		switch {
		case strings.Contains(g.stack, ").reconcileHandler("):
			hung = append(hung, g)
		case !abandonedSource.MatchString(g.stack):
			others = append(others, g)
		}
	}
	if len(hung) > 0 {
		return &result.Problem{Kind: result.Frozen, Message: "a reconcile hung, and did not end with its process", Stack: joinStacks(hung)}
	}
	if len(others) == 0 {
		return nil
	}
	return &result.Problem{Kind: result.StrayGoroutine, Message: "a goroutine outlived its process; it was cut off from both APIs", Stack: joinStacks(others)}
}

// joinStacks returns the stacks of the first few goroutines, as one text.
func joinStacks(all []goroutine) string {
	var texts []string
	for _, g := range all[:min(len(all), maxStacks)] {
		texts = append(texts, g.stack)
	}
	return strings.Join(texts, "\n\n")
}
