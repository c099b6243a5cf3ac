package runtime

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// outcomeTimeout bounds the time spent storing a create's outcome. That write goes on when the
// process is asked to stop, because losing it matters more than a prompt exit. It must still
// end within a Pod's termination grace period.
const outcomeTimeout = 20 * time.Second

// outcomeRetries is the backoff between tries to store a create's outcome. It spans about 13
// seconds.
var outcomeRetries = wait.Backoff{Steps: 9, Duration: 50 * time.Millisecond, Factor: 2}

// create announces a create on the object, sends it, and stores its outcome if that is known.
func (rc *reconciliation[T]) create(ctx context.Context) error {
	if rc.memory.skipThisCreate() {
		return nil
	}
	if err := rc.announceCreate(ctx); err != nil {
		return err
	}
	name, err := rc.strategy.sendCreate(ctx)
	if err == nil {
		return rc.recordSuccess(ctx, name)
	}
	err = fmt.Errorf("cannot create: %w", err)
	switch {
	case !rc.pendingAnnotation:
		return err
	case isDefinite(err), rc.recovery == RecoverNone && !errors.Is(ctx.Err(), context.Canceled):
		// A create that was cut off because the process is stopping has not failed. Saying so would have
		// the next process create again, where upstream, which cannot store anything by then, halts.
		return errors.Join(err, rc.recordFailure(ctx, attemptRejected))
	}
	// The attempt stays open, for the next reconcile to resolve.
	return err
}

// announceCreate stores on the object that a create is about to be sent. The write is never
// retried, because its conflict is what stops a reconcile of a stale copy, or a second
// replica, from creating too.
func (rc *reconciliation[T]) announceCreate(ctx context.Context) error {
	if !rc.pendingAnnotation {
		return nil
	}
	a := &rc.attempt
	reuseToken := a.State == attemptRejected && rc.recovery == RecoverByToken
	if !reuseToken {
		a.Number++
	}
	*a = attempt{Object: a.Object, Owner: a.Owner, Number: a.Number, Sends: a.Sends + 1, Began: rc.clock.Now().UTC(), State: attemptOpen}
	rc.setAttempt(rc.mg, *a)
	rc.stampPending(a.Began)
	return rc.save(ctx, "announce the create")
}

// stampPending sets the create-pending annotation to the given time. In the recovery modes it
// moves that time past the last outcome's if need be, so that the annotations keep their true
// order even if clocks disagree. They have a resolution of one second.
func (rc *reconciliation[T]) stampPending(at time.Time) {
	if rc.recovery != RecoverNone {
		at = later(at, lastOutcomeTime(rc.mg).Add(time.Second))
	}
	setAnnotationTime(rc.mg, annotationPending, at)
}

// stampOutcome sets the create-succeeded or create-failed annotation, given as key, to the
// current time. In the recovery modes that time is never before the create-pending
// annotation's, even if clocks disagree.
func (rc *reconciliation[T]) stampOutcome(mg T, key string) {
	now := rc.clock.Now()
	if rc.recovery != RecoverNone {
		now = later(now, annotationTime(mg, annotationPending))
	}
	setAnnotationTime(mg, key, now)
}

// recordSuccess stores that the attempt made the resource with this external name, unless
// another replica has already closed the attempt.
func (rc *reconciliation[T]) recordSuccess(ctx context.Context, name string) error {
	rc.memory.deletedName = ""
	rc.memory.unseenCreates++
	return rc.storeOutcome(ctx, func(mg T, stored attempt) {
		superseded := stored.Number != rc.attempt.Number
		closedByOther := stored.State == attemptSucceeded && stored.ID != rc.attempt.ID
		if rc.recovery != RecoverNone && (superseded || closedByOther) {
			return
		}
		stored.State = attemptSucceeded
		stored.ID = name
		stored.Seen = false
		rc.setAttempt(mg, stored)
		annotate(mg, annotationExternalName, name)
		rc.stampOutcome(mg, annotationSucceeded)
	})
}

// recordFailure stores that the attempt made no resource, and puts it in the given state. It
// changes nothing if another create has been announced since.
func (rc *reconciliation[T]) recordFailure(ctx context.Context, newState attemptState) error {
	return rc.storeOutcome(ctx, func(mg T, stored attempt) {
		// Another replica may have halted the attempt while its create was in flight.
		unresolved := stored.State == attemptOpen || stored.State == attemptHalted
		superseded := !unresolved || stored.Sends != rc.attempt.Sends
		if rc.recovery != RecoverNone && superseded {
			return
		}
		stored.State = newState
		rc.setAttempt(mg, stored)
		rc.stampOutcome(mg, annotationFailed)
	})
}

// storeOutcome applies a change to the object and writes it. After any failure it
// reads the object afresh and applies the change again.
func (rc *reconciliation[T]) storeOutcome(ctx context.Context, change func(mg T, stored attempt)) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), outcomeTimeout)
	defer cancel()
	stale := false
	worthRetrying := func(err error) bool { return rc.retryWrites && ctx.Err() == nil && !apierrors.IsNotFound(err) }
	err := retry.OnError(outcomeRetries, worthRetrying, func() error {
		if stale {
			if err := rc.refresh(ctx); err != nil {
				return err
			}
		}
		stale = true
		stored, err := rc.readAttempt(rc.mg)
		if err != nil {
			return err
		}
		// A failed write must not leave the change in the copy whose status is reported.
		changed := rc.mg.DeepCopyObject().(T)
		change(changed, stored)
		if err := rc.kube.Update(ctx, changed); err != nil {
			return err
		}
		rc.mg = changed
		return nil
	})
	if err != nil {
		return fmt.Errorf("cannot store the outcome of the create: %w", err)
	}
	return nil
}

// refresh reads the object again from the API server, bypassing the cache. It fails if another
// object has taken the name.
func (rc *reconciliation[T]) refresh(ctx context.Context) error {
	fresh := rc.newObject()
	if err := rc.apiReader.Get(ctx, client.ObjectKeyFromObject(rc.mg), fresh); err != nil {
		return err
	}
	if fresh.GetUID() != rc.mg.GetUID() {
		return errors.New("the object has been replaced")
	}
	rc.mg = fresh
	return nil
}
