package instrument

// An edit replaces one piece of text in Go's source.
type edit struct {
	// reason says what the edit is for, in words that follow "so that".
	reason string
	// files are the places, under GOROOT/src, where different releases of Go keep the text. It must occur
	// exactly once in all of them together.
	files []string
	find  string
	// replace takes the place of find, for which $0 stands. It has as many lines, so that stack traces still fit
	// the files on disk.
	replace string
	// add is appended to the file.
	add string
}

// edits is all that the instrumented build changes. It has been tried on Go 1.26 and 1.27.
var edits = []edit{
	// Locks.
	{
		reason:  "waiting for a lock lets virtual time pass",
		files:   []string{"runtime/runtime2.go"},
		find:    "var isIdleInSynctest = [len(waitReasonStrings)]bool{",
		replace: "$0",
		add:     idleLocks,
	},
	{
		reason:  "a mutex goes to the goroutine that has waited longest, and not to whichever runs first",
		files:   []string{"internal/sync/mutex.go"},
		find:    "if starving && old&mutexLocked != 0 {",
		replace: "if (starving || soaksimIsWorker() && old&mutexWoken == 0) && old&mutexLocked != 0 {",
		add:     fromRuntime("soaksimIsWorker", "() bool"),
	},
	{
		reason:  "a mutex keeps to that order, however little real time has passed",
		files:   []string{"internal/sync/mutex.go"},
		find:    "starving = starving ||",
		replace: "$0 soaksimIsWorker() ||",
	},

	// Each goroutine's stream of random numbers.
	{
		reason:  "each goroutine has a stream of random numbers",
		files:   []string{"runtime/runtime2.go"},
		find:    "bubble  *synctestBubble",
		replace: "$0; soaksim soaksimStream",
		add:     streams,
	},
	{
		reason:  "a new goroutine's stream follows from its parent's",
		files:   []string{"runtime/proc.go"},
		find:    "newg.bubble = callergp.bubble",
		replace: "$0; newg.soaksim = soaksimStream{key: soaksimDraw(callergp, soaksimForChild)}",
	},
	{
		reason:  "the function of a timer belongs to the process that set the timer, and has a stream that repeats",
		files:   []string{"time/sleep.go"},
		find:    "func AfterFunc(d Duration, f func()) *Timer {",
		replace: "$0 f = soaksimAsChild(f)",
		add:     timerFunctions,
	},
	{
		reason:  "select chooses among ready cases by the seed",
		files:   []string{"runtime/select.go"},
		find:    "j := cheaprandn(uint32(norder + 1))",
		replace: "$0; if soaksimWorker { j = uint32(soaksimDraw(getg(), soaksimForOrder) % uint64(norder+1)) }",
	},
	{
		reason:  "timers that are due at one instant fire in an order that follows the seed",
		files:   []string{"runtime/time.go"},
		find:    "t.rand = cheaprand()",
		replace: "$0; if soaksimWorker { t.rand = uint32(soaksimDraw(getg(), soaksimForOrder)) }",
	},

	// Maps. A map may be made once and serve many iterations, so its layout is fixed, and the seed decides
	// only where a range over it starts. None of this draws from a stream, since the caches that libraries fill
	// on first use would make a worker's first iteration differ from its others.
	{
		reason:  "keys hash alike in every worker, on a processor with AES instructions",
		files:   []string{"runtime/alg.go", "internal/runtime/maps/runtime_alg.go"},
		find:    "key[i] = bootstrapRand()",
		replace: "key[i] = uint64(i+1) * 0x9e3779b97f4a7c15",
	},
	{
		reason:  "keys hash alike in every worker, on other processors",
		files:   []string{"runtime/alg.go", "internal/runtime/maps/runtime_alg.go"},
		find:    "hashkey[i] = uintptr(bootstrapRand())",
		replace: "hashkey[i] = uintptr(uint64(i+1) * 0x9e3779b97f4a7c15)",
	},
	{
		reason:  "maps on the heap have a fixed layout",
		files:   []string{"runtime/rand.go"},
		find:    "func maps_rand() uint64 {",
		replace: "$0 if soaksimWorker { return soaksimHashSeed() }",
	},
	{
		reason:  "maps on the stack and sync.Map, which call runtime.rand by its symbol, have a fixed layout",
		files:   []string{"runtime/rand.go"},
		find:    "//go:linkname rand\n",
		replace: "//go:linkname rand runtime.soaksimSystemRand\n",
		add:     hashSeeds,
	},
	{
		reason:  "a range over a map starts at a place that follows the seed and the virtual time",
		files:   []string{"internal/runtime/maps/table.go"},
		find:    "it.entryOffset = rand()\n\tit.dirOffset = rand()",
		replace: "it.entryOffset = soaksimMapOffset()\n\tit.dirOffset = soaksimMapOffset() >> 32",
		add:     fromRuntime("soaksimMapOffset", "() uint64"),
	},

	// The packages that hand out random numbers. The first four would otherwise get the fixed seed of maps.
	drawFrom("soaksimRand", "math/rand/v2 follows the seed", "math/rand/v2/rand.go"),
	drawFrom("soaksimRand", "math/rand follows the seed", "math/rand/rand.go"),
	drawFrom("soaksimRand", "hash/maphash follows the seed", "hash/maphash/maphash_runtime.go", "hash/maphash/maphash.go"),
	drawFrom("soaksimSystemRand", "workers do not choose the same names for temporary files", "os/tempfile.go"),
	{
		reason:  "a source that is made at start-up, as aws-sdk-go's is for its jitter, follows the seed",
		files:   []string{"math/rand/rand.go"},
		find:    "func NewSource(seed int64) Source {",
		replace: "$0 if soaksimIsWorker() && !soaksimIsPlaying() { return soaksimSource{newSource(seed)} }",
		add:     earlySources,
	},
	{
		reason:  "crypto/rand follows the seed, even through a copy of its Reader such as aws-sdk-go-v2 keeps for its jitter",
		files:   []string{"crypto/internal/rand/rand.go"},
		find:    "func (r reader) Read(b []byte) (n int, err error) {",
		replace: "$0 if soaksimIsWorker() { for i := range b { b[i] = byte(soaksimRand()) }; return len(b), nil }",
		add:     seededReader,
	},
	{
		reason:  "crypto/rand.Read does not go round that Reader",
		files:   []string{"crypto/rand/rand.go"},
		find:    "if rand.IsDefaultReader(Reader) {",
		replace: "if rand.IsDefaultReader(Reader) && !rand.SoaksimIsWorker() {",
	},

	// The network.
	{
		reason:  "every HTTP transport reaches the fake cloud, once it has checked the request's headers",
		files:   []string{"net/http/transport.go"},
		find:    "req = setupRewindBody(req)",
		replace: "if isHTTP && soaksimRoute != nil { return soaksimRoute(t, req) }; $0",
		add:     transportHooks,
	},
	{
		reason:  "package net has a hook for dials, in a file that may share it with net/http",
		files:   []string{"net/net.go"},
		find:    "_ \"unsafe\"",
		replace: "$0",
		add:     dialHook,
	},
	{
		reason:  "a dial is refused under its host's name, before that is looked up",
		files:   []string{"net/dial.go"},
		find:    "func (d *Dialer) DialContext(ctx context.Context, network, address string) (Conn, error) {",
		replace: "$0 if soaksimDial != nil { return nil, soaksimDial(network, address) }",
	},
	{
		reason:  "DialTCP and its like are refused too",
		files:   []string{"net/sock_posix.go"},
		find:    "s, err := sysSocket(family, sotype, proto)",
		replace: "if raddr != nil && soaksimDial != nil { return nil, soaksimDial(net, raddr.String()) }; $0",
	},
}

// drawFrom returns the edit that has a package take its random numbers from another function of the runtime.
func drawFrom(function, reason string, files ...string) edit {
	return edit{
		reason:  reason,
		files:   files,
		find:    "//go:linkname runtime_rand runtime.rand\n",
		replace: "//go:linkname runtime_rand runtime." + function + "\n",
	}
}
