package cloud

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
)

func (l *Ledger) update(by string, k fakecloud.Key, change func(*fakecloud.Resource) error) (fakecloud.Resource, error) {
	e, err := l.writable(k)
	if err != nil {
		return fakecloud.Resource{}, err
	}
	old := e.truth()
	draft := clone(old)
	if err := change(&draft); err != nil {
		return fakecloud.Resource{}, err
	}
	added := slices.DeleteFunc(slices.Clone(draft.Parents), func(p fakecloud.Key) bool { return slices.Contains(old.Parents, p) })
	if err := l.checkParents(added); err != nil {
		return fakecloud.Resource{}, err
	}
	if err := l.consult(k.Kind, old, &draft); err != nil {
		return fakecloud.Resource{}, err
	}
	next := *old
	next.Fields, next.Parents = cloneMap(draft.Fields), slices.Clone(draft.Parents)
	if l.config.Tags {
		next.Tags = cloneMap(draft.Tags)
	}
	if !maps.Equal(next.Fields, old.Fields) || !maps.Equal(next.Tags, old.Tags) || !slices.Equal(next.Parents, old.Parents) {
		l.store(by, e, &next, history.Updated)
	}
	return clone(&next), nil
}

func (l *Ledger) delete(by string, k fakecloud.Key, under []fakecloud.Key) error {
	e, err := l.writable(k)
	switch {
	case err != nil:
		return err
	case !e.isUnder(under):
		return refuse(fakecloud.NotFound, k)
	case e.truth().State == fakecloud.Deleting:
		return nil
	}
	if err := l.consult(k.Kind, e.truth(), nil); err != nil {
		return err
	}
	if child := e.dependant(); child != nil {
		return refuse(fakecloud.InUse, child.key)
	}
	if r := e.truth(); r.CloudMade && len(r.Parents) > 0 {
		return refuse(fakecloud.InUse, r.Parents[0])
	}
	takes := l.sim.Draw("cloud.deleteTime", e.whom, l.config.DeleteTime)
	fails := l.mishap("cloud.deleteFailure", e.whom, l.config.DeleteFailure)
	if takes == 0 && !fails {
		l.remove(by, e)
		return nil
	}
	l.setState(by, e, fakecloud.Deleting, history.Deleting)
	life := e.life
	l.later(takes, func() {
		switch {
		case e.truth() == nil || e.life != life:
		case fails:
			l.setState(history.Cloud, e, fakecloud.Ready, history.Restored)
		default:
			l.remove(history.Cloud, e)
		}
	})
	return nil
}

// isUnder reports whether an existing resource has all of these parents.
func (e *entry) isUnder(parents []fakecloud.Key) bool {
	return !slices.ContainsFunc(parents, func(p fakecloud.Key) bool { return !slices.Contains(e.truth().Parents, p) })
}

// dependant returns a child that keeps the resource from being deleted, or nil.
func (e *entry) dependant() *entry {
	for _, c := range e.children {
		if !c.truth().CloudMade {
			return c
		}
	}
	return nil
}

func (l *Ledger) setState(by string, e *entry, state fakecloud.State, change history.ResourceChange) {
	next := *e.truth()
	next.State = state
	l.store(by, e, &next, change)
}

func (l *Ledger) remove(by string, e *entry) {
	if !e.truth().CloudMade {
		l.kinds[e.key.Kind].count--
	}
	l.store(by, e, nil, history.Deleted)
	for _, companion := range slices.Clone(e.children) {
		l.remove(history.Cloud, companion)
	}
}

// CanVanish reports whether someone could delete the resource by hand.
func (l *Ledger) CanVanish(k fakecloud.Key) bool {
	e := l.find(k)
	return e.truth() != nil && !e.truth().CloudMade && e.dependant() == nil
}

// Vanish deletes a resource that CanVanish behind the controller's back.
func (l *Ledger) Vanish(k fakecloud.Key) { l.remove(history.Cloud, l.find(k)) }

// CanDrift reports whether the resource exists and has its kind's DriftField.
func (l *Ledger) CanDrift(k fakecloud.Key) bool {
	e := l.find(k)
	r := e.truth()
	// A second drift could flip a boolean back, so one that stands is left alone.
	if r == nil || r.CloudMade || r.State == fakecloud.Deleting || e.drift != "" {
		return false
	}
	_, ok := r.Fields[l.kinds[k.Kind].DriftField]
	return ok
}

// Drift changes a resource that CanDrift behind the controller's back.
func (l *Ledger) Drift(k fakecloud.Key) {
	e, field := l.find(k), l.kinds[k.Kind].DriftField
	next := clone(e.truth())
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
