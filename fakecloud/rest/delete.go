package rest

import (
	"net/http"
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
)

func (c *call) delete(tx transaction.Tx) (*http.Response, error) {
	var last fakecloud.Resource
	if c.table.strict {
		var found bool
		last, found = tx.Find(c.key)
		if !found || !c.isAtAddress(last) {
			return nil, notFound(c.key)
		}
	}
	if err := tx.Delete(c.key, c.parents...); err != nil {
		return nil, err
	}
	return c.reply(tx, Delete, last, c.status)
}

func (c *call) purge(tx transaction.Tx) (*http.Response, error) {
	last, err := c.findTombstone(tx)
	if err == nil {
		err = tx.Purge(c.key)
	}
	if err != nil {
		return nil, err
	}
	return c.reply(tx, Delete, last, c.status)
}

func (c *call) recoverDeleted(tx transaction.Tx) (*http.Response, error) {
	if _, err := c.findTombstone(tx); err != nil {
		return nil, err
	}
	back, err := tx.Recover(c.key)
	if err != nil {
		return nil, err
	}
	// The resource is not new, so the reply is that of an update, with no secrets.
	return c.reply(tx, Update, back, c.status)
}

// findTombstone returns the soft-deleted resource that the path names.
func (c *call) findTombstone(tx transaction.Tx) (fakecloud.Resource, error) {
	all := tx.Tombstones(c.key.Kind)
	if i := slices.IndexFunc(all, func(r fakecloud.Resource) bool { return r.Key == c.key && c.isAtAddress(r) }); i >= 0 {
		return all[i], nil
	}
	return fakecloud.Resource{}, notFound(c.key)
}
