package audit

import (
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/calls"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/internal/search/outline"
	"github.com/soaksim/soaksim/scenarios"
)

// A base is a play at whose calls faults are placed.
type base struct {
	spec scenarios.Spec
	// only, if set, lists the kinds of fault to place. Such a base has something wrong already, and so
	// is tried at the usual calls again. Any other is tried only at the calls that no earlier base has made.
	only []scenarios.FaultKind
}

// bases returns the lives of an object, and then the conditions under which a fault most often does harm.
func (w *world) bases() []base {
	bases := []base{
		{spec: w.perfect()},
		{spec: w.perfect(deletedAfter(w.steady, scenarios.InBackground))},
		{spec: w.perfect(w.edited())},
		{spec: w.perfect(lasting(time.Hour))},
	}
	races := []scenarios.FaultKind{scenarios.Delete, scenarios.Edit, scenarios.Replace, scenarios.Conflict, scenarios.Crash, scenarios.LoseReply}
	if bound := w.bound(fault.WatchDelay); bound > 0 {
		bases = append(bases, base{spec: w.perfect(withLag(fault.WatchDelay, scenarios.Fixed(bound))), only: races})
	}
	if reads := w.bound(fault.ReadDelay); reads > 0 {
		lagging := w.perfect(withLag(fault.ReadDelay, scenarios.Fixed(reads)), withLag(fault.WriteDelay, scenarios.Fixed(w.bound(fault.WriteDelay))))
		bases = append(bases, base{spec: lagging, only: races})
	}
	if bound := w.bound(fault.CreateTime); bound > 0 {
		slow := w.perfect(withLag(fault.CreateTime, scenarios.Fixed(bound)))
		bases = append(bases, base{spec: slow, only: []scenarios.FaultKind{scenarios.Delete, scenarios.Crash}})
	}
	return bases
}

// placeFaults returns a play for each fault at each call of a base that has been played.
func (o *opening) placeFaults(b base, p judgedPlay) []play {
	// What goes wrong in the base itself would go wrong in each of these too.
	baseRank := 0
	if !p.harmless {
		baseRank = 4
	}
	if b.only != nil {
		baseRank++
	}
	var plays []play
	for _, step := range p.Outline.Steps {
		if step.LastRead && b.only == nil && o.world.given.Cloud.FalseNotFound > 0 {
			missed := scenarios.Fault{Kind: scenarios.MissedRead, For: scenarios.Fixed(anyAge)}
			plays = append(plays, o.world.newPlay(withFaultAt(b.spec, missed, step), baseRank))
		}
		if b.only == nil && o.usualCalls[step.Class] {
			continue
		}
		for _, f := range o.world.faultsAt(step) {
			if b.only == nil || slices.Contains(b.only, f.Kind) {
				plays = append(plays, o.world.newPlay(withFaultAt(b.spec, f.Fault, step), baseRank+f.rank+rankOfStep(step)))
			}
		}
	}
	for _, step := range p.Outline.Steps {
		o.usualCalls[step.Class] = o.usualCalls[step.Class] || b.only == nil
	}
	return plays
}

// withFaultAt returns a play that has one more fault, at a step.
func withFaultAt(spec scenarios.Spec, f scenarios.Fault, step outline.Step) scenarios.Spec {
	with(inject.AtPlace(f, step.Place))(&spec)
	return spec
}

// rankOfStep is lowest for a create and for the write that stores its outcome, where most leaks begin.
func rankOfStep(step outline.Step) int {
	rank := 3 * step.Repeat
	if step.Refused {
		rank += 2
	}
	switch op := step.Place.Op; {
	case op == history.CloudCreate || step.Follows == history.CloudCreate:
		return rank
	case calls.IsCloudWrite(op) || step.Follows != "" || step.Place.Sets != "" || op == history.KubeCreate:
		return rank + 1
	case op.IsCloud() || outline.IsKubeWrite(op):
		return rank + 2
	case step.Place.Object != history.Ref{}:
		return rank + 3
	}
	return rank + 5
}

// A rankedFault is a fault without its trigger, and what it adds to the rank of a play.
type rankedFault struct {
	scenarios.Fault
	rank int
}

// ranksOfKinds ranks the faults that an exploration tries too.
var ranksOfKinds = map[scenarios.FaultKind]int{
	scenarios.Delete: 1, scenarios.Edit: 2, scenarios.Stop: 2, scenarios.LateRequest: 2, scenarios.Replace: 3,
}

// faultsAt returns every fault that an audit tries at a step: those of an exploration, and their rarer forms.
func (w *world) faultsAt(step outline.Step) []rankedFault {
	op := step.Place.Op
	isWrite := calls.IsCloudWrite(op) || outline.IsKubeWrite(op)
	var faults []rankedFault
	add := func(rank int, f scenarios.Fault) { faults = append(faults, rankedFault{Fault: f, rank: rank}) }
	if outline.IsKubeWrite(op) && op != history.KubeCreate {
		add(0, scenarios.Fault{Kind: scenarios.Conflict})
	}
	for _, f := range w.menu.At(step.Place) {
		switch {
		case f.Kind == scenarios.LoseReply && !isWrite:
			// A read whose reply is lost is a read that fails.
		case f.Kind == scenarios.MissedRead:
			f.For = scenarios.Fixed(w.bound(fault.ReadDelay))
			add(0, f)
		case f.Kind == scenarios.Crash && f.When == scenarios.Before:
			add(2, f)
		default:
			add(ranksOfKinds[f.Kind], f)
		}
	}
	if op.IsCloud() {
		// Most SDKs retry the plain error, so this is the one that the controller's own code gets to see.
		add(1, scenarios.Fault{Kind: scenarios.Error, Definite: true})
		add(4, scenarios.Fault{Kind: scenarios.Error, As: scenarios.AsThrottled})
		add(4, scenarios.Fault{Kind: scenarios.Error, As: scenarios.AsTimeout})
		add(5, scenarios.Fault{Kind: scenarios.Error, As: scenarios.AsReset})
	}
	if calls.IsCloudWrite(op) {
		add(2, scenarios.Fault{Kind: scenarios.LoseReply, As: scenarios.AsTimeout})
		add(3, scenarios.Fault{Kind: scenarios.LoseReply, As: scenarios.AsReset})
		add(3, scenarios.Fault{Kind: scenarios.Vanish})
	}
	if isWrite {
		add(4, scenarios.Fault{Kind: scenarios.Restore})
	}
	if isWrite && w.menu.Lag > 0 {
		add(2, scenarios.Fault{Kind: scenarios.Delay, For: scenarios.Fixed(w.menu.Lag)})
		add(4, scenarios.Fault{Kind: scenarios.Delay, For: scenarios.Fixed(w.menu.Lag), When: scenarios.Before})
	}
	if isWrite && w.given.Controller.Replicas > 1 {
		add(1, scenarios.Fault{Kind: scenarios.Pause, For: scenarios.Fixed(pauseLength), When: scenarios.Before})
	}
	return faults
}

// pauseLength is long enough for another replica to take the lead.
const pauseLength = 40 * time.Second
