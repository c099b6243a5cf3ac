package openapi

import (
	"net/http"
	"slices"
)

// replies holds how a collection's replies differ from the usual ones.
type replies struct {
	templates object
	polled    []string
	location  string
	// usualDeleteStatus is the status that a delete has unless its route says otherwise.
	usualDeleteStatus int
}

func (d *describer) repliesOf(c *collection) replies {
	r := replies{templates: object{}, usualDeleteStatus: http.StatusNoContent}
	update := c.update
	if c.isPut() {
		update = c.create
	}
	for _, write := range []struct {
		verb string
		*method
	}{{"create", c.create}, {"update", update}, {"delete", c.remove}} {
		if write.method == nil {
			continue
		}
		template, given, polled := d.replyTemplate(c, write.method, write.verb)
		if given {
			r.templates[write.verb] = template
		}
		if polled {
			r.polled = append(r.polled, write.verb)
		}
		if write.verb == "delete" && (given || polled) {
			r.usualDeleteStatus = http.StatusOK
		}
	}
	if c.remove.isLongRunning() {
		r.usualDeleteStatus = 0 // The style decides.
	}
	if _, response := c.create.success(); response != nil && response.Headers["Location"] != nil && !c.create.isLongRunning() {
		r.location = "{origin}" + d.basePath() + d.pathOf(c.item, c)
	}
	return r
}

// replyTemplate returns the template of a write's reply. given is false if the usual reply will do, and polled
// is set if it holds an operation. verb is "" for an action.
func (d *describer) replyTemplate(c *collection, m *method, verb string) (template any, given, polled bool) {
	reply := m.reply()
	status, _ := m.success()
	switch {
	case m.isLongRunning():
		return nil, false, true
	case d.operations.is(reply):
		return "{operation}", d.operations.envelope != "", true
	case len(reply.names()) == 0:
		// The specification may simply not say, so only a create whose ID is in a header is taken to have no body.
		_, response := m.success()
		hasLocation := verb == "create" && reply == nil && response != nil && response.Headers["Location"] != nil
		return nil, hasLocation && status != http.StatusNoContent, false
	case reply.property(c.idField) != nil && reply.property(c.envelope) == nil:
		return "{resource}", c.envelope != "" || verb == "delete", false
	}
	members, usual := object{}, object{}
	for _, name := range reply.names() {
		switch p := reply.property(name); {
		case d.operations.is(p):
			members[name], polled = "{operation}", true
		case d.operations.is(p.item()) && !isAnyOf(name, "nextactions"):
			members[name], polled = []any{"{operation}"}, true
		case p.is("object") && (name == c.envelope || p.resembles(c.resource)):
			members[name] = "{resource}"
		case p.item().resembles(c.resource):
			members[name] = []any{"{resource}"}
		case isAnyOf(name, "id", plain(c.kind)+"id"):
			members[name] = "{id}"
		case looksSecret(name) && p.is("string"):
			members[name] = "{secret}"
		case isAnyOf(name, "success", "ok") && p.is("boolean"):
			members[name] = true
		}
	}
	if c.envelope != "" && verb != "delete" && (!polled || verb != "") {
		usual[c.envelope] = "{resource}"
	}
	if polled {
		usual[d.operations.envelope] = "{operation}"
	}
	lacksEnvelope := c.envelope == "" && slices.Contains([]string{"create", "update"}, verb)
	return members, len(members) > 0 && (flow(members) != flow(usual) || lacksEnvelope), polled
}

func (r replies) describe(s *section) {
	s.set("polled", r.polled)
	s.guess("replies", r.templates, "by the names and shapes of their properties")
	s.set("location", r.location)
}
