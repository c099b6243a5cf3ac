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

// run returns the page, and the token of the next one or "". It shows what the call returns, which a user's wrapper of the
// cloud may have changed. A cloud that is not soaksim's runs no follower, so it has no pages, and its tables show as they are stored.
func (q search) run(ctx context.Context, c fakecloud.Cloud) ([]fakecloud.Resource, string, error) {
	var onPage map[fakecloud.Key]bool
	var next string
	isPaged := q.page != pageRequest{}
	found, err := q.read(transaction.WithFollower(ctx, func(tx transaction.Tx, found []fakecloud.Resource) {
		if q.kind == RouteTable {
			for _, table := range found {
				completeRouteTable(table, tx.Related)
			}
		}
		if isPaged {
			onPage, next = q.page.cut(tx, q.narrow(found))
		}
	}), c)
	switch {
	case err != nil:
		return nil, "", err
	case isPaged && onPage == nil:
		return nil, "", unsupported("pages from a cloud that is not soaksim's, or through a wrapper that does not hand on the context")
	}
	return slices.DeleteFunc(q.narrow(found), func(r fakecloud.Resource) bool { return isPaged && !onPage[r.Key] }), next, nil
}

// narrow returns those of some resources that the search is for.
func (q search) narrow(found []fakecloud.Resource) []fakecloud.Resource {
	if len(q.ids) > 1 {
		found = slices.DeleteFunc(found, filter{field: byID, values: q.ids}.rejects)
	}
	for _, f := range q.filters {
		found = slices.DeleteFunc(found, f.rejects)
	}
	return found
}

// read makes the search's one call to the cloud, however many IDs there are, and fails if any of those is unknown.
func (q search) read(ctx context.Context, c fakecloud.Cloud) ([]fakecloud.Resource, error) {
	if len(q.ids) == 1 {
		r, err := c.Get(ctx, key(q.kind, q.ids[0]))
		return []fakecloud.Resource{r}, err
	}
	all, err := c.List(ctx, fakecloud.Query{Kind: q.kind})
	for _, id := range q.ids {
		if err == nil && !slices.ContainsFunc(all, func(r fakecloud.Resource) bool { return r.ID == id }) {
			err = &fakecloud.Error{Code: fakecloud.NotFound, Key: key(q.kind, id)}
		}
	}
	return all, err
}
