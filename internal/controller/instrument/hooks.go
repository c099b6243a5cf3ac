// Package instrument makes and uses the instrumented build, in which a few files of Go's standard library
// are edited so that locks, HTTP transports and randomness belong to the simulation.
//
// The edits are in edits.go, and the code that they call is in additions.go. Command applies them to
// copies of the files of the user's own toolchain, and hands those to the go command as an overlay. The
// rest of soaksim reaches the added code through the functions in this file.
//
// Apart from fixed hash keys, the edits take effect only in a worker process. So the user's other tests
// run as they do in a plain build.
package instrument

import (
	"hash/fnv"
	"net/http"

	"github.com/soaksim/soaksim/result"
)

// WorkerVariable is the environment variable that makes a process a worker, and names its target.
const WorkerVariable = "SOAKSIM_WORKER"

// Advice ends a diagnosis of something that the instrumented build can run, and a plain one cannot.
const Advice = "use `soaksim test` in place of `go test`, or `soaksim build` in place of `go build`"

// addedMethods are what additions.go adds to http.Transport. Asking for them at run time lets the same
// source compile in both builds, with no build tag.
type addedMethods interface {
	SoaksimIntercept(route func(*http.Transport, *http.Request) (*http.Response, error), dial func(network, address string) error)
	SoaksimSeed(seed uint64)
	SoaksimSeedGoroutine(key uint64)
}

// hooks is nil in a plain build.
var hooks, _ = http.RoundTripper(new(http.Transport)).(addedMethods)

// Active reports whether this program is an instrumented build. The functions below do nothing in a plain one.
func Active() bool { return hooks != nil }

// Build returns the kind of build that this program is.
func Build() result.Build {
	if Active() {
		return result.InstrumentedBuild
	}
	return result.PlainBuild
}

// Intercept hands the requests of every http.Transport to route, and makes every dial fail with the error from dial.
func Intercept(route func(*http.Transport, *http.Request) (*http.Response, error), dial func(network, address string) error) {
	if Active() {
		hooks.SoaksimIntercept(route, dial)
	}
}

// Seed sets the seed that all of Go's randomness follows. Call it on the first goroutine of an iteration.
func Seed(seed int64) {
	if Active() {
		hooks.SoaksimSeed(uint64(seed))
		hooks.SoaksimSeedGoroutine(0)
	}
}

// SeedGoroutine gives the calling goroutine the stream of random numbers that belongs to a name and a count.
//
// Each goroutine has a stream of its own, so that it does not matter which of two draws first. But which
// goroutine does a piece of work may itself differ between runs, as it does among a controller's workers. So
// a goroutine gets a new stream whenever the scheduler lets it go on, under a name that repeats.
func SeedGoroutine(name string, count uint64) {
	if Active() {
		key := fnv.New64a()
		key.Write([]byte(name))
		hooks.SoaksimSeedGoroutine(key.Sum64() + count)
	}
}
