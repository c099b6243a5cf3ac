package main

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"

	"github.com/soaksim/soaksim/fakecloud"
)

var errNotGone = errors.New("the instance is not gone yet")

// asyncCreate makes the controller create in the background, and collect the ID at a later
// reconcile. A crash in between loses the ID, and the next process creates a second instance.
// If fixed, the controller stores an idempotency token before it starts.
func asyncCreate(c *controller, fixed bool) {
	var operations sync.Map // It maps a server's UID to the chan string that delivers its ID.
	c.create = func(ctx context.Context, s server) error {
		if fixed && s.status("token") == "" {
			if err := c.storeStatus(ctx, s, "token", rand.Text()); err != nil {
				return err
			}
		}
		entry, started := operations.LoadOrStore(s.GetUID(), make(chan string, 1))
		done := entry.(chan string)
		if !started {
			request := s.request(s.status("token"))
			go func() {
				created, _ := c.cloud.Create(context.WithoutCancel(ctx), request) // A failure shows as an empty ID.
				done <- created.ID
			}()
			return c.storeStatus(ctx, s, "phase", "Created")
		}
		select {
		case id := <-done:
			operations.Delete(s.GetUID())
			return c.storeStatus(ctx, s, "id", id)
		default:
			return nil
		}
	}
}

// halfCreate makes the controller need two calls for an instance, and store the ID only after
// both. If the second call fails, the instance leaks. If fixed, the ID is stored between the
// calls.
func halfCreate(c *controller, fixed bool) {
	configure := func(ctx context.Context, k fakecloud.Key) error { return c.setField(ctx, k, "monitoring", "on") }
	c.create = func(ctx context.Context, s server) error {
		created, err := c.cloud.Create(ctx, s.request(""))
		if err == nil && !fixed {
			err = configure(ctx, created.Key)
		}
		if err != nil {
			return err
		}
		return c.storeStatus(ctx, s, "id", created.ID)
	}
	if fixed {
		c.prepare = func(ctx context.Context, s server) error { return configure(ctx, s.key()) }
	}
}

// deleteBelievedEarly keeps the controller's own bug: it takes NotFound from a delete to mean
// that the instance is gone, although it may only be too new to be visible. If fixed, the
// controller deletes until both a delete and a get miss an instance that it has found before.
func deleteBelievedEarly(c *controller, fixed bool) {
	if !fixed {
		return
	}
	c.remove = func(ctx context.Context, s server) error {
		err := c.cloud.Delete(ctx, s.key())
		if err == nil {
			return errors.Join(errNotGone, c.storeStatus(ctx, s, "phase", deleting))
		}
		if wasFound := s.status("phase") == running || s.status("phase") == deleting; !wasFound || ignoreNotFound(err) != nil {
			return err
		}
		if exists, err := c.exists(ctx, s); !exists {
			return err
		}
		return errNotGone
	}
}

// statusErasesID makes the controller end a create by writing the status that it began with,
// plus a phase, which erases the ID that it has just stored. If fixed, it adds the phase to
// the current status.
func statusErasesID(c *controller, fixed bool) {
	c.create = func(ctx context.Context, s server) error {
		before := server{s.DeepCopy()}
		if err := c.createAndStoreID(ctx, s, ""); err != nil {
			return err
		}
		if !fixed {
			before.SetResourceVersion(s.GetResourceVersion())
			s = before
		}
		return c.storeStatus(ctx, s, "phase", "Created")
	}
}

// sdkRetry makes the controller send a create again after an ambiguous error, as an SDK does,
// which can make two instances. If fixed, both requests have the same idempotency token.
func sdkRetry(c *controller, fixed bool) {
	c.create = func(ctx context.Context, s server) error {
		token := ""
		if fixed {
			token = string(s.GetUID())
		}
		err := c.createAndStoreID(ctx, s, token)
		if fakecloud.CodeOf(err) == fakecloud.Unavailable {
			err = c.createAndStoreID(ctx, s, token)
		}
		return err
	}
}
