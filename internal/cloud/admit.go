package cloud

import "github.com/soaksim/soaksim/fakecloud"

// runAdmit lets a kind's own Admit function, if it has one, refuse a write. before is nil for a create,
// and after for a delete.
func (l *Ledger) runAdmit(kind string, before, after *fakecloud.Resource) error {
	admit := l.kinds[kind].Admit
	if admit == nil {
		return nil
	}
	if before != nil {
		before = new(clone(before))
	}
	if err := admit(before, after, writersView{l}); err != nil || !l.kinds[kind].RelationsLag {
		return err
	}
	if after != nil {
		after = new(clone(after)) // What Admit adds must come from the truth.
	}
	return admit(before, after, readersView{l})
}

// runAdmitOnCreate is runAdmit for a create. It returns a copy of the request with the fields that Admit
// added. The original stays as it is, because a later request with the same token is compared with it.
func (l *Ledger) runAdmitOnCreate(r fakecloud.CreateRequest) (fakecloud.CreateRequest, error) {
	if l.kinds[r.Kind].Admit == nil {
		return r, nil
	}
	draft := clone(&fakecloud.Resource{Key: fakecloud.Key{Kind: r.Kind}, Name: r.Name, Fields: r.Fields, Tags: r.Tags, Parents: r.Parents})
	err := l.runAdmit(r.Kind, nil, &draft)
	r.Fields = draft.Fields
	return r, err
}

// A writersView shows an Admit function the cloud as writes see it, with no read lag. It implements
// fakecloud.Truth.
type writersView struct{ ledger *Ledger }

func (v writersView) Find(k fakecloud.Key) (fakecloud.Resource, bool) {
	e, err := v.ledger.findWritable(k)
	if err != nil {
		return fakecloud.Resource{}, false
	}
	return clone(e.current()), true
}

func (v writersView) All(kind string) []fakecloud.Resource {
	s := v.ledger.kinds[kind]
	if s == nil {
		return nil
	}
	var all []fakecloud.Resource
	for _, e := range s.listed {
		if r := e.current(); r != nil {
			all = append(all, clone(r))
		}
	}
	return all
}
