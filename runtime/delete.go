package runtime

import (
	"context"
	"errors"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// missesNeededAfterDelete is how many reads in a row must miss a resource before the runtime
// accepts that it is gone, although the API goes on accepting deletes of it. Some APIs report
// success for a delete of what does not exist.
const missesNeededAfterDelete = 10

// delete deletes the resource whose external name is on mg. That is the object's own resource,
// or a surplus one if mg is a copy with another name.
func (rc *reconciliation[T]) delete(ctx context.Context, mg T) error {
	err := rc.external.Delete(ctx, mg)
	notFound := errors.Is(err, ErrNotFound)
	switch {
	case err != nil && !notFound:
		return fmt.Errorf("cannot delete: %w", err)
	case ExternalName(mg) != ExternalName(rc.mg):
		// Nothing is remembered of a surplus resource, because searches keep track of it.
	case notFound:
		// This may be lag after the create, unless the API has shown that it knew the resource.
		rc.memory.deleteFinished = rc.deleteWasAccepted()
	default:
		rc.memory.deletedName = ExternalName(mg)
		rc.memory.deleteFinished = false
	}
	return nil
}

// deleteWasAccepted reports whether the API has accepted this process's delete of the object's
// resource.
func (rc *reconciliation[T]) deleteWasAccepted() bool {
	return rc.memory.deletedName != "" && rc.memory.deletedName == ExternalName(rc.mg)
}

// confirmDeleted reports whether an accepted delete has finished, after a read has missed the
// resource. That read is no proof, because it may be wrong and the delete may still fail. So it
// deletes again, and waits for the API to answer that there is nothing left to delete.
func (rc *reconciliation[T]) confirmDeleted(ctx context.Context) (bool, error) {
	if rc.memory.deleteFinished {
		return true, nil
	}
	if err := rc.delete(ctx, rc.mg); err != nil {
		return false, err
	}
	keptMissing := rc.memory.countMiss(rc.clock, rc.attempt, rc.gracePeriod, missesNeededAfterDelete)
	return rc.memory.deleteFinished || keptMissing, nil
}

// orphaning reports whether the object is being deleted and its resource is to stay.
func (rc *reconciliation[T]) orphaning() bool {
	orphaner, ok := any(rc.mg).(Orphaner)
	return ok && rc.deleting() && orphaner.OrphanOnDelete()
}

// mayOwnUnrecorded reports whether the object's creates may have made a resource that its
// external name does not identify. Nobody has asked to keep such a resource, so it must be
// recorded or deleted before the object goes.
func (rc *reconciliation[T]) mayOwnUnrecorded() bool {
	return rc.attempt.State == attemptOpen || (rc.recovery == RecoverByTag && rc.attempt.Number > 1)
}

// finalize removes the finalizer of an object whose resource is gone or is to be orphaned, once
// no surplus resource is left.
func (rc *reconciliation[T]) finalize(ctx context.Context) (phase, error) {
	if found, err := rc.strategy.deleteSurplus(ctx); err != nil || found {
		return phaseDeleting, err
	}
	return rc.removeFinalizer(ctx)
}

// removeFinalizer removes the runtime's own finalizer, and leaves those of other parties.
func (rc *reconciliation[T]) removeFinalizer(ctx context.Context) (phase, error) {
	controllerutil.RemoveFinalizer(rc.mg, finalizer)
	if err := rc.kube.Update(ctx, rc.mg); client.IgnoreNotFound(err) != nil {
		return phaseDeleting, fmt.Errorf("cannot remove the finalizer: %w", err)
	}
	return phaseFinalized, nil
}
