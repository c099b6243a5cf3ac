package cloud

import (
	"context"
	"time"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
)

// Transact implements transaction.Runner.
func (c *Conn) Transact(ctx context.Context, intent transaction.Intent, serve func(transaction.Tx) error) error {
	l := c.ledger
	t := c.newTx(&history.Call{})
	l.describe(t.record, intent)
	resolve := func() {
		if intent.Resolve != nil {
			intent.Op, intent.Key = intent.Resolve(t)
			l.describe(t.record, intent)
		}
	}
	_, err := callResolving(ctx, c, t.record, resolve, func() (struct{}, error) {
		// A fault may have held the request up since it arrived.
		resolve()
		versionsBefore := l.versionCount
		l.latestWork = nil
		err := serve(t)
		if err != nil && l.versionCount != versionsBefore && fakecloud.CodeOf(err) != fakecloud.Unsupported {
			err = unsupported("%s failed after it had written, and nothing is rolled back: %v", t.record.Action, err)
		}
		return struct{}{}, err
	})
	return err
}

// describe makes a call's record say what the call is for.
func (l *Ledger) describe(record *history.Call, intent transaction.Intent) {
	record.Op, record.Kind, record.Name = intent.Op, intent.Key.Kind, intent.Key.ID
	record.Token, record.Named = "", false
	if intent.Op != history.CloudCreate {
		return
	}
	record.Name = "" // Only a create that succeeds has an ID.
	record.Token = l.effectiveToken(fakecloud.CreateRequest{Token: intent.Token})
	if s := l.kinds[intent.Key.Kind]; s != nil && intent.Name != "" {
		record.Named = s.NamedIDs || s.UniqueNames
	}
}

// A tx implements transaction.Tx for one call.
type tx struct {
	writersView
	by     string
	record *history.Call
}

func (c *Conn) newTx(record *history.Call) *tx {
	return &tx{writersView: writersView{c.ledger}, by: c.process.Name(), record: record}
}

func (t *tx) Related(k fakecloud.Key) (fakecloud.Resource, bool) {
	if s := t.ledger.kinds[k.Kind]; s != nil && s.RelationsLag {
		return readersView{t.ledger}.Find(k)
	}
	return t.Peek(k)
}

func (t *tx) Peek(k fakecloud.Key) (fakecloud.Resource, bool) {
	if r := t.ledger.find(k).current(); r != nil {
		return clone(r), true
	}
	return fakecloud.Resource{}, false
}

func (t *tx) Create(r fakecloud.CreateRequest) (fakecloud.Resource, error) {
	return t.CreateWith(r, nil)
}

func (t *tx) CreateWith(r fakecloud.CreateRequest, complete func(*fakecloud.Resource)) (fakecloud.Resource, error) {
	if err := t.ledger.checkKind(r.Kind); err != nil {
		return fakecloud.Resource{}, err
	}
	return t.noteCreated(t.ledger.create(t.by, t.record.For.Name, r, complete))
}

// noteCreated puts the ID of what a create has made into its record.
func (t *tx) noteCreated(made fakecloud.Resource, err error) (fakecloud.Resource, error) {
	if err == nil && t.record.Op == history.CloudCreate && t.record.Kind == made.Kind {
		t.record.Name = made.ID
	}
	return made, err
}

func (t *tx) Replace(old fakecloud.Key, r fakecloud.CreateRequest, complete func(*fakecloud.Resource)) (fakecloud.Resource, error) {
	e, err := t.ledger.findWritable(old)
	if err != nil {
		return fakecloud.Resource{}, err
	}
	if child := t.ledger.blockingChild(e); child != nil {
		return fakecloud.Resource{}, refusal(fakecloud.InUse, child.key)
	}
	if err := t.ledger.checkParents(r.Parents); err != nil {
		return fakecloud.Resource{}, err
	}
	// The caller has asked for a new resource, and has not chosen to be without one. So the deletion is the cloud's.
	t.ledger.remove(history.Cloud, e)
	return t.CreateWith(r, complete)
}

func (t *tx) Get(k fakecloud.Key) (fakecloud.Resource, error) { return t.Read(k, transaction.Existing) }

func (t *tx) Read(k fakecloud.Key, show transaction.Showing) (fakecloud.Resource, error) {
	return t.ledger.get(k, show, t.record)
}

func (t *tx) List(q fakecloud.Query) ([]fakecloud.Resource, error) {
	return t.Search(q, transaction.Existing, nil)
}

func (t *tx) Search(q fakecloud.Query, show transaction.Showing, matches func(fakecloud.Resource) bool) ([]fakecloud.Resource, error) {
	if err := t.ledger.checkKind(q.Kind); err != nil {
		return nil, err
	}
	return t.ledger.list(q, show, matches, t.record), nil
}

func (t *tx) Position(k fakecloud.Key) int {
	if e := t.ledger.find(k); e != nil {
		return e.position
	}
	return 0
}

func (t *tx) PageLimit() int { return t.ledger.config.PageSize }

func (t *tx) Update(k fakecloud.Key, change func(*fakecloud.Resource) error) (fakecloud.Resource, error) {
	return t.ledger.update(t.by, k, change)
}

func (t *tx) UpdateSlowly(k fakecloud.Key, change func(*fakecloud.Resource) error) (fakecloud.Resource, error) {
	return t.ledger.updateSlowly(t.by, k, change, t.record)
}

func (t *tx) Repair(k fakecloud.Key, change func(*fakecloud.Resource) error) (fakecloud.Resource, error) {
	return t.ledger.repair(t.by, k, change)
}

func (t *tx) Delete(k fakecloud.Key, under ...fakecloud.Key) error {
	return t.ledger.delete(t.by, k, under)
}

func (t *tx) Tombstones(kind string) []fakecloud.Resource {
	var all []fakecloud.Resource
	for _, e := range t.ledger.kinds[kind].listed {
		if r := t.ledger.tombstoneOf(e); r != nil {
			all = append(all, clone(r))
		}
	}
	return all
}

func (t *tx) Purge(k fakecloud.Key) error { return t.ledger.purge(k) }

func (t *tx) Recover(k fakecloud.Key) (fakecloud.Resource, error) {
	return t.noteCreated(t.ledger.recoverDeleted(t.by, t.record.For.Name, k))
}

func (t *tx) StartOperation(ids fakecloud.IDFormat, lifetime time.Duration, labels map[string]string) transaction.Operation {
	l := t.ledger
	if l.latestWork == nil {
		// The call has found nothing to write.
		return transaction.Operation{}
	}
	l.publish(l.latestWork, t.record.Action, ids, lifetime, labels)
	return l.operationAt(l.latestWork, l.sim.Now())
}

func (t *tx) PollOperation(id string) (transaction.Operation, bool) {
	return t.ledger.pollOperation(id, t.record)
}

func (t *tx) Secret() string     { return t.ledger.newSecret(t.record.For.Name) }
func (t *tx) Note(detail string) { t.record.Detail = detail }
