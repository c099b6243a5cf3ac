// Package explore lists the places at which to try a fault, so that a run can try them all
// instead of leaving it to chance.
package explore

import (
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/scenarios"
)

// triedFaults are the faults that are tried at each call.
var triedFaults = []scenarios.Fault{
	{Kind: scenarios.Crash, When: scenarios.Before},
	{Kind: scenarios.Crash, When: scenarios.After},
	{Kind: scenarios.Error},
	{Kind: scenarios.LoseReply},
}

// NextFaults returns every fault that could be added to those of a played iteration: each of
// the tried kinds, at each call of the chaos phase that comes after the last call with a fault.
// Earlier calls are left out, so that each combination of faults is reached in just one order.
func NextFaults(h history.History) []scenarios.Fault {
	var faults []scenarios.Fault
	var locator inject.Locator
	for _, e := range h.Events {
		if e.Phase == history.Settle {
			break
		}
		if e.Call == nil {
			continue
		}
		place := locator.Locate(e.Call)
		if len(e.Call.Struck) > 0 {
			faults = nil
			continue
		}
		for _, f := range triedFaults {
			faults = append(faults, inject.AtPlace(f, place))
		}
	}
	return faults
}
