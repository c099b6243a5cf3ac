package reports

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/result"
)

// Merge joins the reports of all the shards of a run into the report that one
// machine would have made, and judges it. The keys say where each came from, for
// messages. It refuses a shard that is missing, repeated or from another run.
//
// The shards' comparisons with a baseline are dropped: Compare the merged report.
func Merge(shards map[string]*result.Report) (*result.Report, error) {
	ordered, err := lineUp(shards)
	if err != nil {
		return nil, err
	}
	first := ordered[0]
	parts := make([][]result.Run, len(first.Runs))
	for _, s := range ordered {
		runs, err := counterparts(first, s)
		if err != nil {
			return nil, err
		}
		for i, run := range runs {
			parts[i] = append(parts[i], run)
		}
	}
	merged := &result.Report{NotApplicable: slices.Clone(first.NotApplicable)}
	for _, runs := range parts {
		merged.Runs = append(merged.Runs, mergeRun(runs))
	}
	verdict.Judge(merged)
	return merged, nil
}

func mergeRun(parts []result.Run) result.Run {
	first := parts[0]
	run := result.Run{
		Scenario: first.Scenario, Case: first.Case, Description: first.Description, Target: first.Target,
		Params: maps.Clone(first.Params), Swept: slices.Clone(first.Swept), Expect: maps.Clone(first.Expect),
		Seed: first.Seed, Fingerprint: first.Fingerprint, Digest: sumDigests(parts), Findings: map[result.Finding]int{},
	}
	for _, part := range parts {
		add(&run, part)
	}
	if run.Creates > 0 {
		run.Complaint = ""
	}
	slices.SortStableFunc(run.Leaks, func(a, b result.LeakedResource) int { return cmp.Compare(a.Iteration, b.Iteration) })
	run.Leaks = run.Leaks[:min(len(run.Leaks), result.MaxLeaks)]

	run.Problems = earliest(run.Problems, func(p result.Problem) (result.ProblemKind, int) { return p.Kind, p.Iteration })
	run.Failures = earliest(run.Failures, func(f result.Failure) (result.Finding, int) { return f.Finding, f.Iteration })
	order := verdict.Order(run.Findings)
	slices.SortStableFunc(run.Failures, func(a, b result.Failure) int {
		return cmp.Compare(slices.Index(order, a.Finding), slices.Index(order, b.Finding))
	})
	for i := range run.Failures {
		run.Failures[i].File = ""
	}
	return run
}

func add(run *result.Run, part result.Run) {
	run.Iterations += part.Iterations
	run.Planned += part.Planned
	run.Creates += part.Creates
	run.UntiedCreates += part.UntiedCreates
	run.Reconciles += part.Reconciles
	run.FaultsFired += part.FaultsFired
	run.LeakedResources += part.LeakedResources
	run.VirtualSeconds += part.VirtualSeconds
	// Shards run side by side.
	run.WallSeconds = max(run.WallSeconds, part.WallSeconds)
	run.Complaint = cmp.Or(run.Complaint, part.Complaint)
	run.Leaks = append(run.Leaks, part.Leaks...)
	run.Failures = append(run.Failures, part.Failures...)
	run.Problems = append(run.Problems, part.Problems...)
	for f, count := range part.Findings {
		run.Findings[f] += count
	}
	for i, f := range part.Faults {
		if i == len(run.Faults) {
			run.Faults = append(run.Faults, result.FaultCount{Fault: f.Fault})
		}
		run.Faults[i].Fired += f.Fired
		run.Faults[i].Iterations += f.Iterations
	}
}

// earliest keeps, in order of iteration, the first item of each kind.
func earliest[T any, K comparable](items []T, about func(T) (kind K, iteration int)) []T {
	slices.SortStableFunc(items, func(a, b T) int {
		_, i := about(a)
		_, j := about(b)
		return cmp.Compare(i, j)
	})
	seen := map[K]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		kind, _ := about(item)
		repeat := seen[kind]
		seen[kind] = true
		return repeat
	})
}

func sumDigests(parts []result.Run) string {
	sum := new(big.Int)
	for _, part := range parts {
		if digest, ok := new(big.Int).SetString(part.Digest, 16); ok {
			sum.Add(sum, digest)
		}
	}
	return fmt.Sprintf("%032x", sum.Mod(sum, new(big.Int).Lsh(big.NewInt(1), 128)))
}
