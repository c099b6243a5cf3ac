package check

import (
	"fmt"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/result"
)

// A callRate counts the calls in the minute from since.
type callRate struct {
	since time.Duration
	calls int
}

// newCallRateCheck returns the check that reports churn where the controller makes more than limit calls for
// an object in a minute. Any change to the cloud starts the count again, and making or deleting an object does not
// count, so that much work is not taken for a hot loop.
func newCallRateCheck(limit int) eventCheck {
	// The nil object stands for the calls that are tied to none, which may serve them all.
	rates := map[*state.Object]*callRate{}
	var lastCaller *state.Object
	return func(s *state.State, e *history.Event) []result.Violation {
		if e.Resource != nil && e.ByController {
			delete(rates, lastCaller)
		}
		call := e.Call
		if call == nil || ((call.Op == history.KubeCreate || call.Op == history.KubeDelete) && call.Outcome == history.OK) {
			return nil
		}
		o := s.Object(call.For)
		lastCaller = o
		rate := rates[o]
		if rate == nil || e.At-rate.since >= time.Minute {
			rate = &callRate{since: e.At}
			rates[o] = rate
		}
		rate.calls++
		allowed := limit
		if o == nil {
			allowed *= max(len(s.Objects), 1)
		}
		if rate.calls != allowed+1 {
			return nil
		}
		return churn(o, e.At, fmt.Sprintf("the controller made over %d calls in %s that changed nothing (checks.callsPerMinute sets the limit)",
			allowed, explain.FormatDuration(e.At-rate.since)))
	}
}
