package kube

import (
	"maps"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// logLimit is how many changes of one kind a watch can always resume across.
const logLimit = 128

// An entry is one revision of an object, in its storage version.
type entry struct {
	id
	object   *object
	revision uint64
	encoded  []byte
	// residue names what the real server's etcd record would differ in from the
	// object as read. A write that alters only that is still a new revision.
	residue string
	// idle is the last update that left this revision as it was. A controller
	// at rest repeats it byte for byte.
	idle *Request
	// shared is set on the initial objects, which belong to every Server.
	shared bool
}

// An id identifies an object across kinds.
type id struct {
	res  *resource // the storage version
	name name
}

// newEntry takes ownership of o. Revision zero leaves its resourceVersion alone.
func newEntry(res *resource, o *object, revision uint64) *entry {
	if revision != 0 {
		o.SetResourceVersion(strconv.FormatUint(revision, 10))
	}
	return &entry{id: id{res.storage, nameOf(o)}, object: res.storage.from(o), revision: revision}
}

// json returns the object as a client of res sees it.
func (e *entry) json(res *resource, f format) []byte {
	switch {
	case f == formatMetadata:
		return encode(map[string]any{"apiVersion": metav1.SchemeGroupVersion.String(), "kind": "PartialObjectMetadata", keyMetadata: metadata(e.object)})
	case res != e.res:
		return encode(res.from(e.object).Object)
	case e.encoded == nil:
		e.encoded = encode(e.object.Object)
	}
	return e.encoded
}

// A transition is one stored change. old is nil for a creation and next for a removal.
type transition struct {
	old, next *entry
	revision  uint64
}

// A table holds the objects of one kind.
type table struct {
	entries map[name]*entry
	watches []*Watch
	// log holds every transition after the revision forgotten.
	log       []transition
	forgotten uint64
}

func (s *Server) table(res *resource) *table {
	t := s.tables[res.storage]
	if t == nil {
		t = &table{entries: map[name]*entry{}, forgotten: s.compacted}
		maps.Copy(t.entries, s.types.initial[res.storage])
		s.tables[res.storage] = t
	}
	return t
}

func (s *Server) find(res *resource, n name) *entry { return s.table(res).entries[n] }

// store makes o the successor of old, which is nil for a new object.
func (s *Server) store(res *resource, old *entry, o *object) *entry {
	s.revision++
	next := newEntry(res, o, s.revision)
	t := s.table(res)
	t.entries[next.name] = next
	s.announce(t, transition{old, next, s.revision})
	return next
}

func (s *Server) remove(old *entry) {
	s.revision++
	t := s.table(old.res)
	delete(t.entries, old.name)
	s.announce(t, transition{old, nil, s.revision})
}

func (s *Server) announce(t *table, c transition) {
	if len(t.log) == 2*logLimit {
		t.forgotten = t.log[logLimit-1].revision
		t.log = slices.Delete(t.log, 0, logLimit)
	}
	t.log = append(t.log, c)
	s.track(c)

	t.watches = slices.DeleteFunc(t.watches, (*Watch).Closed)
	for _, w := range t.watches {
		w.hold(c)
	}
	if s.config.OnChange != nil {
		var change Change
		if c.old != nil {
			change.Old = c.old.object
		}
		if c.next != nil {
			change.New = c.next.object
		}
		s.config.OnChange(change)
	}
}

// since returns the transitions after a revision that is not yet forgotten.
func (t *table) since(revision uint64) []transition {
	i := len(t.log)
	for i > 0 && t.log[i-1].revision > revision {
		i--
	}
	return t.log[i:]
}

// at returns the matching objects as they were at a revision that is not yet forgotten, in list order.
func (t *table) at(revision uint64, sel selector) []*entry {
	entries := t.entries
	if later := t.since(revision); len(later) > 0 {
		entries = maps.Clone(entries)
		for _, c := range slices.Backward(later) {
			if c.old == nil {
				delete(entries, c.next.name)
			} else {
				entries[c.old.name] = c.old
			}
		}
	}
	var matching []*entry
	for _, e := range entries {
		if sel.matches(e) {
			matching = append(matching, e)
		}
	}
	slices.SortFunc(matching, func(a, b *entry) int { return a.name.compare(b.name) })
	return matching
}

// Compact forgets the event log, so that a watch or a paged list that resumes
// from any older resourceVersion gets 410 Gone. Open watches carry on.
func (s *Server) Compact() {
	s.compacted = s.revision
	for _, t := range s.tables {
		t.log, t.forgotten = nil, s.revision
	}
}
