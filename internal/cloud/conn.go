package cloud

import (
	"cmp"
	"context"
	"errors"
	"net"
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/calls"
	"github.com/soaksim/soaksim/internal/cloud/httpapi"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/iteration/recording"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/sim"
)

// A Conn is one process's connection to the cloud. It implements fakecloud.Cloud, and is called by the
// goroutines of that process.
type Conn struct {
	ledger  *Ledger
	process *recording.Process
	// workers tells how many reconciles the process can run at once.
	workers func() int
	// opened counts the clients that Connect has returned.
	opened int
}

// Conn connects a process to the cloud. workers tells how many reconciles the process can run at once.
func (l *Ledger) Conn(p *recording.Process, workers func() int) *Conn {
	return &Conn{ledger: l, process: p, workers: workers}
}

// Features implements fakecloud.Cloud.
func (c *Conn) Features() fakecloud.Features {
	config := c.ledger.config
	return fakecloud.Features{NamedIDs: config.IDs == scenarios.NamedIDs, TokenLifetime: config.TokenLifetime}
}

// Create implements fakecloud.Cloud.
func (c *Conn) Create(ctx context.Context, r fakecloud.CreateRequest) (fakecloud.Resource, error) {
	// The request is copied because the call goes on if the caller gives up, and the caller may then reuse its maps.
	r.Fields = cloneMap(r.Fields)
	r.Tags = cloneMap(r.Tags)
	r.Parents = slices.Clone(r.Parents)
	record := &history.Call{}
	c.ledger.describe(record, transaction.Intent{Op: history.CloudCreate, Key: fakecloud.Key{Kind: r.Kind}, Token: r.Token, Name: r.Name})
	return call(ctx, c, record, func() (fakecloud.Resource, error) {
		made, err := c.ledger.create(c.process.Name(), record.For.Name, r, nil)
		record.Name = made.ID
		return made, err
	})
}

// Get implements fakecloud.Cloud.
func (c *Conn) Get(ctx context.Context, k fakecloud.Key) (fakecloud.Resource, error) {
	record := &history.Call{Op: history.CloudGet, Kind: k.Kind, Name: k.ID}
	return call(ctx, c, record, func() (fakecloud.Resource, error) {
		r, err := c.ledger.get(k, transaction.Existing, record)
		if err == nil {
			c.follow(ctx, record, r)
		}
		return r, err
	})
}

// List implements fakecloud.Cloud.
func (c *Conn) List(ctx context.Context, q fakecloud.Query) ([]fakecloud.Resource, error) {
	q.Tags = cloneMap(q.Tags)
	record := &history.Call{Op: history.CloudList, Kind: q.Kind}
	return call(ctx, c, record, func() ([]fakecloud.Resource, error) {
		found := c.ledger.list(q, transaction.Existing, nil, record)
		c.follow(ctx, record, found...)
		return found, nil
	})
}

// follow hands what a read has found to the follower of its context, if that has one.
func (c *Conn) follow(ctx context.Context, record *history.Call, found ...fakecloud.Resource) {
	if follower := transaction.FollowerOf(ctx); follower != nil {
		follower(c.newTx(record), slices.Clone(found))
	}
}

// Update implements fakecloud.Cloud.
func (c *Conn) Update(ctx context.Context, k fakecloud.Key, change func(*fakecloud.Resource) error) (fakecloud.Resource, error) {
	return call(ctx, c, &history.Call{Op: history.CloudUpdate, Kind: k.Kind, Name: k.ID}, func() (fakecloud.Resource, error) {
		return c.ledger.update(c.process.Name(), k, func(r *fakecloud.Resource) error {
			// Only a transaction can rename.
			defer func(name string) { r.Name = name }(r.Name)
			return change(r)
		})
	})
}

// Delete implements fakecloud.Cloud.
func (c *Conn) Delete(ctx context.Context, k fakecloud.Key, under ...fakecloud.Key) error {
	under = slices.Clone(under)
	_, err := call(ctx, c, &history.Call{Op: history.CloudDelete, Kind: k.Kind, Name: k.ID}, func() (struct{}, error) {
		return struct{}{}, c.ledger.delete(c.process.Name(), k, under)
	})
	return err
}

