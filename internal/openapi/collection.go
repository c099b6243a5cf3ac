package openapi

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
)

// describeCollection writes one collection. usualPaging is that of the API as a whole.
func (d *describer) describeCollection(c *collection, usualPaging section) section {
	var s section
	s.set("kind", c.kind)
	replies := d.repliesOf(c)
	if c.isPut() {
		s.set("put", d.route(c.create, c, 0))
	} else {
		s.set("create", d.route(c.create, c, http.StatusCreated))
	}
	s.set("get", d.route(c.get, c, http.StatusOK))
	listEnvelope, hasList := c.listEnvelope()
	if hasList {
		s.set("list", d.route(c.list, c, http.StatusOK))
	} else if c.list != nil {
		c.list.whyNot = "its reply holds no list of the resources"
	}
	s.set("update", d.route(c.update, c, http.StatusOK))
	s.set("delete", d.route(c.remove, c, replies.usualDeleteStatus))
	s.set("envelope", c.envelope)
	s.set("listEnvelope", listEnvelope)
	s.set("requestEnvelope", c.requestEnvelope)

	fields := d.fieldsOf(c)
	d.describeID(&s, c, fields)
	c.describeUpdate(&s)
	actions := d.describeActions(c, fields)
	fields.describe(&s)
	replies.describe(&s)
	if hasList {
		if paging := d.pagingOf(c, usualPaging); paging == nil && usualPaging != nil {
			s.set("paging", object{"by": "none"})
		} else if !slices.Equal(paging, usualPaging) {
			s.nest("paging", paging)
		}
		c.describeFilters(&s)
	}
	s.nest("actions", actions)
	return s
}

// listEnvelope returns the property under which a list holds its items, which is "" for a bare array. ok is
// false if the collection has no such list.
func (c *collection) listEnvelope() (path string, ok bool) {
	reply := c.list.reply()
	if reply.is("array") {
		return "", true
	}
	arrays := slices.DeleteFunc(reply.names(), func(name string) bool { return !reply.property(name).is("array") })
	for _, name := range arrays {
		if item := reply.property(name).item(); item.resembles(c.resource) || item.property(c.idField) != nil {
			return name, true
		}
	}
	if len(arrays) == 1 {
		return arrays[0], true
	}
	return "", false
}

// describeID says what the IDs look like, who chooses them, and which names are unique.
func (d *describer) describeID(s *section, c *collection, fields *fields) {
	if c.idGuess != "" {
		s.guess("idField", c.idField, c.idGuess)
	} else if c.idField != "id" {
		s.set("idField", c.idField)
	}
	id, sent := c.resource.property(c.idField), c.sent.property(c.idField)
	idParam := c.create.queryParameter(plain(c.kind)+"id", plain(singular(lastWord(c.item.shape)))+"id")
	inBody := sent.is("string") && !sent.ReadOnly && (c.idField != "id" || c.sent.required["id"])
	name := c.nameField()
	switch {
	case c.isPut():
	case idParam != nil:
		s.guess("idParam", idParam.Name, "a create seems to give the ID in its query")
	case inBody:
		name = c.idField
	case id.is("integer", "number"):
		s.set("ids", "integer")
	case id != nil && id.Format == "uuid":
		s.set("ids", "uuid")
	}
	switch {
	case name == c.idField && !c.isPut() && idParam == nil && !inBody:
		s.guess("nameField", "displayName", "the server seems to choose the name, which is the ID")
	case name != "name":
		s.set("nameField", name)
	}
	s.set("alias", c.alias)

	path := d.pathOf(c.item, c)
	placeholders := parameterNames(path)
	outer := placeholders[:len(placeholders)-1]
	callerChooses := c.isPut() || idParam != nil || inBody
	named := c.resource.property(name)
	switch {
	case callerChooses && d.isAzure():
		s.guess("fullID", path, "an object must record the whole path")
		fields.server["id"] = "{fullID}"
	case callerChooses && len(outer) > 0 && idParam != nil && c.idField == "name":
		s.guess("fullID", strings.TrimPrefix(withoutVersion(path), "/"), "an object must record the whole name")
		fields.server["name"] = "{fullID}"
	case callerChooses && len(outer) > 0:
		s.guess("fullID", "{"+strings.Join(placeholders, "}/{")+"}", "an object must record this; leave it out if IDs are unique everywhere")
	case callerChooses || named == nil || named.Description == "":
	case len(outer) > 0:
		s.guess("uniqueWithin", outer, "the specification calls "+name+" unique")
	default:
		s.guess("uniqueNames", true, "the specification calls "+name+" unique")
	}
}

// withoutVersion returns a path without a first segment such as /v1.
func withoutVersion(path string) string {
	if first, rest, _ := strings.Cut(path[1:], "/"); versionWord.MatchString(first) || first == "*" {
		return rest
	}
	return path
}

// nameField returns the property in which a create names the resource.
func (c *collection) nameField() string {
	if name := c.sent.find("name", "label", "displayname", "title"); c.sent.property(name).is("string") {
		return name
	}
	return "name"
}

// describeUpdate says what an update does with the fields that it leaves out.
func (c *collection) describeUpdate(s *section) {
	if c.update == nil {
		return
	}
	if mask := c.update.queryParameter("updatemask", "fieldmask"); mask != nil {
		s.set("maskParam", mask.Name)
	}
	sent := c.update.request()
	if c.requestEnvelope != "" {
		sent = cmp.Or(sent.property(c.requestEnvelope), sent)
	}
	if c.update.verb == http.MethodPut && (!sent.resembles(c.sent) || len(sent.required) == 0) {
		s.guess("updateMode", "overwrite", "this PUT seems to keep the fields that it leaves out")
	}
}
