package runtime

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// failuresWithoutJitter is how many times an object can fail before its retries get jitter. A
// passing error is over by then, and is retried exactly when the rate limiter says.
const failuresWithoutJitter = 2

// A jitteredLimiter wraps a rate limiter, and shortens its delays by a varying amount for the
// objects that keep failing. Without that, objects that reach the longest delay together retry
// in the same order for ever, and an API that throttles refuses the same ones each time.
type jitteredLimiter struct {
	workqueue.TypedRateLimiter[reconcile.Request]

	mu      sync.Mutex
	failing map[reconcile.Request]failures
}

// failures counts the failed reconciles of one object since the queue last forgot it.
type failures struct {
	uid   types.UID
	count int
}

func newJitteredLimiter(inner workqueue.TypedRateLimiter[reconcile.Request]) *jitteredLimiter {
	return &jitteredLimiter{TypedRateLimiter: inner, failing: map[reconcile.Request]failures{}}
}

// recordFailure notes that a reconcile of the object with this UID has ended in an error.
func (l *jitteredLimiter) recordFailure(req reconcile.Request, uid types.UID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.failing[req] = failures{uid: uid, count: l.failing[req].count + 1}
}

// When implements workqueue.TypedRateLimiter. It never returns more than the wrapped limiter
// does, nor less than half of that.
func (l *jitteredLimiter) When(req reconcile.Request) time.Duration {
	delay := l.TypedRateLimiter.When(req)
	l.mu.Lock()
	defer l.mu.Unlock()
	f := l.failing[req]
	if f.count <= failuresWithoutJitter {
		return delay
	}
	return delay - time.Duration(f.fraction()*float64(delay/2))
}

// Forget implements workqueue.TypedRateLimiter.
func (l *jitteredLimiter) Forget(req reconcile.Request) {
	l.TypedRateLimiter.Forget(req)
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.failing, req)
}

// fraction returns a number from 0 up to 1 that differs between objects and between failures.
// It is a hash, and not a random draw, so that a simulation repeats for its seed.
func (f failures) fraction() float64 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d", f.uid, f.count))
	return float64(binary.BigEndian.Uint32(sum[:])) / (1 << 32)
}
