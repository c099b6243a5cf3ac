package rest

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
)

// newName returns the name of the resource that the request would create. Where callers choose IDs, that is its ID.
func (c *call) newName() string {
	col := c.collection
	name := c.values["id"]
	if name == "" && col.IDParam != "" {
		name = c.query.Get(col.IDParam)
	} else if name == "" {
		name = col.nameIn(c.fields)
	}
	return col.keyOf(nil, name, c.values).ID
}

// nameIn returns the name that an object gives a resource, as the server stores it, or "".
func (c *collection) nameIn(o jsonvalue.Object) string {
	if !c.table.strict {
		name, _ := o[c.nameField()].(string)
		return name
	}
	return jsonvalue.Text(c.Normalize[c.nameField()].apply(jsonvalue.Get(o, c.nameField())))
}

// createRequest returns what a create asks of the cloud, apart from the parents.
func (c *call) createRequest() (fakecloud.CreateRequest, error) {
	col := c.collection
	request := fakecloud.CreateRequest{Kind: col.Kind, Name: c.newName(), Token: c.token}
	switch {
	case request.Name == "" && col.IDParam != "":
		return request, rejected("the query needs the parameter %q", col.IDParam)
	case request.Name == "" && col.callerChoosesIDs():
		return request, rejected("the body needs the string %q", col.nameField())
	}
	draft := fakecloud.Resource{Fields: map[string]string{}}
	for _, scope := range c.table.api.Scopes {
		if value, given := c.values[scope]; given && col.partOfFullID(request.Name, scope) == "" {
			draft.Fields[hiddenField(scope)] = jsonvalue.Encode(value)
		}
	}
	o := jsonvalue.Clone(c.fields).(jsonvalue.Object)
	col.dropServerFields(o)
	col.normalize(o)
	err := col.storeFields(&draft, o)
	request.Fields, request.Tags = draft.Fields, draft.Tags
	return request, err
}

func (c *call) create(tx transaction.Tx) (*http.Response, error) {
	col := c.collection
	request, err := c.createRequest()
	if err == nil && c.table.strict {
		err = cmp.Or(c.checkParents(tx.Find), c.checkScopeOfID(tx, request.Name))
	}
	if err != nil {
		return nil, err
	}
	request.Parents = addParents(c.parents, col.referenced(tx, c.fields)...)
	made, err := tx.CreateWith(request, func(r *fakecloud.Resource) { col.completeNew(tx, r) })
	if e, ok := errors.AsType[*fakecloud.Error](err); ok && c.orUpdate != nil && e.Code == fakecloud.AlreadyExists && e.Key == c.key {
		c.route = c.orUpdate
		return c.update(tx)
	}
	if err != nil {
		return nil, err
	}
	return c.reply(tx, Create, made, cmp.Or(c.status, http.StatusCreated))
}

// checkScopeOfID refuses an ID that a caller has chosen and that is in use in another scope, unless the description
// says whether that is allowed. Many clouds would make a second resource, so a conflict could hide a leak.
func (c *call) checkScopeOfID(tx transaction.Tx, id string) error {
	col := c.collection
	if !col.callerChoosesIDs() || col.FullID != "" || col.UniqueNames {
		return nil
	}
	if r, exists := tx.Peek(fakecloud.Key{Kind: col.Kind, ID: id}); exists && !c.isInScopes(col, r) {
		return c.refuse("the %s %q exists in another scope: give a fullID if that is allowed, and uniqueNames if not", col.Kind, id)
	}
	return nil
}

// put creates the resource that the path names or, if that exists, updates it.
func (c *call) put(tx transaction.Tx) (*http.Response, error) {
	if c.findsResource(tx) {
		return c.update(tx)
	}
	return c.create(tx)
}

// findsResource reports whether the resource that the path names truly exists. One of that ID under another
// parent is not it, and a create then meets that.
func (c *call) findsResource(tx transaction.Tx) bool {
	r, exists := tx.Peek(c.key)
	return exists && c.isAtAddress(r)
}
