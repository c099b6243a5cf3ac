package ec2

import (
	"context"
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
)

// A search is for a page of the resources that have some IDs, if any are given, and match every filter. As in EC2, an
// unknown ID is an error, but filters that match nothing are not.
type search struct {
	kind    string
	ids     []string
	filters []filter
	page    pageRequest
}

// run returns the page, and the token of the next one or "".
func (q search) run(ctx context.Context, c fakecloud.Cloud) (page []fakecloud.Resource, next string, err error) {
	var result struct {
		page []fakecloud.Resource
		next string
		done bool
	}
	err = q.read(transaction.WithFollower(ctx, func(tx transaction.Tx, found []fakecloud.Resource) {
		result.page, result.next = q.page.cut(tx, q.narrow(tx, found))
		result.done = true
	}), c)
	switch {
	case err != nil:
		return nil, "", err
	case !result.done:
		return nil, "", unsupported("a cloud that is not soaksim's, or a wrapper of it that does not hand on the context")
	}
	return result.page, result.next, nil
}

// narrow returns those of some resources that the search is for, as EC2 shows them.
func (q search) narrow(tx transaction.Tx, found []fakecloud.Resource) []fakecloud.Resource {
	if len(q.ids) > 0 {
		found = slices.DeleteFunc(found, filter{field: byID, values: q.ids}.rejects)
	}
	if q.kind == RouteTable {
		for _, table := range found {
			completeRouteTable(table, tx.Related)
		}
	}
	for _, f := range q.filters {
		found = slices.DeleteFunc(found, f.rejects)
	}
	return found
}

// read makes the search's one call to the cloud, however many IDs there are, and fails if any of those is unknown.
func (q search) read(ctx context.Context, c fakecloud.Cloud) error {
	if len(q.ids) == 1 {
		_, err := c.Get(ctx, key(q.kind, q.ids[0]))
		return err
	}
	all, err := c.List(ctx, fakecloud.Query{Kind: q.kind})
	for _, id := range q.ids {
		if err == nil && !slices.ContainsFunc(all, func(r fakecloud.Resource) bool { return r.ID == id }) {
			err = &fakecloud.Error{Code: fakecloud.NotFound, Key: key(q.kind, id)}
		}
	}
	return err
}
