package verdict

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/result"
)

// Name returns a name that is unique among the runs of one target, such as "scenario/case
// lag=5s". A part that could be read as several is quoted, so that no two runs share a name.
func Name(run result.Run) string {
	name := quoteIfAmbiguous(run.Scenario, "/")
	if run.Case != "" {
		name += "/" + quoteIfAmbiguous(run.Case, "")
	}
	for _, param := range run.Swept {
		name += " " + quoteIfAmbiguous(param, "=") + "=" + quoteIfAmbiguous(run.Params[param], "")
	}
	return name
}

// FullName is Name followed by the target, so that it is unique across targets too.
func FullName(run result.Run) string { return Name(run) + " on " + quoteIfAmbiguous(run.Target, "") }

// quoteIfAmbiguous quotes s if it has a space, a quotation mark, one of the separators or a
// character that is not safe to print.
func quoteIfAmbiguous(s, separators string) string {
	if strings.ContainsAny(s, ` "`+separators) || escape.Line(s) != s {
		return strconv.Quote(s)
	}
	return s
}

// Key identifies the same run in different reports, by its target, scenario, case and every
// param.
func Key(run result.Run) string {
	run.Swept = slices.Sorted(maps.Keys(run.Params))
	return FullName(run)
}
