package controller

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/soaksim/soaksim/history"
)

// maxLogs bounds the lines that a Journal keeps.
const maxLogs = 100_000

// journal is that of the iteration under way, for the global loggers. It may be nil.
var journal atomic.Pointer[Journal]

// A Journal takes the logs of one iteration. Any goroutine may use it.
type Journal struct {
	// Start is when the iteration began.
	Start time.Time
	// Keep is set to keep every line, and not just the last error.
	Keep bool
	// Caller returns the host that the calling goroutine belongs to, or nil.
	Caller func() *Host

	mu        sync.Mutex
	lines     []history.Log
	lastError error
}

// Lines returns what was kept.
func (j *Journal) Lines() []history.Log {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.lines
}

// LastError returns the last error that a live process logged, or nil.
func (j *Journal) LastError() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.lastError
}

// Exit notes why a manager stopped by itself.
func (j *Journal) Exit(h *Host, err error) { j.write(h, err, "exiting", nil) }

func (j *Journal) keeps() bool { return j != nil && j.Keep }

func (j *Journal) caller() *Host {
	if j == nil {
		return nil
	}
	return j.Caller()
}

func (j *Journal) write(h *Host, err error, message string, values []any) {
	if h == nil {
		h = j.caller()
	}
	if j == nil || h == nil || h.Process.Dead() {
		return
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if err != nil {
		j.lastError = err
	}
	if !j.Keep || len(j.lines) >= maxLogs {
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
	j.lines = append(j.lines, history.Log{At: time.Since(j.Start), By: h.Process.Name(), Text: text.String()})
}
