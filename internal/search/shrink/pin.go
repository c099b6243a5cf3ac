package shrink

import (
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/scenarios"
)

// PinChoices returns a spec that leaves no fault to chance. Each firing in the history becomes
// a fault of its own, which can be dropped by itself, and the lags that a swarm switched off are zero.
func PinChoices(spec scenarios.Spec, h history.History) scenarios.Spec {
	declared := spec.Faults
	spec.Faults = nil
	for _, e := range h.Events {
		if e.Fault != nil {
			spec.Faults = append(spec.Faults, pinFiring(declared[e.Fault.Index], e))
		}
	}
	spec.Swarm = false
	for _, lag := range fault.Lags() {
		if inject.WasSwitchedOff(h, lag) {
			inject.SwitchOff(&spec, lag)
		}
	}
	return spec
}

// pinFiring returns a fault that fires just once, exactly as a declared fault did in this event.
func pinFiring(declared scenarios.Fault, e history.Event) scenarios.Fault {
	*inject.LengthOf(&declared) = scenarios.Fixed(e.Fault.For)
	if e.Fault.Call != nil {
		return inject.AtPlace(declared, *e.Fault.Call)
	}
	return inject.AtMoment(declared, e.At, e.Fault.Object)
}
