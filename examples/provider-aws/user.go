package main

import (
	"context"

	cloudfrontapi "github.com/crossplane-contrib/provider-aws/apis/cloudfront/v1alpha1"
	"github.com/crossplane/crossplane-runtime/pkg/controller"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// A user plays the person who deletes a Distribution. The provider refuses to delete one until its spec disables
// it, on purpose, and says so in its status. Without this step every teardown would be stuck.
type user struct{ client.Client }

func setupUser(mgr manager.Manager, _ controller.Options) error {
	return builder.ControllerManagedBy(mgr).Named("user").For(&cloudfrontapi.Distribution{}).Complete(reconcile.AsReconciler(mgr.GetClient(), user{mgr.GetClient()}))
}

func (u user) Reconcile(ctx context.Context, d *cloudfrontapi.Distribution) (reconcile.Result, error) {
	if d.DeletionTimestamp == nil || !*d.Spec.ForProvider.DistributionConfig.Enabled {
		return reconcile.Result{}, nil
	}
	disable := client.RawPatch(types.MergePatchType, []byte(`{"spec":{"forProvider":{"distributionConfig":{"enabled":false}}}}`))
	return reconcile.Result{}, client.IgnoreNotFound(u.Patch(ctx, d, disable))
}
