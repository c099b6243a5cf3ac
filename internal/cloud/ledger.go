// Package cloud is the fake cloud itself: what truly exists, and the lagging
// views of it. All but Conn runs on the scheduler's goroutine.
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
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/sim"
)

// A Ledger is the cloud of one iteration.
type Ledger struct {
	// Recorder, if set, tells which object records a resource. It ties a call to
	// its object when the caller's context does not.
	Recorder func(fakecloud.Key) history.Ref
	// OnUnsupported, if set, hears of each call that the cloud does not model.
	OnUnsupported func(error)

	sim           *sim.Sim
	config        scenarios.Cloud
	kinds         map[string]*shelf
	tokens        map[tokenKey]token
	reads, writes bucket
	// restless is when the last lag or slow operation so far will be over.
	restless time.Duration
}

// A shelf holds the resources of one kind.
type shelf struct {
	fakecloud.Kind
	byID map[string]*entry
	// listed holds, oldest first, the entries that exist or that a list may still show.
	listed []*entry
	// count is how many exist and count against the quota.
	count int
}

// An entry is all that has been true of one ID.
type entry struct {
	key      fakecloud.Key
	versions []version
	// life counts the times that the ID has been created. A chosen name can come back.
	life int
	// whom keys the choices that concern the resource.
	whom string
	// writableAt is when writes start to know the ID.
	writableAt time.Duration
	// children are the existing resources that have this one as a parent.
	children []*entry
	// drift is the value that a drift fault gave the kind's DriftField, or "".
	drift string
}

// A version is one state of an entry. Its resource is never changed, and is nil once deleted.
type version struct {
	resource      *fakecloud.Resource
	getAt, listAt time.Duration
}

// New returns an empty cloud.
func New(s *sim.Sim, config scenarios.Cloud, kinds []fakecloud.Kind) *Ledger {
	l := &Ledger{
		sim: s, config: config, kinds: map[string]*shelf{}, tokens: map[tokenKey]token{},
		reads: bucket{Bucket: config.Throttle.Reads}, writes: bucket{Bucket: config.Throttle.Writes},
	}
	for _, k := range kinds {
		k.IDPrefix = cmp.Or(k.IDPrefix, strings.ToLower(k.Name)+"-")
		k.NamedIDs = k.NamedIDs || config.IDs == scenarios.NamedIDs
		k.UniqueNames = k.UniqueNames || config.UniqueNames
		l.kinds[k.Name] = &shelf{Kind: k, byID: map[string]*entry{}}
	}
	return l
}

// AtRest reports whether every view shows the truth and no operation is under way.
func (l *Ledger) AtRest() bool { return l.sim.Now() >= l.restless }

// Resources returns what truly exists, by kind and then by age.
func (l *Ledger) Resources() []fakecloud.Resource {
	var all []fakecloud.Resource
	for _, kind := range slices.Sorted(maps.Keys(l.kinds)) {
		for _, e := range l.kinds[kind].listed {
			if r := e.truth(); r != nil {
				all = append(all, clone(r))
			}
		}
	}
	return all
}

// truth returns the entry's present state, or nil. The entry may be nil.
func (e *entry) truth() *fakecloud.Resource {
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

// store makes next the truth, nil meaning deleted, and draws when reads will show it.
func (l *Ledger) store(by string, e *entry, next *fakecloud.Resource, change history.ResourceChange) {
	previous := e.truth()
	l.relink(e, previous, next)
	if next == nil || next.Fields[l.kinds[e.key.Kind].DriftField] != e.drift {
		e.drift = ""
	}
	v := l.nextVersion(e, next)
	e.versions = append(e.versions, v)
	l.restless = max(l.restless, v.getAt, v.listAt)

	shown := cmp.Or(next, previous)
	event := &history.Resource{
		Kind: e.key.Kind, ID: e.key.ID, Change: change, Fields: shown.Fields,
		CloudMade: shown.CloudMade, Drifted: e.drift != "", GetAt: v.getAt, ListAt: v.listAt,
	}
	for _, p := range shown.Parents {
		event.Parents = append(event.Parents, p.ID)
	}
	l.sim.Record(history.Event{By: by, Resource: event})
}

func (l *Ledger) relink(e *entry, previous, next *fakecloud.Resource) {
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

// later runs do when a slow operation of length d is over.
func (l *Ledger) later(d time.Duration, do func()) {
	l.restless = max(l.restless, l.sim.Now()+d+1)
	l.sim.After(d, do)
}

// lag draws a delay that is in force only in the chaos phase.
func (l *Ledger) lag(setting, whom string, r scenarios.Range) time.Duration {
	if !l.sim.Chaos() {
		return 0
	}
	return l.sim.Draw(setting, whom, r)
}

// mishap draws an accident that happens only in the chaos phase.
func (l *Ledger) mishap(setting, whom string, p float64) bool {
	return l.sim.Chaos() && l.sim.Chance(setting, whom, p)
}

func clone(r *fakecloud.Resource) fakecloud.Resource {
	c := *r
	c.Fields, c.Tags, c.Parents = cloneMap(r.Fields), cloneMap(r.Tags), slices.Clone(r.Parents)
	return c
}

// cloneMap never returns nil, so that callers may write to what they get.
func cloneMap(m map[string]string) map[string]string {
	c := make(map[string]string, len(m))
	maps.Copy(c, m)
	return c
}

func refuse(code fakecloud.Code, k fakecloud.Key) error { return &fakecloud.Error{Code: code, Key: k} }

func unsupported(format string, args ...any) error {
	return &fakecloud.Error{Code: fakecloud.Unsupported, Detail: fmt.Sprintf(format, args...)}
}
