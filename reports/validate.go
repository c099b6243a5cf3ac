package reports

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/soaksim/soaksim/internal/judge/stats"
	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/result"
)

// The largest numbers that a report may hold. They are far beyond any real run, and
// low enough that sums cannot overflow and that exact statistics stay quick.
const (
	maxIterations = math.MaxInt32
	maxCount      = min(1<<46, math.MaxInt)
	maxShards     = 1 << 16
)

// digestPattern matches the digest of a run: 32 hex digits, or nothing.
var digestPattern = regexp.MustCompile(`^([0-9a-f]{32})?$`)

// A fieldError is about a field whose value no true report can have.
type fieldError struct {
	// path leads to the field by JSON keys and indexes, such as "runs", "0", "iterations".
	path []string
	// problem continues the sentence that the path starts, such as "is missing".
	problem string
}

func (e *fieldError) Error() string { return strings.Join(e.path, ".") + " " + e.problem }

// validate checks a report that came from outside this process. It returns the
// first field whose value cannot be true, or nil.
func validate(r *result.Report) *fieldError {
	var firstError *fieldError
	v := validator{firstError: &firstError}
	v.checkVerdict(r.Verdict)
	if r.Shard != nil {
		v.at("shard").checkShard(*r.Shard)
	}
	for i, run := range r.Runs {
		v.at("runs", strconv.Itoa(i)).checkRun(run)
		v.require(run.Audit == nil || r.Causes != nil, "causes", "is missing, although the report is of an audit")
	}
	for i, c := range r.Causes {
		atCause := v.at("causes", strconv.Itoa(i))
		atCause.require(c.ID != "", "id", "is missing")
		// A cause of no run would count towards no verdict.
		isItsAudit := func(run result.Run) bool { return run.Audit != nil && run.Target == c.Target }
		atCause.require(slices.ContainsFunc(r.Runs, isItsAudit), "target", "is %q, of which the report has no audit", c.Target)
	}
	if r.Baseline != nil {
		v.at("baseline", "worse").checkRateChanges(r.Baseline.Worse)
		v.at("baseline", "known").checkRateChanges(r.Baseline.Known)
	}
	return firstError
}

// A validator checks the fields of the JSON object at path.
type validator struct {
	path []string
	// firstError is where all the validators of one report keep the first error that any of them finds.
	firstError **fieldError
}

// at returns the validator of an object that is nested in this one.
func (v validator) at(path ...string) validator {
	return validator{path: slices.Concat(v.path, path), firstError: v.firstError}
}

// require records a problem with field if ok is false, unless there is an earlier error.
func (v validator) require(ok bool, field, problemFormat string, args ...any) {
	if !ok && *v.firstError == nil {
		*v.firstError = &fieldError{path: v.at(field).path, problem: fmt.Sprintf(problemFormat, args...)}
	}
}

func (v validator) checkCount(field string, count, limit int) {
	v.require(0 <= count && count <= limit, field, "is %d, and must be from 0 to %d", count, limit)
}

func (v validator) checkSeconds(field string, seconds float64) {
	v.require(0 <= seconds && seconds <= maxCount, field, "cannot be %g", seconds)
}

func (v validator) checkVerdict(got result.Verdict) {
	known := slices.Contains([]result.Verdict{"", result.Passed, result.Failed, result.Undecided}, got)
	v.require(known, "verdict", "is %q, and must be passed, failed or undecided", got)
}

func (v validator) checkShard(s result.Shard) {
	v.require(1 <= s.Count && s.Count <= maxShards, "count", "is %d, and must be from 1 to %d", s.Count, maxShards)
	v.checkCount("index", s.Index, s.Count-1)
}

func (v validator) checkRun(run result.Run) {
	v.require(run.Scenario != "", "scenario", "is missing")
	v.checkVerdict(run.Verdict)
	v.checkCount("iterations", run.Iterations, maxIterations)
	v.checkCount("planned", run.Planned, maxIterations)
	v.checkCount("creates", run.Creates, maxCount)
	v.checkCount("untiedCreates", run.UntiedCreates, run.Creates)
	v.checkCount("reconciles", run.Reconciles, maxCount)
	v.checkCount("faultsFired", run.FaultsFired, maxCount)
	v.checkCount("leakedResources", run.LeakedResources, maxCount)
	v.checkSeconds("virtualSeconds", run.VirtualSeconds)
	v.checkSeconds("wallSeconds", run.WallSeconds)
	v.require(digestPattern.MatchString(run.Digest), "digest", "is %q, and must be 32 hex digits", run.Digest)
	for _, finding := range verdict.SortedFindings(run.Findings) {
		v.at("findings").checkCount(string(finding), run.Findings[finding], run.Iterations)
	}
	for _, finding := range slices.Sorted(maps.Keys(run.Expect)) {
		v.at("expect").checkExpectation(string(finding), run.Expect[finding])
	}
	for i, kind := range run.Kinds {
		atKind := v.at("kinds", strconv.Itoa(i))
		atKind.checkCount("objects", kind.Objects, maxCount)
		atKind.checkCount("creates", kind.Creates, run.Creates)
		atKind.checkCount("ready", kind.Ready, kind.Objects)
		atKind.checkCount("excused", kind.Excused, kind.Objects)
	}
	for i, fault := range run.Faults {
		atFault := v.at("faults", strconv.Itoa(i))
		atFault.checkCount("fired", fault.Fired, maxCount)
		atFault.checkCount("iterations", fault.Iterations, run.Iterations)
	}
}

func (v validator) checkExpectation(field string, got result.Expectation) {
	_, _, isRange := stats.ParseRates(got)
	isKeyword := slices.Contains([]result.Expectation{"", result.None, result.Some, result.All, result.Any}, got)
	v.require(isRange || isKeyword, field, "is %q, and must be none, some, all, any or a range of rates", got)
}

func (v validator) checkRateChanges(changes []result.RateChange) {
	for i, change := range changes {
		atChange := v.at(strconv.Itoa(i))
		atChange.checkCount("iterations", change.Iterations, maxIterations)
		atChange.checkCount("count", change.Count, change.Iterations)
		atChange.checkCount("baselineIterations", change.BaselineIterations, maxIterations)
		atChange.checkCount("baselineCount", change.BaselineCount, change.BaselineIterations)
	}
}
