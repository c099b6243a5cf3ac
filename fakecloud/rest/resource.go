package rest

import (
	"cmp"
	"maps"
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
)

// callerFields returns the fields and tags of a resource, which are the part that callers set,
// as a JSON object.
func (c *Collection) callerFields(r fakecloud.Resource) (object, error) {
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

// render returns a resource as it appears in a response: the fields that callers set, plus the
// server's fields, the state and the ID.
func (c *Collection) render(r fakecloud.Resource) (object, error) {
	o, err := c.callerFields(r)
	if err != nil {
		return nil, err
	}
	placeholders := []string{"id", r.ID}
	for _, p := range r.Parents {
		placeholders = append(placeholders, p.Kind, p.ID)
	}
	for field, template := range c.ServerFields {
		o[field], _ = decode(fillTemplate(template, placeholders...)) // The template is JSON, and fill keeps it so.
	}
	if c.StateField != "" {
		o[c.StateField] = cmp.Or(c.States[r.State], string(r.State))
	}
	o[c.idField()] = r.ID
	return o, nil
}

// fieldsAndTags converts a caller's JSON object into the Fields and Tags of a resource. It
// drops nulls. It also drops the fields that the server sets, because callers often send back
// what they read.
func (c *Collection) fieldsAndTags(o object) (fields, tags map[string]string, err error) {
	fields, tags = map[string]string{}, map[string]string{}
	for field, value := range o {
		if value == nil || c.isServerField(field) {
			continue
		}
		if c.TagsField == "" || field != c.TagsField {
			fields[field] = encode(value)
			continue
		}
		if ok := readTags(value, tags); !ok {
			return nil, nil, rejected("%q must be an object of strings", field)
		}
	}
	return fields, tags, nil
}

// readTags copies the tags in value to a map. It returns false unless value is an object of
// strings.
func readTags(value any, into map[string]string) bool {
	given, isObject := value.(object)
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

// applyUpdate changes r as an update's body asks. The body replaces the resource's fields and
// tags if replace is set, and is otherwise a JSON merge patch.
func (c *Collection) applyUpdate(r *fakecloud.Resource, body object, replace bool) error {
	old, err := c.callerFields(*r)
	if err != nil {
		return err
	}
	name, named := body[c.nameField()].(string)
	renames := named && name != r.Name && name != old[c.nameField()]
	nameIsUnique := c.UniqueNames || c.idField() == c.nameField()
	if renames && nameIsUnique {
		return unsupported("a request renames %s %s, and a unique name cannot change in this cloud", r.Kind, r.ID)
	}
	if !replace {
		body, err = mergePatch(old, body)
		if err != nil {
			return err
		}
	}
	r.Fields, r.Tags, err = c.fieldsAndTags(body)
	return err
}
