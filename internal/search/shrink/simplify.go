package shrink

import (
	"slices"
	"time"

	"github.com/soaksim/soaksim/scenarios"
)

// simplify puts back to its default each part of the world that the failure does
// not need, and makes round and certain what it does need. The controller's own
// settings stay, since they are what is on trial.
func (s *shrinker) simplify() {
	plain := scenarios.New("")
	changes := []func(*scenarios.Spec){
		func(c *scenarios.Spec) { c.Workload.ReplaceAfter = plain.Workload.ReplaceAfter },
		func(c *scenarios.Spec) { c.Workload.DeleteAfter = plain.Workload.DeleteAfter },
		func(c *scenarios.Spec) { c.Workload.CreateAt = plain.Workload.CreateAt },
		func(c *scenarios.Spec) { c.Controller.Replicas = 1 },
		func(c *scenarios.Spec) { c.Controller.ClockOffset = nil },
		func(c *scenarios.Spec) { c.Kube = plain.Kube },
		func(c *scenarios.Spec) { c.Cloud.Latency = plain.Cloud.Latency },
		func(c *scenarios.Spec) { c.Cloud.BackwardReads = 0 },
		func(c *scenarios.Spec) { c.Cloud.FalseNotFound = 0 },
		func(c *scenarios.Spec) { c.Cloud.CreateFailure, c.Cloud.DeleteFailure = 0, 0 },
		func(c *scenarios.Spec) { c.Cloud.Throttle = scenarios.Throttle{} },
		func(c *scenarios.Spec) { c.Cloud.ListDelay = nil },
	}
	for _, change := range changes {
		s.change(change)
	}
	for _, setting := range lags {
		s.fix(func(c *scenarios.Spec) *scenarios.Range { return lagOf(&c.Cloud, setting) }, true)
	}
	s.fix(func(c *scenarios.Spec) *scenarios.Range { return &c.Workload.DeleteAfter }, false)
	for i := range s.spec.Faults {
		s.change(func(c *scenarios.Spec) { c.Faults[i].Object = "" })
		s.change(func(c *scenarios.Spec) { c.Faults[i].Nth = min(c.Faults[i].Nth, 1) })
		s.fix(func(c *scenarios.Spec) *scenarios.Range { return &c.Faults[i].For }, false)
		s.fix(func(c *scenarios.Spec) *scenarios.Range {
			if f := &c.Faults[i]; f.At != nil {
				f.At = new(*f.At)
			}
			return c.Faults[i].At
		}, false)
	}
}

func (s *shrinker) change(change func(*scenarios.Spec)) bool {
	spec := s.spec
	spec.Faults = slices.Clone(spec.Faults)
	change(&spec)
	return s.try(spec)
}

// fix tries to make a range a single, round value: zero if that is allowed, else its upper end.
func (s *shrinker) fix(field func(*scenarios.Spec) *scenarios.Range, zero bool) {
	var values []func(time.Duration) time.Duration
	if zero {
		values = append(values, func(time.Duration) time.Duration { return 0 })
	}
	for _, unit := range []time.Duration{time.Second, time.Millisecond} {
		values = append(values, func(d time.Duration) time.Duration { return (d + unit - 1).Truncate(unit) })
	}
	for _, value := range values {
		if s.change(func(c *scenarios.Spec) {
			if r := field(c); r != nil && r.Max != scenarios.Never {
				*r = scenarios.Fixed(value(r.Max))
			}
		}) {
			return
		}
	}
}
