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

// These are far beyond any real run, and low enough that sums cannot overflow
// and that exact statistics stay quick.
const (
	maxIterations = math.MaxInt32
	maxCount      = min(1<<46, math.MaxInt)
	maxShards     = 1 << 16
)

var digestPattern = regexp.MustCompile(`^([0-9a-f]{32})?$`)

// A nonsense is a value that no report can have.
type nonsense struct {
	path []string
	why  string
}

func (n *nonsense) Error() string { return strings.Join(n.path, ".") + " " + n.why }

// A validator remembers the first nonsense that it meets.
type validator struct {
	path  []string
	first **nonsense
}

func (v validator) in(path ...string) validator {
	return validator{slices.Concat(v.path, path), v.first}
}

func (v validator) require(ok bool, field, format string, args ...any) {
	if !ok && *v.first == nil {
		*v.first = &nonsense{v.in(field).path, fmt.Sprintf(format, args...)}
	}
}

func (v validator) count(field string, n, most int) {
	v.require(0 <= n && n <= most, field, "is %d, and must be from 0 to %d", n, most)
}

func (v validator) verdict(got result.Verdict) {
	known := got == "" || got == result.Passed || got == result.Failed || got == result.Undecided
	v.require(known, "verdict", "is %q, and must be passed, failed or undecided", got)
}

func validate(r *result.Report) (first *nonsense) {
	v := validator{first: &first}
	v.verdict(r.Verdict)
	if s := r.Shard; s != nil {
		v.in("shard").require(s.Count > 0 && s.Count <= maxShards, "count", "is %d, and must be from 1 to %d", s.Count, maxShards)
		v.in("shard").count("index", s.Index, s.Count-1)
	}
	for i, run := range r.Runs {
		v.in("runs", strconv.Itoa(i)).run(run)
	}
	if b := r.Baseline; b != nil {
		v.in("baseline", "worse").changes(b.Worse)
		v.in("baseline", "known").changes(b.Known)
	}
	return first
}

func (v validator) run(run result.Run) {
	v.require(run.Scenario != "", "scenario", "is missing")
	v.verdict(run.Verdict)
	v.count("iterations", run.Iterations, maxIterations)
	v.count("planned", run.Planned, maxIterations)
	v.count("creates", run.Creates, maxCount)
	v.count("untiedCreates", run.UntiedCreates, run.Creates)
	v.count("reconciles", run.Reconciles, maxCount)
	v.count("faultsFired", run.FaultsFired, maxCount)
	v.count("leakedResources", run.LeakedResources, maxCount)
	v.require(0 <= run.VirtualSeconds && run.VirtualSeconds <= maxCount, "virtualSeconds", "cannot be %g", run.VirtualSeconds)
	v.require(0 <= run.WallSeconds && run.WallSeconds <= maxCount, "wallSeconds", "cannot be %g", run.WallSeconds)
	v.require(digestPattern.MatchString(run.Digest), "digest", "is %q, and must be 32 hex digits", run.Digest)
	for _, f := range verdict.Order(run.Findings) {
		v.in("findings").count(string(f), run.Findings[f], run.Iterations)
	}
	for _, f := range slices.Sorted(maps.Keys(run.Expect)) {
		want := run.Expect[f]
		_, _, isRange := stats.ParseRates(want)
		known := isRange || slices.Contains([]result.Expectation{"", result.None, result.Some, result.All, result.Any}, want)
		v.in("expect").require(known, string(f), "is %q, and must be none, some, all, any or a range of rates", want)
	}
	for i, f := range run.Faults {
		v.in("faults", strconv.Itoa(i)).count("fired", f.Fired, maxCount)
		v.in("faults", strconv.Itoa(i)).count("iterations", f.Iterations, run.Iterations)
	}
}

func (v validator) changes(changes []result.RateChange) {
	for i, c := range changes {
		v := v.in(strconv.Itoa(i))
		v.count("iterations", c.Iterations, maxIterations)
		v.count("count", c.Count, c.Iterations)
		v.count("baselineIterations", c.BaselineIterations, maxIterations)
		v.count("baselineCount", c.BaselineCount, c.BaselineIterations)
	}
}
