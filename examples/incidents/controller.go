package main

import (
	"context"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/manager"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/soaksim/soaksim/fakecloud"
)

const (
	instance    = "instance"
	running     = "Running"
	deleting    = "Deleting"
	refused     = "Refused"
	thisCluster = "ours"
	finalizer   = "incidents.soaksim.io/instance"
)

// A controller creates an instance for each server, keeps its ID in the server's status, and
// deletes it with the server.
type controller struct {
	kube  client.Client
	cloud fakecloud.Cloud
	// live reads from the API server, where kube reads from a cache.
	live client.Reader

	// An incident replaces some of these steps.

	// create is called as long as the server has no ID.
	create func(context.Context, server) error
	// exists is called until it returns true, once the server has an ID.
	exists func(context.Context, server) (bool, error)
	// prepare is called until it returns nil, before the server is marked as running.
	prepare func(context.Context, server) error
	// maintain is called at each poll of a server that is running.
	maintain func(context.Context, server) error
	// remove is called until it returns nil, before the finalizer is removed.
	remove func(context.Context, server) error
}

func newController(mgr manager.Manager, cloud fakecloud.Cloud) *controller {
	c := &controller{kube: mgr.GetClient(), live: mgr.GetAPIReader(), cloud: cloud}
	c.create = func(ctx context.Context, s server) error { return c.createAndStoreID(ctx, s, string(s.GetUID())) }
	c.exists = func(ctx context.Context, s server) (bool, error) {
		_, err := cloud.Get(ctx, s.key())
		return err == nil, ignoreNotFound(err)
	}
	c.prepare = func(context.Context, server) error { return nil }
	c.maintain = func(context.Context, server) error { return nil }
	c.remove = func(ctx context.Context, s server) error { return ignoreNotFound(cloud.Delete(ctx, s.key())) }
	return c
}

func (c *controller) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	s := newServer()
	if err := c.kube.Get(ctx, req.NamespacedName, s.Unstructured); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	if s.GetDeletionTimestamp() != nil {
		return reconcile.Result{}, c.finalize(ctx, s)
	}
	if err := c.converge(ctx, s); err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: 10 * time.Second}, nil
}

// converge takes a server one step towards running: it creates the instance, waits until that
// is visible, prepares it and sets the phase.
func (c *controller) converge(ctx context.Context, s server) error {
	if controllerutil.AddFinalizer(s, finalizer) {
		if err := c.kube.Update(ctx, s.Unstructured); err != nil {
			return err
		}
	}
	if s.status("id") == "" {
		return c.create(ctx, s)
	}
	if s.status("phase") == running {
		return c.maintain(ctx, s)
	}
	if exists, err := c.exists(ctx, s); !exists {
		return err
	}
	if err := c.prepare(ctx, s); err != nil {
		return err
	}
	return c.storeStatus(ctx, s, "phase", running)
}

// finalize deletes the instance of a deleted server, and then removes the finalizer.
func (c *controller) finalize(ctx context.Context, s server) error {
	if s.status("id") != "" {
		if err := c.remove(ctx, s); err != nil {
			return err
		}
	}
	controllerutil.RemoveFinalizer(s, finalizer)
	return c.kube.Update(ctx, s.Unstructured)
}

// createAndStoreID creates an instance and stores its ID. The idempotency token may be empty.
func (c *controller) createAndStoreID(ctx context.Context, s server, token string) error {
	created, err := c.cloud.Create(ctx, s.request(token))
	if err != nil {
		return err
	}
	return c.storeStatus(ctx, s, "id", created.ID)
}

// storeStatus sets one field of the server's status, and writes the status to the API server.
func (c *controller) storeStatus(ctx context.Context, s server, field, value string) error {
	if err := unstructured.SetNestedField(s.Object, value, "status", field); err != nil {
		return err
	}
	return c.kube.Status().Update(ctx, s.Unstructured)
}

// setField sets one field of a server's instance.
func (c *controller) setField(ctx context.Context, k fakecloud.Key, field, value string) error {
	_, err := c.cloud.Update(ctx, k, func(r *fakecloud.Resource) error {
		r.Fields[field] = value
		return nil
	})
	return err
}

func ignoreNotFound(err error) error {
	if fakecloud.CodeOf(err) == fakecloud.NotFound {
		return nil
	}
	return err
}
