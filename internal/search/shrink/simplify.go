package shrink

import (
	"slices"
	"time"

	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/scenarios"
)

// simplify puts back to its default each setting that the failure does not need, and replaces the ranges
// that it does need by single, round values. The controller's own settings stay, since they are what is
// being tested.
func (s *shrinker) simplify() {
	defaults := scenarios.New("")
	changes := []func(*scenarios.Spec){
		func(c *scenarios.Spec) { c.Workload.ReplaceAfter = defaults.Workload.ReplaceAfter },
		func(c *scenarios.Spec) { c.Workload.DeleteAfter = defaults.Workload.DeleteAfter },
		func(c *scenarios.Spec) { c.Workload.CreateAt = defaults.Workload.CreateAt },
		func(c *scenarios.Spec) { c.Workload.SameName = false },
		func(c *scenarios.Spec) { c.Workload.DeleteBy = defaults.Workload.DeleteBy },
		func(c *scenarios.Spec) { c.Controller.Replicas = 1 },
		func(c *scenarios.Spec) { c.Controller.ClockOffset = nil },
		func(c *scenarios.Spec) { c.Kube = defaults.Kube },
		func(c *scenarios.Spec) { c.Cloud.Latency = defaults.Cloud.Latency },
		func(c *scenarios.Spec) { c.Cloud.BackwardReads = 0 },
		func(c *scenarios.Spec) { c.Cloud.FalseNotFound = 0 },
		func(c *scenarios.Spec) { c.Cloud.CreateFailure = 0 },
		func(c *scenarios.Spec) { c.Cloud.DeleteFailure = 0 },
		func(c *scenarios.Spec) { c.Cloud.UpdateFailure = 0 },
		func(c *scenarios.Spec) { c.Cloud.OperationLifetime = 0 },
		func(c *scenarios.Spec) { c.Cloud.PageSize = 0 },
		func(c *scenarios.Spec) { c.Cloud.Throttle = scenarios.Throttle{} },
		func(c *scenarios.Spec) { c.Cloud.ListDelay = nil },
	}
	for _, change := range changes {
		s.tryChange(change)
	}
	for _, lag := range fault.Lags() {
		// The API server's settings were tried as a whole, above.
		if !lag.InCloud() {
			continue
		}
		field := func(c *scenarios.Spec) *scenarios.Range { return inject.RangeOf(c, lag) }
		if !s.tryFixed(field, func(upper time.Duration) time.Duration { return min(upper, s.shortest(lag)) }) {
			s.tryRounded(field)
		}
	}
	s.tryRounded(func(c *scenarios.Spec) *scenarios.Range { return &c.Workload.DeleteAfter })
	for i := range s.best.Faults {
		s.simplifyFault(i)
	}
}

// simplifyFault tries a fault without its object filter, at the first call that matches, and with round times.
func (s *shrinker) simplifyFault(i int) {
	s.tryChange(func(c *scenarios.Spec) { c.Faults[i].Object = "" })
	s.tryChange(func(c *scenarios.Spec) { c.Faults[i].Nth = min(c.Faults[i].Nth, 1) })
	s.tryRounded(func(c *scenarios.Spec) *scenarios.Range { return &c.Faults[i].For })
	s.tryRounded(func(c *scenarios.Spec) *scenarios.Range {
		f := &c.Faults[i]
		if f.At != nil {
			f.At = new(*f.At) // The best spec shares the old pointer.
		}
		return f.At
	})
}

// tryChange applies a change to a copy of the best spec, and tries that.
func (s *shrinker) tryChange(change func(*scenarios.Spec)) bool {
	spec := s.best
	spec.Faults = slices.Clone(spec.Faults)
	change(&spec)
	return s.try(spec)
}

// A rangeField finds one range in a spec. It returns nil if the spec leaves that out.
type rangeField func(*scenarios.Spec) *scenarios.Range

// tryRounded tries to replace a range by its upper end, rounded up to a second or else to a millisecond.
func (s *shrinker) tryRounded(field rangeField) {
	for _, unit := range []time.Duration{time.Second, time.Millisecond} {
		if s.tryFixed(field, func(upper time.Duration) time.Duration { return (upper + unit - 1).Truncate(unit) }) {
			return
		}
	}
}

// tryFixed tries to replace a range by the single duration that value makes of its upper end.
func (s *shrinker) tryFixed(field rangeField, value func(upper time.Duration) time.Duration) bool {
	return s.tryChange(func(c *scenarios.Spec) {
		if r := field(c); r != nil && r.Max != scenarios.Never {
			*r = scenarios.Fixed(value(r.Max))
		}
	})
}
