package runtime

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// missesNeeded is how many reads in a row must miss a resource that is known to have existed
// before the runtime accepts that it is gone.
const missesNeeded = 5

// errHalted is reported in the Synced condition of an object that waits for a person.
var errHalted = errors.New("cannot tell whether the external resource exists: look for it, set " +
	annotationExternalName + " if it does, and remove " + annotationPending)

// halted reports whether the runtime must leave the object alone until a person has found out
// what became of its create.
func (rc *reconciliation[T]) halted() bool {
	switch {
	case rc.attempt.State == attemptHalted:
		return true
	case rc.deterministicName || !rc.pendingAnnotation:
		return false
	case rc.recovery == RecoverNone && rc.orphaning():
		// Crossplane lets such an object go, whatever became of its create.
		return false
	case rc.attempt.State == "":
		// No attempt is recorded, so only Crossplane's timestamps can tell.
		return pendingIsNewest(rc.mg)
	}
	return rc.attempt.State == attemptOpen && rc.recovery == RecoverByHalting
}

// stayHalted returns errHalted for an object that halted reports on. If its attempt is still
// open it first stores the halt, because a person can clear only a halt that is stored.
func (rc *reconciliation[T]) stayHalted(ctx context.Context) error {
	if rc.attempt.State == attemptOpen {
		if err := rc.storeHalt(ctx); err != nil {
			return err
		}
	}
	return errHalted
}

// halt gives the attempt up until a person steps in. It always returns an error.
func (rc *reconciliation[T]) halt(ctx context.Context, why string) error {
	if err := rc.storeHalt(ctx); err != nil {
		return err
	}
	// The error causes one more reconcile, which finds the halt without calling the external API.
	return fmt.Errorf("halting, because %s", why)
}

// storeHalt stores that the attempt is halted. It leaves create-pending as the newest timestamp,
// which is how Crossplane's tools recognise a halt.
func (rc *reconciliation[T]) storeHalt(ctx context.Context) error {
	switch {
	case rc.attempt.State != attemptOpen:
		rc.stampPending(rc.clock.Now())
	case !hasPending(rc.mg):
		// Another writer removed the annotation during the create. Without it, the halt would
		// look as if it had already been cleared.
		rc.stampPending(rc.attempt.Began)
	}
	rc.attempt.State = attemptHalted
	rc.setAttempt(rc.mg, rc.attempt)
	return rc.save(ctx, "halt")
}

// confirmGone counts a read that missed the resource, and reports whether the resource can be
// taken to be gone: reads have kept missing it for the whole window, and at least missesNeeded
// times. If the object is being deleted, a delete must then fail to find the resource too.
func (rc *reconciliation[T]) confirmGone(ctx context.Context, window time.Duration) (bool, error) {
	if !rc.memory.countMiss(rc.clock, rc.attempt, window, missesNeeded) {
		return false, nil
	}
	if !rc.deleting() {
		return true, nil
	}
	if err := rc.delete(ctx, rc.mg); err != nil {
		return false, err
	}
	return !rc.deleteWasAccepted(), nil
}

// haltingStrategy is the recovery strategy for APIs that offer no way to find a lost resource.
// It halts whenever it cannot tell whether the resource exists.
type haltingStrategy[T Managed] struct{ *reconciliation[T] }

func (s haltingStrategy[T]) sendCreate(ctx context.Context) (string, error) {
	return s.external.Create(ctx, s.mg)
}

// resolveOpenAttempt halts, because there is no way to learn the outcome of the create.
func (s haltingStrategy[T]) resolveOpenAttempt(context.Context) (phase, error) {
	return phaseUnknown, errHalted
}

// isGone reports whether a resource that a read missed is really gone. It halts if no read has
// ever shown the resource, because reads may still be lagging.
func (s haltingStrategy[T]) isGone(ctx context.Context) (bool, error) {
	if !s.attempt.Seen && !s.deterministicName {
		return false, s.halt(ctx, s.attempt.ID+" was created but has never been seen")
	}
	return s.confirmGone(ctx, s.gracePeriod)
}

// deleteSurplus does nothing, because there is no way to find surplus resources.
func (s haltingStrategy[T]) deleteSurplus(context.Context) (bool, error) { return false, nil }
