package main

import (
	"context"
	"fmt"
	"log"
	"sync"

	"github.com/soaksim/soaksim/fakecloud"
)

// A mapCloud is a cloud that keeps its resources in a map and answers at once. It has only the
// calls that the workload makes.
type mapCloud struct {
	fakecloud.Cloud
	mu        sync.Mutex
	created   int
	resources map[fakecloud.Key]fakecloud.Resource
}

func newMapCloud() *mapCloud { return &mapCloud{resources: map[fakecloud.Key]fakecloud.Resource{}} }

func (c *mapCloud) Connect(context.Context) (fakecloud.Client, error) { return c, nil }

func (c *mapCloud) Close() error { return nil }

func (c *mapCloud) Features() fakecloud.Features { return fakecloud.Features{} }

func (c *mapCloud) Create(_ context.Context, r fakecloud.CreateRequest) (fakecloud.Resource, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.created++
	created := fakecloud.Resource{Key: fakecloud.Key{Kind: r.Kind, ID: fmt.Sprintf("vpc-%08x", c.created)}, State: fakecloud.Ready, Fields: r.Fields}
	c.resources[created.Key] = created
	return created, nil
}

func (c *mapCloud) Get(_ context.Context, k fakecloud.Key) (fakecloud.Resource, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if r, ok := c.resources[k]; ok {
		return r, nil
	}
	return fakecloud.Resource{}, &fakecloud.Error{Code: fakecloud.NotFound}
}

func (c *mapCloud) Delete(_ context.Context, k fakecloud.Key, _ ...fakecloud.Key) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.resources, k)
	return nil
}

// checkDone exits unless one resource was created and deleted for each object, so that no time
// is reported for work that was not done.
func (c *mapCloud) checkDone() {
	if c.created != objects || len(c.resources) != 0 {
		log.Fatalf("the workload went wrong: %d resources were made, and %d are left", c.created, len(c.resources))
	}
}
