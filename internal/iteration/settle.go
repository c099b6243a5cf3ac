package iteration

import (
	"cmp"
	"fmt"
	"time"

	"github.com/soaksim/soaksim/internal/iteration/recording"
	"github.com/soaksim/soaksim/result"
)

const (
	// settleCheckInterval is how often the world is checked for having settled. A wait that has had maxChecks
	// of those goes on with checks that grow further apart, so that one of years needs only thousands.
	settleCheckInterval = 5 * time.Second
	maxChecks           = 1000
	// Once the time for settling is up, judging still waits for a moment with no call in flight.
	// It looks every quietCheckInterval, for at most maxWaitForQuiet.
	quietCheckInterval = 10 * time.Millisecond
	maxWaitForQuiet    = time.Minute
	// screenedWait is how long a screened iteration waits when nothing but a leak keeps it from being settled.
	screenedWait = 30 * time.Second
	// longWait is the length from which the work of a wait so far is taken to show how it will go on.
	longWait = day
	// maxWait bounds a wait in which nothing seems to happen. The timers of the controller's libraries go on ticking, so that
	// costs seconds for each year. A wait that may last longer gets only trialWait to end by itself.
	maxWait, trialWait = 365 * day, 30 * day
	day                = 24 * time.Hour
)

// A wait is one of an iteration's two waits for the controller to converge.
type wait struct {
	*world
	began, deadline time.Duration
	workBefore      recording.Work
	// next is called when the wait is over.
	next func()

	hasSettled bool
	// calmSince is since when nothing but a leak has been unsettled, whenever the world was at rest. It is zero while more is.
	calmSince time.Duration
}

// whenSettled calls next once the world has converged, or the deadline has come.
func (w *world) whenSettled(deadline time.Duration, next func()) {
	now := w.sim.Now()
	waiting := &wait{world: w, began: now, deadline: deadline, workBefore: w.sim.Work(), next: next}
	w.sim.After(min(settleCheckInterval, w.spec.Settle), waiting.check)
}

// check ends the wait, or plans the next check.
func (w *wait) check() {
	now := w.sim.Now()
	atRest := w.atRest()
	objectsSettled := atRest && w.state().ObjectsSettled()
	settled := objectsSettled && !w.state().HasNewLeak()
	calm := objectsSettled && !w.state().MayBeChurning()
	w.hasSettled = w.hasSettled || settled
	if calm {
		w.calmSince = cmp.Or(w.calmSince, now)
	} else if atRest {
		w.calmSince = 0
	}

	interval := max(settleCheckInterval, (now-w.began)/maxChecks)
	switch {
	case settled && (calm || now >= w.deadline):
		w.next()
	case w.screened && calm && now < w.deadline && now-w.calmSince >= screenedWait:
		w.cutShort = true
		w.next()
	case now < w.deadline:
		w.failIfEndless()
		w.sim.After(min(interval, w.deadline-now), w.check)
	case w.hasSettled && now < w.deadline+w.spec.Settle:
		// Watching for churn must not get a controller judged in the middle of its loop, and so found stuck.
		w.sim.After(interval, w.check)
	case now < w.spec.Duration+2*w.spec.Checks.StaleAfter && w.state().AnyClaimsHealthWrongly():
		// Such a claim is allowed for a time, which a short "settle" must not cut off before it is judged.
		w.sim.After(interval, w.check)
	case w.sim.Busy() && now < w.deadline+maxWaitForQuiet:
		// Judging now could take a create whose ID is still on its way back for a leak.
		w.sim.After(quietCheckInterval, w.check)
	default:
		w.next()
	}
}

// failIfEndless ends the iteration if a long wait is going to reach a limit of work before its deadline.
func (w *wait) failIfEndless() {
	waited, whole := w.sim.Now()-w.began, w.deadline-w.began
	var err error
	switch {
	case waited >= trialWait && w.spec.Settle > maxWait:
		err = fmt.Errorf("would exceed the limit of %d days", maxWait/day)
	case waited >= longWait:
		err = w.sim.Work().Since(w.workBefore).CheckPace(waited, whole)
	}
	if err != nil {
		w.fail(result.LimitReached, fmt.Errorf("something has still not settled after %d hours, and waiting out \"settle\" %w", waited/time.Hour, err))
	}
}

// atRest reports whether nothing is under way: no call, lag, outage or restart, and no step of a fault.
func (w *world) atRest() bool {
	return !w.sim.Busy() && w.sim.Now() >= w.faultsBusyUntil &&
		w.cloud.AtRest() && w.cluster.atRest() && w.deployment.atRest() && w.faults.AtRest()
}
