package controller

import (
	"fmt"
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
	// KeepLines is set to keep every line, and not just the last error.
	KeepLines bool
	// Caller returns the host that the calling goroutine belongs to, or nil.
	Caller func() *Host

	mu        sync.Mutex
	lines     []history.Log
	lastError error
}

// Lines returns the lines that were kept.
func (l *Logs) Lines() []history.Log {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.lines
}

// LastError returns the last error that a live process logged, or nil.
func (l *Logs) LastError() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.lastError
}

// RecordExit logs the error with which a manager stopped by itself.
func (l *Logs) RecordExit(h *Host, err error) { l.write(h, err, "exiting", nil) }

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
func (l *Logs) write(h *Host, err error, message string, values []any) {
	if h == nil {
		h = l.caller()
	}
	if l == nil || h == nil || h.Process.Dead() {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if err != nil {
		l.lastError = err
	}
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
