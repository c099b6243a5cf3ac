package rest

import (
	"cmp"
	"net/http"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/filter"
	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
)

func (c *call) get(tx transaction.Tx) (*http.Response, error) {
	r, err := c.read(tx)
	if err != nil {
		return nil, err
	}
	return c.reply(tx, Get, r, c.status)
}

// read returns the resource that the path names, as gets see it.
func (c *call) read(tx transaction.Tx) (fakecloud.Resource, error) {
	r, err := tx.Read(c.key, c.show)
	if err == nil && !c.isAtAddress(r) {
		err = notFound(c.key)
	}
	return r, err
}

func (c *call) list(tx transaction.Tx) (*http.Response, error) {
	col := c.collection
	if c.table.strict {
		seenByGets := func(k fakecloud.Key) (fakecloud.Resource, bool) {
			r, err := tx.Get(k)
			return r, err == nil
		}
		if err := c.checkParents(seenByGets); err != nil {
			return nil, err
		}
	}
	if after := c.page.after; after != "" {
		c.page.at = tx.Position(col.keyOf(tx, after, c.values))
		if c.page.at == 0 {
			return nil, rejected("%q is not a valid %s", after, c.page.Param)
		}
	}
	var renderError error
	render := func(r fakecloud.Resource) jsonvalue.Object {
		shown, err := col.render(r, false)
		renderError = cmp.Or(renderError, err)
		return shown
	}
	found, err := tx.Search(fakecloud.Query{Kind: col.Kind, Tags: c.tags}, c.show, func(r fakecloud.Resource) bool {
		return c.isAtAddress(r) && (len(c.filters) == 0 || filter.All(c.filters)(render(r)))
	})
	if err != nil {
		return nil, err
	}
	p := c.selectPage(tx, len(found), func(i int) int { return tx.Position(found[i].Key) })
	items := []any{}
	for _, r := range found[p.from:p.to] {
		items = append(items, render(r))
	}
	if renderError != nil {
		return nil, renderError
	}
	return c.pageResponse(p, col.ListEnvelope, items), nil
}
