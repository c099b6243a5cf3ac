package inject

import (
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/crossplane"
	"github.com/soaksim/soaksim/scenarios"
)

// A Locator gives each call of an iteration its Place: the filters and the count by which
// a fault can find that same call in another run. The zero value is ready to use.
type Locator struct {
	// counts holds how many calls have passed each combination of filters. Nth is zero in its keys.
	counts map[history.Place]int
}

// Locate counts a call and returns its Place. It must see every call, in order. A write is
// identified by the main annotation that it sets, so that its Place stays the same when the
// controller's other writes change.
func (l *Locator) Locate(call *history.Call) history.Place {
	if l.counts == nil {
		l.counts = map[history.Place]int{}
	}
	l.count(call, history.Ref{})
	if call.For != (history.Ref{}) {
		l.count(call, call.For)
	}
	place := history.Place{Op: call.Op, Object: call.For, Sets: crossplane.MainAnnotation(call.Sets), Action: call.Action}
	place.Nth = l.counts[place]
	return place
}

// count counts a call under one object filter: once with no annotation, and once for each that it sets.
// A call to the cloud sets none, and is counted among those of its action too.
func (l *Locator) count(call *history.Call, object history.Ref) {
	l.counts[history.Place{Op: call.Op, Object: object}]++
	if call.Action != "" {
		l.counts[history.Place{Op: call.Op, Object: object, Action: call.Action}]++
	}
	for _, annotation := range call.Sets {
		l.counts[history.Place{Op: call.Op, Object: object, Sets: annotation}]++
	}
}

// AtPlace returns a copy of a fault that fires at just one call: the one at this Place.
func AtPlace(f scenarios.Fault, place history.Place) scenarios.Fault {
	f = withoutTrigger(f)
	f.Op = place.Op
	f.Object = ObjectFilter(place.Object)
	f.Sets = place.Sets
	f.Action = place.Action
	f.Nth = place.Nth
	return f
}

// AtMoment returns a copy of a fault that fires just once, at a time. It then acts on the
// given object, unless that is the zero Ref.
func AtMoment(f scenarios.Fault, at time.Duration, object history.Ref) scenarios.Fault {
	f = withoutTrigger(f)
	f.At = new(scenarios.Fixed(at))
	f.Object = ObjectFilter(object)
	return f
}

// withoutTrigger clears the fields that say at what times, and how often, a fault fires.
func withoutTrigger(f scenarios.Fault) scenarios.Fault {
	f.At = nil
	f.Every = nil
	f.Probability = nil
	f.Times = 0
	return f
}

// ObjectFilter returns the value of a fault's "object" field that selects an object.
func ObjectFilter(ref history.Ref) string {
	if ref.Kind == "" {
		return ref.Name
	}
	return ref.Kind + "/" + ref.Name
}
