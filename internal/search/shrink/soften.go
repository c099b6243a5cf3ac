package shrink

import (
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
	scenarios.Edit:        {{Kind: scenarios.Conflict}},
}

// softenFaults tries the milder forms of each fault that is pinned to a call.
func (s *shrinker) softenFaults() {
	for i, f := range s.best.Faults {
		for _, milder := range milderFaults[f.Kind] {
			milder.Op, milder.Action, milder.Object, milder.Sets, milder.Nth = f.Op, f.Action, f.Object, f.Sets, f.Nth
			if s.tryChange(func(c *scenarios.Spec) { c.Faults[i] = milder }) {
				break
			}
		}
	}
}
