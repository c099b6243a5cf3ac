package cloud

import (
	"context"
	"strconv"
	"sync/atomic"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
)

var errClosed = &fakecloud.Error{Code: fakecloud.Rejected, Detail: "the client is closed"}

// A client is a counted handle on a Conn.
type client struct {
	conn   *Conn
	id     int
	closed atomic.Bool
}

// Connect implements fakecloud.Cloud. It takes no time and is not a call, so faults pass it by.
func (c *Conn) Connect(ctx context.Context) (fakecloud.Client, error) {
	key := "connect "
	if subject := c.ledger.sim.Subject; subject != nil {
		key += subject(ctx).Name
	}
	h := &client{conn: c}
	c.process.Turn(key, func() {
		c.opened++
		h.id = c.opened
		h.record(history.Opened)
	})
	return h, nil
}

func (h *client) Close() error {
	if h.closed.Swap(true) {
		h.note(history.ClosedTwice)
		return errClosed
	}
	h.note(history.Closed)
	return nil
}

func (h *client) note(change history.HandleChange) {
	h.conn.process.Turn("handle "+strconv.Itoa(h.id), func() { h.record(change) })
}

func (h *client) record(change history.HandleChange) {
	c := h.conn
	c.ledger.sim.Record(history.Event{By: c.process.Name(), Handle: &history.Handle{ID: h.id, Change: change, Workers: c.workers()}})
}

// misused reports, and records, a use after Close.
func (h *client) misused() bool {
	if !h.closed.Load() {
		return false
	}
	h.note(history.UsedAfterClose)
	return true
}

func (h *client) Create(ctx context.Context, r fakecloud.CreateRequest) (fakecloud.Resource, error) {
	if h.misused() {
		return fakecloud.Resource{}, errClosed
	}
	return h.conn.Create(ctx, r)
}

func (h *client) Get(ctx context.Context, k fakecloud.Key) (fakecloud.Resource, error) {
	if h.misused() {
		return fakecloud.Resource{}, errClosed
	}
	return h.conn.Get(ctx, k)
}

func (h *client) List(ctx context.Context, q fakecloud.Query) ([]fakecloud.Resource, error) {
	if h.misused() {
		return nil, errClosed
	}
	return h.conn.List(ctx, q)
}

func (h *client) Update(ctx context.Context, k fakecloud.Key, change func(*fakecloud.Resource) error) (fakecloud.Resource, error) {
	if h.misused() {
		return fakecloud.Resource{}, errClosed
	}
	return h.conn.Update(ctx, k, change)
}

func (h *client) Delete(ctx context.Context, k fakecloud.Key, under ...fakecloud.Key) error {
	if h.misused() {
		return errClosed
	}
	return h.conn.Delete(ctx, k, under...)
}
