package result

import (
	"time"

	"github.com/soaksim/soaksim/history"
)

// A Finding is a kind of thing that can go wrong in an iteration. A target's
// own invariants add findings under their own names.
type Finding string

// The built-in findings. docs/findings.md defines each. A controller halts on an object when it
// cannot tell whether its create took effect, and leaves the object for a human. That is Halted
// if the create left a resource whose ID no object holds, and otherwise NeedlessHalt.
const (
	Leak             Finding = "leak"
	Duplicate        Finding = "duplicate"
	Halted           Finding = "halted"
	NeedlessHalt     Finding = "needless-halt"
	Stuck            Finding = "stuck"
	WrongDelete      Finding = "wrong-delete"
	StaleStatus      Finding = "stale-status"
	HandleLeak       Finding = "handle-leak"
	GraceViolation   Finding = "grace-violation"
	PendingViolation Finding = "pending-violation"
	Panic            Finding = "panic"
	SharedResource   Finding = "shared-resource"
	Churn            Finding = "churn"
	LostSecret       Finding = "lost-secret"
)

// Findings lists the built-in findings, in the order that reports show them.
func Findings() []Finding {
	return []Finding{
		Leak, Duplicate, Halted, NeedlessHalt, Stuck, WrongDelete,
		StaleStatus, HandleLeak, GraceViolation, PendingViolation, Panic,
		SharedResource, Churn, LostSecret,
	}
}

// StrictFindings lists the findings that are always counted and shown, but that fail a run only if its
// scenario is strict or names them. So a scenario that passed does not start to fail over a
// kind of finding that its author never heard of.
func StrictFindings() []Finding { return []Finding{SharedResource, Churn, LostSecret} }

// A Violation is one instance of a finding.
type Violation struct {
	Finding Finding `json:"finding"`
	// At is the virtual time at which it happened or was established.
	At     time.Duration `json:"at"`
	Object history.Ref   `json:"object,omitzero"`
	// Kind and ID name the cloud resource concerned, if any.
	Kind string `json:"kind,omitempty"`
	ID   string `json:"id,omitempty"`
	// Call describes the call that made that resource, or is "imported".
	Call    string `json:"call,omitempty"`
	Message string `json:"message"`
	// LastError is the last error that the controller reported about the object up to then. Only the
	// first violation of each finding in an iteration has it.
	LastError history.Log `json:"lastError,omitzero"`
	// DecodingError is the first of those errors which says that a reply could not be decoded.
	DecodingError history.Log `json:"decodingError,omitzero"`
}

// An Expectation says in how many iterations a finding should show: "none",
// "some", "all", "any", or a range of rates such as "3%..7%".
type Expectation string

// The expectations that are not ranges.
const (
	// None expects the finding in no iteration.
	None Expectation = "none"
	// Some expects it in at least one.
	Some Expectation = "some"
	// All expects it in every one.
	All Expectation = "all"
	// Any accepts every count.
	Any Expectation = "any"
)

// Invariant returns the finding of a target's own invariant.
func Invariant(name string) Finding { return Finding("invariant/" + name) }
