package openapi

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
)

// operations are the objects that an API gives callers to poll.
type operations struct {
	// get shows one, under envelope. It is nil in Azure's style, whose specifications leave it out.
	get      *method
	envelope string
	schema   *schema
}

// findOperations looks for a path such as /actions/{id} that shows something with a state, and takes the shortest.
func (d *describer) findOperations() *operations {
	var best *operations
	for _, e := range d.endpoints {
		for _, m := range e.methods {
			if m.isLongRunning() {
				return &operations{}
			}
		}
		get := e.method(http.MethodGet)
		if get == nil || !strings.HasSuffix(e.shape, "/{}") || !isAnyOf(singular(lastWord(e.shape)), "action", "operation", "task", "job") {
			continue
		}
		ops := &operations{get: get, schema: get.reply(), envelope: envelopeOf(get.reply(), lastWord(e.shape))}
		if ops.envelope != "" {
			ops.schema = ops.schema.property(ops.envelope)
		}
		isCreatable := d.byShape[strings.TrimSuffix(e.shape, "/{}")].method(http.MethodPost) != nil && e.method(http.MethodDelete) != nil
		if ops.schema.find("status", "state", "done") != "" && !isCreatable && (best == nil || len(e.shape) < len(best.get.endpoint.shape)) {
			best = ops
		}
	}
	return best
}

func (d *describer) isAzure() bool {
	return (d.operations != nil && d.operations.get == nil) || (len(d.doc.Servers) > 0 && strings.Contains(d.doc.Servers[0].URL, "management.azure.com"))
}

// is reports whether a schema is that of an operation. o may be nil.
func (o *operations) is(s *schema) bool {
	return o != nil && s.resembles(o.schema) && s.find("status", "state", "done") != ""
}

// isAt reports whether an endpoint shows one operation.
func (o *operations) isAt(e *endpoint) bool {
	reply := e.method(http.MethodGet).reply()
	return o != nil && strings.HasSuffix(e.shape, "/{}") && o.get != nil && lastWord(e.shape) == lastWord(o.get.endpoint.shape) &&
		(o.is(reply) || o.is(reply.property(o.envelope)))
}

// describeOperations writes the section of operations, unless no write returns one.
func (d *describer) describeOperations() section {
	o := d.operations
	isPolled := func(m *method) bool {
		if m.isRead() {
			return false
		}
		reply := m.reply()
		return m.isLongRunning() || o.is(reply) ||
			slices.ContainsFunc(reply.names(), func(name string) bool { return o.is(reply.property(name)) || o.is(reply.property(name).item()) })
	}
	anyIsPolled := false
	for m := range d.covered {
		anyIsPolled = anyIsPolled || isPolled(m)
	}
	var s section
	switch {
	case !anyIsPolled:
		return nil
	case o.get == nil:
		s.set("style", "azure")
		s.note("get", "GET /operations/{id}", "callers follow a header, so any path will do")
		return s
	case o.envelope == "":
		s.note("style", "google", "a write replies with the operation itself")
	default:
		s.set("style", "action")
	}
	gets := []string{d.route(o.get, nil, 0)}
	for _, c := range d.collections {
		word := lastWord(o.get.endpoint.shape)
		for _, shape := range []string{strings.TrimSuffix(c.item.shape, "{}") + word + "/{}", c.item.shape + "/" + word + "/{}"} {
			if e := d.byShape[shape]; e != nil && o.isAt(e) && !d.covered[e.method(http.MethodGet)] {
				gets = append(gets, d.route(e.method(http.MethodGet), nil, 0))
			}
		}
	}
	s.list("get", gets)
	if list := d.byShape[strings.TrimSuffix(o.get.endpoint.shape, "/{}")].method(http.MethodGet); list.queryParameter("id") != nil {
		s.set("list", d.route(list, nil, 0))
		s.set("listEnvelope", list.reply().find(plain(lastWord(list.endpoint.shape)), "data", "items"))
	}
	s.set("envelope", o.envelope)
	if id := o.schema.property("id"); id.is("integer") {
		s.set("ids", "integer")
	} else if id != nil && id.Format == "uuid" {
		s.set("ids", "uuid")
	}
	o.describeBody(&s)
	return s
}

// describeBody writes what an operation looks like, and its words.
func (o *operations) describeBody(s *section) {
	body := object{}
	for _, name := range o.schema.names() {
		p := o.schema.property(name)
		switch {
		case isAnyOf(name, "id"):
			body[name] = "{id}"
		case isAnyOf(name, "name", "done", "progress", "response"):
			body[name] = "{" + plain(name) + "}"
		case isAnyOf(name, "status", "state"):
			body[name] = "{state}"
		case isAnyOf(name, "error") && p.is("object"):
			body[name] = "{error}"
		case isAnyOf(name, "command", "type") && len(p.Enum) == 0:
			body[name] = "{verb}_{kind}"
		case isAnyOf(name, "resourceid"):
			body[name] = "{resourceID}"
		case isAnyOf(name, "started", "startedat", "starttime") || isAnyOf(name, createdNames...):
			body[name] = timeTemplate("created", p)
		case isAnyOf(name, "finished", "finishedat", "completedat", "endtime"):
			body[name] = timeTemplate("ended", p)
		case isAnyOf(name, "reference", "resource", "target") && p.property("id") != nil:
			body[name] = object{"id": "{resourceID}"}
		case isAnyOf(name, "resources") && p.item().property("id") != nil:
			body[name] = []any{object{"id": "{resourceID}", "type": "{kind}"}}
		}
	}
	s.guess("body", body, "by the names of its properties")
	if failure := o.schema.property(o.schema.find("error")); failure.is("object") {
		s.guess("error", errorTemplate(failure, "failed", 13, "The {verb} of {fullID} has failed."), "by the names of its properties")
	}
	if state := o.schema.property(o.schema.find("status", "state")); state != nil {
		const why = "by the words of its enum"
		s.guess("running", cmp.Or(state.word("running", "inprogress", "pending", "started"), "running"), why)
		s.guess("succeeded", cmp.Or(state.word("success", "succeeded", "completed", "done", "finished"), "success"), why)
		s.guess("failed", cmp.Or(state.word("error", "errored", "failed", "failure", "done"), "error"), why)
	}
}
