package main

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// lostSecret makes the controller store the instance's ID first, and then the access key that only the create
// returns. After a restart in between, the key is lost for good. If fixed, it stores the key first, so that
// such a restart repeats the create under the same token.
func lostSecret(c *controller, fixed bool) {
	c.create = func(ctx context.Context, s server) error {
		created, err := c.cloud.Create(ctx, s.request(string(s.GetUID())))
		if err != nil {
			return err
		}
		secret := &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: s.GetNamespace(), Name: s.GetName() + "-key"},
			StringData: map[string]string{accessKey: created.Fields[accessKey]},
		}
		s.Object["status"] = map[string]any{"keySecretName": secret.Name}
		first := func() error { return c.storeStatus(ctx, s, "id", created.ID) }
		second := func() error { return client.IgnoreAlreadyExists(c.kube.Create(ctx, secret)) }
		if fixed {
			first, second = second, first
		}
		if err := first(); err != nil {
			return err
		}
		return second()
	}
}

// credentialsFirst makes the controller read a Secret before it deletes an instance. Deleting the namespace
// removes that Secret at once, and the server then never goes. If fixed, the controller holds the Secret
// with a finalizer until the instance is deleted.
func credentialsFirst(c *controller, fixed bool) {
	credentialsOf := func(ctx context.Context, s server) (*corev1.Secret, error) {
		secret := &corev1.Secret{}
		return secret, c.live.Get(ctx, client.ObjectKey{Namespace: s.GetNamespace(), Name: s.spec("credentialsSecretName")}, secret)
	}
	create, remove := c.create, c.remove
	c.create = func(ctx context.Context, s server) error {
		secret, err := credentialsOf(ctx, s)
		if err == nil && fixed && controllerutil.AddFinalizer(secret, finalizer) {
			err = c.kube.Update(ctx, secret)
		}
		if err != nil {
			return err
		}
		return create(ctx, s)
	}
	c.remove = func(ctx context.Context, s server) error {
		secret, err := credentialsOf(ctx, s)
		if err != nil {
			return fmt.Errorf("cannot read the credentials: %w", err)
		}
		if err := remove(ctx, s); err != nil || !controllerutil.RemoveFinalizer(secret, finalizer) {
			return err
		}
		return c.kube.Update(ctx, secret)
	}
}
