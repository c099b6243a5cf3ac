package verdict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/result"
)

// AddKinds adds counts to those of the same kinds in total, which is and stays in the order of the kinds' names.
func AddKinds(total []result.KindCount, counts ...result.KindCount) []result.KindCount {
	for _, count := range counts {
		i, found := slices.BinarySearchFunc(total, count.Kind, func(c result.KindCount, kind string) int { return strings.Compare(c.Kind, kind) })
		if !found {
			total = slices.Insert(total, i, result.KindCount{Kind: count.Kind})
		}
		sum := &total[i]
		sum.Objects += count.Objects
		sum.Creates += count.Creates
		sum.Ready += count.Ready
		sum.Excused += count.Excused
		sum.Broken = cmp.Or(sum.Broken, count.Broken)
		if sum.Ready > 0 {
			sum.Broken = ""
		}
	}
	return total
}

// brokenKindReasons returns a reason for each kind of object that does not work even with no fault.
func brokenKindReasons(run *result.Run) []string {
	var reasons []string
	for _, kind := range run.Kinds {
		if kind.Broken != "" {
			reasons = append(reasons, "no "+kind.Kind+" ever became ready, nor does one without faults, so the kind was not tested: "+kind.Broken)
		}
	}
	return reasons
}
