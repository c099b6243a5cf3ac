package rest

import (
	"cmp"
	"maps"
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/fakecloud/internal/template"
)

// storedFields returns the fields and tags of a resource, which are the part that requests set, as a JSON object.
func (c *collection) storedFields(r fakecloud.Resource) (jsonvalue.Object, error) {
	o := jsonvalue.Object{}
	for _, field := range slices.Sorted(maps.Keys(r.Fields)) {
		if c.table.strict && isHiddenField(field) {
			continue
		}
		value, ok := jsonvalue.Decode(r.Fields[field])
		if !ok {
			return nil, unsupported("the field %q of %s %s is not JSON (a string needs its quotes, and only a string, a number or a boolean can drift): %s",
				field, r.Kind, r.ID, r.Fields[field])
		}
		o[field] = value
	}
	if c.TagsField != "" {
		tags := jsonvalue.Object{}
		for key, value := range r.Tags {
			tags[key] = value
		}
		o[c.TagsField] = tags
	}
	return o, nil
}

// render returns a resource as it appears in a response: the fields that requests set, plus the server's
// fields, the state and the ID. isNew is set in the reply to its create, which shows its secrets.
func (c *collection) render(r fakecloud.Resource, isNew bool) (jsonvalue.Object, error) {
	stored, err := c.storedFields(r)
	switch {
	case err != nil:
		return nil, err
	case !c.table.strict:
		return c.addTopLevelFields(stored, r), nil
	case c.IDs == fakecloud.IntegerIDs && !wholeNumber.MatchString(c.shortID(r.ID)):
		return nil, unsupported("the IDs of a %s are integers, and %q is not one", c.Kind, r.ID)
	}
	values := c.valuesOf(r, stored)
	shown := jsonvalue.Clone(stored).(jsonvalue.Object)
	for _, f := range c.shownAs {
		if value := jsonvalue.Get(stored, f.path); value != nil {
			jsonvalue.Set(shown, f.path, showAs(f.Template, value, values))
		}
	}
	jsonvalue.Set(shown, c.idField(), c.shownID(r.ID))
	// A field that callers cannot set is stored only if an action has set it, and that value then counts.
	for _, f := range c.serverFields {
		if jsonvalue.Get(stored, f.path) == nil {
			jsonvalue.Set(shown, f.path, f.Fill(values))
		}
	}
	if c.StateField != "" && (r.State != fakecloud.Ready || jsonvalue.Get(stored, c.StateField) == nil) {
		jsonvalue.Set(shown, c.StateField, c.stateWord(r.State))
	}
	if r.State == fakecloud.Deleted {
		for _, f := range c.tombstoneFields {
			jsonvalue.Set(shown, f.path, f.Fill(values))
		}
	}
	for _, path := range c.WriteOnly {
		jsonvalue.Delete(shown, path)
	}
	if !isNew {
		for _, path := range c.SecretFields {
			jsonvalue.Delete(shown, path)
		}
	}
	return shown, nil
}

// addTopLevelFields is render for a description that is not strict.
func (c *collection) addTopLevelFields(o jsonvalue.Object, r fakecloud.Resource) jsonvalue.Object {
	placeholders := []string{"id", r.ID}
	for _, p := range r.Parents {
		placeholders = append(placeholders, p.Kind, p.ID)
	}
	for field, text := range c.ServerFields {
		o[field], _ = jsonvalue.Decode(template.Replace(text, placeholders...)) // The text is JSON, and Replace keeps it so.
	}
	if c.StateField != "" {
		o[c.StateField] = c.stateWord(r.State)
	}
	o[c.idField()] = r.ID
	return o
}

// showAs applies a template of ShownAs to a value, or to each of its items. An object is left as it is, since a
// caller may have sent back what it read.
func showAs(t template.Template, value any, values template.Lookup) any {
	switch value := value.(type) {
	case jsonvalue.Object:
		return value
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = showAs(t, item, values)
		}
		return items
	}
	return t.Fill(template.WithValues(jsonvalue.Object{"value": value}, values))
}

func (c *collection) stateWord(state fakecloud.State) string {
	return cmp.Or(c.States[state], string(state))
}
