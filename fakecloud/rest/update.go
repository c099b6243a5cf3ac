package rest

import (
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
)

// An edit makes the new fields of a resource from a copy of its stored ones.
type edit func(r fakecloud.Resource, fields jsonvalue.Object) (jsonvalue.Object, error)

func (c *call) update(tx transaction.Tx) (*http.Response, error) {
	write := tx.Update
	if c.isPolled(Update) {
		write = tx.UpdateSlowly
	}
	if c.task == taskPut {
		if r, _ := tx.Peek(c.key); r.State == fakecloud.Failed {
			write = tx.Repair
		}
	}
	updated, err := write(c.key, c.change(tx, func(r fakecloud.Resource, old jsonvalue.Object) (jsonvalue.Object, error) {
		return c.applyBody(tx, r, old)
	}))
	if err != nil {
		return nil, err
	}
	return c.reply(tx, Update, updated, c.status)
}

// change returns the function with which the cloud applies an edit to the resource that the path names.
func (c *call) change(tx transaction.Tx, apply edit) func(*fakecloud.Resource) error {
	col := c.collection
	return func(r *fakecloud.Resource) error {
		if !c.isAtAddress(*r) {
			return notFound(c.key)
		}
		old, err := col.storedFields(*r)
		if err != nil {
			return err
		}
		next, err := apply(*r, jsonvalue.Clone(old).(jsonvalue.Object))
		if err != nil {
			return err
		}
		before := *r
		if err := col.storeFields(r, next); err != nil || !c.table.strict {
			return err
		}
		if name := col.nameIn(next); name != col.nameIn(old) {
			r.Name = name
		}
		col.followReferences(tx, r, old, next)
		if !maps.Equal(before.Fields, r.Fields) || !maps.Equal(before.Tags, r.Tags) {
			col.stamp(r, "updated")
		}
		return nil
	}
}

// followReferences changes the parents of a resource whose References have changed.
func (c *collection) followReferences(tx transaction.Tx, r *fakecloud.Resource, old, next jsonvalue.Object) {
	had, has := c.referenced(tx, old), c.referenced(tx, next)
	if !slices.Equal(had, has) {
		r.Parents = addParents(slices.DeleteFunc(r.Parents, func(p fakecloud.Key) bool { return slices.Contains(had, p) }), has...)
		c.captureParents(tx, r)
	}
}

// applyBody returns the fields that the body of an update leaves a resource with.
func (c *call) applyBody(tx transaction.Tx, r fakecloud.Resource, old jsonvalue.Object) (next jsonvalue.Object, err error) {
	col := c.collection
	if err := c.checkRename(r, old); err != nil {
		return nil, err
	}
	body := jsonvalue.Clone(c.fields).(jsonvalue.Object)
	col.dropServerFields(body)
	switch mask := c.mask(); {
	case len(mask) > 0:
		next = jsonvalue.Clone(old).(jsonvalue.Object)
		for _, path := range mask {
			path = spellLike(path, body, old)
			jsonvalue.SetOrDelete(next, path, jsonvalue.Get(body, path))
		}
	case c.mode() == Replace:
		next = body
		if c.table.strict {
			// A caller cannot be expected to send these again.
			for _, path := range slices.Concat(col.serverPaths(), col.SecretFields, col.Immutable) {
				if kept := jsonvalue.Get(old, path); kept != nil && jsonvalue.Get(next, path) == nil {
					jsonvalue.Set(next, path, kept)
				}
			}
		}
	case c.mode() == Overwrite:
		next = jsonvalue.Clone(old).(jsonvalue.Object)
		maps.Copy(next, body)
	default:
		next, err = jsonvalue.MergePatch(old, body)
		if err != nil {
			return nil, err
		}
	}
	col.normalize(next)
	col.addDefaults(tx, r, next)
	for _, path := range col.Immutable {
		if jsonvalue.Encode(jsonvalue.Get(old, path)) != jsonvalue.Encode(jsonvalue.Get(next, path)) {
			return nil, rejected("the field %q cannot be changed", path)
		}
	}
	return next, nil
}

// checkRename refuses an update that gives a resource another name, where that is not modelled.
func (c *call) checkRename(r fakecloud.Resource, old jsonvalue.Object) error {
	col := c.collection
	name := col.nameIn(c.fields)
	renames := name != "" && name != r.Name && name != col.shortID(r.ID) && name != col.nameIn(old)
	if renames && (col.idField() == col.nameField() || (col.UniqueNames && !c.table.strict)) {
		return unsupported("a request renames %s %s, and a name cannot change if it is the ID, or unique in a description that is not strict", r.Kind, r.ID)
	}
	return nil
}

func (c *call) mode() UpdateMode {
	given := c.collection.UpdateMode
	if c.task == taskPut {
		given = c.collection.PutMode
	}
	if c.method == http.MethodPut {
		return cmp.Or(given, Replace)
	}
	return cmp.Or(given, Merge)
}

// mask returns the paths of the only fields that an update may change, or nothing if it does not say.
func (c *call) mask() []string {
	if c.collection.MaskParam == "" {
		return nil
	}
	paths := strings.FieldsFunc(strings.Join(c.query[c.collection.MaskParam], ","), func(r rune) bool { return r == ',' || r == ' ' })
	if slices.Contains(paths, "*") {
		return slices.Collect(maps.Keys(c.fields))
	}
	return paths
}

var wordAfterUnderscore = regexp.MustCompile(`_[a-z]`)

// spellLike returns a mask's path as the objects spell it. Google's APIs take memory_size_gb for memorySizeGb.
func spellLike(path string, objects ...jsonvalue.Object) string {
	if slices.ContainsFunc(objects, func(o jsonvalue.Object) bool { return jsonvalue.Get(o, path) != nil }) {
		return path
	}
	return wordAfterUnderscore.ReplaceAllStringFunc(path, func(match string) string { return strings.ToUpper(match[1:]) })
}
