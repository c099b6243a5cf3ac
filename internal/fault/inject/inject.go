// Package inject decides when a scenario's faults fire. It carries out those
// that only concern a call, and leaves the rest to Actors.
package inject

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/sim"
)

// A Firing is one occasion for a fault.
type Firing struct {
	scenarios.Fault
	// Key keys the choices that the firing needs.
	Key string
	// Process and Call are nil at a moment.
	Process *sim.Process
	Call    *history.Call
	// Length is drawn from the fault's For, or from its By.
	Length time.Duration
}

// An Actor aims one kind of fault. It returns what to do and to which object, if
// to any. A nil act means that there is nothing to strike, and the fault does not fire.
type Actor func(Firing) (act func(), victim history.Ref)

// An Injector fires the faults of one iteration.
type Injector struct {
	sim     *sim.Sim
	actors  map[scenarios.FaultKind]Actor
	faults  []*armed
	locator Locator
	outages []outage
	fired   bool
}

// armed is a fault and its counts.
type armed struct {
	scenarios.Fault
	index          int
	key            string
	matched, fired int
}

type outage struct {
	op    history.Op
	until time.Duration
}

// NeedsActor reports whether a kind of fault does more than disturb calls.
func NeedsActor(kind scenarios.FaultKind) bool {
	return !slices.Contains([]scenarios.FaultKind{scenarios.Error, scenarios.LoseReply, scenarios.Delay, scenarios.Outage}, kind)
}

// Arm sets faults to fire in the chaos phase, which starts now. Under swarm,
// the seed leaves out about half of them.
func Arm(s *sim.Sim, faults []scenarios.Fault, swarm bool, actors map[scenarios.FaultKind]Actor) *Injector {
	in := &Injector{sim: s, actors: actors}
	for i, f := range faults {
		a := &armed{Fault: f, index: i, key: "faults[" + strconv.Itoa(i) + "]"}
		switch {
		case swarm && !s.Chance("swarm", a.key, 0.5):
		case f.At != nil:
			in.planMoment(a, s.Draw(a.key+".at", "", *f.At))
		default:
			in.faults = append(in.faults, a)
		}
	}
	if len(faults) > 0 {
		s.Strike = in.strike
	}
	return in
}

// Down reports whether an outage covers op.
func (in *Injector) Down(op history.Op) bool {
	in.outages = slices.DeleteFunc(in.outages, func(o outage) bool { return o.until <= in.sim.Now() })
	return slices.ContainsFunc(in.outages, func(o outage) bool { return o.op.Matches(op) })
}

// Fired reports whether any fault has fired.
func (in *Injector) Fired() bool { return in.fired }

// AtRest reports whether every outage is over.
func (in *Injector) AtRest() bool { return !slices.ContainsFunc(history.Ops(), in.Down) }

func (in *Injector) planMoment(a *armed, wait time.Duration) {
	in.sim.After(wait, func() {
		if !in.sim.Chaos() {
			return
		}
		if in.due(a, "") {
			in.fireMoment(a)
		}
		if a.Every != nil {
			in.planMoment(a, in.sim.Draw(a.key+".every", "", *a.Every))
		}
	})
}

func (in *Injector) fireMoment(a *armed) {
	firing := in.firing(a, nil, nil)
	if a.Kind == scenarios.Outage {
		op := cmp.Or(a.Op, "cloud.*")
		in.outages = append(in.outages, outage{op: op, until: in.sim.Now() + firing.Length})
		in.record(a, history.Fault{Op: op, For: firing.Length})
	} else if act, victim := in.actors[a.Kind](firing); act != nil {
		in.record(a, history.Fault{Object: victim, For: firing.Length})
		act()
	}
}

func (in *Injector) strike(p *sim.Process, call *history.Call) sim.Blow {
	var blow sim.Blow
	if in.Down(call.Op) {
		blow.Fail = sim.ErrAmbiguous
		call.Struck = append(call.Struck, string(scenarios.Outage))
	}
	if !in.sim.Chaos() {
		return blow
	}
	place := in.locator.Locate(call)
	for _, a := range in.faults {
		if !matches(a.Fault, call) {
			continue
		}
		if a.matched++; (a.Nth != 0 && a.Nth != a.matched) || !in.due(a, call.For.Name) {
			continue
		}
		firing := in.firing(a, p, call)
		if in.add(&blow, firing) {
			in.record(a, history.Fault{Call: new(place), For: firing.Length})
			call.Struck = append(call.Struck, describe(a.Fault))
		}
	}
	return blow
}

// add works a firing into a call's blow, and reports whether it had anything to strike.
func (in *Injector) add(blow *sim.Blow, f Firing) bool {
	switch {
	case f.Kind == scenarios.Error && f.Definite:
		blow.Fail = sim.ErrRejected
	case f.Kind == scenarios.Error:
		blow.Fail = sim.ErrAmbiguous
	case f.Kind == scenarios.LoseReply:
		blow.LoseReply = true
	case f.Kind == scenarios.Delay && f.When == scenarios.Before:
		blow.Hold += f.Length
	case f.Kind == scenarios.Delay:
		blow.Late += f.Length
	default:
		act, _ := in.actors[f.Kind](f)
		if act == nil {
			return false
		}
		switch before := f.When == scenarios.Before; {
		case before && (f.Kind == scenarios.Crash || f.Kind == scenarios.Restore):
			// The call dies with its caller, but still has its place in the history.
			blow.Fail, blow.After = sim.ErrCutOff, append(blow.After, act)
		case before || f.Kind == scenarios.Conflict:
			blow.Before = append(blow.Before, act)
		default:
			blow.After = append(blow.After, act)
		}
	}
	return true
}

func matches(f scenarios.Fault, call *history.Call) bool {
	return f.Op.Matches(call.Op) && Names(f.Object, call.For) && (f.Sets == "" || slices.Contains(call.Sets, f.Sets))
}

// Names reports whether a fault's object filter, which may be empty, covers ref.
func Names(filter string, ref history.Ref) bool {
	return filter == "" || filter == ref.Name || filter == ref.Kind+"/"+ref.Name
}

// due applies the filters that calls and moments share.
func (in *Injector) due(a *armed, whom string) bool {
	if a.Times != 0 && a.fired >= a.Times {
		return false
	}
	return a.Probability == nil || in.sim.Chance(a.key, whom, *a.Probability)
}

func (in *Injector) firing(a *armed, p *sim.Process, call *history.Call) Firing {
	length := a.For
	if a.Kind == scenarios.ClockStep {
		length = a.By
	}
	return Firing{Fault: a.Fault, Key: a.key, Process: p, Call: call, Length: in.sim.Draw(a.key+".for", "", length)}
}

func (in *Injector) record(a *armed, f history.Fault) {
	a.fired++
	in.fired = true
	f.Index, f.Kind = a.index, string(a.Kind)
	in.sim.Record(history.Event{Fault: &f})
}

func describe(f scenarios.Fault) string {
	switch f.Kind {
	case scenarios.Error, scenarios.LoseReply, scenarios.Conflict:
		return string(f.Kind)
	}
	return string(f.Kind) + " " + string(cmp.Or(f.When, scenarios.After))
}
