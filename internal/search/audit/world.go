package audit

import (
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/internal/search/explore"
	"github.com/soaksim/soaksim/internal/search/outline"
	"github.com/soaksim/soaksim/scenarios"
)

const (
	// aftermath is how long chaos goes on after the last thing of note. It has room for a restart, and for a poll once a minute.
	aftermath = 70 * time.Second
	// longestWaitForReady bounds the plays of a controller that is slow to get its objects ready.
	longestWaitForReady = 15 * time.Minute
	// anyAge is how far behind a read is that misses a resource however old it is.
	anyAge = 24 * time.Hour
)

// A world is what an audit knows of its target and its cloud, from which it makes plays.
type world struct {
	// given is the scenario that gives the bounds.
	given scenarios.Spec
	can   Abilities
	menu  explore.Menu
	// steady is a time by which the objects are ready, if nothing goes wrong.
	steady time.Duration
	// steps are the calls of a play in which nothing goes wrong.
	steps []outline.Step
}

func newWorld(given scenarios.Spec, can Abilities) world {
	return world{given: given, can: can, menu: explore.Menu{Lag: explore.GeneralBound(given)}, steady: 10 * time.Second}
}

// learn takes in the outline of a play in which nothing went wrong.
func (w *world) learn(calm outline.Outline) {
	w.menu.UsersObjects = calm.UsersObjects
	w.steady += min(calm.ReadyAt, longestWaitForReady).Truncate(10 * time.Second)
	w.steps = calm.Steps
}

// perfect returns a play in which nothing goes wrong, with the changes applied. The scenario's settings stay, as do
// the features of its cloud.
func (w *world) perfect(changes ...change) scenarios.Spec {
	spec := scenarios.New("audit")
	spec.Iterations, spec.Duration = 1, w.steady+aftermath
	spec.Controller, spec.Checks, spec.Settle, spec.Kube.Latency = w.given.Controller, w.given.Checks, w.given.Settle, w.given.Kube.Latency
	from, to := w.given.Cloud, &spec.Cloud
	to.IDs, to.UniqueNames, to.Tags, to.Latency, to.OperationLifetime = from.IDs, from.UniqueNames, from.Tags, from.Latency, from.OperationLifetime
	to.Tokens, to.TokenLifetime, to.SpentTokens = from.Tokens, from.TokenLifetime, from.SpentTokens
	for _, apply := range changes {
		apply(&spec)
	}
	return spec
}

// bound returns the longest that a lag may be. It is 0 for one that the cloud does not have.
func (w *world) bound(lag fault.Lag) time.Duration {
	if (lag == fault.UpdateTime || lag == fault.OperationDelay) && !w.can.Operations {
		return 0
	}
	if (lag == fault.CreateTime || lag == fault.DeleteTime) && w.can.Immediate {
		return 0
	}
	return explore.Bound(w.given, lag)
}

// keepWithinBounds shortens the missed reads of a play, so that no read is further behind than the bound, although other
// lags add to them. It drops those for which no room is left.
func (w *world) keepWithinBounds(spec scenarios.Spec) scenarios.Spec {
	behind := spec.Cloud.ReadDelay.Max
	if spec.Cloud.ListDelay != nil {
		behind = max(behind, spec.Cloud.ListDelay.Max)
	}
	if spec.Cloud.BackwardReads > 0 {
		behind += spec.Cloud.BackwardWindow
	}
	room := w.bound(fault.ReadDelay) - behind
	var faults []scenarios.Fault
	for _, f := range spec.Faults {
		if f.Kind == scenarios.MissedRead && f.For.Max != anyAge {
			if room <= 0 {
				continue
			}
			f.For = scenarios.Fixed(min(f.For.Max, room))
		}
		faults = append(faults, f)
	}
	spec.Faults = faults
	return spec
}

// A change makes a play differ from the perfect one.
type change func(*scenarios.Spec)

// with adds faults.
func with(faults ...scenarios.Fault) change {
	return func(spec *scenarios.Spec) { spec.Faults = slices.Concat(spec.Faults, faults) }
}

// withLag sets a lag, and lengthens the play so that a few such waits fit.
func withLag(lag fault.Lag, r scenarios.Range) change {
	return func(spec *scenarios.Spec) {
		if lag == fault.ListDelay {
			spec.Cloud.ListDelay = &r
		}
		*inject.RangeOf(spec, lag) = r
		spec.Duration += r.Max
	}
}

func withObjects(copies int) change {
	return func(spec *scenarios.Spec) { spec.Workload.Objects = copies }
}

func lasting(d time.Duration) change { return func(spec *scenarios.Spec) { spec.Duration = d } }
func seeded(seed int) change         { return func(spec *scenarios.Spec) { spec.Seed = int64(seed) } }

// deletedAfter has the user delete the objects during the chaos phase.
func deletedAfter(d time.Duration, by scenarios.Deletion) change {
	return func(spec *scenarios.Spec) { spec.Workload.DeleteAfter, spec.Workload.DeleteBy = scenarios.Fixed(d), by }
}

// whenSteady returns a fault that fires once the objects are ready. It acts on the given object, unless that is the zero Ref.
func (w *world) whenSteady(f scenarios.Fault, object history.Ref) scenarios.Fault {
	return inject.AtMoment(f, w.steady, object)
}
