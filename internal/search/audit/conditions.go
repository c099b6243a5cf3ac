package audit

import (
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/search/outline"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// severalObjects is how many copies of the objects are made, to see whether they collide.
const severalObjects = 3

// newPlay returns a play of the opening, in the stage that its needs put it in.
func (w *world) newPlay(spec scenarios.Spec, rank int) play {
	p := play{stage: stageSingles, spec: w.keepWithinBounds(spec), rank: rank}
	switch circumstances := declaredIn(spec); {
	case len(circumstances) == 0:
		p.stage = stageNoFault
	case verdict.RankOf(needOf(circumstances)) <= verdict.RankOf(result.NeedsRestart):
		p.stage = stageUsers
	}
	return p
}

// A conditionList collects the plays that each differ from the perfect one in one way, other than a fault at a call.
type conditionList struct {
	*world
	plays []play
}

func (l *conditionList) add(rank int, changes ...change) {
	l.plays = append(l.plays, l.newPlay(l.perfect(changes...), rank))
}

// conditions returns those plays, apart from the bases.
func (w *world) conditions() []play {
	l := conditionList{world: w}
	l.addUsersAndCaches()
	l.addLags()
	l.addFailures()
	l.addOutsideChanges()
	return l.plays
}

func (l *conditionList) addUsersAndCaches() {
	for seed := 2; seed <= 4; seed++ {
		l.add(seed, seeded(seed))
		if bound := l.bound(fault.WatchDelay); bound > 0 {
			l.add(seed-2, seeded(seed), withLag(fault.WatchDelay, scenarios.Between(0, bound)))
		}
	}
	l.add(0, withObjects(severalObjects))
	l.add(0, withObjects(severalObjects), func(spec *scenarios.Spec) {
		spec.Workload.CreateAt = scenarios.Between(0, l.steady)
		spec.Workload.DeleteAfter = scenarios.Between(l.steady, spec.Duration)
		spec.Duration *= 2
	})
	// A collector may wait for some time before it takes a resource for abandoned.
	l.add(0, lasting(time.Hour), with(scenarios.Fault{Kind: scenarios.Foreign, Op: history.CloudCreate}))
	for _, object := range l.menu.UsersObjects[:min(1, len(l.menu.UsersObjects))] {
		l.add(0, with(l.whenSteady(l.menu.UserFault(scenarios.Replace, object), object)))
		held := inject.AtMoment(scenarios.Fault{Kind: scenarios.Hold, For: scenarios.Fixed(l.steady + aftermath)}, 0, object)
		l.add(2, with(held), deletedAfter(l.steady, scenarios.InBackground))
	}
	l.add(2, deletedAfter(l.steady, scenarios.InForeground))
	if l.can.Namespaces {
		l.add(0, deletedAfter(l.steady, scenarios.ByNamespace))
	}
	if l.can.Pages {
		l.add(0, withObjects(severalObjects), func(spec *scenarios.Spec) { spec.Cloud.PageSize = 1 })
	}
	l.add(2, with(l.whenSteady(scenarios.Fault{Kind: scenarios.WatchBreak, Expire: true}, history.Ref{})))
	l.add(1, with(l.whenSteady(scenarios.Fault{Kind: scenarios.Crash}, history.Ref{})))
}

func (l *conditionList) addLags() {
	for _, lag := range fault.Lags() {
		bound := l.bound(lag)
		if !lag.InCloud() || bound == 0 {
			continue
		}
		// The objects are deleted when they are ready, if the lag is one of deletes, and else stay.
		var life []change
		switch lag {
		case fault.DeleteTime:
			life = []change{deletedAfter(l.steady, scenarios.InBackground)}
		case fault.UpdateTime:
			life = []change{l.edited()}
		}
		l.add(0, append(life, withLag(lag, scenarios.Fixed(bound)))...)
		l.add(3, append(life, withLag(lag, scenarios.Between(0, bound)))...)
	}
	if bound := l.bound(fault.ReadDelay); bound > 0 {
		l.add(1, withLag(fault.ReadDelay, scenarios.Fixed(bound)), deletedAfter(l.steady+bound, scenarios.InBackground))
		l.add(1, withLag(fault.ReadDelay, scenarios.Fixed(bound)), l.edited())
		for seed := 1; seed <= 2; seed++ {
			l.add(seed, seeded(seed), func(spec *scenarios.Spec) { spec.Cloud.BackwardReads, spec.Cloud.BackwardWindow = 0.5, bound })
		}
	}
}

func (l *conditionList) addFailures() {
	l.add(1, with(inject.AtMoment(scenarios.Fault{Kind: scenarios.Outage, For: scenarios.Fixed(aftermath / 2)}, 0, history.Ref{})))
	longOutage := l.given.Checks.StaleAfter + aftermath
	l.add(0, with(l.whenSteady(scenarios.Fault{Kind: scenarios.Outage, For: scenarios.Fixed(longOutage)}, history.Ref{})), lasting(l.steady+longOutage))
	if throttle := l.given.Cloud.Throttle; throttle != (scenarios.Throttle{}) {
		l.add(1, withObjects(severalObjects), func(spec *scenarios.Spec) { spec.Cloud.Throttle = throttle })
	}
	// The chaos phase ends soon after the first operation has begun, so that the controller's next try succeeds.
	if bound := l.bound(fault.CreateTime); bound > 0 {
		l.add(0, withLag(fault.CreateTime, scenarios.Fixed(bound)), lasting(l.steady), func(spec *scenarios.Spec) { spec.Cloud.CreateFailure = 1 })
	}
	if bound := l.bound(fault.DeleteTime); bound > 0 {
		l.add(0, withLag(fault.DeleteTime, scenarios.Fixed(bound)), deletedAfter(l.steady, scenarios.InBackground), lasting(2*l.steady),
			func(spec *scenarios.Spec) { spec.Cloud.DeleteFailure = 1 })
	}
	if bound := l.bound(fault.UpdateTime); bound > 0 {
		l.add(0, withLag(fault.UpdateTime, scenarios.Fixed(bound)), l.edited(), lasting(2*l.steady), func(spec *scenarios.Spec) { spec.Cloud.UpdateFailure = 1 })
	}
}

func (l *conditionList) addOutsideChanges() {
	for object, creates := range createsByObject(l.steps) {
		// Of an object's several resources these hit a random one, so it takes more tries to reach each.
		for seed := 1; seed <= min(3*creates-2, 8); seed++ {
			l.add(min(seed-1, 2), seeded(seed), with(l.whenSteady(scenarios.Fault{Kind: scenarios.Vanish}, object)))
			l.add(min(seed-1, 2), seeded(seed), with(l.whenSteady(scenarios.Fault{Kind: scenarios.Drift}, object)))
		}
		for _, annotation := range l.can.IDAnnotations {
			l.add(1, with(l.whenSteady(scenarios.Fault{Kind: scenarios.Rewrite, Annotation: annotation}, object)))
		}
	}
	if l.can.Clock {
		l.add(2, with(scenarios.Fault{Kind: scenarios.ClockStep, Op: history.CloudCreate, Nth: 1, By: scenarios.Fixed(-clockStep)}))
		l.add(2, with(scenarios.Fault{Kind: scenarios.ClockStep, Op: history.CloudCreate, Nth: 1, By: scenarios.Fixed(clockStep)}))
	}
	l.add(0, with(l.whenSteady(scenarios.Fault{Kind: scenarios.Restore}, history.Ref{})))
	l.add(2, with(l.whenSteady(scenarios.Fault{Kind: scenarios.Restore, Status: scenarios.StatusKept}, history.Ref{})))
	l.add(2, with(l.whenSteady(scenarios.Fault{Kind: scenarios.Restore, Age: l.steady}, history.Ref{})))
}

// clockStep is how far an audit moves a process's clock.
const clockStep = 5 * time.Second

// edited has the user edit each object once they are ready.
func (w *world) edited() change {
	var edits []scenarios.Fault
	for _, object := range w.menu.UsersObjects {
		edits = append(edits, w.whenSteady(scenarios.Fault{Kind: scenarios.Edit}, object))
	}
	return with(edits...)
}

// createsByObject yields each object for which the steps create resources, in order, with how many they create. Creates that
// are tied to no object come under the zero Ref.
func createsByObject(steps []outline.Step) func(yield func(history.Ref, int) bool) {
	var objects []history.Ref
	creates := map[history.Ref]int{}
	for _, step := range steps {
		if object := step.Place.Object; step.Place.Op == history.CloudCreate && !step.Refused {
			creates[object]++
			if creates[object] == 1 {
				objects = append(objects, object)
			}
		}
	}
	return func(yield func(history.Ref, int) bool) {
		for _, object := range objects {
			if !yield(object, creates[object]) {
				return
			}
		}
	}
}
