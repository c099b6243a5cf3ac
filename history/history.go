// Package history holds the typed events of one iteration: calls, faults,
// writes to objects and changes to the cloud's ledger. Every finding is judged
// from these events alone.
package history

import "time"

// A History is everything that happened in one iteration, in order.
type History struct {
	// Seed reproduces the iteration.
	Seed int64 `json:"seed"`
	// Start is the virtual wall time at which Event.At is zero.
	Start  time.Time `json:"start"`
	Events []Event   `json:"events"`
	// Choices are the random choices that led to the events. Reports leave them out.
	Choices []Choice `json:"choices,omitempty"`
	// Logs are the controller's own log lines, when they were asked for.
	Logs []Log `json:"logs,omitempty"`
}

// A Choice is one random choice. What names the decision, such as "cloud.readDelay",
// Whom the object or call that it was made for, and Value is the result.
type Choice struct {
	What  string `json:"what"`
	Whom  string `json:"whom,omitempty"`
	Value int64  `json:"value"`
}

// A Log is a line that a controller logged. No finding depends on one.
type Log struct {
	At   time.Duration `json:"at"`
	By   string        `json:"by"`
	Text string        `json:"text"`
}

// An Event is one step of an iteration. Besides At, By and ByController, exactly one
// field is set. The changes that a call causes follow that call's event.
type Event struct {
	At time.Duration `json:"at"`
	// By names the process ("controller#2") or the actor behind the event.
	By string `json:"by,omitempty"`
	// ByController is set when By is a process of the controller. It follows from By, so digests leave it out.
	ByController bool `json:"byController,omitempty"`

	Phase     Phase      `json:"phase,omitempty"`
	Process   Lifecycle  `json:"process,omitempty"`
	Reconcile *Reconcile `json:"reconcile,omitempty"`
	Call      *Call      `json:"call,omitempty"`
	Object    *Object    `json:"object,omitempty"`
	Resource  *Resource  `json:"resource,omitempty"`
	Handle    *Handle    `json:"handle,omitempty"`
	Fault     *Fault     `json:"fault,omitempty"`
	Panic     *Panic     `json:"panic,omitempty"`
}

// The actors that are not controller processes.
const (
	// User creates, edits and deletes objects.
	User = "user"
	// Human steps in when a controller has halted, not knowing whether its create took effect.
	Human = "human"
	// OtherWriter is another controller that writes to the same objects.
	OtherWriter = "other-writer"
	// Backup restores objects.
	Backup = "backup"
	// GarbageCollector deletes objects whose owners are gone.
	GarbageCollector = "garbage-collector"
	// Cloud changes resources by itself.
	Cloud = "cloud"
)

// The annotations in which Crossplane, and controllers that follow it, track a create.
// The first holds the resource's ID. The other three are called stamps: each holds the
// time at which the last create was announced, succeeded or failed.
const (
	ExternalName    = "crossplane.io/external-name"
	CreatePending   = "crossplane.io/external-create-pending"
	CreateSucceeded = "crossplane.io/external-create-succeeded"
	CreateFailed    = "crossplane.io/external-create-failed"
)

// A Phase marks the start of a part of an iteration.
type Phase string

// The phases, in order. Faults and lag are in force only during Chaos. In Settle the
// controller gets time to converge, and in Teardown its objects are deleted. The state
// is judged as it stands when Teardown begins, and again at End.
const (
	Chaos    Phase = "chaos"
	Settle   Phase = "settle"
	Teardown Phase = "teardown"
	End      Phase = "end"
)

// A Lifecycle is a change in the state of a controller process.
type Lifecycle string

// The changes that a process goes through.
const (
	Started Lifecycle = "started"
	Paused  Lifecycle = "paused"
	Resumed Lifecycle = "resumed"
	// Stopping is the request to stop gracefully. Calls still work.
	Stopping Lifecycle = "stopping"
	// Exited is an end of the process's own accord.
	Exited  Lifecycle = "exited"
	Crashed Lifecycle = "crashed"
)

// A Reconcile is the start of one reconcile.
type Reconcile struct {
	Controller string `json:"controller"`
	Object     Ref    `json:"object,omitzero"`
}

// A Panic is a panic in a reconcile.
type Panic struct {
	Object Ref    `json:"object,omitzero"`
	Value  string `json:"value"`
	// Stack is left out of digests, because it holds addresses.
	Stack string `json:"stack,omitempty"`
}

// A Handle is a change to a cloud client that the controller opened with Connect. Such
// clients are counted, to find those that are never closed.
type Handle struct {
	// ID numbers the clients of one process from 1.
	ID     int          `json:"id"`
	Change HandleChange `json:"change"`
	// Workers is how many reconciles the process could run at once at the time.
	Workers int `json:"workers,omitempty"`
}

// A HandleChange says what was done to a client.
type HandleChange string

// What a process can do to a client.
const (
	Opened         HandleChange = "opened"
	Closed         HandleChange = "closed"
	ClosedTwice    HandleChange = "closed-twice"
	UsedAfterClose HandleChange = "used-after-close"
)
