package runtime

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// A reconciler keeps the external resources of one kind of object in line with those objects.
type reconciler[T Managed] struct {
	options
	kube client.Client
	// apiReader reads from the API server, bypassing the cache that kube reads from.
	apiReader client.Reader
	// empty is the object that newObject copies.
	empty    T
	connect  Connector[T]
	memories objectMemories
	limiter  *jitteredLimiter
}

// A reconciliation holds the state of one reconcile of one object.
type reconciliation[T Managed] struct {
	*reconciler[T]
	// mg is the managed object.
	mg T
	// attempt is the record of the object's latest create.
	attempt  attempt
	external Client[T]
	strategy recoveryStrategy
	memory   *objectMemory
}

// Reconcile implements reconcile.Reconciler.
func (r *reconciler[T]) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	rc := &reconciliation[T]{reconciler: r, mg: r.newObject()}
	if err := r.kube.Get(ctx, req.NamespacedName, rc.mg); err != nil {
		r.memories.forget(req.NamespacedName)
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	if rc.deleting() && !controllerutil.ContainsFinalizer(rc.mg, finalizer) {
		return reconcile.Result{}, nil
	}
	if isPaused(rc.mg) {
		return rc.reportPaused(ctx)
	}
	rc.memory = r.memories.of(rc.mg)
	reached, err := rc.run(ctx)
	result, err := rc.updateStatus(ctx, reached, err)
	if err != nil {
		r.limiter.recordFailure(req, rc.mg.GetUID())
	}
	return result, err
}

func (r *reconciler[T]) newObject() T { return r.empty.DeepCopyObject().(T) }

func (rc *reconciliation[T]) deleting() bool { return rc.mg.GetDeletionTimestamp() != nil }

// run connects to the external API, and then resolves an unfinished create, orphans the
// resource or converges. It returns the phase that the object has reached.
func (rc *reconciliation[T]) run(ctx context.Context) (phase, error) {
	var err error
	rc.attempt, err = rc.readAttempt(rc.mg)
	if err != nil {
		return phaseUnknown, err
	}
	// This comes before the halt, so that the person who clears a halt can see a known ID.
	if err := rc.initExternalName(ctx); err != nil {
		return phaseUnknown, err
	}
	if rc.halted() {
		return phaseUnknown, rc.stayHalted(ctx)
	}
	if rc.orphaning() && !rc.mayOwnUnrecorded() {
		// This needs no client, so it works even when the credentials have gone.
		return rc.removeFinalizer(ctx)
	}

	callCtx, cancel := context.WithTimeout(ctx, rc.timeout)
	defer cancel()
	rc.external, err = rc.connect(callCtx, rc.mg)
	if err != nil {
		return phaseUnknown, fmt.Errorf("cannot connect: %w", err)
	}
	defer rc.disconnectClient(ctx)
	rc.strategy, err = rc.chooseStrategy()
	if err != nil {
		return phaseUnknown, err
	}
	if rc.attempt.State == attemptOpen && rc.recovery != RecoverByHalting {
		return rc.strategy.resolveOpenAttempt(callCtx)
	}
	if rc.orphaning() {
		return rc.finalize(callCtx)
	}
	return rc.converge(callCtx)
}

// disconnectClient releases the external client, even if ctx has ended. A failure is only
// logged.
func (rc *reconciliation[T]) disconnectClient(ctx context.Context) {
	if !rc.disconnect {
		return
	}
	if err := rc.external.Disconnect(context.WithoutCancel(ctx)); err != nil {
		log.FromContext(ctx).Error(err, "Cannot disconnect")
	}
}

