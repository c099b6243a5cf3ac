package audit

import (
	"context"
	"slices"
	"time"

	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/internal/search/threshold"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// lagStep is how closely the least lag is found.
const lagStep = 100 * time.Millisecond

// findLeastLag bisects for the lag at which the story of a cause begins to show it. It returns 0 if the cause needs no lag,
// if it does not turn on how long that is, or if the search is interrupted.
func (s *search) findLeastLag(ctx context.Context, c *cause) time.Duration {
	longest := time.Duration(0)
	for _, r := range lagsOf(new(c.story)) {
		longest = max(longest, r.Max)
	}
	shows := func(lag time.Duration) bool {
		spec := c.story
		for _, r := range lagsOf(&spec) {
			*r = scenarios.Fixed(min(r.Max, lag))
		}
		return s.shows(ctx, spec, c.symptom)
	}
	if c.report.Needs != result.NeedsLag || longest == 0 || slices.Contains(c.circumstances, failedOperation) || !shows(longest) {
		return 0
	}
	below, above := 0.0, float64(longest)
	for {
		middle, narrower := threshold.Midpoint(below, above, float64(lagStep))
		switch {
		case ctx.Err() != nil:
			return 0
		case !narrower:
			return time.Duration(above)
		case shows(time.Duration(middle)):
			above = middle
		default:
			below = middle
		}
	}
}

// lagsOf returns the ranges of a play that are lags of the cloud, or of its calls. Changing them changes no copy of the play.
func lagsOf(spec *scenarios.Spec) []*scenarios.Range {
	var ranges []*scenarios.Range
	for _, lag := range fault.Lags() {
		if r := inject.RangeOf(spec, lag); lag.InCloud() && r != nil && r.Max > 0 {
			ranges = append(ranges, r)
		}
	}
	spec.Faults = slices.Clone(spec.Faults)
	for i, f := range spec.Faults {
		if needOf([]circumstance{ofFault(f, f.Op).circumstance}) == result.NeedsLag && f.For.Max != anyAge {
			ranges = append(ranges, &spec.Faults[i].For)
		}
	}
	return ranges
}
