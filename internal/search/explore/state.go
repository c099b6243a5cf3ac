package explore

import (
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/calls"
	"github.com/soaksim/soaksim/internal/iteration"
	"github.com/soaksim/soaksim/scenarios"
)

// A State stands for where a fault leaves the world and the controller. From equal states, two plays go on in the same
// way but for their random latencies, so one of them is enough.
//
// What a controller holds in memory cannot be seen. But it follows from what the process has been told since it
// started, so a State covers that. This is why most placements that are alike end in a crash.
type State struct {
	// second is the time, to the precision of the stamps that controllers store.
	second time.Duration
	// world covers every change so far to an object or a resource.
	world hash
	// caller covers the answers that the calling process has had, the fault's own included, and is zero once it has crashed.
	// others covers those of the other processes.
	caller, others hash
	// onItsWay covers a request that is yet to land, and is zero if there is none.
	onItsWay hash
}

// A hash stands for a sequence of values.
type hash uint64

func (h hash) then(values ...any) hash {
	next := fnv.New64a()
	fmt.Fprintln(next, uint64(h), values)
	return hash(next.Sum64())
}

// A crossing is the State just before a call, in which the caller has asked and has had no answer, and the world just after it.
type crossing struct {
	before     State
	worldAfter hash
}

// failed is the answer to a call that fails or whose reply is lost. The caller cannot tell those apart.
const failed = "failed"

// after returns the state that a fault at the call leads to.
func (c crossing) after(f scenarios.Fault) State {
	state := c.before
	if f.Kind == scenarios.LoseReply || (f.Kind == scenarios.Crash && f.When == scenarios.After) {
		state.world = c.worldAfter
	}
	switch f.Kind {
	case scenarios.Crash:
		state.caller = 0
	case scenarios.Error, scenarios.LoseReply:
		state.caller = state.caller.then(failed)
	default:
		state.caller = state.caller.then(f.Kind)
	}
	return state
}

// A trail follows a history, and sums up the world and what each live process has been told.
type trail struct {
	world, onItsWay hash
	told            map[string]hash
	// lag is how far behind a missed read is, and changesShownAt is when reads without a fault show every change so far.
	lag, changesShownAt time.Duration
}

// trailOf returns the crossing of each call of the chaos phase, by the index of its event.
func trailOf(h history.History, writes []iteration.Write, lag time.Duration) map[int]*crossing {
	t := trail{told: map[string]hash{}, lag: lag}
	crossings := map[int]*crossing{}
	// latest is the call whose effects may still follow.
	latest := &crossing{}
	for i, e := range h.Events {
		for len(writes) > 0 && writes[0].After <= i {
			t.world = t.world.then(writes[0].Hash)
			writes = writes[1:]
		}
		// Whatever changes before the next call counts as an effect of this one, which can only keep states apart.
		latest.worldAfter = t.world
		if e.Phase == history.Settle {
			break
		}
		if e.Call != nil {
			latest = &crossing{before: t.ask(e)}
			crossings[i] = latest
		}
		t.add(e)
	}
	return crossings
}

// ask returns the state in which a call is on its way.
func (t *trail) ask(e history.Event) State {
	state := State{second: e.At.Truncate(time.Second), world: t.world, onItsWay: t.onItsWay, caller: t.told[e.By].then(calls.Label(e.Call), e.Call.Kind, e.Call.For)}
	for process, told := range t.told {
		if process != e.By {
			state.others += told
		}
	}
	return state
}

// add takes in an event.
func (t *trail) add(e history.Event) {
	switch {
	case e.Process == history.Crashed || e.Process == history.Exited:
		delete(t.told, e.By)
	case e.Process != "":
		t.told[e.By] = t.told[e.By].then(e.Process)
	case e.Call != nil:
		t.addCall(e)
	case e.Resource != nil:
		r := *e.Resource
		t.changesShownAt = max(t.changesShownAt, r.GetAt, r.ListAt)
		r.GetAt, r.ListAt = r.GetAt.Truncate(time.Second), r.ListAt.Truncate(time.Second)
		t.world = t.world.then(r)
	case e.Fault != nil && e.Fault.Kind == string(scenarios.LateRequest):
		t.onItsWay = t.world.then(*e.Fault.Call)
	case e.Fault != nil && IsUserAction(scenarios.Fault{Kind: scenarios.FaultKind(e.Fault.Kind)}):
		// The user may have more to do, such as making the object again.
		t.world = t.world.then(e.Fault.Kind)
	}
}

func (t *trail) addCall(e history.Event) {
	call := e.Call
	struck := func(kind scenarios.FaultKind) bool { return slices.Contains(call.Struck, string(kind)) }
	if calls.IsCloudWrite(call.Op) && call.Outcome == history.OK {
		// A write may begin an operation, or use up a token, and change no resource.
		t.world = t.world.then(calls.Label(call), call.Kind, call.Name)
	}
	if struck(scenarios.LateRequest) {
		t.onItsWay = 0
	}
	if _, isLive := t.told[e.By]; !isLive {
		return
	}
	asked := t.ask(e).caller
	if struck(scenarios.Error) || struck(scenarios.LoseReply) {
		t.told[e.By] = asked.then(failed)
		return
	}
	mayBeOutOfDate := struck(scenarios.MissedRead) && e.At-t.lag <= t.changesShownAt
	t.told[e.By] = asked.then(call.Name, call.Outcome, call.Missed, call.Detail, mayBeOutOfDate)
}
