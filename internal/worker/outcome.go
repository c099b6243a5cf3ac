package worker

import (
	"cmp"
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/iteration"
	"github.com/soaksim/soaksim/internal/judge/check"
	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/search/outline"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// An Outcome is what came of a Job: the findings of the iteration, and its counts.
type Outcome struct {
	Violations []result.Violation `json:"violations,omitempty"`
	// Creates counts the resources that the controller made, and Untied those of them that belong to no known object.
	Creates    int                `json:"creates,omitempty"`
	Untied     int                `json:"untied,omitempty"`
	Reconciles int                `json:"reconciles,omitempty"`
	Events     int                `json:"events,omitempty"`
	Kinds      []result.KindCount `json:"kinds,omitempty"`
	// Fired counts the firings of each of the scenario's faults.
	Fired []int `json:"fired,omitempty"`
	// Virtual is how long the iteration lasted in virtual time.
	Virtual time.Duration `json:"virtual,omitempty"`
	Digest  Digest        `json:"digest"`
	// Complaint is, where nothing was created, the controller's own word on why.
	Complaint string `json:"complaint,omitempty"`
	// RunWarnings are for the run to show, each once.
	RunWarnings []string `json:"runWarnings,omitempty"`
	// History is empty unless the Job asked for it.
	History history.History `json:"history,omitzero"`
	// Outline is empty unless the Job asked for it, and the iteration could be judged.
	Outline outline.Outline `json:"outline,omitzero"`
	// Writes is empty unless the Job asked for it.
	Writes []iteration.Write `json:"writes,omitempty"`
	// CutShort is set if screening ended a wait, so that the violations are yet to be confirmed.
	CutShort bool `json:"cutShort,omitempty"`
	// Problem, if set, kept the iteration from being judged. Warning did not, but may still leave the run undecided.
	Problem *result.Problem `json:"problem,omitempty"`
	Warning *result.Problem `json:"warning,omitempty"`
	// Last is set when the worker will take no more jobs.
	Last bool `json:"last,omitempty"`
}

// FatalProblem returns the Problem or the Warning if it leaves the run undecided, and otherwise nil.
func (o *Outcome) FatalProblem() *result.Problem {
	if p := cmp.Or(o.Problem, o.Warning); p != nil && verdict.IsFatal(*p) {
		return p
	}
	return nil
}

// FirstViolation returns the first violation of a finding, or nil.
func (o *Outcome) FirstViolation(f result.Finding) *result.Violation {
	for i := range o.Violations {
		if o.Violations[i].Finding == f {
			return &o.Violations[i]
		}
	}
	return nil
}

// Size measures the iteration, which was of this spec, by its objects, its duration and the faults that fired in it.
func (o *Outcome) Size(spec scenarios.Spec) result.Size {
	size := result.Size{Objects: spec.Workload.Objects, Duration: spec.Duration}
	for _, fired := range o.Fired {
		size.Faults += fired
	}
	return size
}

// Findings returns the findings that the iteration showed, each once.
func (o *Outcome) Findings() []result.Finding {
	var all []result.Finding
	for _, v := range o.Violations {
		if !slices.Contains(all, v.Finding) {
			all = append(all, v.Finding)
		}
	}
	return all
}

// judge runs the checks on a played iteration, unless a problem ended it early, and sums it up.
func judge(played iteration.Outcome, spec *scenarios.Spec, target *iteration.Target) Outcome {
	out := Outcome{Digest: digestOf(played.History), Problem: played.Problem, RunWarnings: played.Warnings, Writes: played.Writes, CutShort: played.CutShort}
	out.countEvents(played.History.Events, len(spec.Faults))
	if played.Problem == nil {
		judgement := check.Judge(played.History, rulesFor(spec, target))
		addComplaints(judgement.Violations, played.Complaints)
		out.Violations = slices.Concat(judgement.Violations, played.InvariantViolations)
		addErrors(out.Violations, played.Complaints)
		out.Kinds = judgement.Kinds
		out.Creates = judgement.Creates
		out.Untied = judgement.Untied
	}
	if out.Creates == 0 {
		out.Complaint = played.Complaints.First
	}
	return out
}

// countEvents fills in the counts that come straight from the history of a scenario with this many faults.
func (o *Outcome) countEvents(events []history.Event, faults int) {
	o.Events = len(events)
	o.Fired = make([]int, faults)
	for i := range events {
		e := &events[i]
		o.Virtual = e.At
		if e.Reconcile != nil {
			o.Reconciles++
		}
		if e.Fault != nil {
			o.Fired[e.Fault.Index]++
		}
	}
}

// rulesFor returns what the checks hold a target to in one run.
func rulesFor(spec *scenarios.Spec, target *iteration.Target) check.Rules {
	settings := spec.Controller
	rules := check.Rules{
		PendingAnnotation: settings.PendingAnnotation != nil && *settings.PendingAnnotation,
		Pool:              target.Pool,
		StaleAfter:        spec.Checks.StaleAfter,
		CallsPerMinute:    spec.Checks.CallsPerMinute,
	}
	if settings.GracePeriod != nil {
		rules.GracePeriod = *settings.GracePeriod
	}
	return rules
}

// addComplaints adds to the message of each stuck object what that object says of itself.
func addComplaints(violations []result.Violation, complaints iteration.Complaints) {
	for i, v := range violations {
		if note := complaints.ByObject[v.Object]; v.Finding == result.Stuck && note != "" {
			violations[i].Message += "; " + note
		}
	}
}

// addErrors gives the first violation of each finding the controller's most telling errors. Only that one gets a story.
func addErrors(violations []result.Violation, complaints iteration.Complaints) {
	seen := map[result.Finding]bool{}
	for i, v := range violations {
		if !seen[v.Finding] {
			seen[v.Finding] = true
			violations[i].LastError = complaints.LastError(v.Object, v.At)
			violations[i].DecodingError = complaints.FirstDecodingError(v.Object, v.At)
		}
	}
}
