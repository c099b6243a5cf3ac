// Package check finds the violations in a history. Each finding has a file of its own.
//
// A check reads the state that the history has led to, which package state keeps, and the
// Rules. It changes neither, and never relies on what the controller says of itself.
// Package state defines what it means that an object records a resource, or is halted.
package check

import (
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/result"
)

// Rules are what the target claims and the scenario allows.
type Rules struct {
	// GracePeriod is for how long after a create the target claims not to believe a NotFound. Zero claims nothing.
	GracePeriod time.Duration
	// PendingAnnotation is set if the target claims to store a pending stamp before each create.
	PendingAnnotation bool
	// Pool is how many cloud clients a process may keep open between reconciles.
	Pool int
	// StaleAfter is how long an object may wrongly claim health.
	StaleAfter time.Duration
	// CallsPerMinute is how many calls that change nothing may be made for one object in a minute. Zero allows any number.
	CallsPerMinute int
}

// A Judgement is what a history shows.
type Judgement struct {
	Violations []result.Violation
	// Creates counts the resources that controllers made, and Untied those of
	// them that belong to no known object.
	Creates, Untied int
	// Kinds says how far the objects of each kind got, in the order of the kinds' names.
	Kinds []result.KindCount
}

// An eventCheck is called for each event, once the state has taken that event in.
type eventCheck func(s *state.State, e *history.Event) []result.Violation

// A stateCheck looks at the state alone, at the times that whenSettled or atEnd picks.
type stateCheck func(s *state.State) []result.Violation

// checksFor returns the checks that apply to one history. Some remember what they have seen of it.
func checksFor(h history.History, rules Rules) []eventCheck {
	checks := []eventCheck{
		whenSettled(findLeaks),
		whenSettled(findHalts),
		whenSettled(newStuckCheck(rules.StaleAfter)),
		atEnd(findDuplicates),
		whenSettled(findSuperseded),
		findSurplusChildren,
		newWrongDeleteCheck(),
		newStaleStatusCheck(rules.StaleAfter),
		newHandleLeakCheck(rules.Pool),
		findPanic,
		findSharedResources,
		newChurnCheck(),
		newLostSecretCheck(rules.StaleAfter),
	}
	if rules.CallsPerMinute > 0 {
		checks = append(checks, newCallRateCheck(rules.CallsPerMinute))
	}
	if rules.GracePeriod > 0 {
		checks = append(checks, newGraceCheck(h.Start, rules.GracePeriod))
	}
	if rules.PendingAnnotation {
		checks = append(checks, newPendingCheck())
	}
	return checks
}

// Judge returns every violation in a finished history, each once, in the order found.
func Judge(h history.History, rules Rules) Judgement {
	var judgement Judgement
	checks := checksFor(h, rules)
	reported := map[result.Violation]bool{}
	tracker := state.NewTracker(0)
	progress := progressLog{}
	for i := range h.Events {
		event := &h.Events[i]
		tracker.Apply(event)
		progress.observe(tracker.State(), event)
		for _, check := range checks {
			for _, violation := range check(tracker.State(), event) {
				if key := identityOf(violation); !reported[key] {
					reported[key] = true
					judgement.Violations = append(judgement.Violations, violation)
				}
			}
		}
	}
	judgement.countCreates(tracker.State())
	judgement.Kinds = progress.countKinds(tracker.State())
	return judgement
}

func (j *Judgement) countCreates(s *state.State) {
	for _, r := range s.Resources {
		if !r.MadeByController() {
			continue
		}
		j.Creates++
		if r.Owner == nil {
			j.Untied++
		}
	}
}

// identityOf keeps just the fields that make two violations the same one: the finding, and
// the resource or, if there is none, the object.
func identityOf(v result.Violation) result.Violation {
	if v.ID != "" {
		return result.Violation{Finding: v.Finding, Kind: v.Kind, ID: v.ID}
	}
	return result.Violation{Finding: v.Finding, Object: v.Object}
}

// whenSettled runs a check twice: once the controller has settled after the chaos phase, and once it has after teardown.
func whenSettled(check stateCheck) eventCheck {
	return func(s *state.State, e *history.Event) []result.Violation {
		if e.Phase != history.Teardown && e.Phase != history.End {
			return nil
		}
		return check(s)
	}
}

// atEnd runs a check once, at the last event, so that it can look back over the whole history.
func atEnd(check stateCheck) eventCheck {
	return func(s *state.State, e *history.Event) []result.Violation {
		if e.Phase != history.End {
			return nil
		}
		return check(s)
	}
}
