package shrink

import (
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/scenarios"
)

// AtPlace returns a fault that strikes just the call at a place.
func AtPlace(f scenarios.Fault, place history.Place) scenarios.Fault {
	f.Op, f.Sets, f.Object, f.Nth = place.Op, place.Sets, filter(place.Object), place.Nth
	f.At, f.Every, f.Probability, f.Times = nil, nil, nil, 0
	return f
}

func filter(ref history.Ref) string {
	if ref.Kind == "" {
		return ref.Name
	}
	return ref.Kind + "/" + ref.Name
}

// pin replaces a spec's faults by their firings in a history, and its swarm by
// the switches that the seed chose.
func pin(spec scenarios.Spec, h history.History) scenarios.Spec {
	declared := spec.Faults
	spec.Faults = nil
	for _, e := range h.Events {
		if e.Fault != nil {
			spec.Faults = append(spec.Faults, firing(declared[e.Fault.Index], e))
		}
	}
	spec.Swarm = false
	for _, c := range h.Choices {
		if lag := lagOf(&spec.Cloud, c.Whom); c.What == "swarm" && c.Value == 1 && lag != nil {
			*lag = scenarios.Range{}
		}
	}
	return spec
}

// firing returns the fault that fires just as a declared one did in an event.
func firing(f scenarios.Fault, e history.Event) scenarios.Fault {
	if f.Kind == scenarios.ClockStep {
		f.By = scenarios.Fixed(e.Fault.For)
	} else {
		f.For = scenarios.Fixed(e.Fault.For)
	}
	if e.Fault.Call != nil {
		return AtPlace(f, *e.Fault.Call)
	}
	f.At, f.Object = new(scenarios.Fixed(e.At)), filter(e.Fault.Object)
	f.Every, f.Probability, f.Times = nil, nil, 0
	return f
}

// lags are the settings that the cloud draws a delay from.
var lags = []string{"cloud.readDelay", "cloud.listDelay", "cloud.writeDelay", "cloud.createTime", "cloud.deleteTime"}

// lagOf returns a setting of c, unshared so that it may be changed, or nil.
func lagOf(c *scenarios.Cloud, setting string) *scenarios.Range {
	if c.ListDelay != nil {
		c.ListDelay = new(*c.ListDelay)
	}
	return map[string]*scenarios.Range{
		"cloud.readDelay": &c.ReadDelay, "cloud.listDelay": c.ListDelay, "cloud.writeDelay": &c.WriteDelay,
		"cloud.createTime": &c.CreateTime, "cloud.deleteTime": &c.DeleteTime,
	}[setting]
}
