package reports

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/reports/internal/describe"
	"github.com/soaksim/soaksim/result"
)

// A shard is a report with a name for messages.
type shard struct {
	*result.Report
	name string
}

// lineUp returns the shards by index, if there is exactly one of each.
func lineUp(reports map[string]*result.Report) ([]shard, error) {
	var shards []shard
	for _, name := range slices.Sorted(maps.Keys(reports)) {
		s := shard{reports[name], escape.Line(name)}
		if s.Report == nil || s.Shard == nil {
			return nil, fmt.Errorf("%s is not the report of a shard: run with --shard I/N", s.name)
		}
		if bad := validate(s.Report); bad != nil {
			return nil, fmt.Errorf("%s: %s", s.name, escape.Line(bad.Error()))
		}
		shards = append(shards, s)
	}
	if len(shards) == 0 {
		return nil, errors.New("there are no shards to merge")
	}
	slices.SortStableFunc(shards, func(a, b shard) int { return cmp.Compare(a.Shard.Index, b.Shard.Index) })
	for i, s := range shards[1:] {
		switch previous := shards[i]; {
		case s.Shard.Count != previous.Shard.Count:
			return nil, fmt.Errorf("%s is one of %d shards, but %s is one of %d", s.name, s.Shard.Count, previous.name, previous.Shard.Count)
		case s.Shard.Index == previous.Shard.Index:
			return nil, fmt.Errorf("shard %d/%d is repeated: %s and %s", s.Shard.Index, s.Shard.Count, previous.name, s.name)
		}
	}
	return shards, complete(shards)
}

func complete(shards []shard) error {
	count := shards[0].Shard.Count
	var missing []string
	for index := range count {
		if len(shards) > 0 && shards[0].Shard.Index == index {
			shards = shards[1:]
		} else {
			missing = append(missing, strconv.Itoa(index)+"/"+strconv.Itoa(count))
		}
	}
	switch len(missing) {
	case 0:
		return nil
	case 1:
		return fmt.Errorf("shard %s is missing", missing[0])
	}
	return fmt.Errorf("%d shards are missing: %s", len(missing), escape.Clip(strings.Join(missing, ", "), 200))
}

// counterparts returns the runs of s in the order of those of first, if both are parts of the same runs.
func counterparts(first, s shard) ([]result.Run, error) {
	if a, b := targets(first), targets(s); a != b && a != "" && b != "" {
		return nil, fmt.Errorf("%s ran target %s, but %s ran target %s", s.name, b, first.name, a)
	}
	unmatched := map[string][]result.Run{}
	for _, run := range s.Runs {
		unmatched[verdict.Key(run)] = append(unmatched[verdict.Key(run)], run)
	}
	var runs []result.Run
	for _, want := range first.Runs {
		key := verdict.Key(want)
		if len(unmatched[key]) == 0 {
			return nil, fmt.Errorf("%s lacks the run %s, which %s has", s.name, key, first.name)
		}
		run := unmatched[key][0]
		if run.Seed != want.Seed {
			return nil, fmt.Errorf("%s ran %s with seed %d, but %s with seed %d", s.name, Name(run), run.Seed, first.name, want.Seed)
		}
		if run.Fingerprint != want.Fingerprint {
			return nil, fmt.Errorf("%s and %s ran %s with different scenarios or settings: their fingerprints differ", first.name, s.name, Name(run))
		}
		runs, unmatched[key] = append(runs, run), unmatched[key][1:]
	}
	for _, run := range s.Runs {
		if key := verdict.Key(run); len(unmatched[key]) > 0 {
			return nil, fmt.Errorf("%s lacks the run %s, which %s has", first.name, key, s.name)
		}
	}
	return runs, nil
}

func targets(s shard) string { return strings.Join(describe.Targets(s.Report), " and ") }
