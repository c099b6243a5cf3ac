package cloud

import (
	"errors"
	"fmt"
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/fault/inject"
)

// AddExisting adds a resource that was there before the controller. Its Name is its ID. A leftover
// is one that the controller may collect.
func (l *Ledger) AddExisting(r fakecloud.CreateRequest, leftover bool) error {
	s := l.kinds[r.Kind]
	switch {
	case s == nil:
		return fmt.Errorf("the existing resource %q is of the undeclared kind %q", r.Name, r.Kind)
	case r.Name == "" || s.byID[r.Name] != nil:
		return fmt.Errorf("each existing %s needs a Name of its own, which is its ID", r.Kind)
	}
	if err := errors.Join(l.checkParents(r.Parents), l.checkCompanions(r)); err != nil {
		return fmt.Errorf("the existing resource %q: %w", r.Name, err)
	}
	l.entryFor(fakecloud.Key{Kind: r.Kind, ID: r.Name}).leftover = leftover
	l.addCompanions(l.add(history.Cloud, r.Name, l.newResource(r.Name, r, fakecloud.Ready)), r.Companions)
	return nil
}

// create serves a create call. choiceKey is the subject of the random choices about the new resource, such
// as its ID and its lags.
func (l *Ledger) create(by, choiceKey string, r fakecloud.CreateRequest) (fakecloud.Resource, error) {
	if first, known, err := l.answerKnownToken(r); known {
		return first, err
	}
	if err := l.checkCreate(r); err != nil {
		return fakecloud.Resource{}, err
	}
	admitted, err := l.runAdmitOnCreate(r)
	if err != nil {
		return fakecloud.Resource{}, err
	}
	id := r.Name
	if !l.kinds[r.Kind].NamedIDs {
		id = l.newID(r.Kind, choiceKey)
	}
	duration := inject.DrawLag(l.sim, fault.CreateTime, choiceKey, l.config.CreateTime)
	fails := l.randomFailure("cloud.createFailure", choiceKey, l.config.CreateFailure)
	state := fakecloud.Ready
	if duration > 0 || fails {
		state = fakecloud.Creating
	}

	made := l.newResource(id, admitted, state)
	if field := l.kinds[r.Kind].SecretField; field != "" && made.Fields[field] == "" {
		made.Fields[field] = fmt.Sprintf("secret-%016x", l.sim.Bits("cloud.secret", choiceKey))
	}
	e := l.add(by, choiceKey, made)
	e.writableAt = l.sim.Now() + inject.DrawLag(l.sim, fault.WriteDelay, choiceKey, l.config.WriteDelay)
	l.busyUntil = max(l.busyUntil, e.writableAt)
	l.rememberToken(r, e)
	l.addCompanions(e, r.Companions)
	if state == fakecloud.Creating {
		incarnation := e.incarnation
		l.afterOperation(duration, func() { l.finishCreate(e, incarnation, fails) })
	}
	return clone(e.current()), nil
}

// checkCreate refuses a create over its name, the quota or its parents.
func (l *Ledger) checkCreate(r fakecloud.CreateRequest) error {
	s := l.kinds[r.Kind]
	if err := l.checkCompanions(r); err != nil {
		return err
	}
	if s.NamedIDs && r.Name == "" {
		return unsupported("callers choose the IDs in this cloud, but a create of a %s gave no name", r.Kind)
	}
	if holder := l.nameHolder(r); holder != nil {
		if holder.isUnder(r.Parents) {
			return refusal(fakecloud.AlreadyExists, holder.key)
		}
		if err := l.checkParents(r.Parents); err != nil {
			return err
		}
		// Many clouds would make a second resource, so a refusal could hide a leak.
		return unsupported("the %s name %q is in use under another parent, and this cloud has no names that are unique only within a parent", r.Kind, r.Name)
	}
	if l.config.Quota > 0 && s.count >= l.config.Quota {
		return refusal(fakecloud.QuotaExceeded, fakecloud.Key{Kind: r.Kind})
	}
	return l.checkParents(r.Parents)
}

