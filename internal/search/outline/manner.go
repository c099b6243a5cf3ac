package outline

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/calls"
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/result"
)

// A Manner tells apart violations of one finding that come from different mistakes. It is empty for the
// usual one: a leak whose ID was never stored, or an object that is stuck before it is ready.
type Manner string

// The manners.
const (
	// Forgotten is a leak whose object once had its ID, and lost it.
	Forgotten Manner = "forgotten"
	// LeftBehind is a leak whose object had its ID to the end or tried to delete it as it went, or an object that stays when the user's have gone.
	LeftBehind Manner = "left-behind"
	// Deleting is an object that was deleted, and never went.
	Deleting Manner = "deleting"
	// NotItsOwn is the deletion of a resource that no object has ever had.
	NotItsOwn Manner = "not-its-own"
)

// minRepeats is how often a call must be refused, with the faults over, to count as a rut.
const minRepeats = 3

// withDigit matches a word that may be an ID or a time.
var withDigit = regexp.MustCompile(`\S*\d\S*`)

// endings follow the calls to the cloud, to tell how each violation came about.
type endings struct {
	// triedToDelete holds the IDs that the controller has asked the cloud to delete, for an object that was being deleted.
	triedToDelete map[string]bool
	// refusals counts, for each object, the refusals of each call while the world was settling.
	refusals   map[history.Ref]map[string]int
	chaosUntil time.Duration
}

func newEndings() *endings {
	return &endings{triedToDelete: map[string]bool{}, refusals: map[history.Ref]map[string]int{}}
}

func (n *endings) add(now *state.State, e *history.Event) {
	if e.Phase == history.Settle {
		n.chaosUntil = e.At
	}
	call := e.Call
	if call == nil || !call.Op.IsCloud() {
		return
	}
	if o := now.Object(call.For); call.Op == history.CloudDelete && o != nil && o.Deleting {
		n.triedToDelete[call.Name] = true
	}
	if now.Phase != history.Chaos && call.Outcome != history.OK && call.Outcome != history.NoEffect {
		if n.refusals[call.For] == nil {
			n.refusals[call.For] = map[string]int{}
		}
		n.refusals[call.For][calls.Label(call)+" "+call.Kind+" "+call.Outcome]++
	}
}

// rutOf returns the rut of a violation. If the cloud keeps refusing several calls, it names them all. If it refuses none, the rut
// is the error that the controller still reports long after the faults have ended, less the IDs in it.
func (n *endings) rutOf(v result.Violation) string {
	if v.Finding != result.Stuck {
		return ""
	}
	var calls []string
	for call, count := range n.refusals[v.Object] {
		if count >= minRepeats {
			calls = append(calls, call)
		}
	}
	if len(calls) == 0 && v.LastError.At > (n.chaosUntil+v.At)/2 {
		return withDigit.ReplaceAllString(v.LastError.Text, "")
	}
	slices.Sort(calls)
	return strings.Join(calls, ", ")
}

// mannerOf returns the manner of a violation, given the state at the end of its history.
func (n *endings) mannerOf(end *state.State, v result.Violation) Manner {
	r, o := end.Resource(v.Kind, v.ID), end.Object(v.Object)
	switch {
	case v.Finding == result.Leak && n.triedToDelete[v.ID]:
		return LeftBehind
	case v.Finding == result.Leak && r != nil && r.Owner != nil:
		return mannerOfLeak(r)
	case v.Finding == result.WrongDelete && r != nil && r.Preexisting && r.Owner == nil:
		return NotItsOwn
	case v.Finding == result.Stuck && o != nil:
		return mannerOfStuck(end, o, v)
	}
	return ""
}

func mannerOfLeak(r *state.Resource) Manner {
	records := func(v state.Version[history.Object]) bool { return slices.Contains(v.State.IDs, r.ID) }
	versions := r.Owner.Versions
	first := slices.IndexFunc(versions, records)
	if first < 0 {
		return ""
	}
	// A restore takes an object away that nobody has deleted.
	loses := func(v state.Version[history.Object]) bool { return !records(v) && !v.State.Deleting && !v.State.Gone }
	if slices.ContainsFunc(versions[first:], loses) {
		return Forgotten
	}
	return LeftBehind
}

func mannerOfStuck(end *state.State, o *state.Object, v result.Violation) Manner {
	switch {
	case slices.ContainsFunc(o.Versions, func(then state.Version[history.Object]) bool { return then.State.Deleting && then.At < v.At }) && !o.Gone:
		return Deleting
	case v.At == end.Now && !o.Gone:
		return LeftBehind
	}
	return ""
}
