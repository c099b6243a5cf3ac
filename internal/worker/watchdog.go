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

	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/sim"
)

const (
	stallVariable = "SOAKSIM_STALL_TIMEOUT"
	defaultStall  = 10 * time.Second
	// stallChecks counts looks rather than time, so that a suspended worker is not taken for a frozen one.
	stallChecks = 20
	maxStacks   = 3
)

// stallTimeout is how long, in real time, the scheduler may stand still.
func stallTimeout() time.Duration {
	if d, err := time.ParseDuration(os.Getenv(stallVariable)); err == nil && d > 0 {
		return d
	}
	return defaultStall
}

// watch calls report if the scheduler stands still while the flag that it returns is set.
func watch(report func(result.Problem)) *atomic.Bool {
	busy := new(atomic.Bool)
	go func() {
		var last uint64
		for still := 0; still < stallChecks; still++ {
			time.Sleep(stallTimeout() / stallChecks)
			if now := sim.Progress.Load(); now != last || !busy.Load() {
				last, still = now, -1
			}
		}
		report(diagnoseStall())
	}()
	return busy
}

// A goroutine is one entry of a stack dump.
type goroutine struct {
	state, stack string
	bubble       int
}

var header = regexp.MustCompile(`^goroutine \d+ \[(.*), synctest bubble (\d+)`)

// lastBubble returns the goroutines of the latest iteration.
func lastBubble() []goroutine {
	var dump strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&dump, 2) // Level 2 is the format of a panic, and a Builder cannot fail.
	var all []goroutine
	latest := 0
	for stack := range strings.SplitSeq(dump.String(), "\n\n") {
		if m := header.FindStringSubmatch(stack); m != nil {
			bubble, _ := strconv.Atoi(m[2])
			latest = max(latest, bubble)
			all = append(all, goroutine{state: m[1], stack: stack, bubble: bubble})
		}
	}
	return slices.DeleteFunc(all, func(g goroutine) bool { return g.bubble != latest })
}

func diagnoseStall() result.Problem {
	awake := slices.DeleteFunc(lastBubble(), func(g goroutine) bool { return strings.Contains(g.state, "(durable)") })
	in := func(states ...string) []goroutine {
		return slices.DeleteFunc(slices.Clone(awake), func(g goroutine) bool {
			return !slices.ContainsFunc(states, func(s string) bool { return strings.HasPrefix(g.state, s) })
		})
	}
	cause := "a goroutine waits on something outside the simulation, such as I/O or a channel made before the iteration"
	if spinning := in("running", "runnable"); len(spinning) > 0 {
		cause, awake = "a goroutine is in a busy loop", spinning
	} else if locked := in("sync.Mutex", "sync.RWMutex"); len(locked) > 0 {
		cause, awake = "a goroutine waits on a mutex, which stops virtual time. If the lock is held across a call, run with one worker", locked
	}
	return result.Problem{Kind: result.Frozen, Message: fmt.Sprintf("no progress for %s: %s", stallTimeout(), cause), Stack: stacks(awake)}
}

// diagnoseStrays tells a harmless leftover from a reconcile that never returned,
// whose object the checks could take for halted.
func diagnoseStrays() *result.Problem {
	var hung, others []goroutine
	for _, g := range lastBubble() {
		if strings.Contains(g.stack, ").reconcileHandler(") {
			hung = append(hung, g)
		} else {
			others = append(others, g)
		}
	}
	if len(hung) > 0 {
		return &result.Problem{Kind: result.Frozen, Message: "a reconcile hung, and did not end with its process", Stack: stacks(hung)}
	}
	return &result.Problem{Kind: result.StrayGoroutine, Message: "a goroutine outlived its process; it was cut off from both APIs", Stack: stacks(others)}
}

func stacks(all []goroutine) string {
	var texts []string
	for _, g := range all[:min(len(all), maxStacks)] {
		texts = append(texts, g.stack)
	}
	return strings.Join(texts, "\n\n")
}
