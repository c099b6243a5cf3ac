package instrument

// This file holds the code that the edits append to Go's files. It can use only what those files import.

// fromRuntime returns the declaration by which a package can call a function that is added to the runtime.
func fromRuntime(name, signature string) string {
	return "\n//go:linkname " + name + " runtime." + name + "\nfunc " + name + signature + "\n"
}

const idleLocks = `
// soaksimWorker is set, before any other package is initialised, in a process that plays iterations.
var soaksimWorker bool

func init() {
	soaksimWorker = gogetenv("` + WorkerVariable + `") != ""
	if soaksimWorker {
		isIdleInSynctest[waitReasonSyncMutexLock] = true
		isIdleInSynctest[waitReasonSyncRWMutexLock] = true
		isIdleInSynctest[waitReasonSyncRWMutexRLock] = true
	}
}

//go:linkname soaksimIsWorker
func soaksimIsWorker() bool { return soaksimWorker }

//go:linkname soaksimIsPlaying
func soaksimIsPlaying() bool { return soaksimWorker && getg().bubble != nil }
`

const streams = `
// A stream counts each use apart, so that one more select does not shift the numbers that math/rand gives.
const (
	soaksimForProgram = iota
	soaksimForOrder
	soaksimForChild
	soaksimUses
)

// A soaksimStream gives numbers that are hashes of its key, the iteration's seed, the virtual time, and how
// many it has given at that instant. So a draw too many has no effect once time has moved on.
type soaksimStream struct {
	key, instant uint64
	counts       [soaksimUses]uint64
}

var soaksimSeed uint64

//go:linkname soaksimSetSeed
func soaksimSetSeed(seed uint64) { soaksimSeed = seed }

//go:linkname soaksimSetKey
func soaksimSetKey(key uint64) { getg().soaksim = soaksimStream{key: key} }

// soaksimMix hashes two numbers, with the constants of SplitMix64.
func soaksimMix(a, b uint64) uint64 {
	x := a + (b+1)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// soaksimInstant hashes the seed and a goroutine's virtual time. It is 0 outside an iteration.
func soaksimInstant(gp *g) uint64 {
	if gp.bubble == nil {
		return 0
	}
	return soaksimMix(soaksimSeed, uint64(gp.bubble.now))
}

func soaksimDraw(gp *g, use uint64) uint64 {
	s := &gp.soaksim
	if instant := soaksimInstant(gp); instant != s.instant {
		*s = soaksimStream{key: s.key, instant: instant}
	}
	s.counts[use]++
	return soaksimMix(soaksimMix(s.instant, s.key), s.counts[use]*soaksimUses+use)
}

//go:linkname soaksimRand
func soaksimRand() uint64 {
	if soaksimWorker {
		return soaksimDraw(getg(), soaksimForProgram)
	}
	return rand()
}

//go:linkname soaksimMapOffset
func soaksimMapOffset() uint64 {
	if soaksimWorker {
		return soaksimInstant(getg())
	}
	return rand()
}

// soaksimBequeath returns the profiler labels and the key that a new goroutine would get from the calling one.
//
//go:linkname soaksimBequeath
func soaksimBequeath() (unsafe.Pointer, uint64) {
	return runtime_getProfLabel(), soaksimDraw(getg(), soaksimForChild)
}

//go:linkname soaksimInherit
func soaksimInherit(labels unsafe.Pointer, key uint64) {
	runtime_setProfLabel(labels)
	soaksimSetKey(key)
}
`

const hashSeeds = `
// soaksimHashSeed takes over the symbol runtime.rand. The runtime's own calls of rand do not come here.
//
//go:nosplit
//go:linkname soaksimHashSeed runtime.rand
func soaksimHashSeed() uint64 {
	if soaksimWorker {
		return 0x9e3779b97f4a7c15
	}
	return rand()
}
`

var timerFunctions = `
// soaksimAsChild returns a function that runs f as if the calling goroutine had started it.
func soaksimAsChild(f func()) func() {
	if !soaksimIsPlaying() {
		return f
	}
	labels, key := soaksimBequeath()
	return func() {
		soaksimInherit(labels, key)
		f()
	}
}
` + fromRuntime("soaksimIsPlaying", "() bool") +
	fromRuntime("soaksimBequeath", "() (unsafe.Pointer, uint64)") +
	fromRuntime("soaksimInherit", "(unsafe.Pointer, uint64)")

var earlySources = `
// A soaksimSource was made outside any iteration, so its state would carry over from one to the next. Inside
// one it draws from the goroutine's stream instead.
type soaksimSource struct{ Source64 }

func (s soaksimSource) Int63() int64 { return int64(s.Uint64() &^ (1 << 63)) }

func (s soaksimSource) Uint64() uint64 {
	if soaksimIsPlaying() {
		return runtime_rand()
	}
	return s.Source64.Uint64()
}
` + fromRuntime("soaksimIsWorker", "() bool") + fromRuntime("soaksimIsPlaying", "() bool")

var seededReader = `
func SoaksimIsWorker() bool { return soaksimIsWorker() }
` + fromRuntime("soaksimIsWorker", "() bool") + fromRuntime("soaksimRand", "() uint64")

var transportHooks = `
var soaksimRoute func(*Transport, *Request) (*Response, error)

func (*Transport) SoaksimIntercept(route func(*Transport, *Request) (*Response, error), dial func(network, address string) error) {
	soaksimRoute = route
	soaksimDial = dial
}

func (*Transport) SoaksimSeed(seed uint64) { soaksimSetSeed(seed) }

func (*Transport) SoaksimSeedGoroutine(key uint64) { soaksimSetKey(key) }

//go:linkname soaksimDial net.soaksimDial
var soaksimDial func(network, address string) error
` + fromRuntime("soaksimSetSeed", "(uint64)") + fromRuntime("soaksimSetKey", "(uint64)")

const dialHook = `
//go:linkname soaksimDial
var soaksimDial func(network, address string) error
`
