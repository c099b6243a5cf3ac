package rest

import (
	"cmp"
	"maps"
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
)

// stored returns the part of a resource that callers set.
func (c *Collection) stored(r fakecloud.Resource) (object, error) {
	o := object{}
	for _, field := range slices.Sorted(maps.Keys(r.Fields)) {
		value, ok := decode(r.Fields[field])
		if !ok {
			return nil, unsupported("the field %q of %s %s is not JSON (a string needs its quotes, and only a string, a number or a boolean can drift): %s",
				field, r.Kind, r.ID, r.Fields[field])
		}
		o[field] = value
	}
	if c.TagsField != "" {
		tags := object{}
		for key, value := range r.Tags {
			tags[key] = value
		}
		o[c.TagsField] = tags
	}
	return o, nil
}

// show returns a resource as a response has it.
func (c *Collection) show(r fakecloud.Resource) (object, error) {
	o, err := c.stored(r)
	if err != nil {
		return nil, err
	}
	ids := []string{"id", r.ID}
	for _, p := range r.Parents {
		ids = append(ids, p.Kind, p.ID)
	}
	for field, template := range c.ServerFields {
		o[field], _ = decode(fill(template, ids...)) // The template is JSON, and fill keeps it so.
	}
	if c.StateField != "" {
		o[c.StateField] = cmp.Or(c.States[r.State], string(r.State))
	}
	o[c.idField()] = r.ID
	return o, nil
}

// split takes a caller's object apart. It drops what the server sets, because
// callers often send back what they read.
func (c *Collection) split(o object) (fields, tags map[string]string, err error) {
	fields, tags = map[string]string{}, map[string]string{}
	for field, value := range o {
		switch {
		case value == nil || c.owns(field):
		case c.TagsField == "" || field != c.TagsField:
			fields[field] = encode(value)
		case !readTags(value, tags):
			return nil, nil, rejected("%q must be an object of strings", field)
		}
	}
	return fields, tags, nil
}

func readTags(value any, into map[string]string) bool {
	given, ok := value.(object)
	for key, tag := range given {
		if into[key], ok = tag.(string); !ok {
			break
		}
	}
	return ok
}

// change lays a request's body over a resource, or in its place.
func (c *Collection) change(r *fakecloud.Resource, body object, replace bool) error {
	old, err := c.stored(*r)
	if err != nil {
		return err
	}
	name, named := body[c.nameField()].(string)
	if named && name != r.Name && name != old[c.nameField()] && (c.UniqueNames || c.idField() == c.nameField()) {
		return unsupported("a request renames %s %s, and a unique name cannot change in this cloud", r.Kind, r.ID)
	}
	if !replace {
		body, err = mergePatch(old, body)
		if err != nil {
			return err
		}
	}
	r.Fields, r.Tags, err = c.split(body)
	return err
}
