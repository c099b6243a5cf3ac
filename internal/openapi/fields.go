package openapi

import (
	"cmp"
	"slices"
	"strings"
)

// fields holds how a resource as it is shown differs from the one that was sent.
type fields struct {
	server, defaults, shownAs object
	writeOnly, secret         []string
	stateField, tagsField     string
	states                    object
}

// The plain names of the properties that hold times.
var (
	createdNames = []string{"created", "createdat", "createdon", "createtime", "creationtime", "creationdate", "createddate", "datecreated", "creationtimestamp"}
	updatedNames = []string{"updated", "updatedat", "updatedon", "updatetime", "modified", "modifiedat", "modifiedon", "lastmodified"}
)

func (d *describer) fieldsOf(c *collection) *fields {
	f := &fields{server: object{}, defaults: object{}, shownAs: object{}}
	f.findState(c, d.isAzure())
	for _, name := range c.resource.names() {
		shown, sent := c.resource.property(name), c.sentProperty(name)
		switch {
		case name == c.idField || name == f.stateField:
		case shown.WriteOnly:
			f.writeOnly = append(f.writeOnly, name)
		case sent != nil:
			f.compare(name, sent, shown)
		case looksSecret(name) && shown.is("string"):
			f.secret = append(f.secret, name)
		default:
			if value := d.serverValue(c, name); value != nil {
				f.server[name] = value
			}
		}
	}
	if len(c.resource.names()) > 0 {
		for _, name := range c.sent.names() {
			// The properties of a schema that could not be followed are unknown, and may well be shown.
			if c.resource.property(name) == nil && name != c.idField && len(d.skipped) == 0 {
				f.writeOnly = append(f.writeOnly, name)
			}
		}
	}
	created := c.create.reply()
	if inner := created.property(c.envelope); inner != nil {
		created = inner
	}
	for _, name := range created.names() {
		if c.resource.property(name) == nil && looksSecret(name) && created.property(name).is("string") && created.property(c.idField) != nil {
			f.secret = append(f.secret, name)
			f.writeOnly = slices.DeleteFunc(f.writeOnly, func(other string) bool { return other == name })
		}
	}
	return f
}

// sentProperty returns the schema of a property that a create or an update can set, or nil.
func (c *collection) sentProperty(name string) *schema {
	updated := c.update.request()
	if c.requestEnvelope != "" {
		updated = updated.property(c.requestEnvelope)
	}
	for _, body := range []*schema{c.sent, updated} {
		if p := body.property(name); p != nil && !p.ReadOnly {
			return p
		}
	}
	return nil
}

// compare notes how a property that callers set comes back.
func (f *fields) compare(name string, sent, shown *schema) {
	sentItem, shownItem := sent, shown
	if sent.is("array") && shown.is("array") {
		sentItem, shownItem = sent.item(), shown.item()
	}
	key := shownItem.find("name", "slug", "label", "id")
	if sentItem.is("integer") {
		key = shownItem.find("id")
	}
	switch {
	case sentItem.isScalar() && shownItem.is("object") && key != "":
		f.shownAs[name] = object{key: "{value}"}
	case !sameKind(sentItem, shownItem):
		f.writeOnly = append(f.writeOnly, name)
	case isAnyOf(name, "labels", "tags") && shown.is("object") && len(shown.Properties) == 0:
		f.tagsField = name
	case sent.Default != nil && sent.isScalar() && !strings.Contains(flow(sent.Default), "{"):
		f.defaults[name] = sent.Default
	}
}

func sameKind(a, b *schema) bool {
	return a == nil || b == nil || a.kind == "" || b.kind == "" || a.kind == b.kind || (a.is("integer", "number") && b.is("integer", "number"))
}

func looksSecret(name string) bool {
	return slices.ContainsFunc([]string{"password", "secret", "token", "secretkey", "privatekey", "apikey"}, func(end string) bool {
		return strings.HasSuffix(plain(name), end)
	})
}

