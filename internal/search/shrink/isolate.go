package shrink

import (
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/scenarios"
)

// Choices are keyed by an object's name, which it loses when it is isolated.
const (
	// reseeds is how many seeds it gets, since the failure may have needed their luck.
	reseeds = 12
	// slack lengthens the chaos phase, since its calls may now come later.
	slack = 30 * time.Second
)

// isolate tries the set of the failure's object alone, as the first and only one.
func (s *shrinker) isolate() bool {
	if w := s.spec.Workload; w.Objects == 1 && w.ReplaceAfter.Min == scenarios.Never {
		return true
	}
	alone, ok := focus(s.spec, s.out.History, s.out.Shows(s.finding).Object)
	for range reseeds {
		if !ok || s.try(alone) {
			return ok
		}
		alone.Seed = (alone.Seed + 1) % (1 << 53)
	}
	return false
}

// A victim is the set of objects that a failure concerns.
type victim struct {
	// original gives each object its name in the first set.
	original map[history.Ref]history.Ref
	created  time.Duration
	lifetime time.Duration
}

func findVictim(h history.History, ref history.Ref) (victim, bool) {
	at := slices.IndexFunc(h.Events, func(e history.Event) bool { return e.Object != nil && e.Object.Ref == ref })
	if at < 0 || h.Events[at].Object.Set == 0 {
		return victim{}, false
	}
	v := victim{original: map[history.Ref]history.Ref{}, created: h.Events[at].At, lifetime: scenarios.Never}
	struck := time.Duration(-1)
	for _, e := range h.Events {
		switch o := e.Object; {
		case e.Phase == history.Settle:
			return v, true
		case e.Fault != nil && e.Fault.Kind == string(scenarios.Delete):
			struck = e.At
		case o != nil && o.Set == h.Events[at].Object.Set:
			v.original[o.Ref] = history.Ref{Kind: o.Ref.Kind, Name: o.Original}
			if e.By == history.User && (o.Deleting || o.Gone) && e.At != struck {
				v.lifetime = min(v.lifetime, e.At-v.created)
			}
		}
	}
	return v, true
}

// focus returns the spec in which only the object's set exists, from time zero,
// with the faults that touched it and the lags that it drew.
func focus(spec scenarios.Spec, h history.History, ref history.Ref) (scenarios.Spec, bool) {
	v, ok := findVictim(h, ref)
	if !ok {
		return spec, false
	}
	declared := spec.Faults
	spec = pin(spec, h)
	spec.Faults = v.faults(declared, h)
	spec.Duration += slack - v.created
	spec.Workload = scenarios.Workload{Objects: 1, DeleteAfter: scenarios.Fixed(v.lifetime), ReplaceAfter: scenarios.Fixed(scenarios.Never)}
	for _, setting := range lags {
		drawn := slices.IndexFunc(h.Choices, func(c history.Choice) bool { return c.What == setting && c.Whom == ref.Name })
		if drawn >= 0 {
			*lagOf(&spec.Cloud, setting) = scenarios.Fixed(time.Duration(h.Choices[drawn].Value))
		}
	}
	return spec, true
}

// faults returns the firings that concern the victim. One that struck its
// process during another object's call moves to after the victim's last call.
func (v victim) faults(declared []scenarios.Fault, h history.History) []scenarios.Fault {
	var faults []scenarios.Fault
	var locator inject.Locator
	var last *history.Place
	for _, e := range h.Events {
		if e.Call != nil {
			if place, ours := v.place(locator.Locate(e.Call)); ours {
				last = &place
			}
		}
		if e.Fault == nil || e.At+e.Fault.For < v.created {
			continue
		}
		f := firing(declared[e.Fault.Index], e)
		onProcess := slices.Contains([]scenarios.FaultKind{scenarios.Crash, scenarios.Stop, scenarios.Pause, scenarios.ClockStep}, f.Kind)
		if e.Fault.Call != nil {
			if place, ours := v.place(*e.Fault.Call); ours {
				faults = append(faults, AtPlace(f, place))
				continue
			}
		}
		switch original, ours := v.original[e.Fault.Object]; {
		case onProcess && last != nil:
			f.When = scenarios.After
			faults = append(faults, AtPlace(f, *last))
		case e.Fault.Call == nil && (ours || f.Object == ""):
			f.At, f.Object = new(scenarios.Fixed(max(0, e.At-v.created))), filter(original)
			faults = append(faults, f)
		}
	}
	return faults
}

func (v victim) place(p history.Place) (_ history.Place, ours bool) {
	p.Object, ours = v.original[p.Object]
	return p, ours
}
