package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/internal/text/humanize"
	"github.com/soaksim/soaksim/result"
)

// ownInvariant stands in gravestFirst for all of a target's own invariants.
const ownInvariant result.Finding = ""

// gravestFirst orders the findings by the harm that they do. What is lost for good comes before what a person can mend.
var gravestFirst = []result.Finding{
	result.WrongDelete, result.Leak, result.LostSecret, result.SharedResource, result.Duplicate, result.Panic, ownInvariant,
	result.Stuck, result.Churn, result.StaleStatus, result.HandleLeak, result.GraceViolation, result.PendingViolation,
	result.Halted, result.NeedlessHalt,
}

// CompareGravity is negative if a is graver than b.
func CompareGravity(a, b result.Finding) int {
	place := func(f result.Finding) int {
		if !slices.Contains(gravestFirst, f) {
			f = ownInvariant
		}
		return slices.Index(gravestFirst, f)
	}
	return cmp.Compare(place(a), place(b))
}

// JoinCauses keeps, of the causes with one target and ID, that which needs the least, and then that of the earliest play. It returns them with what needs
// the least first, and then the gravest. It reuses the storage of causes.
func JoinCauses(causes []result.Cause) []result.Cause {
	slices.SortFunc(causes, func(a, b result.Cause) int {
		return cmp.Or(cmp.Compare(a.Target, b.Target), cmp.Compare(a.ID, b.ID), cmp.Compare(RankOf(a.Needs), RankOf(b.Needs)),
			cmp.Compare(a.Story.Iteration, b.Story.Iteration))
	})
	causes = slices.CompactFunc(causes, func(a, b result.Cause) bool { return a.Target == b.Target && a.ID == b.ID })
	slices.SortStableFunc(causes, func(a, b result.Cause) int {
		return cmp.Or(cmp.Compare(RankOf(a.Needs), RankOf(b.Needs)), CompareGravity(a.Finding, b.Finding),
			cmp.Compare(a.Target, b.Target), cmp.Compare(Predicate(a), Predicate(b)))
	})
	return causes
}

// Predicate returns the title of a cause without the kind at its start. JoinCauses puts the causes that have the same one side
// by side, since they often come from code that their kinds share.
func Predicate(c result.Cause) string { return strings.TrimPrefix(c.Title, c.Kind) }

// judgeAudit sets the verdict of the run that is a target's audit. A cause that fails it outranks any doubt.
func judgeAudit(run *result.Run, causes []result.Cause) {
	failing := 0
	for _, c := range causes {
		if c.Target == run.Target && Fails(c) {
			failing++
		}
	}
	run.Reasons = DoubtsAboutAudit(*run)
	switch {
	case failing > 0:
		run.Verdict = result.Failed
		run.Reasons = slices.Insert(run.Reasons, 0, fmt.Sprintf("%s to fix or to accept", humanize.Count(failing, "cause")))
	case len(run.Reasons) > 0:
		run.Verdict = result.Undecided
	default:
		run.Verdict = result.Passed
	}
	run.Passed = run.Verdict == result.Passed
}

// DoubtsAboutAudit lists what keeps an audit from proving anything: plays that could not be judged, and an early end.
func DoubtsAboutAudit(run result.Run) []string {
	var doubts []string
	for _, p := range run.Problems {
		if IsFatal(p) {
			doubts = append(doubts, ProblemReason(p))
		}
	}
	if run.Audit.Stopped != "" {
		doubts = append(doubts, "the audit stopped: "+run.Audit.Stopped)
	}
	return doubts
}

// IsHalt reports whether a finding is one of the two halts.
func IsHalt(f result.Finding) bool { return f == result.Halted || f == result.NeedlessHalt }

// Fails reports whether a cause fails its audit: it is neither a halt nor accepted.
func Fails(c result.Cause) bool { return !c.Accepted && !IsHalt(c.Finding) }

// RankOf orders the needs as they are declared, from 0. It is -1 for any other text.
func RankOf(n result.Need) int {
	return slices.Index([]result.Need{
		result.NeedsNothing, result.NeedsRestart, result.NeedsError, result.NeedsLostReply, result.NeedsLag, result.NeedsOutsideChange, result.NeedsRestore,
	}, n)
}
