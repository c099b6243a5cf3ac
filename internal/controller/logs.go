package controller

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/soaksim/soaksim/history"
)

// maxLogLines bounds the lines that are kept of one iteration.
const maxLogLines = 100_000

// currentLogs holds the Logs of the iteration under way, where the global loggers can find them. It is nil
// before the first.
var currentLogs atomic.Pointer[Logs]

// Logs collects what the controller logs during one iteration. Any goroutine may use it.
type Logs struct {
	// Start is when the iteration began.
	Start time.Time
	// KeepLines is set to keep every line, and not just the errors.
	KeepLines bool
	// Caller returns the host that the calling goroutine belongs to, or nil.
	Caller func() *Host

	mu     sync.Mutex
	lines  []history.Log
	errors []LoggedError
}

// A LoggedError is an error that a process reported.
type LoggedError struct {
	At time.Duration
	By string
	// Object is the one that was being reconciled, or the zero Ref.
	Object history.Ref
	Err    error
}

// Lines returns the lines that were kept.
func (l *Logs) Lines() []history.Log {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.lines
}

// Errors returns the errors that live processes reported, oldest first.
func (l *Logs) Errors() []LoggedError {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.errors)
}

// AddError keeps an error that a process reported. Once there are too many, the older half goes.
func (l *Logs) AddError(by string, object history.Ref, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.errors) >= maxLogLines {
		l.errors = slices.Delete(l.errors, 0, maxLogLines/2)
	}
	l.errors = append(l.errors, LoggedError{At: time.Since(l.Start), By: by, Object: object, Err: err})
}

// RecordExit logs the error with which a manager stopped by itself.
func (l *Logs) RecordExit(h *Host, err error) { l.write(h, history.Ref{}, err, "exiting", nil) }

// keepsLines reports whether lines other than errors are wanted. Like the methods below, it may be called
// on nil.
func (l *Logs) keepsLines() bool { return l != nil && l.KeepLines }

// caller returns the host that the calling goroutine belongs to, or nil.
func (l *Logs) caller() *Host {
	if l == nil {
		return nil
	}
	return l.Caller()
}

// write takes one line from a host or, if that is nil, from the host of the calling goroutine. values
// holds keys and values in turn, as in logr. Lines of dead or unknown processes are dropped.
func (l *Logs) write(h *Host, object history.Ref, err error, message string, values []any) {
	if h == nil {
		h = l.caller()
	}
	if l == nil || h == nil || h.Process.Dead() {
		return
	}
	if err != nil {
		l.AddError(h.Process.Name(), object, err)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.KeepLines || len(l.lines) >= maxLogLines {
		return
	}
	var text strings.Builder
	text.WriteString(message)
	if err != nil {
		fmt.Fprintf(&text, ": %v", err)
	}
	for i := 0; i+1 < len(values); i += 2 {
		fmt.Fprintf(&text, " %v=%v", values[i], values[i+1])
	}
	l.lines = append(l.lines, history.Log{At: time.Since(l.Start), By: h.Process.Name(), Text: text.String()})
}
