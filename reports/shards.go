package reports

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/reports/internal/describe"
	"github.com/soaksim/soaksim/result"
)

// A shardReport is the report of one shard, which is one machine's share of a run's iterations.
type shardReport struct {
	*result.Report
	// name says where the report came from, for messages.
	name string
}

// sortShards returns the reports in the order of their shard indexes. It returns
// an error unless they are valid and there is exactly one for each index.
func sortShards(reportsByName map[string]*result.Report) ([]shardReport, error) {
	var shards []shardReport
	for _, name := range slices.Sorted(maps.Keys(reportsByName)) {
		s := shardReport{Report: reportsByName[name], name: escape.Line(name)}
		if s.Report == nil || s.Shard == nil {
			return nil, fmt.Errorf("%s is not the report of a shard: run with --shard I/N", s.name)
		}
		if invalid := validate(s.Report); invalid != nil {
			return nil, fmt.Errorf("%s: %s", s.name, escape.Line(invalid.Error()))
		}
		shards = append(shards, s)
	}
	if len(shards) == 0 {
		return nil, errors.New("there are no shards to merge")
	}
	slices.SortStableFunc(shards, func(a, b shardReport) int { return cmp.Compare(a.Shard.Index, b.Shard.Index) })
	for i := 1; i < len(shards); i++ {
		previous := shards[i-1]
		s := shards[i]
		if s.Shard.Count != previous.Shard.Count {
			return nil, fmt.Errorf("%s is one of %d shards, but %s is one of %d", s.name, s.Shard.Count, previous.name, previous.Shard.Count)
		}
		if s.Shard.Index == previous.Shard.Index {
			return nil, fmt.Errorf("shard %d/%d is repeated: %s and %s", s.Shard.Index, s.Shard.Count, previous.name, s.name)
		}
	}
	return shards, checkNoneMissing(shards)
}

// checkNoneMissing returns an error that lists the shard indexes for which there is no report.
// The shards must agree on how many there are.
func checkNoneMissing(shards []shardReport) error {
	const maxListLength = 200
	present := map[int]bool{}
	for _, s := range shards {
		present[s.Shard.Index] = true
	}
	count := shards[0].Shard.Count
	var missing []string
	for index := range count {
		if !present[index] {
			missing = append(missing, fmt.Sprintf("%d/%d", index, count))
		}
	}
	switch len(missing) {
	case 0:
		return nil
	case 1:
		return fmt.Errorf("shard %s is missing", missing[0])
	}
	return fmt.Errorf("%d shards are missing: %s", len(missing), escape.Clip(strings.Join(missing, ", "), maxListLength))
}

// matchRuns returns the runs of other, in the order that first has them in. It returns an
// error unless both shards have the same runs, with the same targets, seeds and settings.
func matchRuns(first, other shardReport) ([]result.Run, error) {
	firstTargets := first.targetNames()
	otherTargets := other.targetNames()
	bothHaveTargets := firstTargets != "" && otherTargets != ""
	if bothHaveTargets && firstTargets != otherTargets {
		return nil, fmt.Errorf("%s ran target %s, but %s ran target %s", other.name, otherTargets, first.name, firstTargets)
	}
	unmatched := map[string][]result.Run{}
	for _, run := range other.Runs {
		key := verdict.Key(run)
		unmatched[key] = append(unmatched[key], run)
	}
	var matched []result.Run
	for _, want := range first.Runs {
		key := verdict.Key(want)
		if len(unmatched[key]) == 0 {
			return nil, fmt.Errorf("%s lacks the run %s, which %s has", other.name, key, first.name)
		}
		run := unmatched[key][0]
		unmatched[key] = unmatched[key][1:]
		if run.Seed != want.Seed {
			return nil, fmt.Errorf("%s ran %s with seed %d, but %s with seed %d", other.name, Name(run), run.Seed, first.name, want.Seed)
		}
		if build, wanted := describe.Build(run), describe.Build(want); build != wanted {
			return nil, fmt.Errorf("%s ran %s in the %s build, but %s in the %s build", other.name, Name(run), build, first.name, wanted)
		}
		if run.Fingerprint != want.Fingerprint {
			return nil, fmt.Errorf("%s and %s ran %s with different scenarios or settings: their fingerprints differ", first.name, other.name, Name(run))
		}
		matched = append(matched, run)
	}
	for _, run := range other.Runs {
		if key := verdict.Key(run); len(unmatched[key]) > 0 {
			return nil, fmt.Errorf("%s lacks the run %s, which %s has", first.name, key, other.name)
		}
	}
	return matched, nil
}

// targetNames lists the targets of the shard's runs, for comparing and for messages.
func (s shardReport) targetNames() string { return strings.Join(describe.Targets(s.Report), " and ") }
