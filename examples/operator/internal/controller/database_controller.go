// Package controller keeps hosted databases in line with Database objects.
package controller

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	dbv1 "github.com/soaksim/soaksim/examples/operator/api/v1"
	"github.com/soaksim/soaksim/examples/operator/internal/cloud"
)

const (
	finalizer    = "db.example.test/database"
	pollInterval = time.Minute
	retryDelay   = 10 * time.Second
)

// DatabaseReconciler reconciles Databases.
type DatabaseReconciler struct {
	client.Client
	Cloud *cloud.Client
	Key   KeyFunc
}

// SetupWithManager adds the controller to a manager.
func (r *DatabaseReconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&dbv1.Database{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Complete(r)
}

// Reconcile implements reconcile.Reconciler.
func (r *DatabaseReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	db := &dbv1.Database{}
	if err := r.Get(ctx, req.NamespacedName, db); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !db.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, r.finalize(ctx, db)
	}
	if controllerutil.AddFinalizer(db, finalizer) {
		if err := r.Update(ctx, db); err != nil {
			return ctrl.Result{}, err
		}
	}

	wait := retryDelay
	ready := metav1.Condition{Type: "Ready", Status: metav1.ConditionFalse, Reason: "Provisioning"}
	available, err := r.sync(ctx, db)
	switch {
	case err != nil:
		ready.Reason = "CloudError"
		ready.Message = err.Error()
	case available:
		ready.Status = metav1.ConditionTrue
		ready.Reason = "Available"
		wait = pollInterval
	}
	meta.SetStatusCondition(&db.Status.Conditions, ready)
	if err := r.Status().Update(ctx, db); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: wait}, nil
}

// sync creates the hosted database or brings it in line with the spec, and reports whether it
// takes connections. It changes db's status only in memory.
func (r *DatabaseReconciler) sync(ctx context.Context, db *dbv1.Database) (available bool, err error) {
	if db.Status.ID == "" {
		return false, r.create(ctx, db)
	}
	remote, err := r.Cloud.Get(ctx, db.Status.ID)
	if errors.Is(err, cloud.ErrNotFound) {
		// It is either too new to be seen, or gone. Repeating the create tells which.
		return false, r.create(ctx, db)
	}
	if err == nil && remote.BackupDays != db.Spec.BackupDays {
		remote, err = r.Cloud.SetBackupDays(ctx, remote.ID, db.Spec.BackupDays)
	}
	return remote.State == cloud.StateReady, err
}

// create asks the cloud for the database, and records the answer in db's status. It sends only
// what cannot change, because an idempotency key is good for one set of parameters.
func (r *DatabaseReconciler) create(ctx context.Context, db *dbv1.Database) error {
	remote, err := r.Cloud.Create(ctx, r.Key(db), db.Namespace+"."+db.Name, db.Spec.Engine)
	switch {
	case errors.Is(err, cloud.ErrKeySpent):
		// The database is gone. Counting that gives the next create a new key.
		db.Status.ID = ""
		db.Status.Endpoint = ""
		db.Status.Replacements++
	case err == nil:
		db.Status.ID = remote.ID
		db.Status.Endpoint = remote.Endpoint
	}
	return err
}

// finalize deletes the hosted database of a deleted object, and then removes the finalizer.
func (r *DatabaseReconciler) finalize(ctx context.Context, db *dbv1.Database) error {
	if !controllerutil.RemoveFinalizer(db, finalizer) {
		return nil
	}
	if err := r.deleteDatabase(ctx, db.DeepCopy()); err != nil {
		return err
	}
	return client.IgnoreNotFound(r.Update(ctx, db))
}

// deleteDatabase deletes the hosted database, even one whose ID was never stored. It may
// change db's status.
func (r *DatabaseReconciler) deleteDatabase(ctx context.Context, db *dbv1.Database) error {
	if db.Status.ID != "" {
		if err := r.Cloud.Delete(ctx, db.Status.ID); !errors.Is(err, cloud.ErrNotFound) {
			return err
		}
	}
	// A create whose reply was lost may have made a database, and only its key can find it.
	err := r.create(ctx, db)
	switch {
	case errors.Is(err, cloud.ErrKeySpent):
		return nil
	case err != nil:
		return err
	}
	return r.Cloud.Delete(ctx, db.Status.ID)
}
