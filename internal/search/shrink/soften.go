package shrink

import (
	"time"

	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/scenarios"
)

var (
	crashBefore = scenarios.Fault{Kind: scenarios.Crash, When: scenarios.Before}
	crashAfter  = scenarios.Fault{Kind: scenarios.Crash}
	plainError  = scenarios.Fault{Kind: scenarios.Error}
)

// milderFaults holds, for a kind of fault at a call, those that do a part of what it does, with the mildest first.
var milderFaults = map[scenarios.FaultKind][]scenarios.Fault{
	scenarios.LateRequest: {crashBefore, crashAfter},
	scenarios.Restore:     {crashBefore, crashAfter},
	scenarios.LoseReply:   {{Kind: scenarios.Conflict}, plainError, {Kind: scenarios.LoseReply}},
	scenarios.Error:       {{Kind: scenarios.Conflict}, plainError},
	scenarios.Delay:       {plainError, {Kind: scenarios.LoseReply}},
	scenarios.Replace:     {{Kind: scenarios.Delete}},
	scenarios.Edit:        {{Kind: scenarios.Conflict}},
}

// softenFaults tries the milder forms of each fault that is pinned to a call.
func (s *shrinker) softenFaults() {
	for i, f := range s.best.Faults {
		for _, milder := range milderFaults[f.Kind] {
			milder.Op, milder.Action, milder.Object, milder.Sets, milder.Nth = f.Op, f.Action, f.Object, f.Sets, f.Nth
			milder.WholeSet = f.WholeSet
			if s.tryChange(func(c *scenarios.Spec) { c.Faults[i] = milder }) {
				break
			}
		}
	}
}

// shortest returns the least that a lag is cut to. In a story that shows what has to go wrong, an operation that is going to fail still
// takes a moment, since it would otherwise read as a plain error.
func (s *shrinker) shortest(lag fault.Lag) time.Duration {
	c := s.best.Cloud
	failure := map[fault.Lag]float64{fault.CreateTime: c.CreateFailure, fault.UpdateTime: c.UpdateFailure, fault.DeleteTime: c.DeleteFailure}
	if s.softens && failure[lag] > 0 {
		return time.Second
	}
	return 0
}
