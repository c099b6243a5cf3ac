package check

import (
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/result"
)

// findPanic reports a panic in a reconcile.
func findPanic(_ *state.State, e *history.Event) []result.Violation {
	if e.Panic == nil {
		return nil
	}
	return []result.Violation{{Finding: result.Panic, At: e.At, Object: e.Panic.Object, Message: e.By + " panicked: " + e.Panic.Value}}
}
