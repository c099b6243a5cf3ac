package state

import (
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/calls"
)

// A streak of writes is watched until it has both this many reconciles and this length. That is
// enough to tell a loop from work that takes several steps.
const (
	streakReconciles = 25
	streakLength     = 2 * time.Minute
)

// A writeStreak follows the reconciles in a row that have written to the cloud for an object which was
// already ready. While one lasts, the object may look converged although the controller never comes to rest.
type writeStreak struct {
	reconciles int
	since      time.Duration
	// These describe the latest reconcile.
	calledCloud, wrote bool
}

// IsOrWasReady reports whether the object is ready, or has been since a resource was last made for it.
func (o *Object) IsOrWasReady() bool { return o.Ready || o.readySinceCreate }

func (w *writeStreak) beginReconcile() {
	if w.isBroken() {
		w.reconciles = 0
	}
	w.calledCloud, w.wrote = false, false
}

// addCall takes in a call to the cloud for the object.
func (w *writeStreak) addCall(e *history.Event, o *Object) {
	w.calledCloud = true
	if w.wrote || !calls.IsCloudWrite(e.Call.Op) || !o.IsOrWasReady() {
		return
	}
	if w.reconciles == 0 {
		w.since = e.At
	}
	w.reconciles++
	w.wrote = true
}

// isBroken reports whether the latest reconcile has looked at the cloud, and found nothing to write.
func (w *writeStreak) isBroken() bool { return w.calledCloud && !w.wrote }

// isWorthWatching reports whether a streak goes on, and is still too short to judge.
func (w *writeStreak) isWorthWatching(now time.Duration) bool {
	return w.reconciles > 0 && !w.isBroken() && (w.reconciles < streakReconciles || now-w.since < streakLength)
}

// MayBeChurning reports whether, before the teardown, the controller has yet to show that it can leave some ready object as it is.
func (s *State) MayBeChurning() bool {
	return s.Phase == history.Settle && slices.ContainsFunc(s.Objects, func(o *Object) bool {
		return o.Ready && !o.Gone && !o.Deleting && !s.IsLeftAlone(o) && o.writing.isWorthWatching(s.Now)
	})
}
