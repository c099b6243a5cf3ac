package cloud

import (
	"context"
	"strconv"
	"sync/atomic"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
)

var errClosed = &fakecloud.Error{Code: fakecloud.Rejected, Detail: "the client is closed"}

// A client is what Connect returns: a Conn whose opening, closing and misuse go into the history, so that
// a leak of clients can be found.
type client struct {
	conn   *Conn
	id     int
	closed atomic.Bool
}

// Connect implements fakecloud.Cloud. It takes no time and is not a call, so no fault can affect it.
func (c *Conn) Connect(ctx context.Context) (fakecloud.Client, error) {
	key := "connect "
	if objectOf := c.ledger.sim.ObjectOf; objectOf != nil {
		key += objectOf(ctx).Name
	}
	h := &client{conn: c}
	c.process.Do(key, func() {
		c.opened++
		h.id = c.opened
		h.record(history.Opened)
	})
	return h, nil
}

func (h *client) Close() error {
	if h.closed.Swap(true) {
		h.recordViaScheduler(history.ClosedTwice)
		return errClosed
	}
	h.recordViaScheduler(history.Closed)
	return nil
}

// recordViaScheduler records a change to the client from one of the process's goroutines.
func (h *client) recordViaScheduler(change history.HandleChange) {
	h.conn.process.Do("handle "+strconv.Itoa(h.id), func() { h.record(change) })
}

// record records a change to the client. Only the scheduler's goroutine may call it.
func (h *client) record(change history.HandleChange) {
	c := h.conn
	c.ledger.sim.Record(history.Event{By: c.process.Name(), Handle: &history.Handle{ID: h.id, Change: change, Workers: c.workers()}})
}

// usedAfterClose is called at each use. If the client is closed, it records the misuse and returns true.
func (h *client) usedAfterClose() bool {
	if !h.closed.Load() {
		return false
	}
	h.recordViaScheduler(history.UsedAfterClose)
	return true
}

func (h *client) Create(ctx context.Context, r fakecloud.CreateRequest) (fakecloud.Resource, error) {
	if h.usedAfterClose() {
		return fakecloud.Resource{}, errClosed
	}
	return h.conn.Create(ctx, r)
}

func (h *client) Get(ctx context.Context, k fakecloud.Key) (fakecloud.Resource, error) {
	if h.usedAfterClose() {
		return fakecloud.Resource{}, errClosed
	}
	return h.conn.Get(ctx, k)
}

func (h *client) List(ctx context.Context, q fakecloud.Query) ([]fakecloud.Resource, error) {
	if h.usedAfterClose() {
		return nil, errClosed
	}
	return h.conn.List(ctx, q)
}

func (h *client) Update(ctx context.Context, k fakecloud.Key, change func(*fakecloud.Resource) error) (fakecloud.Resource, error) {
	if h.usedAfterClose() {
		return fakecloud.Resource{}, errClosed
	}
	return h.conn.Update(ctx, k, change)
}

func (h *client) Delete(ctx context.Context, k fakecloud.Key, under ...fakecloud.Key) error {
	if h.usedAfterClose() {
		return errClosed
	}
	return h.conn.Delete(ctx, k, under...)
}
