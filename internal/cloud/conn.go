package cloud

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/sim"
)

// A Conn is one process's fakecloud.Cloud. The process's goroutines call it.
type Conn struct {
	ledger  *Ledger
	process *sim.Process
	// workers tells how many reconciles the process can run at once.
	workers func() int
	opened  int
}

// Conn connects a process to the cloud.
func (l *Ledger) Conn(p *sim.Process, workers func() int) *Conn {
	return &Conn{ledger: l, process: p, workers: workers}
}

// Features implements fakecloud.Cloud.
func (c *Conn) Features() fakecloud.Features {
	config := c.ledger.config
	return fakecloud.Features{NamedIDs: config.IDs == scenarios.NamedIDs, TokenLifetime: config.TokenLifetime}
}

// Create implements fakecloud.Cloud.
func (c *Conn) Create(ctx context.Context, r fakecloud.CreateRequest) (fakecloud.Resource, error) {
	// The call outlives a caller that gives up, and that may then reuse its maps.
	r.Fields, r.Tags, r.Parents = cloneMap(r.Fields), cloneMap(r.Tags), slices.Clone(r.Parents)
	record := &history.Call{Op: history.CloudCreate, Kind: r.Kind, Token: c.ledger.honoured(r)}
	if s := c.ledger.kinds[r.Kind]; s != nil && r.Name != "" {
		record.Named = s.NamedIDs || s.UniqueNames
	}
	return call(ctx, c, record, func() (fakecloud.Resource, error) {
		made, err := c.ledger.create(c.process.Name(), record.For.Name, r)
		record.Name = made.ID
		return made, err
	})
}

// Get implements fakecloud.Cloud.
func (c *Conn) Get(ctx context.Context, k fakecloud.Key) (fakecloud.Resource, error) {
	return call(ctx, c, &history.Call{Op: history.CloudGet, Kind: k.Kind, Name: k.ID}, func() (fakecloud.Resource, error) {
		return c.ledger.get(k)
	})
}

// List implements fakecloud.Cloud.
func (c *Conn) List(ctx context.Context, q fakecloud.Query) ([]fakecloud.Resource, error) {
	q.Tags = cloneMap(q.Tags)
	return call(ctx, c, &history.Call{Op: history.CloudList, Kind: q.Kind}, func() ([]fakecloud.Resource, error) {
		return c.ledger.list(q), nil
	})
}

// Update implements fakecloud.Cloud.
func (c *Conn) Update(ctx context.Context, k fakecloud.Key, change func(*fakecloud.Resource) error) (fakecloud.Resource, error) {
	return call(ctx, c, &history.Call{Op: history.CloudUpdate, Kind: k.Kind, Name: k.ID}, func() (fakecloud.Resource, error) {
		return c.ledger.update(c.process.Name(), k, change)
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

// call carries one operation through the scheduler.
func call[T any](ctx context.Context, c *Conn, record *history.Call, serve func() (T, error)) (T, error) {
	var reply, none T
	var refusal error
	err := c.process.Call(ctx, sim.Request{
		Call: record, Setting: "cloud.latency", Latency: c.ledger.config.Latency,
		Arrive: c.ledger.tie,
		Serve: func(*history.Call) {
			if refusal = c.ledger.gate(record); refusal == nil {
				reply, refusal = serve()
			}
			record.Outcome = c.ledger.outcome(refusal)
		},
	})
	switch {
	case err == nil:
		return reply, refusal
	case errors.Is(err, sim.ErrRejected):
		return none, &fakecloud.Error{Code: fakecloud.Rejected, Detail: err.Error()}
	case errors.Is(err, sim.ErrAmbiguous), errors.Is(err, sim.ErrCutOff):
		return none, &fakecloud.Error{Code: fakecloud.Unavailable, Detail: err.Error()}
	}
	return none, err
}

func (l *Ledger) tie(call *history.Call) {
	if call.For == (history.Ref{}) && call.Name != "" && l.Recorder != nil {
		call.For = l.Recorder(fakecloud.Key{Kind: call.Kind, ID: call.Name})
	}
}

// gate refuses what the cloud's front door would.
func (l *Ledger) gate(call *history.Call) error {
	if l.kinds[call.Kind] == nil {
		return unsupported("the target declares no resource kind %q", call.Kind)
	}
	b := &l.writes
	if call.Op == history.CloudGet || call.Op == history.CloudList {
		b = &l.reads
	}
	if !b.take(l.sim.Now()) {
		return refuse(fakecloud.Throttled, fakecloud.Key{})
	}
	return nil
}

func (l *Ledger) outcome(refusal error) string {
	if refusal == nil {
		return history.OK
	}
	code := cmp.Or(fakecloud.CodeOf(refusal), fakecloud.Rejected)
	if code == fakecloud.Unsupported && l.OnUnsupported != nil {
		l.OnUnsupported(refusal)
	}
	return string(code)
}
