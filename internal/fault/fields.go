package fault

import "slices"

// commonFields are the fields that a fault of any kind takes in a scenario.
var commonFields = []string{"kind", "probability", "times"}

// triggerFields are the fields that come with each trigger.
var triggerFields = map[Trigger][]string{
	CallOrMoment: {"op", "action", "sets", "object", "nth", "when", "at", "every"},
	CallOnly:     {"op", "action", "sets", "object", "nth"},
	MomentOnly:   {"at", "every"},
}

// Takes reports whether a scenario may give a field to a fault of this kind.
func (k *Kind) Takes(field string) bool {
	return slices.Contains(commonFields, field) || slices.Contains(triggerFields[k.Trigger], field) ||
		slices.Contains(k.Required, field) || slices.Contains(k.Optional, field) ||
		(field == "object" && k.Scope == OnObject)
}

// Needs returns the fields that a scenario must give to a fault of this kind.
func (k *Kind) Needs() []string {
	switch k.Trigger {
	case CallOnly:
		return append([]string{"op"}, k.Required...)
	case MomentOnly:
		return append([]string{"at"}, k.Required...)
	default:
		return k.Required
	}
}

// LengthField returns the field from which the Length of each firing is drawn: "by" for
// a kind that takes it, and otherwise "for".
func (k *Kind) LengthField() string {
	if k.Takes("by") {
		return "by"
	}
	return "for"
}
