// Package check judges a history. Each finding has a file, and none of them
// asks the controller for its account or depends on anything but the history
// and the Rules.
package check

import (
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/result"
)

// Rules are what the target claims and the scenario allows.
type Rules struct {
	// GracePeriod is zero, and PendingAnnotation false, where the target does not claim them.
	GracePeriod       time.Duration
	PendingAnnotation bool
	// Pool is how many clients a process may keep open between reconciles.
	Pool       int
	StaleAfter time.Duration
}

// A Judgement is what a history shows.
type Judgement struct {
	Violations []result.Violation
	// Creates counts the resources that controllers made, and Untied those of
	// them that belong to no known object.
	Creates, Untied int
}

// An observer sees each event once the world has taken it in.
type observer func(w *World, e *history.Event) []result.Violation

// Judge returns every violation in a history, each once, in the order found.
func Judge(h history.History, rules Rules) Judgement {
	observers := []observer{
		whenJudged(leaks), whenJudged(halts), whenJudged(stuck), atEnd(duplicates), wrongDeletes,
		atEnd(staleStatus(rules.StaleAfter)), handleLeaks(rules.Pool), panics,
	}
	if rules.GracePeriod > 0 {
		observers = append(observers, graceViolations(h.Start, rules.GracePeriod))
	}
	if rules.PendingAnnotation {
		observers = append(observers, pendingViolations())
	}

	var j Judgement
	seen := map[result.Violation]bool{}
	w := NewWorld()
	w.patience = 0 // All the waiting that the scenario allows has been done.
	for i := range h.Events {
		e := &h.Events[i]
		w.apply(e)
		for _, observe := range observers {
			for _, v := range observe(w, e) {
				if key := identity(v); !seen[key] {
					seen[key] = true
					j.Violations = append(j.Violations, v)
				}
			}
		}
	}
	for _, r := range w.resources {
		if r.requested() {
			j.Creates++
			if r.owner == nil {
				j.Untied++
			}
		}
	}
	return j
}

// identity is what makes two violations the same one.
func identity(v result.Violation) result.Violation {
	if v.ID != "" {
		return result.Violation{Finding: v.Finding, Kind: v.Kind, ID: v.ID}
	}
	return result.Violation{Finding: v.Finding, Object: v.Object}
}

// whenJudged runs a check on the world as it stands after settling and after teardown.
func whenJudged(check func(*World) []result.Violation) observer {
	return func(w *World, e *history.Event) []result.Violation {
		if e.Phase != history.Teardown && e.Phase != history.End {
			return nil
		}
		return check(w)
	}
}

// atEnd runs a check that looks back over the whole history.
func atEnd(check func(*World) []result.Violation) observer {
	return func(w *World, e *history.Event) []result.Violation {
		if e.Phase != history.End {
			return nil
		}
		return check(w)
	}
}