// serverValue returns the template of a property that no request sets, or nil to leave it out.
func (d *describer) serverValue(c *collection, name string) any {
	p := c.resource.property(name)
	switch {
	case isAnyOf(name, createdNames...) && p.isScalar():
		return timeTemplate("created", p)
	case isAnyOf(name, updatedNames...) && p.isScalar():
		return timeTemplate("updated", p)
	}
	for _, parent := range d.collectionsAlong(c.item.shape) {
		namesIt := isAnyOf(name, plain(parent.kind), plain(parent.kind)+"id", plain(singular(lastWord(parent.item.shape)))+"id")
		if parent != c && namesIt && sameKind(p, parent.resource.property(parent.idField)) {
			return "{" + parent.kind + "}"
		}
	}
	if !c.resource.required[name] {
		return nil
	}
	return emptyValue(p, 0)
}

// timeTemplate returns the placeholder of a time, in the form that its schema shows.
func timeTemplate(root string, s *schema) string {
	example, _ := s.Example.(string)
	switch {
	case s.is("integer", "number"):
		return "{" + root + ".unix}"
	case s.Format == "date":
		return "{" + root + ".date}"
	case len(example) == len("2006-01-02T15:04:05") && example[10] == 'T':
		return "{" + root + ".local}"
	}
	return "{" + root + "}"
}

// emptyValue returns the least that fits a schema, for clients that insist on required properties. It is nil
// for one that may be null.
func emptyValue(s *schema, depth int) any {
	const deepest = 3
	switch {
	case s.Nullable:
		return nil
	case len(s.Enum) > 0 && !strings.Contains(flow(s.Enum[0]), "{"):
		return s.Enum[0]
	case s.Format == "date-time" || s.Format == "date":
		return timeTemplate("created", s)
	case s.Format == "uuid":
		return "00000000-0000-0000-0000-000000000000"
	case s.is("object"):
		members := object{}
		for _, name := range s.names() {
			if s.required[name] && depth < deepest {
				members[name] = emptyValue(s.property(name), depth+1)
			}
		}
		return members
	}
	return object{"string": "", "integer": 0, "number": 0, "boolean": false, "array": []any{}}[s.kind]
}

// findState finds the property that says how far a create or a delete has come, and its words.
func (f *fields) findState(c *collection, isAzure bool) {
	name := c.resource.find("status", "state", "provisioningstate", "lifecyclestate")
	if c.resource.property("properties.provisioningState") != nil {
		name = "properties.provisioningState"
	}
	state := c.resource.property(name)
	if !state.is("string") || (c.sent.property(name) != nil && !c.sent.property(name).ReadOnly && !isAzure) {
		return
	}
	f.stateField, f.states = name, object{}
	for ours, theirs := range map[string][]string{
		"creating": {"creating", "provisioning", "initializing", "pending", "new", "starting", "building", "inprogress", "accepted"},
		"ready":    {"succeeded", "available", "running", "active", "ready", "ok", "completed", "created", "enabled", "online", "provisioned", "healthy"},
		"deleting": {"deleting", "destroying", "terminating", "deprovisioning"},
		"failed":   {"failed", "error", "errored"},
	} {
		if word := state.word(theirs...); word != "" {
			f.states[ours] = word
		}
	}
	switch {
	case f.states["ready"] != nil:
	case len(state.Enum) > 0:
		f.states["ready"] = state.Enum[0]
	case isAzure:
		f.states = object{"creating": "Creating", "ready": "Succeeded", "deleting": "Deleting", "failed": "Failed"}
	default:
		f.states["ready"] = "active"
	}
	if len(state.Enum) == 0 {
		return
	}
	if f.states["creating"] == nil && c.sentProperty(name) != nil && !isAzure {
		// An update sets it and it tells nothing of a create, so it is a switch, such as enabled or disabled.
		f.defaults[name] = f.states["ready"]
		f.stateField, f.states = "", nil
		return
	}
	// A client may refuse a word that the enum lacks.
	for _, ours := range []string{"creating", "deleting"} {
		f.states[ours] = cmp.Or(f.states[ours], f.states["ready"])
	}
}

func (f *fields) describe(s *section) {
	s.set("stateField", f.stateField)
	s.guess("states", f.states, "no specification says which state means ready")
	s.set("tagsField", f.tagsField)
	s.set("defaults", f.defaults)
	s.guess("serverFields", f.server, "by their names, or else empty")
	s.guess("shownAs", f.shownAs, "sent as a plain value, and shown as an object")
	s.guess("secretFields", f.secret, "by their names, only the create returns these")
	s.set("writeOnly", f.writeOnly)
}
