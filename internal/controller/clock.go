package controller

import (
	"sync/atomic"
	"time"

	"github.com/benbjohnson/clock"
)

// A Clock is a process's wall clock: virtual time plus an offset. Its timers
// measure elapsed time, and so take no notice of the offset.
type Clock struct {
	clock.Clock
	offset atomic.Int64
}

// NewClock returns a clock with no offset.
func NewClock() *Clock { return &Clock{Clock: clock.New()} }

// Step moves the clock by d, which may be negative.
func (c *Clock) Step(d time.Duration) { c.offset.Add(int64(d)) }

// Now implements clock.Clock.
func (c *Clock) Now() time.Time { return time.Now().Add(time.Duration(c.offset.Load())) }

// Since implements clock.Clock.
func (c *Clock) Since(t time.Time) time.Duration { return c.Now().Sub(t) }

// Until implements clock.Clock.
func (c *Clock) Until(t time.Time) time.Duration { return t.Sub(c.Now()) }
