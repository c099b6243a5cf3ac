package main

import (
	"context"
	"errors"
	"strings"
)

// updateLoop makes the controller keep the instance's zone as the spec spells it. The cloud stores it in
// lower case, so every poll sees a difference and sends an update. If fixed, the controller ignores letter case.
func updateLoop(c *controller, fixed bool) {
	c.maintain = func(ctx context.Context, s server) error {
		r, err := c.cloud.Get(ctx, s.key())
		got, want := r.Fields["zone"], s.spec("zone")
		if err != nil || got == want || (fixed && strings.EqualFold(got, want)) {
			return err
		}
		return c.setField(ctx, s.key(), "zone", want)
	}
}

// immutableEdit makes the controller apply a new image by an update, which the cloud refuses every time. If
// fixed, it deletes the instance and makes another.
func immutableEdit(c *controller, fixed bool) {
	c.create = func(ctx context.Context, s server) error {
		return c.createAndStoreID(ctx, s, string(s.GetUID())+"-"+s.spec("image"))
	}
	c.maintain = func(ctx context.Context, s server) error {
		r, err := c.cloud.Get(ctx, s.key())
		if ignoreNotFound(err) != nil || r.Fields["image"] == s.spec("image") {
			return err
		}
		if !fixed {
			if err := c.setField(ctx, s.key(), "image", s.spec("image")); err != nil {
				return errors.Join(err, c.storeStatus(ctx, s, "error", err.Error()))
			}
			return nil
		}
		if err := ignoreNotFound(c.cloud.Delete(ctx, s.key())); err != nil {
			return err
		}
		s.Object["status"] = map[string]any{}
		return c.storeStatus(ctx, s, "phase", "Replacing")
	}
}
