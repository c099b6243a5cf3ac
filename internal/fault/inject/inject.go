// Package inject decides when the faults of a scenario fire, and records that they did.
// What each then does is up to its descriptor in package fault.
package inject

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/calls"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/iteration/recording"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/sim"
)

// swarmChoice names the random choices by which swarm switches faults and lags on and off.
const swarmChoice = "swarm"

// An Injector fires the faults of one iteration.
type Injector struct {
	// OnEndless, if set, is called when a fault repeats so often that the iteration would reach a limit
	// of work before ChaosEnds.
	OnEndless func(error)
	ChaosEnds time.Duration

	sim   *recording.Sim
	world fault.World
	// onCalls holds the faults that calls set off. Those that fire at a moment are in the scheduler's queue.
	onCalls []*armedFault
	locator Locator
	outages []outage
	// disturbedUntil is when the latest fault that DisturbedSince counts fired or, if it lasts, when it ends. It is
	// negative before the first.
	disturbedUntil time.Duration
}

// An armedFault is a fault of the scenario, with its counts in this iteration.
type armedFault struct {
	scenarios.Fault
	kind *fault.Kind
	// index is the fault's place in the scenario, and key names its random choices.
	index int
	key   string
	// matched counts the calls that passed its filters, and fired the times that it acted.
	matched, fired int
	// moments counts the times that it has come due, and firstMoment is when it first did.
	moments     int
	firstMoment time.Duration
}

// An outage is a time during which every call that matches op fails.
type outage struct {
	op    history.Op
	until time.Duration
	// cause is the name of the kind of fault that began it.
	cause string
	// err is what the calls fail with.
	err error
}

// Start arms valid faults for the chaos phase, which must be starting now. Under swarm, the
// seed leaves out about half of them. world may be nil if each has the scope fault.OnCalls.
func Start(s *recording.Sim, world fault.World, faults []scenarios.Fault, swarm bool) *Injector {
	in := &Injector{sim: s, world: world, disturbedUntil: -1}
	for i, f := range faults {
		armed := &armedFault{Fault: f, kind: KindOf(f), index: i, key: "faults[" + strconv.Itoa(i) + "]"}
		if swarm && !s.Chance(swarmChoice, armed.key, 0.5) {
			continue
		}
		if f.At != nil {
			in.fireAfter(armed, s.Draw(armed.key+".at", "", *f.At))
		} else {
			in.onCalls = append(in.onCalls, armed)
		}
	}
	if len(faults) > 0 {
		s.InjectFaults = in.injectIntoCall
	}
	return in
}

// DisturbedSince reports whether a fault that can fail a call or upset a process has fired, or was still in force,
// at this time or later.
func (in *Injector) DisturbedSince(t time.Duration) bool { return in.disturbedUntil >= t }

// OutageError returns the error with which an outage is failing the calls of this op, or nil.
func (in *Injector) OutageError(op history.Op) error {
	if o := in.outageOf(op); o != nil {
		return o.err
	}
	return nil
}

// AtRest reports whether every outage is over.
func (in *Injector) AtRest() bool {
	return !slices.ContainsFunc(in.outages, func(o outage) bool { return o.until > in.sim.Now() })
}

// outageOf returns a current outage that covers op, or nil. It forgets those that are over.
func (in *Injector) outageOf(op history.Op) *outage {
	in.outages = slices.DeleteFunc(in.outages, func(o outage) bool { return o.until <= in.sim.Now() })
	for i := range in.outages {
		if in.outages[i].op.Matches(op) {
			return &in.outages[i]
		}
	}
	return nil
}

// fireAfter plans the next moment of a fault. If the fault repeats, that moment plans the one after it.
func (in *Injector) fireAfter(armed *armedFault, wait time.Duration) {
	in.sim.After(wait, func() {
		if !in.sim.InChaos() {
			return
		}
		if in.shouldFire(armed, "") {
			in.fireAtMoment(armed)
		}
		if armed.Every != nil && !armed.isSpent() {
			in.checkPace(armed)
			in.fireAfter(armed, in.sim.Draw(armed.key+".every", "", *armed.Every))
		}
	})
}

// isSpent reports whether a fault can fire no more.
func (armed *armedFault) isSpent() bool {
	return (armed.Times != 0 && armed.fired >= armed.Times) || (armed.Probability != nil && *armed.Probability == 0)
}

// checkPace counts a moment of a fault that repeats, and calls OnEndless if there are going to be too many.
func (in *Injector) checkPace(armed *armedFault) {
	if armed.moments == 0 {
		armed.firstMoment = in.sim.Now()
	}
	armed.moments++
	taken, whole := in.sim.Now()-armed.firstMoment, in.ChaosEnds-armed.firstMoment
	if armed.Times != 0 && armed.fired > 0 {
		whole = time.Duration(min(float64(whole), float64(taken)*float64(armed.Times)/float64(armed.fired)))
	}
	// This is the least that the fault costs: a step to wait for each moment, one to take it, and an event for each firing.
	work := recording.Work{Events: armed.fired, Steps: 2 * armed.moments}
	if err := work.CheckPace(taken, whole); err != nil && in.OnEndless != nil {
		in.OnEndless(fmt.Errorf("%s repeats every %s, which %w", armed.key, armed.Every, err))
	}
}

