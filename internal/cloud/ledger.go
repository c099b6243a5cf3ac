// Package cloud is the fake cloud itself. Its Ledger holds what truly exists, and every earlier version,
// from which it answers reads that lag behind.
//
// Everything but Conn runs on the scheduler's goroutine. Where a function takes by, that is the process or
// actor whom the history names for the change.
package cloud

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/iteration/recording"
	"github.com/soaksim/soaksim/scenarios"
)

// A Ledger is the true state of the cloud in one iteration.
type Ledger struct {
	// RecorderOf, if set, tells which object records a resource. It ties a call to its object when the
	// caller's context does not.
	RecorderOf func(fakecloud.Key) history.Ref
	// OnUnsupported, if set, is called for each request that the cloud does not model.
	OnUnsupported func(error)
	// OnChange, if set, is called after each change to a resource, with its last state if it is gone.
	// It must not change the resource.
	OnChange func(by string, r *fakecloud.Resource)

	sim    *recording.Sim
	config scenarios.Cloud
	kinds  map[string]*kindStore
	tokens map[tokenKey]token
	// reads and writes throttle the two classes of call.
	reads, writes bucket
	// busyUntil is a time by which every lag and slow operation so far will be over.
	busyUntil time.Duration
	// doubtfulUntil is a time by which every delete that could still fail will be over.
	doubtfulUntil time.Duration
	// entries holds every entry, oldest first.
	entries []*entry
	// versionCount counts the versions of all entries.
	versionCount int
	// operations holds the works that can be polled, by ID, and latestWork that of the latest write.
	operations map[string]*work
	latestWork *work
}

// A kindStore holds the resources of one kind.
type kindStore struct {
	fakecloud.Kind
	byID map[string]*entry
	// listed holds, oldest first, the entries that exist or that a list may still show.
	listed []*entry
	// count is how many exist and count against the quota.
	count int
	// hasForeign is set once a fault has added a resource of someone else's.
	hasForeign bool
}

// An entry holds every version that one ID has had, oldest first.
type entry struct {
	key      fakecloud.Key
	versions []version
	// incarnation counts the times that the ID has been created. Where callers choose IDs, one can come back
	// after a delete.
	incarnation int
	// choiceKey is the subject of the random choices that concern the resource: usually the name of the object
	// that it was made for.
	choiceKey string
	// writableAt is the time from which updates, deletes and creates of children can find the ID.
	writableAt time.Duration
	// children are the existing resources that have this one as a parent.
	children []*entry
	// drift is the value that a drift fault gave the kind's DriftField, or "".
	drift string
	// vanished holds the resources that it used when a fault deleted them.
	vanished []fakecloud.Key
	// leftover is set on a resource that was there before the controller, and that the target calls its own.
	leftover bool
	// broken is set from when a create has failed and left the resource, until it is repaired or made again.
	broken bool
	// position orders the entries of a kind as lists show them.
	position int
	// last is the latest state that the resource had while it existed.
	last *fakecloud.Resource
	// creation and deletion are the works of its latest create and its latest delete.
	creation, deletion *work
}

// A version is one state of an entry, with the times from which gets and lists show it. Its resource is
// never changed, and is nil for a deletion, which may leave a tombstone.
type version struct {
	resource      *fakecloud.Resource
	tombstone     *tombstone
	getAt, listAt time.Duration
}

// New returns an empty cloud.
func New(s *recording.Sim, config scenarios.Cloud, kinds []fakecloud.Kind) *Ledger {
	l := &Ledger{
		sim: s, config: config, kinds: map[string]*kindStore{}, tokens: map[tokenKey]token{}, operations: map[string]*work{},
		reads: bucket{Bucket: config.Throttle.Reads}, writes: bucket{Bucket: config.Throttle.Writes},
	}
	for _, k := range kinds {
		k.IDPrefix = cmp.Or(k.IDPrefix, strings.ToLower(k.Name)+"-")
		k.NamedIDs = k.NamedIDs || config.IDs == scenarios.NamedIDs
		k.UniqueNames = k.UniqueNames || config.UniqueNames
		l.kinds[k.Name] = &kindStore{Kind: k, byID: map[string]*entry{}}
	}
	return l
}

// AtRest reports whether every view shows the truth and no operation is under way.
func (l *Ledger) AtRest() bool { return l.sim.Now() >= l.busyUntil }

// DoubtfulUntil returns a time by which every delete that could still fail will be over.
func (l *Ledger) DoubtfulUntil() time.Duration { return l.doubtfulUntil }

