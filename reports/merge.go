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
// machine would have made, and judges it. The map's keys say where each report
// came from, for messages. Merge refuses a shard that is missing, repeated or from another run.
//
// The shards' comparisons with a baseline are dropped: call Compare on the merged report.
func Merge(shards map[string]*result.Report) (*result.Report, error) {
	ordered, err := sortShards(shards)
	if err != nil {
		return nil, err
	}
	first := ordered[0]
	// partsOfRun[i] holds each shard's part of the i'th run.
	partsOfRun := make([][]result.Run, len(first.Runs))
	for _, shard := range ordered {
		runs, err := matchRuns(first, shard)
		if err != nil {
			return nil, err
		}
		for i, run := range runs {
			partsOfRun[i] = append(partsOfRun[i], run)
		}
	}
	merged := &result.Report{NotApplicable: slices.Clone(first.NotApplicable)}
	for _, parts := range partsOfRun {
		merged.Runs = append(merged.Runs, mergeRun(parts))
	}
	if first.Causes != nil {
		merged.Causes = mergeCauses(ordered)
	}
	verdict.Judge(merged)
	return merged, nil
}

// mergeRun joins the shards' parts of one run. The result has no verdict yet.
func mergeRun(parts []result.Run) result.Run {
	first := parts[0]
	run := result.Run{
		Scenario: first.Scenario, Case: first.Case, Description: first.Description, Target: first.Target, Build: first.Build,
		Params: maps.Clone(first.Params), Swept: slices.Clone(first.Swept), Expect: maps.Clone(first.Expect),
		Advisory: slices.Clone(first.Advisory), Warnings: slices.Clone(first.Warnings),
		Seed: first.Seed, Fingerprint: first.Fingerprint, Digest: sumDigests(parts), Findings: map[result.Finding]int{},
		Audit: mergeAudits(parts),
	}
	for _, part := range parts {
		addPart(&run, part)
	}
	if run.Creates > 0 {
		// The complaint explains why nothing was created, which may be true of one shard only.
		run.Complaint = ""
		run.FaultsPreventedCreates = false
	}
	slices.SortStableFunc(run.Leaks, func(a, b result.LeakedResource) int { return cmp.Compare(a.Iteration, b.Iteration) })
	run.Leaks = run.Leaks[:min(len(run.Leaks), result.MaxLeaks)]

	run.Problems = earliestOfEachKind(run.Problems, func(p result.Problem) (result.ProblemKind, int) { return p.Kind, p.Iteration })
	run.Failures = earliestOfEachKind(run.Failures, func(f result.Failure) (result.Finding, int) { return f.Finding, f.Iteration })
	order := verdict.SortedFindings(run.Findings)
	slices.SortStableFunc(run.Failures, func(a, b result.Failure) int {
		return cmp.Compare(slices.Index(order, a.Finding), slices.Index(order, b.Finding))
	})
	// The saved files are in the shards' folders. Write saves them again beside the merged report.
	for i := range run.Failures {
		run.Failures[i].File = ""
	}
	return run
}

// addPart adds the counts of one shard's part to run, and appends its lists.
func addPart(run *result.Run, part result.Run) {
	run.Iterations += part.Iterations
	run.Planned += part.Planned
	run.Creates += part.Creates
	run.UntiedCreates += part.UntiedCreates
	run.Reconciles += part.Reconciles
	run.FaultsFired += part.FaultsFired
	run.LeakedResources += part.LeakedResources
	run.VirtualSeconds += part.VirtualSeconds
	// Shards run side by side, so the run takes as long as the slowest.
	run.WallSeconds = max(run.WallSeconds, part.WallSeconds)
	run.Complaint = cmp.Or(run.Complaint, part.Complaint)
	for _, warning := range part.Warnings {
		if !slices.Contains(run.Warnings, warning) {
			run.Warnings = append(run.Warnings, warning)
		}
	}
	run.Kinds = verdict.AddKinds(run.Kinds, part.Kinds...)
	run.FaultsPreventedCreates = run.FaultsPreventedCreates || part.FaultsPreventedCreates
	run.Leaks = append(run.Leaks, part.Leaks...)
	run.Failures = append(run.Failures, part.Failures...)
	run.Problems = append(run.Problems, part.Problems...)
	for finding, count := range part.Findings {
		run.Findings[finding] += count
	}
	for i, fault := range part.Faults {
		if i == len(run.Faults) {
			run.Faults = append(run.Faults, result.FaultCount{Fault: fault.Fault, Optional: fault.Optional})
		}
		run.Faults[i].Fired += fault.Fired
		run.Faults[i].Iterations += fault.Iterations
	}
}

// earliestOfEachKind keeps, of each kind of item, the one from the earliest iteration.
// It returns them in order of iteration, and reuses the storage of items.
func earliestOfEachKind[T any, K comparable](items []T, kindAndIteration func(T) (kind K, iteration int)) []T {
	slices.SortStableFunc(items, func(a, b T) int {
		_, iterationA := kindAndIteration(a)
		_, iterationB := kindAndIteration(b)
		return cmp.Compare(iterationA, iterationB)
	})
	seen := map[K]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		kind, _ := kindAndIteration(item)
		isRepeat := seen[kind]
		seen[kind] = true
		return isRepeat
	})
}

// sumDigests adds up the parts' digests modulo 2^128. A run's digest is that same sum
// over its iterations, so the result does not depend on how they were sharded.
func sumDigests(parts []result.Run) string {
	sum := new(big.Int)
	for _, part := range parts {
		if digest, ok := new(big.Int).SetString(part.Digest, 16); ok {
			sum.Add(sum, digest)
		}
	}
	modulus := new(big.Int).Lsh(big.NewInt(1), 128)
	return fmt.Sprintf("%032x", sum.Mod(sum, modulus))
}
