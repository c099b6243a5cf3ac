package audit

import (
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/calls"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/internal/search/outline"
	"github.com/soaksim/soaksim/scenarios"
)

// firstMoves is how many variations of a kept play are fixed, before the random ones begin.
const firstMoves = 8

// firstMove returns one of the faults that are tried first at a sight: each thing that can happen just then, and the failure of
// what the controller does next. It returns false if this one does not apply.
func (d dice) firstMove(kept keptPlay) (scenarios.Fault, bool) {
	justAfter := (kept.sight.At + time.Millisecond).Truncate(time.Millisecond)
	atNext := func(f scenarios.Fault, matches func(history.Op) bool) (scenarios.Fault, bool) {
		for _, step := range kept.steps {
			if step.At >= kept.sight.At && !step.Struck && matches(step.Place.Op) {
				return inject.AtPlace(f, step.Place), true
			}
		}
		return f, false
	}
	switch kept.varied {
	case 0:
		return atNext(scenarios.Fault{Kind: scenarios.Error}, history.Op.IsCloud)
	case 1:
		return inject.AtMoment(scenarios.Fault{Kind: scenarios.Crash}, justAfter, history.Ref{}), true
	case 2:
		return inject.AtMoment(d.world.menu.UserFault(scenarios.Delete, history.Ref{}), justAfter, history.Ref{}), true
	case 3:
		if len(d.world.menu.UsersObjects) == 0 {
			break
		}
		return inject.AtMoment(scenarios.Fault{Kind: scenarios.Edit}, justAfter, oneOf(d, d.world.menu.UsersObjects...)), true
	case 4:
		return inject.AtMoment(scenarios.Fault{Kind: scenarios.Vanish}, justAfter, history.Ref{}), true
	case 5:
		return atNext(scenarios.Fault{Kind: scenarios.Error}, calls.IsCloudWrite)
	case 6:
		return atNext(scenarios.Fault{Kind: scenarios.LoseReply}, calls.IsCloudWrite)
	case firstMoves - 1:
		return atNext(scenarios.Fault{Kind: scenarios.Error}, outline.IsKubeWrite)
	}
	return scenarios.Fault{}, false
}

// vary returns a kept play with one choice changed. Mostly that is one more fault, at or soon after its sight.
func (d dice) vary(kept keptPlay) scenarios.Spec {
	spec := kept.spec
	spec.Duration = max(spec.Duration, (kept.sight.At + aftermath).Truncate(time.Second))
	if f, applies := d.firstMove(kept); applies {
		with(f)(&spec)
		return spec
	}
	switch roll := d.Float64(); {
	case roll < 0.6:
		step := d.stepFrom(kept)
		spec = withFaultAt(spec, d.faultAt(step), step)
		spec.Duration = max(spec.Duration, (step.At + aftermath).Truncate(time.Second))
	case roll < 0.9:
		f := d.faultAtMoment(d.world.steady)
		f.At = new(scenarios.Fixed((kept.sight.At + f.At.Min).Truncate(time.Millisecond)))
		with(f)(&spec)
		spec.Duration = max(spec.Duration, (f.At.Min + aftermath).Truncate(time.Second))
	case roll < 0.97:
		d.lag(oneOf(d, fault.Lags()...))(&spec)
	default:
		spec.Seed = d.seed()
	}
	return spec
}

// stepFrom draws one of the steps from a kept play's sight on, and prefers the near ones and those of a low rank.
func (d dice) stepFrom(kept keptPlay) outline.Step {
	from := slices.IndexFunc(kept.steps, func(step outline.Step) bool { return step.At >= kept.sight.At })
	if from < 0 {
		from = len(kept.steps) - 1
	}
	steps := kept.steps[from:]
	return steps[d.byRank(len(steps), func(i int) int { return i/2 + rankOfStep(steps[i]) })]
}

// faultAt draws a fault for a step, and prefers those of a low rank.
func (d dice) faultAt(step outline.Step) scenarios.Fault {
	faults := d.world.faultsAt(step)
	return faults[d.byRank(len(faults), func(i int) int { return faults[i].rank })].Fault
}

// byRank draws a number below n. Each two steps up in rank halve the chance.
func (d dice) byRank(n int, rank func(i int) int) int {
	const mostHalvings = 24
	weight := func(i int) int { return 1 << max(0, mostHalvings-rank(i)/2) }
	total := 0
	for i := range n {
		total += weight(i)
	}
	left := d.IntN(total)
	for i := range n {
		left -= weight(i)
		if left < 0 {
			return i
		}
	}
	return n - 1
}