// nameHolder returns the resource that has taken a request's name, or nil.
func (l *Ledger) nameHolder(r fakecloud.CreateRequest) *entry {
	s := l.kinds[r.Kind]
	switch {
	case s.NamedIDs && s.byID[r.Name].current() != nil:
		return s.byID[r.Name]
	case !s.NamedIDs && s.UniqueNames && r.Name != "":
		for _, e := range s.listed {
			if t := e.current(); t != nil && t.Name == r.Name {
				return e
			}
		}
	}
	return nil
}

// checkCompanions refuses a request if the resources that the cloud is to make along with it are of an
// undeclared kind.
func (l *Ledger) checkCompanions(r fakecloud.CreateRequest) error {
	for _, c := range r.Companions {
		if l.kinds[c.Kind] == nil {
			return unsupported("the target declares no resource kind %q", c.Kind)
		}
	}
	return nil
}

// checkParents answers NotFound unless writes can find each parent, and none is being deleted.
func (l *Ledger) checkParents(parents []fakecloud.Key) error {
	for _, k := range parents {
		e, err := l.findWritable(k)
		if err != nil {
			return err
		}
		if e.current().State == fakecloud.Deleting {
			return refusal(fakecloud.NotFound, k)
		}
	}
	return nil
}

// newID returns a random ID that no resource of the kind has had.
func (l *Ledger) newID(kind, choiceKey string) string {
	s := l.kinds[kind]
	for {
		id := fmt.Sprintf("%s%08x", s.IDPrefix, l.sim.Bits("cloud.id", kind+" "+choiceKey)>>32)
		if s.byID[id] == nil {
			return id
		}
	}
}

// newResource returns the resource that a request asks for. It does not store it.
func (l *Ledger) newResource(id string, r fakecloud.CreateRequest, state fakecloud.State) *fakecloud.Resource {
	made := &fakecloud.Resource{
		Key: fakecloud.Key{Kind: r.Kind, ID: id}, Name: r.Name, State: state, Fields: cloneMap(r.Fields), Parents: slices.Clone(r.Parents),
	}
	if l.config.Tags {
		made.Tags = cloneMap(r.Tags)
	}
	return made
}

// addCompanions adds the resources that the cloud makes by itself along with a parent, such as the default
// route table of a network.
func (l *Ledger) addCompanions(parent *entry, companions []fakecloud.CreateRequest) {
	for _, c := range companions {
		made := l.newResource(l.newID(c.Kind, parent.choiceKey), c, fakecloud.Ready)
		made.Parents = []fakecloud.Key{parent.key}
		made.CloudMade = true
		l.add(history.Cloud, parent.choiceKey+" "+c.Kind, made)
	}
}

// add stores a new resource, and returns its entry. That is an old one if the ID has been used before.
func (l *Ledger) add(by, choiceKey string, made *fakecloud.Resource) *entry {
	s := l.kinds[made.Kind]
	e := l.entryFor(made.Key)
	if e.incarnation == 0 || !slices.Contains(s.listed, e) {
		s.listed = append(s.listed, e)
	}
	e.incarnation++
	e.choiceKey = choiceKey
	if !made.CloudMade {
		s.count++
	}
	l.store(by, e, made, history.Created)
	return e
}

// entryFor returns the entry of a key. If there is none it adds one, which the caller must give a version.
func (l *Ledger) entryFor(k fakecloud.Key) *entry {
	e := l.find(k)
	if e == nil {
		e = &entry{key: k}
		l.kinds[k.Kind].byID[k.ID] = e
		l.entries = append(l.entries, e)
	}
	return e
}

// finishCreate ends a slow create, by making the resource ready or, if the create fails, by removing it.
// It does nothing if that incarnation of the resource is gone or going.
func (l *Ledger) finishCreate(e *entry, incarnation int, fails bool) {
	r := e.current()
	if r == nil || e.incarnation != incarnation || r.State != fakecloud.Creating {
		return
	}
	// Whatever was built on the resource in the meantime keeps it alive.
	if fails && e.blockingChild() == nil {
		l.remove(history.Cloud, e)
		return
	}
	l.setState(history.Cloud, e, fakecloud.Ready, history.Updated)
}