// Resources returns what truly exists, by kind and then by age.
func (l *Ledger) Resources() []fakecloud.Resource {
	var all []fakecloud.Resource
	for _, kind := range slices.Sorted(maps.Keys(l.kinds)) {
		for _, e := range l.kinds[kind].listed {
			if r := e.current(); r != nil {
				all = append(all, clone(r))
			}
		}
	}
	return all
}

// current returns the resource as it truly is now, or nil if it does not exist. The entry itself may be
// nil.
func (e *entry) current() *fakecloud.Resource {
	if e == nil || len(e.versions) == 0 {
		return nil
	}
	return e.versions[len(e.versions)-1].resource
}

func (l *Ledger) find(k fakecloud.Key) *entry {
	if s := l.kinds[k.Kind]; s != nil {
		return s.byID[k.ID]
	}
	return nil
}

// store makes next the true state of an entry, where nil means deleted. It draws when reads will show
// that, and records the change in the history.
func (l *Ledger) store(by string, e *entry, next *fakecloud.Resource, change history.ResourceChange) {
	previous := e.current()
	l.updateChildren(e, previous, next)
	if next == nil || next.Fields[l.kinds[e.key.Kind].DriftField] != e.drift {
		e.drift = ""
	}
	v := l.nextVersion(e, next)
	if next == nil {
		v.tombstone = l.newTombstone(previous)
	}
	l.addVersion(e, v)

	e.last = cmp.Or(next, previous)
	l.recordChange(by, e, change)
}

// recordChange puts the newest version of an entry into the history.
func (l *Ledger) recordChange(by string, e *entry, change history.ResourceChange) {
	shown, v := e.last, e.versions[len(e.versions)-1]
	lost := l.lostBy(e)
	event := &history.Resource{
		Kind: e.key.Kind, ID: e.key.ID, Change: change, Fields: shown.Fields,
		CloudMade: shown.CloudMade, Leftover: e.leftover, Drifted: e.drift != "" || lost != "", Lost: lost, Broken: e.broken,
		GetAt: max(v.getAt, l.sim.Now()), ListAt: max(v.listAt, l.sim.Now()),
	}
	if !l.kinds[e.key.Kind].DeletedWithParent {
		for _, p := range shown.Parents {
			event.Parents = append(event.Parents, p.ID)
		}
	}
	l.sim.Record(history.Event{By: by, Resource: event})
	if l.OnChange != nil {
		l.OnChange(by, shown)
	}
}

func (l *Ledger) addVersion(e *entry, v version) {
	e.versions = append(e.versions, v)
	l.versionCount++
	l.busyUntil = max(l.busyUntil, v.getAt, v.listAt)
}

// updateChildren takes an entry off the lists of children of its previous parents, and puts it on those of
// its next ones.
func (l *Ledger) updateChildren(e *entry, previous, next *fakecloud.Resource) {
	if previous != nil {
		for _, k := range previous.Parents {
			parent := l.find(k)
			parent.children = slices.DeleteFunc(parent.children, func(c *entry) bool { return c == e })
		}
	}
	if next != nil {
		for _, k := range next.Parents {
			parent := l.find(k)
			parent.children = append(parent.children, e)
		}
	}
}

// afterOperation calls do when a slow create or delete of length d is over. The cloud is not at rest until
// then.
func (l *Ledger) afterOperation(d time.Duration, do func()) {
	l.busyUntil = max(l.busyUntil, l.sim.Now()+d+time.Nanosecond)
	l.sim.After(d, do)
}

// randomFailure decides whether something goes wrong that a setting of the scenario gives the probability
// p. Outside the chaos phase it never does.
func (l *Ledger) randomFailure(setting, choiceKey string, p float64) bool {
	return l.sim.InChaos() && l.sim.Chance(setting, choiceKey, p)
}

func clone(r *fakecloud.Resource) fakecloud.Resource {
	c := *r
	c.Fields = cloneMap(r.Fields)
	c.Tags = cloneMap(r.Tags)
	c.Parents = slices.Clone(r.Parents)
	return c
}

// cloneMap never returns nil, so that callers may write to what they get.
func cloneMap(m map[string]string) map[string]string {
	c := make(map[string]string, len(m))
	maps.Copy(c, m)
	return c
}

// refusal returns the cloud's error of this code, about a resource.
func refusal(code fakecloud.Code, k fakecloud.Key) error { return &fakecloud.Error{Code: code, Key: k} }

// unsupported returns the error for a request that the cloud does not model, which leaves the run
// undecided.
func unsupported(format string, args ...any) error {
	return &fakecloud.Error{Code: fakecloud.Unsupported, Detail: fmt.Sprintf(format, args...)}
}
