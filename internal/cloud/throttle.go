package cloud

import (
	"time"

	"github.com/soaksim/soaksim/scenarios"
)

// A bucket is a token bucket that limits the rate of calls. Instead of a count of tokens, it keeps the
// time at which it will be full again.
type bucket struct {
	scenarios.Bucket
	fullAt time.Duration
}

// take takes a token for one call, or returns false if there is none left.
func (b *bucket) take(now time.Duration) bool {
	if b.Burst == 0 {
		return true
	}
	refill := time.Duration(float64(time.Second) / b.Rate)
	fullAt := max(b.fullAt, now) + refill
	if float64(fullAt-now) > float64(refill)*float64(b.Burst) {
		return false
	}
	b.fullAt = fullAt
	return true
}
