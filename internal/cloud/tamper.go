package cloud

import (
	"strconv"
	"strings"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
)

// These methods are for faults that change resources behind the controller's back.

// CanVanish reports whether someone could delete the resource by hand.
func (l *Ledger) CanVanish(k fakecloud.Key) bool {
	e := l.find(k)
	return e.current() != nil && !e.current().CloudMade && l.blockingChild(e) == nil
}

// Vanish deletes a resource for which CanVanish is true. Those that use it then count as drifted.
func (l *Ledger) Vanish(k fakecloud.Key) {
	l.remove(history.Cloud, l.find(k))
	for _, user := range l.usersOf(k) {
		user.vanished = append(user.vanished, k)
		l.recordChange(history.Cloud, user, history.Updated)
	}
}

// CanDrift reports whether the resource exists and has its kind's DriftField.
func (l *Ledger) CanDrift(k fakecloud.Key) bool {
	e := l.find(k)
	r := e.current()
	// A second drift could flip a boolean back, so one that stands is left alone.
	if r == nil || r.CloudMade || r.State == fakecloud.Deleting || e.drift != "" {
		return false
	}
	_, ok := r.Fields[l.kinds[k.Kind].DriftField]
	return ok
}

// Drift changes the DriftField of a resource for which CanDrift is true.
func (l *Ledger) Drift(k fakecloud.Key) {
	e := l.find(k)
	field := l.kinds[k.Kind].DriftField
	next := clone(e.current())
	e.drift = otherValue(next.Fields[field])
	next.Fields[field] = e.drift
	l.store(history.Cloud, e, &next, history.Updated)
}

// otherValue returns a different value of the same type, be it plain text or JSON.
func otherValue(v string) string {
	if n, err := strconv.ParseFloat(v, 64); err == nil {
		return strconv.FormatFloat(n+1, 'f', -1, 64)
	}
	switch {
	case v == "true" || v == "false":
		return strconv.FormatBool(v == "false")
	case len(v) > 1 && strings.HasPrefix(v, `"`) && strings.HasSuffix(v, `"`):
		return v[:len(v)-1] + `-drifted"`
	}
	return v + "-drifted"
}
