package kube

import (
	"maps"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// logLimit is how many of a kind's latest changes are always kept, so that a watch can resume
// from before them. The log grows to twice this length before it is trimmed.
const logLimit = 128

// An entry is one revision of an object, in its storage version unless its kind is unconvertible.
type entry struct {
	objectID
	object   *object
	revision uint64
	// encoded caches the object's JSON.
	encoded []byte
	// hiddenState names the ways in which the real server's etcd record would differ from the
	// object that clients read, such as an empty list that reading drops. A write that alters
	// only this still makes a new revision.
	hiddenState string
	// lastNoopUpdate is the last update that left this revision unchanged. A controller with
	// nothing to do repeats it byte for byte, and the repeat need not be decoded.
	lastNoopUpdate *Request
	// shared is set on the initial objects, which belong to every Server and so must not be
	// modified.
	shared bool
}

// An objectID identifies an object among those of all kinds.
type objectID struct {
	res  *resource // the storage version
	name objectName
}

// notStored is the revision of an entry that is only shown to a client, as after a dry run.
const notStored = 0

// newEntry wraps o, without storing it, and takes ownership of it. It sets o's resourceVersion
// to revision, unless that is notStored.
func newEntry(res *resource, o *object, revision uint64) *entry {
	if revision != 0 {
		o.SetResourceVersion(strconv.FormatUint(revision, 10))
	}
	return &entry{objectID: objectID{res: res.storage, name: nameOf(o)}, object: res.storage.inVersion(o), revision: revision}
}

// json returns the object's JSON in the version res and the format f.
func (e *entry) json(res *resource, f responseFormat) []byte {
	switch {
	case f == formatMetadata:
		return encode(map[string]any{"apiVersion": metav1.SchemeGroupVersion.String(), "kind": "PartialObjectMetadata", keyMetadata: metadata(e.object)})
	case res != e.res && !res.unconvertible:
		return encode(res.inVersion(e.object).Object)
	case e.encoded == nil:
		e.encoded = encode(e.object.Object)
	}
	return e.encoded
}

// A transition is one stored change of an object. old is nil for a creation, and next is nil
// for a removal.
type transition struct {
	old, next *entry
	revision  uint64
}

// A table holds the objects of one kind.
type table struct {
	entries map[objectName]*entry
	watches []*Watch
	// log holds every transition after the revision compactedRevision, oldest first.
	log               []transition
	compactedRevision uint64
}

// table returns the table of a resource's kind. It is made on first use, with the kind's
// initial objects.
func (s *Server) table(res *resource) *table {
	t := s.tables[res.storage]
	if t == nil {
		t = &table{entries: map[objectName]*entry{}, compactedRevision: s.compactedRevision}
		maps.Copy(t.entries, s.types.initialObjects[res.storage])
		s.tables[res.storage] = t
	}
	return t
}

// find returns the stored object, or nil.
func (s *Server) find(res *resource, n objectName) *entry { return s.table(res).entries[n] }

// store saves o at a new revision, in place of old, which is nil for a new object.
func (s *Server) store(res *resource, old *entry, o *object) *entry {
	s.revision++
	next := newEntry(res, o, s.revision)
	t := s.table(res)
	t.entries[next.name] = next
	s.publish(t, transition{old: old, next: next, revision: s.revision})
	return next
}

// remove deletes an object from the store, at a new revision.
func (s *Server) remove(old *entry) {
	s.revision++
	t := s.table(old.res)
	delete(t.entries, old.name)
	s.publish(t, transition{old: old, revision: s.revision})
}

// publish logs a change, and passes it on to the garbage collector, the open watches and
// Config.OnChange.
func (s *Server) publish(t *table, c transition) {
	if len(t.log) == 2*logLimit {
		t.compactedRevision = t.log[logLimit-1].revision
		t.log = slices.Delete(t.log, 0, logLimit)
	}
	t.log = append(t.log, c)
	s.trackGarbage(c)

	t.watches = slices.DeleteFunc(t.watches, (*Watch).Closed)
	for _, w := range t.watches {
		if err := w.checkVersion(c); err != nil {
			s.refuseWatch(w, err)
			continue
		}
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

// changesSince returns the transitions after a revision, which must not have been compacted
// away.
func (t *table) changesSince(revision uint64) []transition {
	i := len(t.log)
	for i > 0 && t.log[i-1].revision > revision {
		i--
	}
	return t.log[i:]
}

// listAt returns the matching objects as they were at a revision, sorted as in a list
// response. It finds that state by undoing later changes, so the revision must not have been
// compacted away.
func (t *table) listAt(revision uint64, sel selector) []*entry {
	entries := t.entries
	if later := t.changesSince(revision); len(later) > 0 {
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
	s.compactedRevision = s.revision
	for _, t := range s.tables {
		t.log = nil
		t.compactedRevision = s.revision
	}
}
