package runtime

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// A phase says how far a reconcile got. Most phases are also the reason of the Ready
// condition.
type phase string

const (
	// phaseUnknown leaves the Ready condition as it is.
	phaseUnknown     phase = ""
	phaseAvailable   phase = "Available"
	phaseCreating    phase = "Creating"
	phaseUnavailable phase = "Unavailable"
	phaseDeleting    phase = "Deleting"
	phaseFinalized   phase = "Finalized"
)

// retryWithBackoff asks for a retry under the rate limiter without logging an error. Only the
// deprecated field Requeue can do that.
var retryWithBackoff = reconcile.Result{Requeue: true}

// updateStatus writes the Ready and Synced conditions for the phase that a reconcile reached
// and the error that it ended with. Its results tell the controller when to reconcile again.
func (rc *reconciliation[T]) updateStatus(ctx context.Context, reached phase, err error) (reconcile.Result, error) {
	halted := errors.Is(err, errHalted)
	switch {
	case reached == phaseFinalized && len(rc.mg.GetFinalizers()) == 0:
		// The object has gone. One that another party's finalizer keeps must stop claiming to be ready.
		return reconcile.Result{}, nil
	case apierrors.IsConflict(err):
		return retryWithBackoff, nil
	case rc.deleting():
		reached = phaseDeleting
	case halted:
		reached = phaseCreating
	}
	if reached != phaseUnknown {
		rc.setCondition("Ready", reached == phaseAvailable, string(reached), "")
	}
	if err == nil {
		rc.setCondition("Synced", true, "ReconcileSuccess", "")
	} else {
		rc.setCondition("Synced", false, "ReconcileError", err.Error())
	}

	// If the reconcile halted on a stale copy of the object, this write conflicts and causes a
	// retry. Otherwise that halt would be final.
	writeErr := rc.kube.Status().Update(ctx, rc.mg)
	switch {
	case writeErr != nil:
		return resultOfStatusWrite(writeErr)
	case halted:
		return reconcile.Result{}, nil
	case err != nil:
		return reconcile.Result{}, err
	case reached == phaseAvailable:
		// Polls have no jitter, so that an object keeps the turn that its retries have won it
		// from an API that throttles.
		return reconcile.Result{RequeueAfter: rc.pollInterval}, nil
	}
	return retryWithBackoff, nil
}

// reportPaused says in the Synced condition that the object is paused, as Crossplane does. It
// asks for no further reconcile, because the change that ends the pause starts one.
func (rc *reconciliation[T]) reportPaused(ctx context.Context) (reconcile.Result, error) {
	rc.setCondition("Synced", false, "ReconcilePaused", "paused by the annotation "+annotationPaused)
	return resultOfStatusWrite(rc.kube.Status().Update(ctx, rc.mg))
}

// resultOfStatusWrite returns the results of a reconcile that ends with a write of the status.
// They ask for a retry if the write failed, unless the object has gone.
func resultOfStatusWrite(err error) (reconcile.Result, error) {
	switch {
	case apierrors.IsConflict(err):
		return retryWithBackoff, nil
	case client.IgnoreNotFound(err) != nil:
		return reconcile.Result{}, fmt.Errorf("cannot update the status: %w", err)
	}
	return reconcile.Result{}, nil
}

func (rc *reconciliation[T]) setCondition(kind string, holds bool, reason, message string) {
	status := metav1.ConditionFalse
	if holds {
		status = metav1.ConditionTrue
	}
	meta.SetStatusCondition(rc.mg.Conditions(), metav1.Condition{
		Type: kind, Status: status, Reason: reason, Message: message,
		ObservedGeneration: rc.mg.GetGeneration(), LastTransitionTime: metav1.NewTime(rc.clock.Now()),
	})
}
