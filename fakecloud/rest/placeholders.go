package rest

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/fakecloud/internal/template"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
	"github.com/soaksim/soaksim/internal/text/yamlstruct"
)

// A placeholder's name is a root, and may go on with a dot and a part, as in {created.unix} or {body.size}.
var (
	// timeRoots are the placeholders that hold a time, and timeParts the other forms of one.
	timeRoots = []string{"created", "updated", "now", "ended"}
	timeParts = []string{"local", "date", "unix", "millis"}
	// objectRoots hold an object, so any path can be their part. So do the kinds of parents.
	objectRoots = []string{"self", "body", "resource", "operation"}
	// resourceRoots are those that every template about a resource has, besides its parents and the scopes.
	resourceRoots = []string{"id", "fullID", "state", "created", "updated", "now", "self"}
	// reservedNames have a meaning of their own in templates, so no scope can have one.
	reservedNames = slices.Concat(resourceRoots, []string{"body", "resource", "operation", "origin", "secret", "value"})
)

// parseTemplate parses a template whose placeholders may have these roots. what names it in a message.
func (c *compiler) parseTemplate(text string, roots []string, at place, what string) template.Template {
	t, ok := template.Parse(text)
	if c.require(ok, at, "%s is not JSON (a string needs its quotes): %s", what, text) && c.strict {
		c.checkPlaceholders(t, roots, at)
	}
	return t
}

func (c *compiler) checkPlaceholders(t template.Template, roots []string, at place) {
	for _, name := range t.Names() {
		root, part, hasPart := strings.Cut(name, ".")
		switch {
		case !c.requireOneOf(root, roots, at, "placeholder") || !hasPart:
		case slices.Contains(timeRoots, root):
			c.requireOneOf(part, timeParts, at, "form of a time")
		case root == "id":
			c.requireOneOf(name, []string{"id.text"}, at, "placeholder")
		default:
			c.require(slices.Contains(objectRoots, root) || c.collections[root] != nil, at, "%s: {%s} has no parts, such as %q", at.key, root, part)
		}
	}
}

// roots returns the roots of the placeholders in a template about one of the collection's resources, and those given.
func (c *collection) roots(others ...string) []string {
	return slices.Concat(resourceRoots, c.parents, c.table.api.Scopes, others)
}

// parseResourceTemplate is parseTemplate for a template about one of a collection's resources. It also has the
// collection keep the values that the template will need.
func (c *compiler) parseResourceTemplate(col *collection, text string, otherRoots []string, at place, what string) template.Template {
	t := c.parseTemplate(text, col.roots(otherRoots...), at, what)
	if c.strict {
		col.capture(t)
	}
	return t
}

func (c *collection) capture(t template.Template) {
	for _, name := range t.Names() {
		root, _, hasPart := strings.Cut(name, ".")
		if root == "created" || root == "updated" {
			name = root
		} else if !hasPart || !slices.Contains(c.parents, root) || slices.Contains(reservedNames, root) {
			continue
		}
		if !slices.Contains(c.captured, name) {
			c.captured = append(c.captured, name)
		}
	}
}

// parseFields parses a map of templates about a collection's resources, in the order of its keys.
func (c *compiler) parseFields(col *collection, texts map[string]string, at place, what string, otherRoots ...string) []field {
	var fields []field
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		name := what + " " + strconv.Quote(path)
		c.require(texts[path] != "", at.entry(path), "%s is not JSON (a string needs its quotes): ", name)
		fields = append(fields, field{path: path, Template: c.parseResourceTemplate(col, texts[path], otherRoots, at.entry(path), name)})
	}
	return fields
}

// compileFields parses the templates of a collection.
func (c *compiler) compileFields(col *collection, at place) {
	col.serverFields = c.parseFields(col, col.ServerFields, at.field("ServerFields"), "the server field")
	col.defaults = c.parseFields(col, col.Defaults, at.field("Defaults"), "the default of", "secret")
	col.shownAs = c.parseFields(col, col.ShownAs, at.field("ShownAs"), "what is shown for", "value")
	if col.SoftDelete != nil {
		col.tombstoneFields = c.parseFields(col, col.SoftDelete.Fields, at.field("SoftDelete").field("Fields"), "the tombstone's field")
	}
	col.replies = map[Verb]template.Template{}
	for _, verb := range slices.Sorted(maps.Keys(col.Replies)) {
		replyAt := at.field("Replies").entry(string(verb))
		c.requireOneOf(string(verb), yamlstruct.Words(Create, Get, Update, Delete), replyAt, "reply to")
		col.replies[verb] = c.parseResourceTemplate(col, col.Replies[verb], replyRoots(slices.Contains(col.Polled, verb)), replyAt, "the reply to "+string(verb))
	}
	c.checkPlaceholders(template.OfText(col.Location), col.roots("origin"), at.field("Location"))
	col.capture(template.OfText(col.Location))
}

// replyRoots returns the roots that the template of a reply has besides those of its resource.
func replyRoots(polled bool) []string {
	roots := []string{"resource", "body", "origin", "secret"}
	if polled {
		return append(roots, "operation")
	}
	return roots
}

// valuesOf returns the values of the placeholders about a resource. stored holds its callers' fields.
func (c *collection) valuesOf(r fakecloud.Resource, stored jsonvalue.Object) template.Lookup {
	return func(name string) any {
		root, part, _ := strings.Cut(name, ".")
		switch {
		case name == "id":
			return c.shownID(r.ID)
		case name == "id.text":
			return c.shortID(r.ID)
		case name == "fullID":
			return r.ID
		case name == "state":
			return c.stateWord(r.State)
		case root == "self":
			return jsonvalue.Part(stored, part)
		case root == "now":
			return formatTime(time.Now(), part)
		case root == "created" || root == "updated":
			// A resource that was there from the start has no such field, and so dates from 1970.
			nanoseconds, _ := strconv.ParseInt(r.Fields[hiddenField(root)], 10, 64)
			return formatTime(time.Unix(0, nanoseconds), part)
		case parentID(r, name) != "":
			return c.table.collections[name].shownID(parentID(r, name))
		}
		return c.hiddenValue(r, name)
	}
}

// hiddenValue returns what a resource keeps of a scope or of a parent's field, or nil.
func (c *collection) hiddenValue(r fakecloud.Resource, name string) any {
	if value := c.partOfFullID(r.ID, name); value != "" {
		return value
	}
	value, _ := jsonvalue.Decode(r.Fields[hiddenField(name)])
	return value
}

// formatTime writes a time in one of timeParts, or else as RFC 3339.
func formatTime(t time.Time, form string) any {
	switch form {
	case "local":
		return t.UTC().Format("2006-01-02T15:04:05")
	case "date":
		return t.UTC().Format(time.DateOnly)
	case "unix":
		return number(t.Unix())
	case "millis":
		return number(t.UnixMilli())
	}
	return t.UTC().Format(time.RFC3339)
}

func number[T int | int64](n T) json.Number { return json.Number(strconv.FormatInt(int64(n), 10)) }

// withSecrets returns a lookup in which each {secret} is a new random text.
func withSecrets(tx transaction.Tx, next template.Lookup) template.Lookup {
	return func(name string) any {
		if name == "secret" {
			return tx.Secret()
		}
		return next(name)
	}
}

// currentTime is the lookup that knows only {now}.
func currentTime(name string) any {
	if root, part, _ := strings.Cut(name, "."); root == "now" {
		return formatTime(time.Now(), part)
	}
	return nil
}
