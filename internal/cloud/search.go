package cloud

import "github.com/soaksim/soaksim/fakecloud"

// Search returns the IDs of the resources that truly exist and that match, oldest first. If there are
// none, it returns that of the last one to have matched when it was deleted, since a controller needs
// time to notice that. matches must not change the resource.
func (l *Ledger) Search(matches func(fakecloud.Resource) bool) []string {
	var existing, deleted []string
	for _, e := range l.entries {
		if r := e.current(); r != nil {
			if matches(*r) {
				existing = append(existing, r.ID)
			}
		} else if matches(*e.last) {
			deleted = []string{e.last.ID}
		}
	}
	if existing == nil {
		return deleted
	}
	return existing
}
