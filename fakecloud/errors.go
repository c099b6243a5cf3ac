package fakecloud

import (
	"errors"
	"time"
)

// An Error is the cloud's answer to a call that did not succeed.
type Error struct {
	Code Code
	// Key names the resource concerned: the one that is missing, that conflicts with the
	// request, or that an idempotency token created earlier.
	Key Key
	// Detail is an optional explanation.
	Detail string
	// RetryAfter, with Throttled, is how long the cloud asks the caller to wait. It is zero if it does not say.
	RetryAfter time.Duration
	// Cause, with Unavailable, is the network's error if the connection was reset or timed out.
	Cause error
}

// Unwrap returns the Cause.
func (e *Error) Unwrap() error { return e.Cause }

// Error implements error.
func (e *Error) Error() string {
	text := string(e.Code)
	if e.Key.ID != "" {
		text += ": " + e.Key.Kind + " " + e.Key.ID
	}
	if e.Detail != "" {
		text += ": " + e.Detail
	}
	return text
}

// A Code classifies an Error. Every code but Unavailable means that the call had no effect.
type Code string

// The codes.
const (
	// Unavailable is ambiguous: the call may or may not have taken effect.
	Unavailable Code = "Unavailable"
	// Rejected means that the cloud refused the request.
	Rejected Code = "Rejected"
	// NotFound means that the resource or a parent is missing, or is not visible yet.
	NotFound Code = "NotFound"
	// AlreadyExists means that the ID or the unique name is taken.
	AlreadyExists Code = "AlreadyExists"
	// SoftDeleted means that the ID or the unique name is still held by a resource that has been deleted.
	SoftDeleted Code = "SoftDeleted"
	// InUse means that a resource cannot be deleted because it has children. The error's Key
	// names one of them.
	InUse Code = "InUse"
	// QuotaExceeded means that the create would exceed the scenario's limit on resources.
	QuotaExceeded Code = "QuotaExceeded"
	// Throttled means that the call exceeded the scenario's rate limit.
	Throttled Code = "Throttled"
	// TokenReused means that the idempotency token has already created a resource. A cloud
	// returns it if it does not repeat its first reply to a known token.
	TokenReused Code = "TokenReused"
	// TokenMismatch means that the idempotency token was first used with other parameters.
	TokenMismatch Code = "TokenMismatch"
	// TokenSpent means that the resource which the idempotency token created is gone.
	TokenSpent Code = "TokenSpent"
	// Unsupported is a request that the simulator does not model. It fails the run.
	Unsupported Code = "Unsupported"
)

// CodeOf returns the code of the Error in err's chain, or "" if there is none.
func CodeOf(err error) Code {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return ""
}
