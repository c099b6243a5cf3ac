package describe

import (
	"fmt"

	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/internal/text/humanize"
	"github.com/soaksim/soaksim/result"
)

// KindLines says, for each kind of object, how many became ready and how much was created for them over all these runs.
func KindLines(runs ...result.Run) []string {
	var total []result.KindCount
	for _, run := range runs {
		total = verdict.AddKinds(total, run.Kinds...)
	}
	var lines []string
	for _, kind := range total {
		line := fmt.Sprintf("%s: %s of %s became ready", kind.Kind, humanize.Number(kind.Ready), humanize.Count(kind.Objects, "object"))
		if kind.Excused > 0 {
			line += " (" + humanize.Number(kind.Excused) + " not meant to)"
		}
		lines = append(lines, escape.Line(line+", with "+humanize.Count(kind.Creates, "create")))
	}
	return lines
}