// fireAtMoment carries out a fault now, if it finds something to act on.
func (in *Injector) fireAtMoment(armed *armedFault) {
	firing := in.newFiring(armed)
	action := armed.kind.Plan(in.world, firing)
	if action == nil {
		return
	}
	in.recordFiring(armed, history.Fault{Object: action.Object, Op: action.Outage, For: firing.Length})
	in.carryOut(armed, firing, action)
}

// carryOut begins the outage of an action, and calls its function. It may lack either.
func (in *Injector) carryOut(armed *armedFault, firing fault.Firing, action *fault.Action) {
	if action.Outage != "" {
		begun := outage{op: action.Outage, until: in.sim.Now() + firing.Length, cause: armed.kind.Name, err: sim.ErrAmbiguous}
		if firing.Definite {
			begun.err = sim.ErrRejected
		}
		in.outages = append(in.outages, begun)
	}
	if action.Do != nil {
		action.Do()
	}
}

// injectIntoCall returns the combined effect of all the faults that a call sets off, and
// notes each in the call's record. An outage may outlast the chaos phase; nothing else does.
func (in *Injector) injectIntoCall(caller *recording.Process, call *history.Call) sim.FaultEffect {
	var effect sim.FaultEffect
	if outage := in.outageOf(call.Op); outage != nil {
		effect.Error = outage.err
		call.Struck = append(call.Struck, outage.cause)
	}
	if in.sim.InChaos() {
		in.fireOnCall(&effect, caller, call)
	}
	call.Rejected = fault.IsClearRejection(effect.Error)
	return effect
}

// fireOnCall fires each fault that is aimed at a call, and adds what it does to the effect.
func (in *Injector) fireOnCall(effect *sim.FaultEffect, caller *recording.Process, call *history.Call) {
	place := in.locator.Locate(call)
	for _, armed := range in.onCalls {
		if !matchesCall(armed.Fault, call) {
			continue
		}
		armed.matched++
		isWantedCall := armed.Nth == 0 || armed.Nth == armed.matched
		if !isWantedCall || !in.shouldFire(armed, call.For.Name) {
			continue
		}
		firing := in.newFiring(armed)
		firing.Call, firing.Caller = call, caller.Name()
		if in.addToEffect(effect, armed, firing) {
			in.recordFiring(armed, history.Fault{Call: new(place), For: firing.Length})
			call.Struck = append(call.Struck, armed.kind.Label(firing.Settings))
		}
	}
}

// addToEffect adds one firing to what goes wrong with a call. It returns false if the fault found nothing to act on.
func (in *Injector) addToEffect(effect *sim.FaultEffect, armed *armedFault, firing fault.Firing) bool {
	if armed.kind.AffectCall != nil {
		return armed.kind.AffectCall(in.world, firing, effect)
	}
	action := armed.kind.Plan(in.world, firing)
	if action == nil {
		return false
	}
	act := func() { in.carryOut(armed, firing, action) }
	switch {
	case firing.Before && armed.kind.KillsCaller:
		// Killing the caller first would drop the call from the history, and the call is what
		// shows where the fault fired. So it is recorded as failed, and the kill follows.
		effect.Error = sim.ErrKilled
		effect.After = append(effect.After, act)
	case firing.Before:
		effect.Before = append(effect.Before, act)
	default:
		effect.After = append(effect.After, act)
	}
	return true
}

// matchesCall reports whether a call passes a fault's "op", "action", "object" and "sets" filters.
func matchesCall(f scenarios.Fault, call *history.Call) bool {
	return calls.Pattern(f.Op, f.Action).Matches(call.Op) && fault.MatchesAction(f.Action, call.Action) && fault.MatchesObject(f.Object, call.For) &&
		(f.Sets == "" || slices.Contains(call.Sets, f.Sets))
}

// shouldFire applies a fault's "times" and "probability". The chance is drawn for the
// object that a call is made for, so that other objects' calls do not change it.
func (in *Injector) shouldFire(armed *armedFault, objectName string) bool {
	if armed.isSpent() {
		return false
	}
	return armed.Probability == nil || in.sim.Chance(armed.key, objectName, *armed.Probability)
}

// newFiring returns a firing of a fault, with its length drawn.
func (in *Injector) newFiring(armed *armedFault) fault.Firing {
	return fault.Firing{
		Settings: fault.Settings{
			Op: armed.Op, Object: armed.Object, Before: armed.When == scenarios.Before,
			Definite: armed.Definite, Expire: armed.Expire, Careless: armed.Careless, WholeSet: armed.WholeSet,
			Annotation: armed.Annotation, Field: armed.Field, Value: armed.Value,
			As: string(armed.As), Status: string(armed.Status), Age: armed.Age,
		},
		Key:    armed.key,
		Length: in.sim.Draw(armed.key+".for", "", *LengthOf(&armed.Fault)),
	}
}

// recordFiring counts a firing, and adds it to the history.
func (in *Injector) recordFiring(armed *armedFault, event history.Fault) {
	armed.fired++
	if armed.kind.Scope != fault.OnObject {
		in.disturbedUntil = max(in.disturbedUntil, in.sim.Now())
		if armed.kind.LengthField() == "for" {
			in.disturbedUntil = max(in.disturbedUntil, in.sim.Now()+event.For)
		}
	}
	event.Index = armed.index
	event.Kind = armed.kind.Name
	in.sim.Record(history.Event{Fault: &event})
}
