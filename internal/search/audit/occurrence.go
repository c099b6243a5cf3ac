package audit

import (
	"cmp"
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/search/outline"
	"github.com/soaksim/soaksim/scenarios"
)

// longEnough is the length from which a play counts as a long wait.
const longEnough = 10 * time.Minute

// An occurrence is a circumstance as it arose in a play.
type occurrence struct {
	circumstance
	// kind is the kind of object that it reached, or "" if it reached all.
	kind string
	// includes are the lesser circumstances that it amounts to as well. Where one of those is known to do
	// some harm, this one is not blamed for the same.
	includes []circumstance
}

// ofKinds gives the circumstance of each kind of fault, other than those that depend on the call.
var ofKinds = map[scenarios.FaultKind]occurrence{
	scenarios.Conflict:    {circumstance: conflict},
	scenarios.Outage:      {circumstance: outage},
	scenarios.Crash:       {circumstance: restart},
	scenarios.Stop:        {circumstance: restart},
	scenarios.Pause:       {circumstance: pause, includes: []circumstance{slowCall}},
	scenarios.ClockStep:   {circumstance: clockJump},
	scenarios.WatchBreak:  {circumstance: brokenWatch, includes: []circumstance{staleCache}},
	scenarios.LateRequest: {circumstance: lateRequest, includes: []circumstance{restart}},
	scenarios.Drift:       {circumstance: drift, includes: []circumstance{edit}},
	scenarios.Vanish:      {circumstance: vanishing},
	scenarios.Foreign:     {circumstance: foreignResource},
	scenarios.Edit:        {circumstance: edit},
	scenarios.Delete:      {circumstance: deletion},
	scenarios.Replace:     {circumstance: replacement, includes: []circumstance{deletion}},
	scenarios.Hold:        {circumstance: otherFinalizer},
	scenarios.Rewrite:     {circumstance: blankedID},
	scenarios.Restore:     {circumstance: restore, includes: []circumstance{restart}},
	scenarios.ClearHalt:   {circumstance: clearedHalt},
}

// failureOf returns the circumstances in which a call of this op fails, and in which its reply is lost.
func failureOf(op history.Op) (failed, lostReply circumstance) {
	switch {
	case op == history.CloudCreate:
		return failedCreate, lostCreateReply
	case op == history.CloudUpdate:
		return failedUpdate, lostUpdateReply
	case op == history.CloudDelete:
		return failedDelete, lostDeleteReply
	case op.IsCloud():
		return failedRead, failedRead
	case outline.IsKubeWrite(op):
		return failedKubeWrite, lostKubeReply
	}
	return failedKubeRead, failedKubeRead
}

// ofFault returns what a fault amounts to at a call of this op, which is empty at a moment.
func ofFault(f scenarios.Fault, op history.Op) occurrence {
	failed, lostReply := failureOf(op)
	switch {
	case f.Kind == scenarios.Error:
		return occurrence{circumstance: failed}
	case f.Kind == scenarios.LoseReply:
		return occurrence{circumstance: lostReply, includes: []circumstance{failed}}
	case f.Kind == scenarios.Delay:
		// The caller may give up on it.
		return occurrence{circumstance: slowCall, includes: []circumstance{failed, lostReply}}
	case f.Kind == scenarios.MissedRead && f.For.Max == anyAge:
		return occurrence{circumstance: falseNotFound, includes: []circumstance{readLag}}
	case f.Kind == scenarios.MissedRead:
		return occurrence{circumstance: readLag}
	}
	return ofKinds[f.Kind]
}

// ofConditions returns what a play's workload, cloud and caches amount to.
func ofConditions(spec scenarios.Spec) []occurrence {
	var all []occurrence
	add := func(holds bool, c circumstance, includes ...circumstance) {
		if holds {
			all = append(all, occurrence{circumstance: c, includes: includes})
		}
	}
	workload, c := spec.Workload, spec.Cloud
	fails := c.CreateFailure > 0 || c.UpdateFailure > 0 || c.DeleteFailure > 0
	add(spec.Duration >= longEnough, longWait)
	add(workload.Objects > 1, manyObjects)
	add(workload.DeleteAfter.Min != scenarios.Never, deletion)
	add(workload.DeleteBy == scenarios.InForeground, foregroundDeletion)
	add(workload.DeleteBy == scenarios.ByNamespace, namespaceDeletion)
	add(spec.Kube.WatchDelay.Max > scenarios.New("").Kube.WatchDelay.Max, staleCache)
	add(c.PageSize > 0, smallPages)
	add(c.Throttle != scenarios.Throttle{}, throttling, failedCreate, failedRead, failedUpdate, failedDelete)
	add(c.ReadDelay.Max > 0 || (c.ListDelay != nil && c.ListDelay.Max > 0) || c.OperationDelay.Max > 0 || c.BackwardReads > 0, readLag)
	add(c.WriteDelay.Max > 0, writeLag)
	add(c.FalseNotFound > 0, falseNotFound, readLag)
	add(!fails && (c.CreateTime.Max > 0 || c.UpdateTime.Max > 0 || c.DeleteTime.Max > 0), slowOperation)
	add(fails, failedOperation, slowOperation)
	return all
}

// declaredIn returns the circumstances that a play is meant to bring about.
func declaredIn(spec scenarios.Spec) []circumstance {
	all := ofConditions(spec)
	for _, f := range spec.Faults {
		all = append(all, ofFault(f, f.Op))
	}
	return namesOf(all)
}

// occurrencesIn returns what did arise in a play. A fault that met no call did not.
func occurrencesIn(spec scenarios.Spec, played outline.Outline) []occurrence {
	all := ofConditions(spec)
	for _, e := range played.Firings {
		place := cmp.Or(e.Fault.Call, &history.Place{Object: e.Fault.Object})
		o := ofFault(spec.Faults[e.Fault.Index], place.Op)
		o.kind = place.Object.Kind
		for _, step := range played.Steps {
			if failed, _ := failureOf(step.Place.Op); o.circumstance == outage && step.Struck && e.Fault.Op.Matches(step.Place.Op) {
				o.includes = append(o.includes, failed)
			}
		}
		all = append(all, o)
	}
	// Another's write to an object may do its harm just by making one of the controller's conflict.
	hasConflict := slices.ContainsFunc(played.Steps, func(step outline.Step) bool { return step.Conflict })
	for i, o := range all {
		if hasConflict && slices.Contains([]circumstance{edit, deletion, replacement, otherFinalizer}, o.circumstance) {
			all[i].includes = slices.Concat(o.includes, []circumstance{conflict})
		}
	}
	return all
}

// namesOf returns the circumstances of some occurrences, each once, with what needs the most first.
func namesOf(occurrences []occurrence) []circumstance {
	var names []circumstance
	for _, o := range occurrences {
		names = append(names, o.circumstance)
	}
	slices.SortFunc(names, func(a, b circumstance) int { return cmp.Compare(b.position(), a.position()) })
	return slices.Compact(names)
}

// amountsTo reports whether an occurrence is a circumstance, or includes it.
func (o occurrence) amountsTo(c circumstance) bool {
	return o.circumstance == c || slices.Contains(o.includes, c)
}

// amountTo reports whether some occurrences amount to each of the circumstances.
func amountTo(occurrences []occurrence, circumstances []circumstance) bool {
	return !slices.ContainsFunc(circumstances, func(c circumstance) bool {
		return !slices.ContainsFunc(occurrences, func(o occurrence) bool { return o.amountsTo(c) })
	})
}
