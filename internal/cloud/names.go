package cloud

import "github.com/soaksim/soaksim/fakecloud"

// checkName refuses a new or renamed resource if another, which may be soft-deleted, has taken its name.
func (l *Ledger) checkName(wanted *fakecloud.Resource) error {
	holder := l.nameHolder(wanted)
	switch {
	case holder == nil:
		return nil
	case holder.State == fakecloud.Deleted:
		return refusal(fakecloud.SoftDeleted, holder.Key)
	case l.kinds[wanted.Kind].NameScope != nil || hasParents(holder, wanted.Parents):
		return refusal(fakecloud.AlreadyExists, holder.Key)
	}
	if err := l.checkParents(wanted.Parents); err != nil {
		return err
	}
	// Many clouds would make a second resource, so a refusal could hide a leak.
	return unsupported("the %s name %q is in use under another parent, and the cloud's description does not say whether that is allowed "+
		"(see uniqueWithin and fullID)", wanted.Kind, wanted.Name)
}

// nameHolder returns another resource that has taken the name of wanted, or nil.
func (l *Ledger) nameHolder(wanted *fakecloud.Resource) *fakecloud.Resource {
	s := l.kinds[wanted.Kind]
	if s.NamedIDs {
		return l.existingOrSoftDeleted(s.byID[wanted.Name])
	}
	if !s.UniqueNames || wanted.Name == "" {
		return nil
	}
	for _, e := range s.listed {
		r := l.existingOrSoftDeleted(e)
		if r != nil && r.Name == wanted.Name && r.ID != wanted.ID && (s.NameScope == nil || s.NameScope(*r) == s.NameScope(*wanted)) {
			return r
		}
	}
	return nil
}

func (l *Ledger) existingOrSoftDeleted(e *entry) *fakecloud.Resource {
	if r := e.current(); r != nil {
		return r
	}
	return l.tombstoneOf(e)
}
