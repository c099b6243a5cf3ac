package rest

import (
	"encoding/json"
	"regexp"
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/fakecloud/internal/template"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
)

var wholeNumber = regexp.MustCompile(`^(0|[1-9][0-9]*)$`)

// anyScope, as the value of a scope in the path of a list, selects nothing.
const anyScope = "-"

// An address is the resource and the parents that a request's path names. The key has no ID if
// the path has none.
type address struct {
	key     fakecloud.Key
	parents []fakecloud.Key
}

// locate returns what the request's path names. With a nil tx it looks up no alias.
func (c *call) locate(tx transaction.Tx) address {
	var at address
	for _, name := range c.placeholders() {
		if parent := c.table.collections[name]; parent != nil {
			at.parents = append(at.parents, parent.keyOf(tx, c.values[name], c.values))
		}
	}
	if c.collection != nil {
		at.key = c.collection.keyOf(tx, c.values["id"], c.values)
	}
	return at
}

// keyOf returns the key of the resource that a path calls id. values are those of the path's other placeholders.
func (c *collection) keyOf(tx transaction.Tx, id string, values map[string]string) fakecloud.Key {
	if id == "" || c.fullID == nil {
		return c.resolveAlias(tx, id)
	}
	return fakecloud.Key{Kind: c.Kind, ID: template.FillText(c.FullID, func(name string) any {
		if name == "id" {
			return id
		}
		return values[name]
	})}
}

// resolveAlias returns the key of the resource that has this text as its ID or, failing that, as its alias.
func (c *collection) resolveAlias(tx transaction.Tx, text string) fakecloud.Key {
	k := fakecloud.Key{Kind: c.Kind, ID: text}
	if c.Alias == "" || text == "" || tx == nil {
		return k
	}
	if _, exists := tx.Peek(k); exists {
		return k
	}
	for _, r := range slices.Concat(tx.All(c.Kind), tx.Tombstones(c.Kind)) {
		if shown, err := c.render(r, false); err == nil && jsonvalue.Text(jsonvalue.Get(shown, c.Alias)) == text {
			return r.Key
		}
	}
	return k
}

// partOfFullID returns the value that a placeholder of FullID has in an ID, or "".
func (c *collection) partOfFullID(id, name string) string {
	if i := slices.Index(c.fullIDNames, name); i >= 0 {
		if groups := c.fullID.FindStringSubmatch(id); groups != nil {
			return groups[i+1]
		}
	}
	return ""
}

// shortID returns what a path has as {id} for the resource of this ID.
func (c *collection) shortID(id string) string {
	if short := c.partOfFullID(id, "id"); short != "" {
		return short
	}
	return id
}

// shownID returns shortID as a JSON value, which is a number where IDs are integers.
func (c *collection) shownID(id string) any {
	short := c.shortID(id)
	if c.IDs == fakecloud.IntegerIDs && wholeNumber.MatchString(short) {
		return json.Number(short)
	}
	return short
}

// isAtAddress reports whether a resource is under every parent, and in every scope, that the request's path names.
func (c *call) isAtAddress(r fakecloud.Resource) bool {
	for _, parent := range c.parents {
		if !slices.Contains(r.Parents, parent) {
			return false
		}
	}
	return c.isInScopes(c.collection, r)
}

// isInScopes reports whether a resource is in the scopes of the request's path. It is in all that it was not given.
func (c *call) isInScopes(col *collection, r fakecloud.Resource) bool {
	for _, scope := range c.table.api.Scopes {
		asked, has := c.values[scope], col.hiddenValue(r, scope)
		if asked != "" && has != nil && has != asked && (asked != anyScope || c.verb != List) {
			return false
		}
	}
	return true
}

// checkParents answers NotFound unless find finds each parent of the path in its scopes, and under those before it.
func (c *call) checkParents(find func(fakecloud.Key) (fakecloud.Resource, bool)) error {
	for i, k := range c.parents {
		r, found := find(k)
		isUnderOther := func(outer fakecloud.Key) bool {
			return parentID(r, outer.Kind) != "" && !slices.Contains(r.Parents, outer)
		}
		if !found || !c.isInScopes(c.table.collections[k.Kind], r) || slices.ContainsFunc(c.parents[:i], isUnderOther) {
			return notFound(k)
		}
	}
	return nil
}
