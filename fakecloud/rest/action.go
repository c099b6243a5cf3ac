package rest

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/fakecloud/internal/template"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
)

// An Action is a route besides the usual five. It is one call to the cloud, and takes effect at once or not at all.
// With nothing but a Route, it reads the resource by GET, and by any other method is an update that changes nothing.
type Action struct {
	Route string `yaml:"route"`

	// Sets, Adds and Removes change the resource. Each holds templates by field: the field's new value, an item to
	// append to it, or an item to take out of it. They can change what no update can. In Sets, a field's name may
	// hold placeholders too, as "labels.{body.key}" does.
	Sets    map[string]string `yaml:"sets,json"`
	Adds    map[string]string `yaml:"adds,json"`
	Removes map[string]string `yaml:"removes,json"`
	// Replaces deletes the resource, and makes one with a new ID and new secrets in its place, as the rotation of
	// a key does. That has the old one's fields, as the three above change them.
	Replaces bool `yaml:"replaces"`
	// Field makes the route a sub-resource that stands for this field. GET shows it, DELETE removes it,
	// PATCH merges the body into it, and any other method sets it to the body.
	Field string `yaml:"field"`
	// Handler names the one of API.Handlers that answers.
	Handler string `yaml:"handler"`
	// Does makes the route a further one for this verb. With a Handler, it only says how the history records the
	// call, which is otherwise as a get for GET and else as an update.
	Does Verb `yaml:"does"`

	// Reply is a template that takes the place of the usual reply, which shows the resource.
	Reply string `yaml:"reply,json"`
	// Polled makes the action return one of the API's Operations.
	Polled bool `yaml:"polled"`
	// IgnoredParams are query parameters and fields of the body that a request may have, and no template uses.
	IgnoredParams []string `yaml:"ignoredParams"`
}

// An action is an Action with its templates parsed.
type action struct {
	Action
	sets, adds, removes []field
	reply               template.Template
	handler             Handler
}

// compileAction adds the route of an action, and returns it unless it is at fault. col is nil for one of the API's own Routes.
func (c *compiler) compileAction(col *collection, given Action, at place) *route {
	a := &action{Action: given, handler: c.api.Handlers[given.Handler]}
	r := &route{action: a, collection: col, at: at.field("Route")}
	r.task, r.verb = given.taskAndVerb(col)
	if col != nil && col.SoftDelete != nil && col.SoftDelete.Visible {
		r.show = transaction.ExistingAndSoftDeleted
	}
	c.checkAction(r, at)
	if col == nil || !strings.Contains(given.Route, "{id}") && r.task != taskCreate {
		roots := slices.Concat([]string{"body", "origin", "secret", "now", "id"}, c.api.Scopes, slices.Collect(maps.Keys(c.collections)))
		a.reply = c.parseTemplate(given.Reply, roots, at.field("Reply"), "the Reply")
	} else {
		a.reply = c.parseResourceTemplate(col, given.Reply, replyRoots(given.Polled), at.field("Reply"), "the Reply")
		a.sets = c.parseFields(col, given.Sets, at.field("Sets"), "what is set in", "body", "secret")
		for _, f := range a.sets {
			c.checkPlaceholders(template.OfText(f.path), col.roots("body"), at.field("Sets").entry(f.path))
		}
		a.adds = c.parseFields(col, given.Adds, at.field("Adds"), "what is added to", "body", "secret")
		a.removes = c.parseFields(col, given.Removes, at.field("Removes"), "what is removed from", "body")
	}
	if !c.addRoute(r, given.Route) {
		return nil
	}
	return r
}

func (a Action) changesFields() bool { return len(a.Sets)+len(a.Adds)+len(a.Removes) > 0 || a.Replaces }

