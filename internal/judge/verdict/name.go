package verdict

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/result"
)

// Name tells a run from the others of its target: "scenario/case lag=5s". Parts
// that could pass for several are quoted, so that no two runs share a name.
func Name(run result.Run) string {
	name := word(run.Scenario, "/")
	if run.Case != "" {
		name += "/" + word(run.Case, "")
	}
	for _, param := range run.Swept {
		name += " " + word(param, "=") + "=" + word(run.Params[param], "")
	}
	return name
}

// FullName tells a run from those of every target.
func FullName(run result.Run) string { return Name(run) + " on " + word(run.Target, "") }

func word(s, separators string) string {
	if strings.ContainsAny(s, ` "`+separators) || escape.Line(s) != s {
		return strconv.Quote(s)
	}
	return s
}

// Key is what the same run shares across reports: target, scenario, case and every param.
func Key(run result.Run) string {
	run.Swept = slices.Sorted(maps.Keys(run.Params))
	return FullName(run)
}
