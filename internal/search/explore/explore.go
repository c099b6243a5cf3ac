// Package explore lists the places at which to try a fault, so that a run can try them all
// instead of leaving it to chance.
package explore

import (
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/calls"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/internal/iteration"
	"github.com/soaksim/soaksim/internal/search/outline"
	"github.com/soaksim/soaksim/scenarios"
)

// A Menu says which faults make sense at which calls of one target.
type Menu struct {
	// Lag is how late a request lands, and how far behind a read is. With none, neither is tried.
	Lag time.Duration
	// UsersObjects are the objects that the workload creates. The user edits no others.
	UsersObjects []history.Ref
}

// At returns the faults to try at a call, without their triggers.
func (m Menu) At(place history.Place) []scenarios.Fault {
	faults := []scenarios.Fault{
		{Kind: scenarios.Crash, When: scenarios.Before},
		{Kind: scenarios.Crash, When: scenarios.After},
		{Kind: scenarios.Error},
		{Kind: scenarios.LoseReply},
		{Kind: scenarios.Stop, When: scenarios.Before},
	}
	if place.Object != (history.Ref{}) {
		faults = append(faults, m.UserFault(scenarios.Delete, place.Object), m.UserFault(scenarios.Replace, place.Object))
	}
	if slices.Contains(m.UsersObjects, place.Object) {
		faults = append(faults, scenarios.Fault{Kind: scenarios.Edit})
	}
	switch {
	case m.Lag == 0:
	case outline.IsCloudRead(place.Op):
		faults = append(faults, scenarios.Fault{Kind: scenarios.MissedRead, For: scenarios.Fixed(m.Lag)})
	case calls.IsCloudWrite(place.Op) || outline.IsKubeWrite(place.Op):
		faults = append(faults, scenarios.Fault{Kind: scenarios.LateRequest, For: scenarios.Fixed(m.Lag)})
	}
	return faults
}

// UserFault returns a delete or a replace that is set off for an object. It takes the object's whole set, unless
// the object is alone: a user who deleted only a parent, and then found its children stuck, would have no bug to report.
func (m Menu) UserFault(kind scenarios.FaultKind, object history.Ref) scenarios.Fault {
	f := scenarios.Fault{Kind: kind, WholeSet: !slices.Equal(m.UsersObjects, []history.Ref{object})}
	if f.WholeSet && kind == scenarios.Replace {
		// No user sees the last of several objects go, and makes them all again, before a cache that is in step has heard of it.
		f.For = scenarios.Fixed(time.Second)
	}
	return f
}

// A Next is a fault that could be added to those of a played iteration, and the state that it would lead to.
type Next struct {
	scenarios.Fault
	LeadsTo State
}

// NextFaults returns every fault that could be added to those of a played iteration: each of
// the menu's, at each call of the chaos phase that comes after the last call with a fault.
// Earlier calls are left out, so that each combination of faults is reached in just one order.
func (m Menu) NextFaults(h history.History, writes []iteration.Write) []Next {
	var faults []Next
	path := trailOf(h, writes, m.Lag)
	var locator inject.Locator
	// going holds the objects that have been deleted, to which the user does nothing more.
	going := map[history.Ref]bool{}
	for i, e := range h.Events {
		if e.Phase == history.Settle {
			break
		}
		if e.Object != nil {
			going[e.Object.Ref] = e.Object.Deleting || e.Object.Gone
		}
		if e.Fault != nil {
			// A request that lands late is in the history only from then on.
			faults = nil
		}
		if e.Call == nil {
			continue
		}
		place := locator.Locate(e.Call)
		if len(e.Call.Struck) > 0 {
			faults = nil
			continue
		}
		for _, f := range m.At(place) {
			if !going[place.Object] || !IsUserAction(f) {
				faults = append(faults, Next{Fault: inject.AtPlace(f, place), LeadsTo: path[i].after(f)})
			}
		}
	}
	return faults
}

// IsUserAction reports whether a fault is an edit, a delete or a replacement.
func IsUserAction(f scenarios.Fault) bool {
	return f.Kind == scenarios.Edit || inject.KindOf(f).DeletesAsUser
}