func (a Action) taskAndVerb(col *collection) (task, Verb) {
	verb := Update
	if method, _, _ := strings.Cut(strings.ToUpper(strings.TrimSpace(a.Route)), " "); method == http.MethodGet || method == http.MethodHead {
		verb = Get
	}
	switch {
	case a.Handler != "":
		return taskHandler, cmp.Or(a.Does, verb)
	case col == nil:
		return taskFixed, Get
	case a.Does != "":
		return verbTasks[a.Does], a.Does
	case a.Replaces:
		return taskAction, Create
	}
	return taskAction, verb
}

func (c *compiler) checkAction(r *route, at place) {
	a := r.action
	checkKeyword(c, a.Does, verbs, at.field("Does"))
	if a.Handler != "" && a.handler == nil && !c.handlersComeLater {
		c.require(false, at.field("Handler"), "the handler %q is not among the API's Handlers, which only a Go program can give", a.Handler)
	}
	ways := countGiven(a.Field, cmp.Or(a.Handler, string(a.Does)))
	c.require(ways == 0 || (ways == 1 && !a.changesFields()), at, "an action may have a Field, or a Handler or Does, or else Sets, Adds, Removes and Replaces")
	c.require(!a.changesFields() || r.verb != Get, at, "only an action of a collection, by another method than GET, can change a resource")
	c.require(!a.Replaces || r.collection == nil || !r.collection.callerChoosesIDs(), at.field("Replaces"), "Replaces needs IDs that the cloud chooses")
	c.require(!a.Polled || (c.operations != nil && r.collection != nil && r.verb != Get && r.verb != List), at.field("Polled"),
		"Polled needs the API's Operations, and an action that writes to a collection")
	c.require(r.task != taskFixed || (a.Reply != "" && a.Field == "" && a.Does == ""), at, "a route that belongs to no collection needs a Reply or a Handler, and takes no Field")
	c.require(r.task != taskList || a.Reply == "", at.field("Reply"), "a list takes no Reply")
}

// takeUsedFields marks as covered the fields of the body that an action uses.
func (c *call) takeUsedFields() {
	a := c.action
	usesAll := a.handler != nil || c.task == taskFixed || (a.Field != "" && c.verb == Update && c.method != http.MethodDelete)
	for _, f := range slices.Concat(a.sets, a.adds, a.removes, []field{{Template: a.reply}}) {
		for _, name := range slices.Concat(f.Names(), template.OfText(f.path).Names()) {
			usesAll = usesAll || name == "body"
			if path, isField := strings.CutPrefix(name, "body."); isField {
				c.takeField(path)
			}
		}
	}
	if usesAll {
		c.uncovered.body = nil
	}
}

// act carries out an action on the resource that the path names.
func (c *call) act(tx transaction.Tx) (*http.Response, error) {
	var r fakecloud.Resource
	var err error
	apply := func(r fakecloud.Resource, o jsonvalue.Object) (jsonvalue.Object, error) {
		return c.applyAction(tx, r, o)
	}
	switch {
	case c.verb == Get:
		r, err = c.read(tx)
	case c.action.Replaces:
		r, err = c.replace(tx, apply)
	case c.action.Polled:
		r, err = tx.UpdateSlowly(c.key, c.change(tx, apply))
	default:
		r, err = tx.Update(c.key, c.change(tx, apply))
	}
	if err != nil {
		return nil, err
	}
	if c.action.Field != "" && !c.action.reply.Given() && !c.action.Polled {
		return c.fieldResponse(r)
	}
	return c.reply(tx, c.verb, r, c.status)
}

