package scenarios

import (
	"time"

	"github.com/soaksim/soaksim/history"
)

// A Fault is something that goes wrong in the chaos phase. It fires either on the calls that
// match Op and Action, or at the virtual time At.
type Fault struct {
	Kind FaultKind  `yaml:"kind"`
	Op   history.Op `yaml:"op"`
	At   *Range     `yaml:"at"`
	// Every repeats a fault that has At, after this wait.
	Every *Range `yaml:"every"`
	// For is the length of a Delay, an Outage, a Pause, a Hold or a Rewrite, the time that a Stop
	// allows (30s if zero), how late a LateRequest, a Replace or a Restore's status is, and how far
	// behind a MissedRead is. As gives it two more meanings.
	For Range `yaml:"for"`
	// When says whether the fault fires before or after its call takes effect. It is After if empty.
	When When `yaml:"when"`

	// Sets matches the writes that add or change this annotation.
	Sets string `yaml:"sets"`
	// Object matches the calls made for the object of this name, or Kind/name. It
	// also picks the object that a fault with At acts on.
	Object string `yaml:"object"`
	// Nth limits the fault to the nth matching call of the iteration. The count starts at 1, goes
	// on across restarts and includes calls that met a fault. Zero matches every call.
	Nth int `yaml:"nth"`
	// Probability is the chance that the fault fires each time that it could. It is 1 if nil.
	Probability *float64 `yaml:"probability"`
	// Times is the most firings in an iteration. Zero means no limit.
	Times int `yaml:"times"`

	// Definite makes an Error or an Outage a clear rejection.
	Definite bool `yaml:"definite"`
	// As is the form in which the caller meets an Error or a LoseReply. If it is empty, the server
	// answers with an error of its own, such as a 503.
	As Form `yaml:"as"`
	// By is the size of a ClockStep, and may be negative.
	By Range `yaml:"by"`
	// Expire makes the watches of a WatchBreak unable to resume, so that caches list again.
	Expire bool `yaml:"expire"`
	// Annotation is what a Rewrite sets to Value, or removes if Value is empty.
	// The default is crossplane.io/external-name.
	Annotation string `yaml:"annotation"`
	// Field is the path of a text field that a Rewrite changes in place of an annotation.
	Field string `yaml:"field"`
	Value string `yaml:"value"`
	// Status says what becomes of status in a Restore. It is StatusDropped if empty.
	Status Status `yaml:"status"`
	// Age is how old the backup of a Restore is.
	Age time.Duration `yaml:"age"`
	// Careless is for a ClearHalt, in which a human releases an object whose create had an
	// unknown outcome. It makes the human skip looking for the resource first.
	Careless bool `yaml:"careless"`

	// Action matches the calls to the cloud that have this name, such as "CreateRoute" or
	// "POST /projects/{id}/hooks". With it, Op may be left out.
	Action string `yaml:"action"`
	// WholeSet extends a Delete or a Replace to all the objects that the workload created with its object.
	WholeSet bool `yaml:"wholeSet"`
}

// A FaultKind says what a Fault does. docs/scenarios.md describes each.
type FaultKind string

// The faults of calls.
const (
	Error      FaultKind = "error"
	LoseReply  FaultKind = "lose-reply"
	Delay      FaultKind = "delay"
	Conflict   FaultKind = "conflict"
	Outage     FaultKind = "outage"
	MissedRead FaultKind = "missed-read"
)

// The faults of processes.
const (
	Crash       FaultKind = "crash"
	Stop        FaultKind = "stop"
	Pause       FaultKind = "pause"
	ClockStep   FaultKind = "clock-step"
	WatchBreak  FaultKind = "watch-break"
	LateRequest FaultKind = "late-request"
)

// The faults of resources and objects.
const (
	Drift     FaultKind = "drift"
	Vanish    FaultKind = "vanish"
	Foreign   FaultKind = "foreign"
	Edit      FaultKind = "edit"
	Delete    FaultKind = "delete"
	Replace   FaultKind = "replace"
	Hold      FaultKind = "hold"
	Rewrite   FaultKind = "rewrite"
	Restore   FaultKind = "restore"
	ClearHalt FaultKind = "clear-halt"
)

// A Form says how a failed call looks to its caller.
type Form string

// The values of Form.
const (
	// AsReset is a connection that is reset.
	AsReset Form = "reset"
	// AsTimeout is a call that hangs for Fault.For (30s if zero), and then times out.
	AsTimeout Form = "timeout"
	// AsThrottled is a 429 whose Retry-After is Fault.For (1s if zero).
	AsThrottled Form = "throttled"
)

// When places a fault before or after its call takes effect.
type When string

// The values of When.
const (
	Before When = "before"
	After  When = "after"
)

// Status says what a Restore does with an object's status.
type Status string

// The values of Status: the status is lost, is restored after Fault.For, or comes with the object.
const (
	StatusDropped Status = "dropped"
	StatusLate    Status = "late"
	StatusKept    Status = "kept"
)
