package shrink

import (
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/scenarios"
)

// An object that is isolated gets the name of the first copy. Random choices are made by an
// object's name, so they all change, and these two make up for that.
const (
	// isolationSeeds is how many seeds are tried, since the failure may have depended on those choices.
	isolationSeeds = 12
	// isolationSlack lengthens the chaos phase, since the object's calls may now come later.
	isolationSlack = 30 * time.Second
)

// hasSeveralSets reports whether the best spec has more than one copy of the objects, side by side or one after another.
func (s *shrinker) hasSeveralSets() bool {
	return s.best.Workload.Objects > 1 || s.best.Workload.ReplaceAfter.Min != scenarios.Never
}

// isolate tries a workload of only the failing object and those that were created with it, and reports whether that will do.
func (s *shrinker) isolate() bool {
	set, found := findSet(s.outcome.History, s.goal(&s.outcome).Object)
	if !found {
		return false
	}
	alone := set.specAlone(s.best, s.outcome.History)
	for range isolationSeeds {
		if s.try(alone) {
			return true
		}
		alone.Seed = (alone.Seed + 1) % (1 << 53) // Seeds stay below 2^53, to survive JSON.
	}
	return false
}

// A failingSet is the object that a failure is about, and the others that the workload created with it.
type failingSet struct {
	object history.Ref
	// firstCopyNames gives each of them the name that it has in the workload's first copy.
	firstCopyNames map[history.Ref]history.Ref
	createdAt      time.Duration
	// lifetime is how long after their creation the workload deleted them, or scenarios.Never.
	lifetime time.Duration
}

// findSet returns the set that an object belongs to, or false if the workload did not create that object.
func findSet(h history.History, object history.Ref) (failingSet, bool) {
	first := slices.IndexFunc(h.Events, func(e history.Event) bool { return e.Object != nil && e.Object.Ref == object })
	if first < 0 || h.Events[first].Object.Set == 0 {
		return failingSet{}, false
	}
	number := h.Events[first].Object.Set
	set := failingSet{object: object, firstCopyNames: map[history.Ref]history.Ref{}, createdAt: h.Events[first].At, lifetime: scenarios.Never}
	faultDeletedAt := time.Duration(-1)
	for _, e := range h.Events {
		if e.Phase == history.Settle {
			break
		}
		if e.Fault != nil && fault.Lookup(e.Fault.Kind).DeletesAsUser {
			faultDeletedAt = e.At
		}
		o := e.Object
		if o == nil || o.Set != number {
			continue
		}
		set.firstCopyNames[o.Ref] = history.Ref{Kind: o.Ref.Kind, Name: o.Original}
		deletedByWorkload := e.By == history.User && (o.Deleting || o.Gone) && e.At != faultDeletedAt
		if deletedByWorkload {
			set.lifetime = min(set.lifetime, e.At-set.createdAt)
		}
	}
	return set, true
}

// specAlone returns the spec in which only this set exists, from time zero, with the faults
// that affected it in the history and the lags that were drawn for it.
func (set failingSet) specAlone(spec scenarios.Spec, h history.History) scenarios.Spec {
	declared := spec.Faults
	spec = PinChoices(spec, h)
	spec.Faults = set.faultsAffecting(declared, h)
	spec.Duration += isolationSlack - set.createdAt
	spec.Workload = scenarios.Workload{
		Objects: 1, DeleteAfter: scenarios.Fixed(set.lifetime), ReplaceAfter: scenarios.Fixed(scenarios.Never), DeleteBy: spec.Workload.DeleteBy,
	}
	for _, lag := range fault.Lags() {
		drawn := slices.IndexFunc(h.Choices, func(c history.Choice) bool { return c.What == lag.Setting && c.Whom == set.object.Name })
		if drawn >= 0 {
			*inject.RangeOf(&spec, lag) = scenarios.Fixed(time.Duration(h.Choices[drawn].Value))
		}
	}
	return spec
}

// faultsAffecting returns a pinned fault for each firing that affected the set, with names and
// times as they will be when it is alone. A fault that hit the whole process, at a moment or
// during another object's call, moves to just after the set's latest call.
func (set failingSet) faultsAffecting(declared []scenarios.Fault, h history.History) []scenarios.Fault {
	var faults []scenarios.Fault
	var locator inject.Locator
	var latestCall *history.Place
	for _, e := range h.Events {
		if e.Call != nil {
			if place, ours := set.renamed(locator.Locate(e.Call)); ours {
				latestCall = &place
			}
		}
		if e.Fault == nil || e.At+e.Fault.For < set.createdAt {
			continue
		}
		f := pinFiring(declared[e.Fault.Index], e)
		if e.Fault.Call != nil {
			if place, ours := set.renamed(*e.Fault.Call); ours {
				faults = append(faults, inject.AtPlace(f, place))
				continue
			}
		}
		object, onOurObject := set.firstCopyNames[e.Fault.Object]
		switch {
		case inject.KindOf(f).Scope == fault.OnProcess && latestCall != nil:
			if inject.KindOf(f).Takes("when") {
				f.When = scenarios.After
			}
			faults = append(faults, inject.AtPlace(f, *latestCall))
		case e.Fault.Call == nil && (onOurObject || f.Object == ""):
			faults = append(faults, inject.AtMoment(f, max(0, e.At-set.createdAt), object))
		}
	}
	return faults
}

// renamed returns the place that a call will have when the set is alone. ours is false if the call was not made for the set.
func (set failingSet) renamed(place history.Place) (_ history.Place, ours bool) {
	place.Object, ours = set.firstCopyNames[place.Object]
	return place, ours
}