// call sends one operation through the scheduler, which runs serve unless a fault or the throttle prevents
// it. It returns serve's result, or the cloud's error for what went wrong on the way.
func call[T any](ctx context.Context, c *Conn, record *history.Call, serve func() (T, error)) (T, error) {
	return callResolving(ctx, c, record, nil, serve)
}

// callResolving is call for a transaction, whose resolve completes the record when the call arrives. Only
// a transaction may concern no kind of resource.
func callResolving[T any](ctx context.Context, c *Conn, record *history.Call, resolve func(), serve func() (T, error)) (T, error) {
	record.Action = calls.ActionOf(ctx)
	var reply, none T
	var serverError error
	err := c.process.Call(ctx, recording.Call{
		Record:  record,
		Server:  "cloud",
		Latency: c.ledger.config.Latency,
		Arrive: func() {
			if resolve != nil {
				resolve()
			}
			c.ledger.tieToObject(record)
		},
		Serve: func() {
			if resolve == nil || record.Kind != "" {
				serverError = c.ledger.checkKind(record.Kind)
			}
			if serverError == nil {
				serverError = c.ledger.checkThrottle(record)
			}
			if serverError == nil {
				reply, serverError = serve()
			}
			record.Outcome = c.ledger.outcomeOf(serverError)
			if refused, ok := errors.AsType[*fakecloud.Error](serverError); ok && refused.Code == fakecloud.InUse {
				record.BlockedBy = refused.Key.ID
			}
		},
	})
	if err == nil {
		return reply, serverError
	}
	if failure := asCloudError(err); failure != nil {
		httpapi.NoteFailure(ctx, failure)
		return none, failure
	}
	return none, err
}

// asCloudError returns the cloud's error for what a fault did to a call, or nil if err is a context's.
func asCloudError(err error) *fakecloud.Error {
	if throttled, ok := errors.AsType[*fault.ThrottledError](err); ok {
		return &fakecloud.Error{Code: fakecloud.Throttled, Detail: err.Error(), RetryAfter: throttled.RetryAfter}
	}
	_, fromNetwork := errors.AsType[*net.OpError](err)
	switch {
	case fromNetwork:
		return &fakecloud.Error{Code: fakecloud.Unavailable, Detail: err.Error(), Cause: err}
	case errors.Is(err, sim.ErrRejected):
		return &fakecloud.Error{Code: fakecloud.Rejected, Detail: err.Error()}
	case errors.Is(err, sim.ErrAmbiguous), errors.Is(err, sim.ErrKilled):
		return &fakecloud.Error{Code: fakecloud.Unavailable, Detail: err.Error()}
	}
	return nil
}

// tieToObject fills in the object of a call whose context named none: it is the one that records the
// resource which the call addresses.
func (l *Ledger) tieToObject(call *history.Call) {
	if call.For == (history.Ref{}) && call.Name != "" && l.RecorderOf != nil {
		call.For = l.RecorderOf(fakecloud.Key{Kind: call.Kind, ID: call.Name})
	}
}

// checkThrottle refuses a call that exceeds the rate limit.
func (l *Ledger) checkThrottle(call *history.Call) error {
	b := &l.writes
	if call.Op == history.CloudGet || call.Op == history.CloudList {
		b = &l.reads
	}
	if !b.take(l.sim.Now()) {
		return refusal(fakecloud.Throttled, fakecloud.Key{})
	}
	return nil
}

// outcomeOf returns the word by which the history records a call's result. It also reports a call that is
// not modelled to OnUnsupported.
func (l *Ledger) outcomeOf(serverError error) string {
	if serverError == nil {
		return history.OK
	}
	code := cmp.Or(fakecloud.CodeOf(serverError), fakecloud.Rejected)
	if code == fakecloud.Unsupported && l.OnUnsupported != nil {
		l.OnUnsupported(serverError)
	}
	return string(code)
}
