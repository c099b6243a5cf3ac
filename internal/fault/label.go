package fault

import "strings"

// Label returns the words by which the history marks a call that set off a fault of
// this kind, such as "lose-reply" or "crash after".
func (k *Kind) Label(s Settings) string {
	switch {
	case s.As != "":
		return k.Name + " as " + s.As
	case !k.Takes("when"):
		return k.Name
	case s.Before:
		return k.Name + " before"
	default:
		return k.Name + " after"
	}
}

// AffectsEveryObject reports whether the fault behind a Label concerns all that a process
// works on, and not just the object whose call set it off. It is false for an unknown kind.
func AffectsEveryObject(label string) bool {
	return hasScope(label, OnProcess) || hasScope(label, OnWatches)
}

// LeavesCallAlone reports whether the fault behind a Label was only set off by its call, whose reply came as it would have.
func LeavesCallAlone(label string) bool {
	return hasScope(label, OnObject) || hasScope(label, OnWatches)
}

func hasScope(label string, scope Scope) bool {
	name, _, _ := strings.Cut(label, " ")
	kind := Lookup(name)
	return kind != nil && kind.Scope == scope
}
