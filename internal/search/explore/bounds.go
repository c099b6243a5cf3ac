package explore

import (
	"time"

	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/scenarios"
)

const (
	// defaultLag bounds a cloud's lags where a scenario does not. It is under Crossplane's grace period of 30 s.
	defaultLag = 20 * time.Second
	// defaultCacheLag bounds kube.watchDelay likewise.
	defaultCacheLag = 5 * time.Second
)

// GeneralBound returns the longest delay that a search tries, of those for which a scenario gives no bound. A
// scenario that bounds its reads more tightly than the default bounds these too.
func GeneralBound(spec scenarios.Spec) time.Duration {
	if reads, given := givenBound(spec, fault.ReadDelay); given {
		return min(reads, defaultLag)
	}
	return defaultLag
}

// Bound returns the longest that a search lets a lag be.
func Bound(spec scenarios.Spec, lag fault.Lag) time.Duration {
	bound, given := givenBound(spec, lag)
	switch {
	case given:
		return bound
	case lag == fault.WatchDelay:
		return defaultCacheLag
	case lag == fault.ListDelay:
		return Bound(spec, fault.ReadDelay)
	}
	return GeneralBound(spec)
}

// givenBound returns the upper end of a lag's range, and whether the scenario or its profile gives one.
func givenBound(spec scenarios.Spec, lag fault.Lag) (time.Duration, bool) {
	r, byDefault := inject.RangeOf(&spec, lag), inject.RangeOf(new(scenarios.New("")), lag)
	if r == nil {
		return 0, false
	}
	return r.Max, byDefault == nil || *r != *byDefault || spec.Gives(lag.Setting)
}
