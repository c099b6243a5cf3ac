package rest

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
)

// dropServerFields removes from a caller's object the fields that the server sets, because callers often send
// back what they read.
func (c *collection) dropServerFields(o jsonvalue.Object) {
	for _, path := range c.serverPaths() {
		if c.table.strict {
			jsonvalue.Delete(o, path)
		} else {
			delete(o, path)
		}
	}
}

func (c *collection) serverPaths() []string {
	paths := []string{c.idField()}
	if c.StateField != "" {
		paths = append(paths, c.StateField)
	}
	for _, f := range c.serverFields {
		paths = append(paths, f.path)
	}
	return paths
}

// normalize rewrites the values that the server does not store as they are given.
func (c *collection) normalize(o jsonvalue.Object) {
	for path, how := range c.Normalize {
		if value := jsonvalue.Get(o, path); value != nil {
			jsonvalue.Set(o, path, how.apply(value))
		}
	}
}

func (n Normalization) apply(value any) any {
	text, isText := value.(string)
	items, isArray := value.([]any)
	switch {
	case isArray && n == Sorted:
		slices.SortStableFunc(items, func(a, b any) int { return strings.Compare(jsonvalue.Text(a), jsonvalue.Text(b)) })
	case isArray:
		for i, item := range items {
			items[i] = n.apply(item)
		}
	case isText && n == Lowercase:
		return strings.ToLower(text)
	case isText && n == Uppercase:
		return strings.ToUpper(text)
	case isText && n == Trimmed:
		return strings.TrimSpace(text)
	}
	return value
}

// storeFields makes an object the Fields and Tags of a resource, which keeps its hidden fields. It drops nulls.
func (c *collection) storeFields(r *fakecloud.Resource, o jsonvalue.Object) error {
	fields, tags := map[string]string{}, map[string]string{}
	for field, value := range r.Fields {
		if c.table.strict && isHiddenField(field) {
			fields[field] = value
		}
	}
	for field, value := range o {
		switch {
		case value == nil:
		case c.table.strict && isHiddenField(field):
			return unsupported("the name of a field of a %s starts with {, as only soaksim's own may", c.Kind)
		case c.TagsField == "" || field != c.TagsField:
			fields[field] = jsonvalue.Encode(value)
		case !readTags(value, tags):
			return rejected("%q must be an object of strings", field)
		}
	}
	r.Fields, r.Tags = fields, tags
	return nil
}

// readTags copies the tags in value to a map. It returns false unless value is an object of strings.
func readTags(value any, into map[string]string) bool {
	given, isObject := value.(jsonvalue.Object)
	if !isObject {
		return false
	}
	for key, tag := range given {
		text, isString := tag.(string)
		if !isString {
			return false
		}
		into[key] = text
	}
	return true
}

// referenced returns the parents that the References of an object name. An ID may be a number or a text, and
// one that is empty or 0 names nothing.
func (c *collection) referenced(tx transaction.Tx, o jsonvalue.Object) []fakecloud.Key {
	var parents []fakecloud.Key
	for _, path := range slices.Sorted(maps.Keys(c.References)) {
		for _, item := range jsonvalue.Items(jsonvalue.Get(o, path)) {
			if id := jsonvalue.Text(item); id != "" && id != "0" {
				parents = addParents(parents, c.table.collections[c.References[path]].resolveAlias(tx, id))
			}
		}
	}
	return parents
}

func addParents(parents []fakecloud.Key, more ...fakecloud.Key) []fakecloud.Key {
	for _, k := range more {
		if !slices.Contains(parents, k) {
			parents = append(parents, k)
		}
	}
	return parents
}

// completeNew gives a new resource what the server adds: its times, its defaults and its secrets.
func (c *collection) completeNew(tx transaction.Tx, r *fakecloud.Resource) {
	c.stamp(r, "created")
	c.stamp(r, "updated")
	c.captureParents(tx, r)
	o, err := c.storedFields(*r)
	if err != nil {
		return // Showing the resource meets the same error.
	}
	c.addDefaults(tx, *r, o)
	for _, path := range c.SecretFields {
		if jsonvalue.Get(o, path) == nil {
			jsonvalue.Set(o, path, tx.Secret())
		}
	}
	_ = c.storeFields(r, o) // The caller's part has been stored once already, and a default that cannot be is left out.
}

// addDefaults gives an object the defaults of the fields that it lacks.
func (c *collection) addDefaults(tx transaction.Tx, r fakecloud.Resource, o jsonvalue.Object) {
	for _, f := range c.defaults {
		if jsonvalue.Get(o, f.path) == nil {
			jsonvalue.SetOrDelete(o, f.path, f.Fill(withSecrets(tx, c.valuesOf(r, o))))
		}
	}
}

// stamp notes the time in a hidden field, if some template shows it.
func (c *collection) stamp(r *fakecloud.Resource, placeholder string) {
	if slices.Contains(c.captured, placeholder) {
		r.Fields[hiddenField(placeholder)] = strconv.FormatInt(time.Now().UnixNano(), 10)
	}
}

// captureParents copies into hidden fields what templates show of a resource's parents. A read that lags
// can then show the resource although those are gone.
func (c *collection) captureParents(tx transaction.Tx, r *fakecloud.Resource) {
	for _, name := range c.captured {
		kind, path, isOfParent := strings.Cut(name, ".")
		if !isOfParent {
			continue
		}
		delete(r.Fields, hiddenField(name))
		if parent, exists := tx.Peek(fakecloud.Key{Kind: kind, ID: parentID(*r, kind)}); exists {
			shown, _ := c.table.collections[kind].render(parent, false) // Showing the parent itself meets any error.
			r.Fields[hiddenField(name)] = jsonvalue.Encode(jsonvalue.Get(shown, path))
		}
	}
}
