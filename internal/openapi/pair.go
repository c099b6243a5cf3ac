package openapi

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A collection is the endpoints that together manage one kind of resource.
type collection struct {
	kind string
	// item is the path of one resource, and all that of the collection, which may be nil.
	item, all *endpoint
	// create is a POST to all or, failing that, a PUT to item.
	create, get, list, update, remove *method
	// below holds the endpoints under item that belong to no other collection.
	below []*endpoint

	// resource is the schema of one, which replies hold under envelope, and requests under requestEnvelope.
	resource, sent            *schema
	envelope, requestEnvelope string
	// idField is the property that the path's last parameter stands for. idGuess says why that is in doubt, if it is.
	idField, idGuess string
	// alias is another property that it can stand for.
	alias string

	// whyNot is set on a collection that the description leaves out.
	whyNot string
}

// pairCollections finds the collections, and keeps those that can be described and are wanted.
func (d *describer) pairCollections() {
	d.byItem = map[string]*collection{}
	for _, e := range d.endpoints {
		if c := d.pair(e); c != nil && d.byShape[e.shape] == e {
			d.collections = append(d.collections, c)
			d.byItem[e.shape] = c
		}
	}
	d.dropUnpaired()
	d.nameKinds()
	wanted := map[*collection]bool{}
	for _, e := range d.endpoints {
		owners := d.collectionsAlong(e.shape)
		if c := d.byItem[e.shape+"/{}"]; c != nil {
			owners = append(owners, c)
		} else if len(owners) > 0 && d.byItem[e.shape] == nil {
			owners[len(owners)-1].below = append(owners[len(owners)-1].below, e)
		}
		for _, c := range owners {
			wanted[c] = wanted[c] || d.isWanted(e)
		}
	}
	d.collections = slices.DeleteFunc(d.collections, func(c *collection) bool { return !wanted[c] })
}

// dropUnpaired takes out the collections that have a reason to be left out, and gives that to their methods.
func (d *describer) dropUnpaired() {
	d.collections = slices.DeleteFunc(d.collections, func(c *collection) bool {
		if c.whyNot == "" {
			return false
		}
		delete(d.byItem, c.item.shape)
		for _, m := range []*method{c.create, c.get, c.list, c.update, c.remove} {
			if m != nil {
				m.whyNot = c.whyNot
			}
		}
		return true
	})
}

// collectionsAlong returns the collections whose resources a path names, outermost first.
func (d *describer) collectionsAlong(shape string) []*collection {
	var along []*collection
	for _, prefix := range parameterPrefixes(shape) {
		if c := d.byItem[prefix]; c != nil {
			along = append(along, c)
		}
	}
	return along
}

// parameterPrefixes returns a shape up to each of its parameters.
func parameterPrefixes(shape string) []string {
	var prefixes []string
	for end := 0; ; {
		i := strings.Index(shape[end:], "{}")
		if i < 0 {
			return prefixes
		}
		end += i + len("{}")
		prefixes = append(prefixes, shape[:end])
	}
}

// pair returns the collection of which an endpoint is the item, or nil if it looks like none.
func (d *describer) pair(item *endpoint) *collection {
	allShape, isItem := strings.CutSuffix(item.shape, "/{}")
	if !isItem || d.operations.isAt(item) {
		return nil
	}
	all := d.byShape[allShape]
	c := &collection{
		item: item, all: all, create: cmp.Or(all.method(http.MethodPost), creatingPut(item)),
		get: item.method(http.MethodGet), list: all.method(http.MethodGet), remove: item.method(http.MethodDelete),
	}
	c.update = item.method(http.MethodPatch, http.MethodPut, http.MethodPost)
	if c.update == c.create {
		c.update = nil
	}
	switch {
	case c.create == nil:
		c.whyNot = "nothing creates such a resource, by a POST of its collection or a PUT"
	case c.get == nil:
		c.whyNot = "no GET shows one such resource"
	case c.remove == nil:
		c.whyNot = "no DELETE removes such a resource"
	case c.create.takesOtherThanJSON():
		c.whyNot = "its create takes something other than JSON"
	default:
		c.findEnvelopes()
		c.findID()
	}
	return c
}

