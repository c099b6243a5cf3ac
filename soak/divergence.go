package soak

import (
	"fmt"
	"reflect"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/controller/instrument"
	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/internal/worker"
	"github.com/soaksim/soaksim/result"
)

// describeDivergence returns the warning for two plays of one seed that differed. It names the first event
// at which they did.
func describeDivergence(first, second worker.Outcome, build result.Build) *result.Problem {
	a, b := first.History.Events, second.History.Events
	at := 0
	for at < min(len(a), len(b)) && reflect.DeepEqual(worker.Comparable(a[at]), worker.Comparable(b[at])) {
		at++
	}
	describe := func(events []history.Event) string {
		if at == len(events) {
			return "nothing more"
		}
		return fmt.Sprintf("%s %s %s", events[at].At, events[at].By, explain.Line(events[at]))
	}
	advice := "look for global state, map order or math/rand/v2 in the controller. For all but global state, " + instrument.Advice
	if build == result.InstrumentedBuild {
		advice = "look for global state in the controller, or for goroutines that race"
	}
	return &result.Problem{Kind: result.Diverged, Message: fmt.Sprintf(
		"one seed ran in two ways, so failures may not replay; %s. Event %d was %q, then %q", advice, at, describe(a), describe(b))}
}
