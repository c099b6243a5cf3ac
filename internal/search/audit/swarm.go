package audit

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/scenarios"
)

const (
	// batchLength is how many plays of the swarm are drawn before any of them can guide the next.
	batchLength = 20
	// variedShare is the share of the plays that vary one which was kept. The others are drawn afresh.
	variedShare = 0.75
	// maxDrawnFaults is the most faults that a fresh play declares, and maxFirings how often each may fire.
	maxDrawnFaults, maxFirings = 5, 3
)

// playSwarm plays a round of the swarm.
func (s *search) playSwarm(ctx context.Context, known *knownCauses, g *guide, first, length int) {
	d := dice{Rand: rand.New(rand.NewPCG(uint64(s.Settings.Seed), uint64(first))), world: &s.world, known: known}
	for done := 0; done < length && s.goesOn(ctx); done += batchLength {
		plays := make([]play, min(batchLength, length-done))
		for i := range plays {
			var spec scenarios.Spec
			if len(g.kept) > 0 && d.chance(variedShare) {
				spec = d.vary(g.pick(d))
			} else {
				spec = d.fresh()
			}
			plays[i] = play{stage: stageSwarm, spec: s.world.keepWithinBounds(spec)}
		}
		for _, p := range s.playAll(ctx, known, first+done, plays) {
			g.consider(p)
		}
	}
}

// dice draw the plays of one round.
type dice struct {
	*rand.Rand
	world *world
	known *knownCauses
}

func (d dice) chance(p float64) bool { return d.Float64() < p }

func oneOf[T any](d dice, options ...T) T { return options[d.IntN(len(options))] }

// upTo draws a time from above 0 up to a limit, in tenths of a second where the limit allows.
func (d dice) upTo(limit time.Duration) time.Duration {
	const unit = 100 * time.Millisecond
	return min(limit, time.Duration(d.Int64N(int64(limit)+1)).Truncate(unit)+unit)
}

// seed draws one that survives JSON.
func (d dice) seed() int64 { return d.Int64N(1 << 53) }

// allows reports whether to take up a change. One that is known to do harm by itself is mostly left out, since
// that harm would hide anything else of its kind.
func (d dice) allows(c change) bool {
	alone := d.world.perfect(c)
	return !d.known.isEnough(declaredIn(alone)) || d.chance(0.1)
}

// fresh draws a play: its objects, its lags, its faults and their rates.
func (d dice) fresh() scenarios.Spec {
	spec := d.world.perfect()
	spec.Seed = d.seed()
	spec.Duration += d.upTo(spec.Duration).Truncate(time.Second)
	changes := d.workload(spec.Duration)
	for _, lag := range fault.Lags() {
		if d.chance(0.2) {
			changes = append(changes, d.lag(lag))
		}
	}
	for _, c := range d.misbehaviours() {
		if d.chance(0.1) {
			changes = append(changes, c)
		}
	}
	for range 1 + d.IntN(maxDrawnFaults) {
		if d.chance(0.7) {
			changes = append(changes, d.faultAtCalls())
		} else {
			changes = append(changes, with(d.faultAtMoment(spec.Duration)))
		}
	}
	for _, c := range changes {
		if d.allows(c) {
			c(&spec)
		}
	}
	return spec
}

// workload draws how the objects come and go.
func (d dice) workload(duration time.Duration) []change {
	changes := []change{withObjects(oneOf(d, 1, 1, 1, 2, severalObjects))}
	if d.chance(0.5) {
		lifetime := scenarios.Range{Max: duration, Tail: d.chance(0.3)}
		by := oneOf(d, scenarios.InBackground, scenarios.InBackground, scenarios.InForeground, scenarios.ByNamespace)
		if by == scenarios.ByNamespace && !d.world.can.Namespaces {
			by = scenarios.InBackground
		}
		changes = append(changes, func(spec *scenarios.Spec) { spec.Workload.DeleteAfter, spec.Workload.DeleteBy = lifetime, by })
	}
	return changes
}

// lag draws a range for a lag, within its bound.
func (d dice) lag(lag fault.Lag) change {
	bound := d.world.bound(lag)
	if bound == 0 {
		return func(*scenarios.Spec) {}
	}
	longest := oneOf(d, bound, d.upTo(bound))
	set := withLag(lag, oneOf(d, scenarios.Fixed(longest), scenarios.Between(0, longest), scenarios.Range{Max: longest, Tail: true}))
	return func(spec *scenarios.Spec) {
		// Reads that go backwards have taken up the bound already.
		if spec.Cloud.BackwardReads == 0 || (lag != fault.ReadDelay && lag != fault.ListDelay) {
			set(spec)
		}
	}
}