// creatingPut returns the PUT of an item if that seems to create it, or nil. It does if it can answer 201, or if
// the item goes by a name and not by an ID.
func creatingPut(item *endpoint) *method {
	put := item.method(http.MethodPut)
	if put == nil || strings.HasSuffix(item.shape, "{}/{}") {
		return nil
	}
	byName := !strings.HasSuffix(plain(item.parameters[len(item.parameters)-1]), "id")
	if byName || (put.Responses != nil && put.Responses.Value("201") != nil) {
		return put
	}
	return nil
}

// findEnvelopes finds the resource in the reply to a get, and in the body of a create.
func (c *collection) findEnvelopes() {
	c.resource = c.get.reply()
	c.envelope = envelopeOf(c.resource, lastWord(c.item.shape))
	if c.envelope != "" {
		c.resource = c.resource.property(c.envelope)
	}
	c.sent = c.create.request()
	if names := c.sent.names(); len(names) == 1 && c.sent.property(names[0]).is("object") && c.resource.property(names[0]) == nil && c.resource != nil {
		if names[0] == c.envelope || plain(names[0]) == plain(singular(lastWord(c.item.shape))) {
			c.requestEnvelope = names[0]
			c.sent = c.sent.property(names[0])
		}
	}
}

// envelopeOf returns the property of a reply that holds the thing itself, or "" if the reply is the thing. That is its
// only property besides links and metadata, or else one with a telling name, in a reply that has no ID of its own.
func envelopeOf(reply *schema, word string) string {
	names := slices.DeleteFunc(reply.names(), func(name string) bool { return isAnyOf(name, "links", "meta") })
	// Azure keeps a part of each resource under "properties", which may be all that is known of it.
	if len(names) == 1 && reply.property(names[0]).is("object") && names[0] != "properties" {
		return names[0]
	}
	name := reply.find(plain(singular(word)), "data", "result")
	if name != "" && reply.property(name).is("object") && reply.find("id", "uuid", "name") == "" {
		return name
	}
	return ""
}

var orBetweenNames = regexp.MustCompile(`[_-]or[_-]|Or([A-Z])`)

// findID finds the property that the path's last parameter equals or ends with, as volumeId ends with id.
func (c *collection) findID() {
	alternatives := strings.Split(orBetweenNames.ReplaceAllString(c.item.parameters[len(c.item.parameters)-1], " $1"), " ")
	if len(alternatives) > 1 {
		c.alias = c.resource.find(plain(alternatives[1]))
	}
	parameter := plain(alternatives[0])
	for _, name := range c.resource.names() {
		if p := c.resource.property(name); plain(name) != "" && strings.HasSuffix(parameter, plain(name)) && !p.is("object", "array", "boolean") && len(name) > len(c.idField) {
			c.idField = name
		}
	}
	switch fallback := c.resource.find("id", "uuid", "name", "slug", "key"); {
	case c.idField != "":
	case c.isPut():
		c.idField, c.idGuess = cmp.Or(c.resource.find("name", "key", "slug", "id"), "name"), "no property is named like the path's parameter"
	case fallback != "":
		c.idField, c.idGuess = fallback, "no property is named like the path's parameter"
	default:
		c.whyNot = "no property of what its GET shows looks like an ID"
	}
	if c.sent.is("array") {
		c.whyNot = "its create takes several resources at once"
	}
}

func (c *collection) isPut() bool { return c.create.endpoint == c.item }

// takenNames have a meaning of their own in a description's templates.
var takenNames = []string{"id", "self", "body", "resource", "operation", "origin", "secret", "value", "state", "created", "updated", "now", "ended", "kind", "name"}

// nameKinds names each collection by the last word of its path, and by as many before that as tell it from the others.
func (d *describer) nameKinds() {
	count := map[string]int{}
	for _, c := range d.collections {
		for _, name := range possibleKinds(c.item.shape) {
			count[name]++
		}
	}
	used := map[string]bool{}
	for i, c := range d.collections {
		names := possibleKinds(c.item.shape)
		unique := slices.IndexFunc(names, func(name string) bool { return count[name] == 1 })
		if unique < 0 {
			unique = len(names) - 1
		}
		c.kind = names[unique]
		if slices.Contains(takenNames, c.kind) {
			c.kind += "-item"
		}
		if used[c.kind] {
			c.kind += "-" + strconv.Itoa(i+1)
		}
		used[c.kind] = true
	}
}

