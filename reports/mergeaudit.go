package reports

import (
	"cmp"
	"slices"

	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/result"
)

// mergeCauses returns the causes that any shard found, each once. One stays accepted only if every shard that found it accepted it.
func mergeCauses(shards []shardReport) []result.Cause {
	all := []result.Cause{}
	notAccepted := map[string]bool{}
	for _, shard := range shards {
		for _, c := range shard.Causes {
			notAccepted[c.ID] = notAccepted[c.ID] || !c.Accepted
			// The saved files are in the shards' folders. Write saves them again beside the merged report.
			c.Failure, c.Story.File = "", ""
			all = append(all, c)
		}
	}
	for i := range all {
		all[i].Accepted = !notAccepted[all[i].ID]
	}
	return verdict.JoinCauses(all)
}

// mergeAudits adds up what the shards' parts of one audit have covered. It returns nil if they are not of an audit.
func mergeAudits(parts []result.Run) *result.Audit {
	var merged *result.Audit
	for _, part := range parts {
		if part.Audit == nil {
			continue
		}
		merged = cmp.Or(merged, &result.Audit{Budget: part.Audit.Budget})
		merged.Stopped = cmp.Or(merged.Stopped, part.Audit.Stopped)
		for _, stage := range part.Audit.Stages {
			sum := findOrAdd(&merged.Stages, result.Stage{Name: stage.Name}, func(s result.Stage) bool { return s.Name == stage.Name })
			sum.Played += stage.Played
			sum.Possible = max(sum.Possible, stage.Possible)
		}
		for _, cell := range part.Audit.Coverage {
			isSame := func(c result.Coverage) bool { return c.Kind == cell.Kind && c.Fault == cell.Fault }
			sum := findOrAdd(&merged.Coverage, result.Coverage{Kind: cell.Kind, Fault: cell.Fault}, isSame)
			sum.Plays += cell.Plays
			sum.Causes = slices.Compact(slices.Sorted(slices.Values(slices.Concat(sum.Causes, cell.Causes))))
		}
	}
	return merged
}

// findOrAdd returns the first item of a list that matches, after adding empty if none does.
func findOrAdd[T any](list *[]T, empty T, matches func(T) bool) *T {
	if !slices.ContainsFunc(*list, matches) {
		*list = append(*list, empty)
	}
	return &(*list)[slices.IndexFunc(*list, matches)]
}
