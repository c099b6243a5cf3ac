package cloud

import (
	"errors"
	"fmt"
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
)

// Seed adds a resource that was there before the controller. Its Name is its ID.
func (l *Ledger) Seed(r fakecloud.CreateRequest) error {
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
	l.addCompanions(l.add(history.Cloud, r.Name, l.draft(r.Name, r, fakecloud.Ready)), r.Companions)
	return nil
}

func (l *Ledger) create(by, whom string, r fakecloud.CreateRequest) (fakecloud.Resource, error) {
	if first, known, err := l.replay(r); known {
		return first, err
	}
	if err := l.admit(r); err != nil {
		return fakecloud.Resource{}, err
	}
	admitted, err := l.consultOnCreate(r)
	if err != nil {
		return fakecloud.Resource{}, err
	}
	id := r.Name
	if !l.kinds[r.Kind].NamedIDs {
		id = l.newID(r.Kind, whom)
	}
	takes := l.sim.Draw("cloud.createTime", whom, l.config.CreateTime)
	fails := l.mishap("cloud.createFailure", whom, l.config.CreateFailure)
	state := fakecloud.Ready
	if takes > 0 || fails {
		state = fakecloud.Creating
	}

	e := l.add(by, whom, l.draft(id, admitted, state))
	e.writableAt = l.sim.Now() + l.lag("cloud.writeDelay", whom, l.config.WriteDelay)
	l.restless = max(l.restless, e.writableAt)
	l.remember(r, e)
	l.addCompanions(e, r.Companions)
	if state == fakecloud.Creating {
		life := e.life
		l.later(takes, func() { l.finishCreate(e, life, fails) })
	}
	return clone(e.truth()), nil
}

// admit applies the rules that can refuse a new resource.
func (l *Ledger) admit(r fakecloud.CreateRequest) error {
	s := l.kinds[r.Kind]
	if err := l.checkCompanions(r); err != nil {
		return err
	}
	if s.NamedIDs && r.Name == "" {
		return unsupported("callers choose the IDs in this cloud, but a create of a %s gave no name", r.Kind)
	}
	if holder := l.nameHolder(r); holder != nil {
		if holder.isUnder(r.Parents) {
			return refuse(fakecloud.AlreadyExists, holder.key)
		}
		if err := l.checkParents(r.Parents); err != nil {
			return err
		}
		// Many clouds would make a second resource, so a refusal could hide a leak.
		return unsupported("the %s name %q is in use under another parent, and this cloud has no names that are unique only within a parent", r.Kind, r.Name)
	}
	if l.config.Quota > 0 && s.count >= l.config.Quota {
		return refuse(fakecloud.QuotaExceeded, fakecloud.Key{Kind: r.Kind})
	}
	return l.checkParents(r.Parents)
}

// nameHolder returns the resource that has taken a request's name, or nil.
func (l *Ledger) nameHolder(r fakecloud.CreateRequest) *entry {
	switch s := l.kinds[r.Kind]; {
	case s.NamedIDs && s.byID[r.Name].truth() != nil:
		return s.byID[r.Name]
	case !s.NamedIDs && s.UniqueNames && r.Name != "":
		for _, e := range s.listed {
			if t := e.truth(); t != nil && t.Name == r.Name {
				return e
			}
		}
	}
	return nil
}

func (l *Ledger) checkCompanions(r fakecloud.CreateRequest) error {
	for _, c := range r.Companions {
		if l.kinds[c.Kind] == nil {
			return unsupported("the target declares no resource kind %q", c.Kind)
		}
	}
	return nil
}

func (l *Ledger) checkParents(parents []fakecloud.Key) error {
	for _, k := range parents {
		e, err := l.writable(k)
		if err != nil {
			return err
		}
		if e.truth().State == fakecloud.Deleting {
			return refuse(fakecloud.NotFound, k)
		}
	}
	return nil
}

func (l *Ledger) newID(kind, whom string) string {
	s := l.kinds[kind]
	for {
		id := fmt.Sprintf("%s%08x", s.IDPrefix, l.sim.Bits("cloud.id", kind+" "+whom)>>32)
		if s.byID[id] == nil {
			return id
		}
	}
}

// draft returns the resource that a request asks for.
func (l *Ledger) draft(id string, r fakecloud.CreateRequest, state fakecloud.State) *fakecloud.Resource {
	made := &fakecloud.Resource{
		Key: fakecloud.Key{Kind: r.Kind, ID: id}, Name: r.Name, State: state, Fields: cloneMap(r.Fields), Parents: slices.Clone(r.Parents),
	}
	if l.config.Tags {
		made.Tags = cloneMap(r.Tags)
	}
	return made
}

func (l *Ledger) addCompanions(parent *entry, companions []fakecloud.CreateRequest) {
	for _, c := range companions {
		made := l.draft(l.newID(c.Kind, parent.whom), c, fakecloud.Ready)
		made.Parents, made.CloudMade = []fakecloud.Key{parent.key}, true
		l.add(history.Cloud, parent.whom+" "+c.Kind, made)
	}
}

func (l *Ledger) add(by, whom string, made *fakecloud.Resource) *entry {
	s := l.kinds[made.Kind]
	e := s.byID[made.ID]
	if e == nil {
		e = &entry{key: made.Key}
		s.byID[made.ID] = e
	}
	if e.life == 0 || !slices.Contains(s.listed, e) {
		s.listed = append(s.listed, e)
	}
	e.life++
	e.whom = whom
	if !made.CloudMade {
		s.count++
	}
	l.store(by, e, made, history.Created)
	return e
}

func (l *Ledger) finishCreate(e *entry, life int, fails bool) {
	r := e.truth()
	if r == nil || e.life != life || r.State != fakecloud.Creating {
		return
	}
	// Whatever was built on the resource in the meantime keeps it alive.
	if fails && e.dependant() == nil {
		l.remove(history.Cloud, e)
		return
	}
	l.setState(history.Cloud, e, fakecloud.Ready, history.Updated)
}
