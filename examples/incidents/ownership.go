package main

import (
	"context"
	"errors"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/soaksim/soaksim/fakecloud"
)

// foreignDelete makes the controller collect the instances that no server of this cluster stands for. Those
// include the instances of other clusters in the same account. If fixed, it looks only at those that have this cluster's tag.
func foreignDelete(c *controller, fixed bool) {
	query := fakecloud.Query{Kind: instance}
	if fixed {
		query.Tags = map[string]string{"cluster": thisCluster}
	}
	c.maintain = func(ctx context.Context, s server) error {
		instances, err := c.cloud.List(ctx, query)
		for _, r := range instances {
			owner := client.ObjectKey{Namespace: s.GetNamespace(), Name: r.Tags["server"]}
			if apierrors.IsNotFound(c.live.Get(ctx, owner, newServer().Unstructured)) {
				err = errors.Join(err, ignoreNotFound(c.cloud.Delete(ctx, r.Key)))
			}
		}
		return err
	}
}

// twoOwners makes the controller adopt the instance that it finds in a server's zone, and keep that labelled
// with the server's name. Two servers of one zone then overwrite each other. If fixed, the controller
// refuses a server whose instance was made for another, and says so in its status.
func twoOwners(c *controller, fixed bool) {
	createNew := c.create
	c.create = func(ctx context.Context, s server) error {
		instances, err := c.cloud.List(ctx, fakecloud.Query{Kind: instance, Tags: map[string]string{"cluster": thisCluster}})
		if err != nil {
			return err
		}
		for _, r := range instances {
			switch {
			case !strings.EqualFold(r.Fields["zone"], s.spec("zone")):
			case fixed && r.Tags["server"] != s.GetName():
				return c.storeStatus(ctx, s, "phase", refused)
			default:
				return c.storeStatus(ctx, s, "id", r.ID)
			}
		}
		return createNew(ctx, s)
	}
	c.maintain = func(ctx context.Context, s server) error {
		r, err := c.cloud.Get(ctx, s.key())
		if err != nil || r.Fields["label"] == s.GetName() {
			return err
		}
		return c.setField(ctx, s.key(), "label", s.GetName())
	}
}
