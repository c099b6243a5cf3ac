package cloud

import (
	"errors"
	"fmt"
	"slices"
	"time"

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
// as its ID and its lags. complete, which may be nil, adds fields to it.
func (l *Ledger) create(by, choiceKey string, r fakecloud.CreateRequest, complete func(*fakecloud.Resource)) (fakecloud.Resource, error) {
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
	plan := l.planCreate(r.Kind, choiceKey)
	made := l.newResource(id, admitted, plan.firstState())
	if field := l.kinds[r.Kind].SecretField; field != "" && made.Fields[field] == "" {
		made.Fields[field] = l.newSecret(choiceKey)
	}
	if complete != nil {
		complete(made)
	}
	e := l.add(by, choiceKey, made)
	e.writableAt = l.sim.Now() + inject.DrawLag(l.sim, fault.WriteDelay, choiceKey, l.config.WriteDelay)
	l.busyUntil = max(l.busyUntil, e.writableAt)
	l.addCompanions(e, r.Companions)
	l.rememberToken(r, l.startCreate(e, plan))
	return clone(e.current()), nil
}

func (l *Ledger) newSecret(choiceKey string) string {
	return fmt.Sprintf("secret-%016x", l.sim.Bits("cloud.secret", choiceKey))
}

// A createPlan says how long an accepted create will go on, and how it will end.
type createPlan struct {
	duration time.Duration
	fails    bool
}

func (l *Ledger) planCreate(kind, choiceKey string) createPlan {
	if l.kinds[kind].Immediate {
		return createPlan{}
	}
	return createPlan{
		duration: inject.DrawLag(l.sim, fault.CreateTime, choiceKey, l.config.CreateTime),
		fails:    l.randomFailure("cloud.createFailure", choiceKey, l.config.CreateFailure),
	}
}

func (p createPlan) firstState() fakecloud.State {
	if p.duration > 0 || p.fails {
		return fakecloud.Creating
	}
	return fakecloud.Ready
}

// startCreate carries out the plan for a resource that has just been stored in the plan's first state.
func (l *Ledger) startCreate(e *entry, plan createPlan) *work {
	w := l.beginWork(history.CloudCreate, e)
	e.creation = w
	if plan.firstState() == fakecloud.Ready {
		l.endWork(w, false)
		return w
	}
	incarnation := e.incarnation
	l.afterOperation(plan.duration, func() {
		succeeded := l.finishCreate(e, incarnation, plan.fails)
		l.endWork(w, !succeeded)
	})
	return w
}

// checkCreate refuses a create over its name, the quota or its parents.
func (l *Ledger) checkCreate(r fakecloud.CreateRequest) error {
	if err := l.checkCompanions(r); err != nil {
		return err
	}
	if l.kinds[r.Kind].NamedIDs && r.Name == "" {
		return unsupported("callers choose the IDs in this cloud, but a create of a %s gave no name", r.Kind)
	}
	if err := l.checkName(&fakecloud.Resource{Key: fakecloud.Key{Kind: r.Kind}, Name: r.Name, Fields: r.Fields, Tags: r.Tags, Parents: r.Parents}); err != nil {
		return err
	}
	return l.checkRoom(r.Kind, r.Parents)
}

// checkRoom refuses one more resource of a kind over the quota or its parents.
func (l *Ledger) checkRoom(kind string, parents []fakecloud.Key) error {
	if l.config.Quota > 0 && l.kinds[kind].count >= l.config.Quota {
		return refusal(fakecloud.QuotaExceeded, fakecloud.Key{Kind: kind})
	}
	return l.checkParents(parents)
}

// checkCompanions refuses a request if the resources that the cloud is to make along with it are of an
// undeclared kind.
func (l *Ledger) checkCompanions(r fakecloud.CreateRequest) error {
	for _, c := range r.Companions {
		if err := l.checkKind(c.Kind); err != nil {
			return err
		}
	}
	return nil
}

func (l *Ledger) checkKind(kind string) error {
	if l.kinds[kind] == nil {
		return unsupported("the target declares no resource kind %q", kind)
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
		e.position = l.versionCount + 1
	}
	e.broken = false
	e.incarnation++
	e.choiceKey = choiceKey
	if !made.CloudMade {
		s.count++
	}
	l.store(by, e, made, history.Created)
	if e.incarnation > 1 {
		l.mendUsersOf(made.Key)
	}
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

// finishCreate ends a slow create, and reports whether it has made the resource ready. One that fails removes the
// resource, or leaves it broken. It does nothing if that incarnation of the resource is gone or going.
func (l *Ledger) finishCreate(e *entry, incarnation int, fails bool) bool {
	switch r := e.current(); {
	case r == nil || e.incarnation != incarnation || r.State != fakecloud.Creating:
		return false
	case fails && l.kinds[r.Kind].KeepsFailed:
		e.broken = true
		l.setState(history.Cloud, e, fakecloud.Failed, history.Updated)
		return false
	case fails && l.blockingChild(e) == nil:
		// Whatever was built on the resource in the meantime would have kept it alive.
		l.remove(history.Cloud, e)
		return false
	}
	l.setState(history.Cloud, e, fakecloud.Ready, history.Updated)
	return true
}
