package builds_test

import (
	"context"
	cryptorand "crypto/rand"
	"fmt"
	"io"
	"maps"
	"math/big"
	oldrand "math/rand"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
)

// These are habits of real controllers that a plain build cannot run, or cannot repeat.

func hasOwnTransport(op *operator) { op.http = &http.Client{Transport: &http.Transport{}} }

func takesURL(op *operator) { op.url = op.env.URL }

func dropsContext(op *operator) {
	send := op.send
	op.send = func(r *http.Request) (*http.Response, error) { return send(r.WithContext(context.Background())) }
}

func holds(op *operator, lock sync.Locker) {
	send := op.send
	op.send = func(r *http.Request) (*http.Response, error) {
		lock.Lock()
		defer lock.Unlock()
		return send(r)
	}
}

// globalLock outlives a crash, as a lock in a package variable does.
var globalLock sync.Mutex

func holdsLock(op *operator)       { holds(op, new(sync.Mutex)) }
func holdsGlobalLock(op *operator) { holds(op, &globalLock) }

// holdsReadWriteLock lets reads go side by side, and each write alone.
func holdsReadWriteLock(op *operator) {
	var lock sync.RWMutex
	send := op.send
	op.send = func(r *http.Request) (*http.Response, error) {
		locker := sync.Locker(&lock)
		if r.Method == http.MethodGet {
			locker = lock.RLocker()
		}
		locker.Lock()
		defer locker.Unlock()
		return send(r)
	}
}

// sendsFromTimer sends each read from the function of a timer, with no context.
func sendsFromTimer(op *operator) {
	tend := op.tend
	op.tend = func(_ context.Context, path string) error {
		done := make(chan error, 1)
		time.AfterFunc(time.Millisecond, func() { done <- tend(context.Background(), path) })
		return <-done
	}
}

// pollsAfter returns the habit of adding a number of milliseconds to the time between polls. That number
// then shows in the history.
func pollsAfter(milliseconds func() int) habit {
	return func(op *operator) {
		poll := op.poll
		op.poll = func() time.Duration { return poll() + time.Duration(milliseconds())*time.Millisecond }
	}
}

// These are made at start-up, as the sources of the two AWS SDKs are.
var (
	earlySource = oldrand.New(oldrand.NewSource(time.Now().UnixNano()))
	earlyReader = cryptorand.Reader
	earlyMap    = maps.Collect(slices.All(make([]bool, 100)))
)

func drawV2() int      { return rand.IntN(5000) }
func drawV1() int      { return int(wait.Jitter(1000, 4)) }
func drawEarly() int   { return earlySource.Intn(5000) }
func drawCrypto() int  { return int(cryptorand.Text()[0]) }
func drawCopied() int  { return intFrom(earlyReader) }
func firstOfMap() int  { return firstKey(earlyMap) }
func firstOfHeap() int { return firstKey(maps.Clone(earlyMap)) }

func intFrom(r io.Reader) int {
	n, _ := cryptorand.Int(r, big.NewInt(5000)) // The system's reader does not fail.
	return int(n.Int64())
}

func firstKey(m map[int]bool) int {
	for key := range m {
		return key
	}
	return 0
}

// firstOfStack ranges over a map that does not escape, whose seed the compiler's own code draws.
func firstOfStack() int {
	m := map[int]bool{}
	for i := range 100 {
		m[i] = true
	}
	for key := range m {
		return key
	}
	return 0
}

func firstOfSyncMap() int {
	var m sync.Map
	for i := range 100 {
		m.Store(i, true)
	}
	for key := range m.Range {
		return key.(int)
	}
	return 0
}

// selectMany counts how often, of a hundred times, select takes the first of two cases that are ready.
func selectMany() (firsts int) {
	first, second := make(chan bool), make(chan bool)
	close(first)
	close(second)
	for range 100 {
		select {
		case <-first:
			firsts++
		case <-second:
		}
	}
	return firsts
}

// rangesOverMap reads a vm several times, after waits that come in the order of a map.
func rangesOverMap(op *operator) {
	tend := op.tend
	op.tend = func(ctx context.Context, path string) error {
		for _, pause := range map[string]time.Duration{"short": time.Millisecond, "long": time.Second} {
			time.Sleep(pause)
			if err := tend(ctx, path); err != nil {
				return err
			}
		}
		return nil
	}
}

// makesUpTokens is the planted leak: a create that is repeated has another token.
func makesUpTokens(op *operator) {
	op.token = func(*unstructured.Unstructured) string { return fmt.Sprint(rand.Uint64()) }
}