var (
	notInName   = regexp.MustCompile(`[^A-Za-z0-9_-]+`)
	versionWord = regexp.MustCompile(`^(api|v\d.*)$`)
)

// asName returns a text with only the characters that the name of a kind or a scope may have.
func asName(text string) string { return strings.Trim(notInName.ReplaceAllString(text, "-"), "-") }

// possibleKinds returns ever longer names for the collection at a path, such as "config" and "instance-config".
func possibleKinds(shape string) []string {
	var names []string
	name := ""
	for _, word := range slices.Backward(strings.Split(shape, "/")) {
		if word := asName(word); word != "" && !versionWord.MatchString(word) {
			name = strings.TrimSuffix(singular(word)+"-"+name, "-")
			names = append(names, name)
		}
	}
	if names == nil {
		return []string{"item"}
	}
	return names
}

// lastWord returns the last segment of a shape that is no parameter.
func lastWord(shape string) string {
	shape = strings.TrimRight(shape, "/{}")
	return shape[strings.LastIndex(shape, "/")+1:]
}

var plural = regexp.MustCompile(`(ss|x|sh|ch|tus|ias)es$`)

func singular(word string) string {
	switch {
	case strings.HasSuffix(word, "ies"):
		return strings.TrimSuffix(word, "ies") + "y"
	case plural.MatchString(word) && !strings.HasSuffix(word, "caches"):
		return strings.TrimSuffix(word, "es")
	case strings.HasSuffix(word, "ss") || strings.HasSuffix(word, "us") || len(word) < 3:
		return word
	}
	return strings.TrimSuffix(word, "s")
}

// startsWithVersion reports whether a path starts with a parameter that names the API's version.
func startsWithVersion(e *endpoint) bool {
	return strings.HasPrefix(e.shape, "/{}/") && isAnyOf(e.parameters[0], "apiversion", "version")
}

// pathOf writes an endpoint's path for a route of own, whose resource is {id}. With a nil own, the last parameter is {id}.
func (d *describer) pathOf(e *endpoint, own *collection) string {
	prefixes := parameterPrefixes(e.shape)
	i := -1
	path := pathParameter.ReplaceAllStringFunc(e.path, func(string) string {
		i++
		switch c := d.byItem[prefixes[i]]; {
		case (c != nil && c == own) || (own == nil && i == len(prefixes)-1 && prefixes[i] == e.shape):
			return "{id}"
		case c != nil:
			return "{" + c.kind + "}"
		case i == 0 && startsWithVersion(e):
			return "*"
		}
		// A scope cannot have the name of a kind, and those rarely end in this way.
		scope := asName(e.parameters[i])
		name := plain(scope)
		mayBeKind := !strings.HasSuffix(name, "id") && !strings.HasSuffix(name, "name")
		if slices.Contains(takenNames, name) || (mayBeKind && d.hasKind(scope)) {
			scope = singular(lastWord(prefixes[i])) + "-" + scope
		}
		d.scopes[scope] = true
		return "{" + scope + "}"
	})
	if d.versioned {
		return strings.TrimPrefix(path, "/*")
	}
	return path
}

func (d *describer) hasKind(name string) bool {
	return slices.ContainsFunc(d.collections, func(c *collection) bool { return c.kind == name })
}

// route writes the route of a method, with its status unless that is the usual one, and marks the method as covered.
func (d *describer) route(m *method, own *collection, usualStatus int) string {
	if m == nil {
		return ""
	}
	d.covered[m] = true
	route := m.verb + " " + d.pathOf(m.endpoint, own)
	if status, _ := m.success(); status != 0 && usualStatus != 0 && status != usualStatus {
		route += " " + strconv.Itoa(status)
	}
	return route
}
