package cloud

import "github.com/soaksim/soaksim/fakecloud"

// consult applies a kind's own Admit function to a write.
func (l *Ledger) consult(kind string, before, after *fakecloud.Resource) error {
	admit := l.kinds[kind].Admit
	if admit == nil {
		return nil
	}
	if before != nil {
		before = new(clone(before))
	}
	return admit(before, after, writersView{l})
}

// consultOnCreate returns the request with the fields that Admit added. The
// caller's own stay as they are, because a token's replay is compared with them.
func (l *Ledger) consultOnCreate(r fakecloud.CreateRequest) (fakecloud.CreateRequest, error) {
	if l.kinds[r.Kind].Admit == nil {
		return r, nil
	}
	draft := clone(&fakecloud.Resource{Key: fakecloud.Key{Kind: r.Kind}, Name: r.Name, Fields: r.Fields, Tags: r.Tags, Parents: r.Parents})
	err := l.consult(r.Kind, nil, &draft)
	r.Fields = draft.Fields
	return r, err
}

// writersView implements fakecloud.Truth.
type writersView struct{ ledger *Ledger }

func (v writersView) Find(k fakecloud.Key) (fakecloud.Resource, bool) {
	e, err := v.ledger.writable(k)
	if err != nil {
		return fakecloud.Resource{}, false
	}
	return clone(e.truth()), true
}

func (v writersView) All(kind string) []fakecloud.Resource {
	s := v.ledger.kinds[kind]
	if s == nil {
		return nil
	}
	var all []fakecloud.Resource
	for _, e := range s.listed {
		if r := e.truth(); r != nil {
			all = append(all, clone(r))
		}
	}
	return all
}