// applyAction changes the fields of a resource as the action says.
func (c *call) applyAction(tx transaction.Tx, r fakecloud.Resource, o jsonvalue.Object) (jsonvalue.Object, error) {
	a := c.action
	values := withSecrets(tx, template.WithValues(jsonvalue.Object{"body": c.body}, c.collection.valuesOf(r, jsonvalue.Clone(o).(jsonvalue.Object))))
	for _, f := range a.sets {
		// A value that the request has left out leaves its field alone.
		if value := f.Fill(values); value != nil || f.IsNull() {
			jsonvalue.SetOrDelete(o, template.FillText(f.path, values), value)
		}
	}
	for _, f := range a.adds {
		jsonvalue.Set(o, f.path, append(jsonvalue.Items(jsonvalue.Get(o, f.path)), jsonvalue.Items(f.Fill(values))...))
	}
	for _, f := range a.removes {
		unwanted := jsonvalue.Items(f.Fill(values))
		kept := slices.DeleteFunc(jsonvalue.Items(jsonvalue.Get(o, f.path)), func(item any) bool {
			return slices.ContainsFunc(unwanted, func(pattern any) bool { return isLike(item, pattern) })
		})
		jsonvalue.Set(o, f.path, append([]any{}, kept...))
	}
	if a.Field != "" {
		if err := c.writeField(o); err != nil {
			return nil, err
		}
	}
	c.collection.normalize(o)
	return o, nil
}

// isLike reports whether an item equals a pattern or, if that is an object, has all of its fields.
func isLike(item, pattern any) bool {
	wanted, isObject := pattern.(jsonvalue.Object)
	if !isObject {
		return jsonvalue.Text(item) == jsonvalue.Text(pattern)
	}
	paths := jsonvalue.Paths(wanted)
	return len(paths) > 0 && !slices.ContainsFunc(paths, func(path string) bool { return !isLike(jsonvalue.Part(item, path), jsonvalue.Get(wanted, path)) })
}

// writeField applies a request for a sub-resource to the field that this stands for.
func (c *call) writeField(o jsonvalue.Object) error {
	path := c.action.Field
	old, value := jsonvalue.Get(o, path), jsonvalue.Clone(c.body)
	oldObject, wasObject := old.(jsonvalue.Object)
	patch, isObject := value.(jsonvalue.Object)
	switch {
	case c.method == http.MethodDelete && old == nil:
		return notFound(fakecloud.Key{Kind: path + " of " + c.key.Kind, ID: c.key.ID})
	case c.method == http.MethodDelete:
		value = nil
	case c.method == http.MethodPatch && wasObject && isObject:
		merged, err := jsonvalue.MergePatch(oldObject, patch)
		if err != nil {
			return err
		}
		value = merged
	}
	jsonvalue.SetOrDelete(o, path, value)
	return nil
}

// fieldResponse shows a sub-resource. The field may be one that the resource itself does not show.
func (c *call) fieldResponse(r fakecloud.Resource) (*http.Response, error) {
	if c.method == http.MethodDelete {
		return jsonResponse(cmp.Or(c.status, http.StatusNoContent), jsonvalue.Object{}), nil
	}
	shown, err := c.collection.render(r, false)
	if err != nil {
		return nil, err
	}
	path := c.action.Field
	if slices.Contains(c.collection.WriteOnly, path) {
		shown, _ = c.collection.storedFields(r) // render has read these already.
	}
	value := jsonvalue.Get(shown, path)
	if value == nil && c.verb == Get {
		return nil, notFound(fakecloud.Key{Kind: path + " of " + c.key.Kind, ID: c.key.ID})
	}
	return jsonResponse(cmp.Or(c.status, http.StatusOK), value), nil
}

// replace puts a new resource in the place of the one that the path names.
func (c *call) replace(tx transaction.Tx, apply edit) (fakecloud.Resource, error) {
	col := c.collection
	draft, found := tx.Find(c.key)
	if !found {
		return draft, notFound(c.key)
	}
	err := c.change(tx, func(r fakecloud.Resource, o jsonvalue.Object) (jsonvalue.Object, error) {
		for _, path := range col.SecretFields {
			jsonvalue.Delete(o, path)
		}
		return apply(r, o)
	})(&draft)
	if err != nil {
		return draft, err
	}
	request := fakecloud.CreateRequest{Kind: col.Kind, Name: draft.Name, Fields: draft.Fields, Tags: draft.Tags, Parents: draft.Parents}
	return tx.Replace(c.key, request, func(r *fakecloud.Resource) { col.completeNew(tx, r) })
}
