package aws

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/fakecloud/internal/template"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
)

// byID, as the field of a selector, selects the one resource that the parameter names.
const byID = "{id}"

func (c *call) list(tx transaction.Tx) (*http.Response, error) {
	r := c.action.resource
	body := jsonvalue.Clone(c.params).(jsonvalue.Object)
	for _, s := range r.Selectors {
		if err := c.prepareSelector(tx, s, body); err != nil {
			return nil, err
		}
	}
	if r.SoftDelete != nil && r.SoftDelete.Unlisted {
		tx = withoutTombstones{tx}
	}
	page, err := c.askAction(tx, body)
	if err != nil {
		return nil, err
	}
	items := jsonvalue.Items(page["items"])
	for i, shown := range items {
		items[i] = c.action.item.Fill(c.valuesOf(r, shown.(jsonvalue.Object)))
	}
	page["count"], page["more"] = len(items), page["more"] == true
	return c.reply(template.WithValues(page, c.requestValues)), nil
}

// selects returns the field that a selector compares in the kit and, if it selects by an ID, the kind that has that.
func (r *resource) selects(s selector) (field string, named *resource) {
	field = cmp.Or(s.Field, s.Param)
	if i := slices.IndexFunc(r.links, func(l link) bool { return l.path == field }); i >= 0 {
		return r.links[i].idsField(), r.links[i].to
	} else if field == byID {
		return idField, r
	}
	return field, nil
}

// prepareSelector checks a selector that the request uses. The resources that it names must be visible, and their
// IDs take the place of their ARNs in the body for the kit.
func (c *call) prepareSelector(tx transaction.Tx, s selector, body jsonvalue.Object) error {
	given := jsonvalue.Items(jsonvalue.Get(body, s.Param))
	field, named := c.action.resource.selects(s)
	if len(given) == 0 {
		return nil
	}
	if named == nil {
		all := tx.All(c.key.Kind)
		hasField := func(r fakecloud.Resource) bool { return r.Fields[rootOf(field)] != "" }
		if len(all) > 0 && field != c.action.resource.StateField && !slices.ContainsFunc(all, hasField) {
			return c.refuse("%s selects by the field %s, which no %s has: correct the selector, or give the field a default", s.Param, field, c.key.Kind)
		}
		return nil
	}
	for i, text := range given {
		k := c.keyOf(tx, named, jsonvalue.Text(text))
		if k.ID == "" {
			return emptyParam(s.Param)
		}
		if named.isBuiltIn(k.ID) {
			return c.refuse("%s is AWS's own, and no list can select by it", k.ID)
		}
		if _, err := c.read(tx, k); err != nil {
			return err
		}
		given[i] = k.ID
	}
	jsonvalue.Set(body, s.Param, given)
	return nil
}

// withoutTombstones is a transaction whose lists leave those out.
type withoutTombstones struct{ transaction.Tx }

func (t withoutTombstones) Search(q fakecloud.Query, _ transaction.Showing, matches func(fakecloud.Resource) bool) ([]fakecloud.Resource, error) {
	return t.Tx.Search(q, transaction.Existing, matches)
}
