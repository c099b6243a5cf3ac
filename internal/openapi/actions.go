package openapi

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

var (
	addsOrRemoves = regexp.MustCompile(`^(add|remove|delete)(.+)$`)
	// makesAnother matches the actions that make a resource or overwrite its contents, whatever their bodies are called.
	makesAnother = regexp.MustCompile(`clone|copy|duplicate|fork|snapshot|backup|import|export|rebuild|restore|create|^add|^remove|^delete`)
)

// describeActions writes the actions and sub-resources of a collection whose effect can be told from their names.
func (d *describer) describeActions(c *collection, f *fields) section {
	var s section
	for _, e := range c.below {
		for _, verb := range slices.Sorted(maps.Keys(e.methods)) {
			m := e.methods[verb]
			if len(e.parameters) != len(c.item.parameters) || d.operations.isAt(e) {
				continue
			}
			action := c.effectOf(m, f)
			if action == nil {
				m.whyNot = "the specification does not say what it shows or changes: write an action, or a handler"
				continue
			}
			if action["field"] == nil {
				if reply, given, polled := d.replyTemplate(c, m, ""); given && polled {
					action["reply"], action["polled"] = reply, true
				} else if given {
					action["reply"] = reply
				} else if polled {
					action["polled"] = true
				}
			}
			usualStatus := http.StatusOK
			if verb == http.MethodDelete {
				usualStatus = http.StatusNoContent
			}
			rest := strings.TrimPrefix(flow(action), "{")
			s = append(s, "- {route: "+flow(d.route(m, c, usualStatus))+", "+rest+"  # guess: by its name and its body")
		}
	}
	return s
}

// effectOf returns the keys of an action that say what a method does to a resource, or nil if that is not known.
func (c *collection) effectOf(m *method, f *fields) object {
	word := m.endpoint.shape[strings.LastIndexAny(m.endpoint.shape, "/:")+1:]
	isDirectlyBelow := m.endpoint.shape == c.item.shape+"/"+word
	if get, put := m.endpoint.method(http.MethodGet), m.endpoint.method(http.MethodPut); isDirectlyBelow && get != nil && put != nil {
		if m.verb == http.MethodPost || !get.reply().resembles(put.request()) {
			return nil
		}
		field := c.resource.find(plain(word))
		if field == "" {
			field = word
			if !slices.Contains(f.writeOnly, field) {
				f.writeOnly = append(f.writeOnly, field)
			}
		}
		return object{"field": field}
	}
	body := m.request()
	if m.isRead() || m.verb == http.MethodDelete || len(body.names()) == 0 || (isDirectlyBelow && m.endpoint.method(http.MethodGet) != nil) {
		return nil
	}
	if match := addsOrRemoves.FindStringSubmatch(plain(word)); match != nil {
		if list := c.resource.find(match[2] + "s"); c.resource.property(list).item().is("object") && !body.property(body.find(plain(list))).is("array") {
			key := map[string]string{"add": "adds", "remove": "removes", "delete": "removes"}[match[1]]
			return object{key: object{list: "{body}"}}
		}
	}
	if makesAnother.MatchString(plain(word)) {
		return nil
	}
	// In change_protection, the body's fields are those of the resource's "protection".
	prefix := ""
	if inner := c.resource.find(strings.TrimPrefix(plain(word), "change")); c.resource.property(inner).is("object") && c.resource.property(inner).resembles(body) {
		prefix = inner + "."
	}
	sets := object{}
	for _, name := range body.names() {
		field := c.resource.property(prefix + name)
		if field != nil && sameKind(field, body.property(name)) && prefix+name != c.idField && plainWord.MatchString(name) {
			sets[prefix+name] = "{body." + name + "}"
		} else if body.required[name] {
			return nil
		}
	}
	if len(sets) == 0 {
		return nil
	}
	return object{"sets": sets}
}
