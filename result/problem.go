package result

// A Problem is something that kept an iteration from being judged or trusted.
type Problem struct {
	Kind      ProblemKind `json:"kind"`
	Iteration int         `json:"iteration"`
	Seed      int64       `json:"seed"`
	Message   string      `json:"message"`
	Stack     string      `json:"stack,omitempty"`
	// Scenario is, in an audit, the text of a scenario file that replays the problem. File is where that was saved.
	Scenario string `json:"scenario,omitempty"`
	File     string `json:"file,omitempty"`
}

// A ProblemKind classifies a Problem.
type ProblemKind string

// The kinds of problem. All but the last two make a run undecided.
const (
	// Frozen is a hung reconcile, a stall on a mutex or on I/O, or a busy loop.
	Frozen ProblemKind = "frozen"
	// WorkerDied is a panic outside a reconcile, an exit or a kill.
	WorkerDied ProblemKind = "worker-died"
	// Unsupported is a call that the simulator does not model.
	Unsupported ProblemKind = "unsupported"
	// SetupFailed is an error from the target's set-up, manifests or manager that no fault explains.
	SetupFailed ProblemKind = "setup-failed"
	// LimitReached is an iteration that takes more work than a limit allows, which its message names.
	LimitReached ProblemKind = "limit-reached"
	// Diverged is an iteration that ran differently the second time. Both
	// histories are real, so the verdict stands, but a replay may differ.
	Diverged ProblemKind = "diverged"
	// StrayGoroutine is a goroutine that outlived its process. It was cut off
	// from both APIs, so the verdict stands.
	StrayGoroutine ProblemKind = "stray-goroutine"
)