// misbehaviours draws each of the ways, other than lag, in which the cloud may be less than perfect.
func (d dice) misbehaviours() []change {
	w, rate := d.world, oneOf(d, 0.1, 0.3, 0.6)
	failing := func(lag fault.Lag, probability func(*scenarios.Cloud) *float64) change {
		slow := withLag(lag, scenarios.Between(0, w.bound(lag)))
		return func(spec *scenarios.Spec) {
			if w.bound(lag) > 0 {
				slow(spec)
				*probability(&spec.Cloud) = rate
			}
		}
	}
	return []change{
		failing(fault.CreateTime, func(c *scenarios.Cloud) *float64 { return &c.CreateFailure }),
		failing(fault.DeleteTime, func(c *scenarios.Cloud) *float64 { return &c.DeleteFailure }),
		failing(fault.UpdateTime, func(c *scenarios.Cloud) *float64 { return &c.UpdateFailure }),
		func(spec *scenarios.Spec) {
			room := w.bound(fault.ReadDelay) - spec.Cloud.ReadDelay.Max
			if room > 0 && spec.Cloud.ListDelay == nil {
				spec.Cloud.BackwardReads, spec.Cloud.BackwardWindow = rate, room
			}
		},
		func(spec *scenarios.Spec) { spec.Cloud.FalseNotFound = w.given.Cloud.FalseNotFound },
		func(spec *scenarios.Spec) { spec.Cloud.Throttle = w.given.Cloud.Throttle },
		func(spec *scenarios.Spec) {
			if w.can.Pages {
				spec.Cloud.PageSize = 1
			}
		},
	}
}

// faultAtCalls draws a fault that strikes some of the calls of one op, or of all.
func (d dice) faultAtCalls() change {
	step := oneOf(d, d.world.steps...)
	step.Place.Op = oneOf(d, step.Place.Op, step.Place.Op, history.CloudCreate, history.CloudUpdate, history.CloudDelete)
	f := d.faultAt(step)
	f.Op, f.Probability, f.Times = step.Place.Op, new(oneOf(d, 0.1, 0.3, 0.6)), 1+d.IntN(maxFirings)
	switch {
	case f.Kind == scenarios.Edit || (f.Kind == scenarios.Delete || f.Kind == scenarios.Replace) && !f.WholeSet:
		// Other objects than this one may be children, which the user leaves to the controller.
		f.Object = inject.ObjectFilter(step.Place.Object)
	case f.Kind != scenarios.MissedRead && d.chance(0.2):
		f.Op, f.Probability = "*", new(oneOf(d, 0.02, 0.1))
	}
	return with(f)
}

// faultAtMoment draws a fault that strikes at some time of a play.
func (d dice) faultAtMoment(duration time.Duration) scenarios.Fault {
	w := d.world
	length := scenarios.Fixed(d.upTo(aftermath))
	faults := []scenarios.Fault{
		{Kind: scenarios.Crash}, {Kind: scenarios.Stop}, {Kind: scenarios.WatchBreak, Expire: d.chance(0.5)},
		{Kind: scenarios.Outage, Op: oneOf[history.Op](d, "cloud.*", "kube.*"), For: length, Definite: d.chance(0.3)},
		{Kind: scenarios.Vanish}, {Kind: scenarios.Drift}, {Kind: scenarios.Foreign}, {Kind: scenarios.Hold, For: length},
		{Kind: scenarios.Restore, Status: oneOf(d, "", scenarios.StatusKept), Age: oneOf(d, 0, length.Max)},
	}
	if len(w.menu.UsersObjects) > 0 {
		object := oneOf(d, w.menu.UsersObjects...)
		for _, f := range []scenarios.Fault{{Kind: scenarios.Edit}, w.menu.UserFault(scenarios.Delete, object), w.menu.UserFault(scenarios.Replace, object)} {
			f.Object = inject.ObjectFilter(object)
			faults = append(faults, f)
		}
	}
	for _, annotation := range w.can.IDAnnotations {
		faults = append(faults, scenarios.Fault{Kind: scenarios.Rewrite, Annotation: annotation})
	}
	if w.menu.Lag > 0 {
		faults = append(faults, scenarios.Fault{Kind: scenarios.Pause, For: scenarios.Fixed(d.upTo(w.menu.Lag))})
	}
	if w.can.Clock {
		faults = append(faults, scenarios.Fault{Kind: scenarios.ClockStep, By: scenarios.Fixed(oneOf(d, clockStep, -clockStep))})
	}
	if w.can.ClearableHalts {
		faults = append(faults, scenarios.Fault{Kind: scenarios.ClearHalt})
	}
	f := oneOf(d, faults...)
	f.At = new(scenarios.Fixed(d.upTo(oneOf(d, w.steady, duration))))
	return f
}
