// Package fault describes every kind of fault and of lag.
//
// Each kind of fault has one file, kind_NAME.go, which registers a [Kind]: the fields
// that it takes in a scenario, what it reaches, and what it does. The scenario reader,
// the injector, the shrinker and the stories of failures all work from these
// descriptors, and name no kind themselves. CONTRIBUTING.md shows how to add one.
package fault

import (
	"maps"
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/sim"
)

// A Kind describes one kind of fault. It has exactly one of AffectCall and Plan.
type Kind struct {
	// Name is how a scenario spells the kind, such as "lose-reply".
	Name    string
	Trigger Trigger
	Scope   Scope
	// Required and Optional name the kind's own fields in a scenario. The fields that
	// every fault takes, and those that come with its Trigger, need not be listed.
	Required, Optional []string
	// Validate, if set, returns what is wrong with a fault beyond missing and surplus
	// fields. It gets the fields that the scenario gave, by name, each as text.
	Validate func(given map[string]string) []Problem

	// AffectCall is for a fault that is nothing but a change to the call that triggers it.
	// It adds to the call's effect, or returns false if it does not apply to this call.
	AffectCall func(w World, f Firing, effect *sim.FaultEffect) bool
	// Plan is for every other fault. It chooses what to act on and changes nothing yet.
	// It returns nil if there is nothing to act on, and the fault then does not fire.
	Plan func(w World, f Firing) *Action

	// KillsCaller is set if the fault kills the process that made the triggering call.
	// With "when: before", that call is then recorded as having had no effect.
	KillsCaller bool
	// DeletesAsUser is set if the fault deletes an object in the user's name, so that
	// the shrinker does not take that for the workload's own delete.
	DeletesAsUser bool
	// NeedsClock is set if the fault reaches only a controller that reads the clock it is given.
	NeedsClock bool
	// NeedsOldVersions is set if the fault calls Object.VersionAt. Only then are old versions kept.
	NeedsOldVersions bool
}

// A Trigger says what can set a fault off.
type Trigger int

// The triggers.
const (
	// CallOrMoment lets each fault in a scenario choose, by giving either "op" or "at".
	CallOrMoment Trigger = iota
	// CallOnly needs "op", the calls that set the fault off.
	CallOnly
	// MomentOnly needs "at", the time at which it fires.
	MomentOnly
)

// A Scope says what a fault acts on.
type Scope int

// The scopes.
const (
	// OnCalls only delays or fails calls. Such a fault needs no World, and so also works in real time.
	OnCalls Scope = iota
	// OnProcess acts on a controller process as a whole.
	OnProcess
	// OnWatches acts on the watches that feed the caches of a controller process.
	OnWatches
	// OnObject acts on one object, or on its cloud resource. A scenario can name that object.
	OnObject
	// OnCluster acts on the API server's contents in some other way.
	OnCluster
)

// Settings are the fields of a fault in a scenario that say what it does, as opposed to
// when it fires. scenarios.Fault documents each.
type Settings struct {
	Op     history.Op
	Object string
	// Before is set by "when: before".
	Before                     bool
	Definite, Expire, Careless bool
	WholeSet                   bool
	Annotation, Field, Value   string
	As, Status                 string
	Age                        time.Duration
}

// A Firing is one occasion on which a fault is set off.
type Firing struct {
	Settings
	// Key identifies the fault within its scenario. Start the name of each random choice with it.
	Key string
	// Call is the call that set the fault off, and Caller the name of the process that made
	// it. Both are empty if a moment did.
	Call   *history.Call
	Caller string
	// Length is drawn from the field that Kind.LengthField names.
	Length time.Duration
}

// An Action is what one firing is going to do.
type Action struct {
	// Do carries it out. By then the thing that it acts on may be gone.
	Do func()
	// Object is the object that it acts on, if there is just one.
	Object history.Ref
	// Outage, if set, makes the calls that match it fail for the firing's Length. Do may then be nil.
	Outage history.Op
}

// A Problem is a mistake in a fault of a scenario.
type Problem struct {
	// Field is the field to point at, or "" for the fault as a whole.
	Field   string
	Message string
}

var kinds = map[string]*Kind{}

// register adds a kind. Each kind's file calls it from its init function.
func register(kind Kind) {
	if kinds[kind.Name] != nil || (kind.AffectCall == nil) == (kind.Plan == nil) {
		panic("fault: the kind " + kind.Name + " needs a name of its own, and exactly one of AffectCall and Plan")
	}
	if kind.AffectCall != nil && kind.Trigger != CallOnly {
		panic("fault: the kind " + kind.Name + " has AffectCall, so its Trigger must be CallOnly")
	}
	kinds[kind.Name] = &kind
}

// Lookup returns the kind of this name, or nil if there is none.
func Lookup(name string) *Kind { return kinds[name] }

// Names returns the name of every kind, sorted.
func Names() []string { return slices.Sorted(maps.Keys(kinds)) }