// converge observes the resource and takes one step toward the object's desired state.
func (rc *reconciliation[T]) converge(ctx context.Context) (phase, error) {
	// A read that began within the grace period proves nothing, however late it ends.
	inGrace := rc.clock.Since(annotationTime(rc.mg, annotationSucceeded)) < rc.gracePeriod
	observed, err := rc.external.Observe(ctx, rc.mg)
	switch {
	case err != nil:
		return phaseUnknown, fmt.Errorf("cannot observe: %w", err)
	case observed.Exists:
		return rc.handleExisting(ctx, observed)
	case observed.Pending || inGrace:
		return phaseCreating, nil
	}
	return rc.handleMissing(ctx)
}

// handleExisting deletes or updates a resource that a read has shown, as the object requires.
func (rc *reconciliation[T]) handleExisting(ctx context.Context, observed Observation) (phase, error) {
	if err := rc.recordSeen(ctx); err != nil {
		return phaseUnknown, err
	}
	if rc.deleting() {
		return phaseDeleting, rc.delete(ctx, rc.mg)
	}
	if err := rc.addFinalizer(ctx); err != nil {
		return phaseUnknown, err
	}
	if observed.Pending {
		return phaseCreating, nil
	}
	if !observed.UpToDate {
		if err := rc.external.Update(ctx, rc.mg); err != nil {
			return phaseAvailable, fmt.Errorf("cannot update: %w", err)
		}
	}
	_, err := rc.strategy.deleteSurplus(ctx)
	return phaseAvailable, err
}

// handleMissing acts on a read that missed the resource. Once the resource is known not to
// exist, it creates it, or finalizes the object if that is being deleted.
func (rc *reconciliation[T]) handleMissing(ctx context.Context) (phase, error) {
	if gone, err := rc.isReallyMissing(ctx); err != nil || !gone {
		return phaseUnavailable, err
	}
	if rc.deleting() {
		return rc.finalize(ctx)
	}
	if err := rc.addFinalizer(ctx); err != nil {
		return phaseUnavailable, err
	}
	return phaseCreating, rc.create(ctx)
}

// isReallyMissing decides whether a resource that a read missed is really not there.
func (rc *reconciliation[T]) isReallyMissing(ctx context.Context) (bool, error) {
	switch {
	case rc.recovery == RecoverNone:
		return true, nil
	case rc.deleting() && rc.deleteWasAccepted():
		return rc.confirmDeleted(ctx)
	case rc.attempt.State == attemptOpen && rc.deleting():
		// A create may have taken effect. This case is reached only with
		// WithDeterministicName, because the object would otherwise have halted.
		return rc.confirmGone(ctx, rc.gracePeriod)
	case rc.attempt.haltCleared && ExternalName(rc.mg) != "":
		// The person who cleared the halt has named a resource, or left its name in place.
		return rc.confirmGone(ctx, rc.gracePeriod)
	case rc.attempt.State != attemptSucceeded:
		return true, nil
	case rc.attempt.Adopted:
		return rc.confirmGone(ctx, rc.gracePeriod)
	}
	return rc.strategy.isGone(ctx)
}

func (rc *reconciliation[T]) addFinalizer(ctx context.Context) error {
	if !controllerutil.AddFinalizer(rc.mg, finalizer) {
		return nil
	}
	return rc.save(ctx, "add the finalizer")
}

// initExternalName sets the external name if the object has none. It restores the attempt's
// ID, which another writer must have blanked, or else uses the object's own name if the
// options ask for that.
func (rc *reconciliation[T]) initExternalName(ctx context.Context) error {
	name := rc.attempt.ID
	if name == "" && rc.nameAsExternalName {
		name = rc.mg.GetName()
	}
	if name == "" || ExternalName(rc.mg) != "" {
		return nil
	}
	annotate(rc.mg, annotationExternalName, name)
	return rc.save(ctx, "store the external name")
}

// save writes the object, and fails with a conflict if the reconcile began from a stale copy.
// purpose completes the error message "cannot ...".
func (rc *reconciliation[T]) save(ctx context.Context, purpose string) error {
	if err := rc.kube.Update(ctx, rc.mg); err != nil {
		return fmt.Errorf("cannot %s: %w", purpose, err)
	}
	return nil
}
