package rest

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/fakecloud/internal/template"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
	"github.com/soaksim/soaksim/internal/text/yamlstruct"
)

// Operations describes the objects that a caller polls to learn how a write has ended. Style and Get are required,
// and the style gives the other fields their defaults.
type Operations struct {
	Style OperationStyle `yaml:"style"`
	// Get holds the routes that show an operation, whose ID is their {id}. Replies link to the first.
	Get []string `yaml:"get"`
	// List is a route that shows the operations which its query names: ?id=1&id=2.
	List string `yaml:"list"`

	IDs          fakecloud.IDFormat `yaml:"ids"`
	Envelope     string             `yaml:"envelope"`
	ListEnvelope string             `yaml:"listEnvelope"`
	// Body is the template of an operation, and Error that of its {error} once it has failed.
	Body  string `yaml:"body,json"`
	Error string `yaml:"error,json"`
	// Running, Succeeded and Failed are the words for its {state}.
	Running   string `yaml:"running"`
	Succeeded string `yaml:"succeeded"`
	Failed    string `yaml:"failed"`
	// Lifetime is for how long an operation can be polled after its end. Zero means for ever.
	Lifetime time.Duration `yaml:"lifetime"`
}

// An OperationStyle says how the reply to a write gives its operation.
type OperationStyle string

// The styles of operations.
const (
	// AzureStyle gives the usual reply, and the operation's URL in the header Azure-AsyncOperation.
	AzureStyle OperationStyle = "azure"
	// GoogleStyle replies with the operation, which holds the resource once it is done.
	GoogleStyle OperationStyle = "google"
	// ActionStyle adds the operation to the usual reply, under its Envelope.
	ActionStyle OperationStyle = "action"
)

var (
	operationStyles = yamlstruct.Words(AzureStyle, GoogleStyle, ActionStyle)
	operationRoots  = []string{
		"id", "name", "url", "state", "done", "progress", "error", "verb", "action", "kind", "resourceID", "fullID", "resource", "response", "created", "ended",
	}
	styleDefaults = map[OperationStyle]Operations{
		AzureStyle: {
			IDs: fakecloud.UUIDs, Running: "InProgress", Succeeded: "Succeeded", Failed: "Failed",
			Body:  `{"name":"{id}","status":"{state}","startTime":"{created}","endTime":"{ended}","error":"{error}"}`,
			Error: `{"code":"InternalServerError","message":"The {verb} of {fullID} has failed."}`,
		},
		GoogleStyle: {
			Running: "RUNNING", Succeeded: "DONE", Failed: "DONE",
			Body:  `{"name":"{name}","done":"{done}","error":"{error}","response":"{response}"}`,
			Error: `{"code":13,"message":"The {verb} of {fullID} has failed."}`,
		},
		ActionStyle: {
			Running: "running", Succeeded: "success", Failed: "error", Envelope: "action", ListEnvelope: "actions",
			Body: `{"id":"{id}","command":"{verb}_{kind}","status":"{state}","progress":"{progress}","started":"{created}","finished":"{ended}",` +
				`"resources":[{"id":"{resourceID}","type":"{kind}"}],"error":"{error}"}`,
			Error: `{"code":"action_failed","message":"The {verb} of {fullID} has failed."}`,
		},
	}
)

// operations is Operations with its defaults filled in, and its templates parsed.
type operations struct {
	Operations
	body, failure template.Template
	// link is the route that replies link to.
	link *route
}

func (c *compiler) compileOperations() {
	at := place{}.field("Operations")
	given := c.api.Operations
	if given == nil {
		return
	}
	ops, usual := &operations{Operations: *given}, styleDefaults[given.Style]
	c.operations = ops
	c.requireOneOf(string(ops.Style), operationStyles, at.field("Style"), "style of operations")
	checkKeyword(c, ops.IDs, idFormats, at.field("IDs"))
	c.require(len(ops.Get) > 0, at, "the operations need a Get route")
	c.require(ops.Lifetime >= 0, at.field("Lifetime"), "the Lifetime cannot be negative")
	ops.IDs = cmp.Or(ops.IDs, usual.IDs)
	ops.Envelope, ops.ListEnvelope = cmp.Or(ops.Envelope, usual.Envelope), cmp.Or(ops.ListEnvelope, usual.ListEnvelope)
	ops.Running, ops.Succeeded, ops.Failed = cmp.Or(ops.Running, usual.Running), cmp.Or(ops.Succeeded, usual.Succeeded), cmp.Or(ops.Failed, usual.Failed)
	roots := slices.Concat(operationRoots, c.api.Scopes)
	ops.body = c.parseTemplate(cmp.Or(ops.Body, usual.Body), roots, at.field("Body"), "the operations' Body")
	withoutItself := slices.DeleteFunc(slices.Clone(roots), func(root string) bool { return root == "error" })
	ops.failure = c.parseTemplate(cmp.Or(ops.Error, usual.Error), withoutItself, at.field("Error"), "the operations' Error")
	for i, text := range ops.Get {
		r := &route{task: taskPoll, verb: Get, at: at.field("Get").item(i)}
		c.addRoute(r, text)
		ops.link = cmp.Or(ops.link, r)
	}
	if ops.List != "" {
		c.addRoute(&route{task: taskListOperations, verb: List, at: at.field("List")}, ops.List)
	}
}

func (c *compiler) checkPolled(col *collection, at place) {
	for _, verb := range col.Polled {
		c.requireOneOf(string(verb), yamlstruct.Words(Create, Update, Delete), at.field("Polled"), "write called")
		if !c.require(c.operations != nil, at.field("Polled"), "Polled needs the API's Operations") {
			return
		}
		hasRoom := c.operations.Style != ActionStyle || verb == Delete || col.Envelope != "" || col.Replies[verb] != ""
		c.require(hasRoom, at.field("Polled"), "the reply to %s has no room for its operation: give an Envelope, or one of Replies with {operation}", verb)
	}
}

// isPolled reports whether the request, as a write of this sort, returns an operation.
func (c *call) isPolled(verb Verb) bool {
	if c.action != nil && (c.task == taskAction || c.task == taskHandler || c.action.Polled) {
		return c.action.Polled
	}
	if c.task == taskRecover {
		verb = Create
	}
	return slices.Contains(c.collection.Polled, verb)
}

// startOperation returns the operation of the request's write. It remembers where that was sent, so that a poll
// elsewhere does not find it.
func (c *call) startOperation(tx transaction.Tx, r fakecloud.Resource) transaction.Operation {
	labels := maps.Clone(c.values)
	labels[r.Kind] = c.table.collections[r.Kind].shortID(r.ID)
	return tx.StartOperation(c.table.operations.IDs, c.table.operations.Lifetime, labels)
}

// findOperation returns the operation of this ID, as polls see it at the request's path.
func (c *call) findOperation(tx transaction.Tx, id string) (transaction.Operation, bool) {
	op, found := tx.PollOperation(id)
	for _, name := range c.placeholders() {
		if began, given := op.Labels[name]; given && began != c.values[name] {
			found = false
		}
	}
	return op, found
}

func (c *call) poll(tx transaction.Tx) (*http.Response, error) {
	op, found := c.findOperation(tx, c.values["id"])
	if !found {
		return nil, notFound(fakecloud.Key{Kind: "operation", ID: c.values["id"]})
	}
	shown, err := c.renderOperation(op)
	return jsonResponse(cmp.Or(c.status, http.StatusOK), c.wrap(c.table.operations.Envelope, shown)), err
}

// readOperationIDs takes from the request which operations to list. They come in one page, whatever it asks for.
func (c *call) readOperationIDs() error {
	if p := c.table.api.Paging; p != nil {
		c.takeParam(p.Param)
		c.takeParam(p.SizeParam)
	}
	if len(c.takeParam("id")) == 0 {
		return c.refuse("a list of operations is modelled only where its query names them, as in ?id=1&id=2")
	}
	return nil
}

func (c *call) listOperations(tx transaction.Tx) (*http.Response, error) {
	items := []any{}
	for _, id := range c.query["id"] {
		if op, found := c.findOperation(tx, id); found {
			shown, err := c.renderOperation(op)
			if err != nil {
				return nil, err
			}
			items = append(items, shown)
		}
	}
	return jsonResponse(cmp.Or(c.status, http.StatusOK), c.wrap(c.table.operations.ListEnvelope, items)), nil
}

// operationPath returns the path at which an operation is polled.
func (c *call) operationPath(op transaction.Operation) string {
	return c.table.operations.link.path(func(name string) any {
		if name == "id" {
			return op.ID
		}
		return op.Labels[name]
	})
}

// renderOperation returns an operation as it appears in a response.
func (c *call) renderOperation(op transaction.Operation) (any, error) {
	ops, col := c.table.operations, c.table.collections[op.Resource.Kind]
	resource, err := col.render(op.Resource, op.Op == history.CloudCreate)
	if err != nil {
		return nil, err
	}
	path := c.operationPath(op)
	values := jsonvalue.Object{
		"name": strings.TrimPrefix(strings.TrimPrefix(path, c.table.api.BasePath), "/"), "url": c.origin() + path,
		"state": ops.Running, "done": op.Done, "progress": number(0), "verb": strings.TrimPrefix(string(op.Op), "cloud."), "action": op.Action,
		"kind": col.Kind, "resourceID": col.shownID(op.Resource.ID), "fullID": op.Resource.ID, "resource": resource,
	}
	lookup := template.WithValues(values, func(name string) any {
		switch root, part, _ := strings.Cut(name, "."); {
		case name == "id" && ops.IDs == fakecloud.IntegerIDs:
			return json.Number(op.ID)
		case root == "id":
			return op.ID
		case root == "created":
			return formatTime(op.Began, part)
		case root == "ended" && op.Done:
			return formatTime(op.Ended, part)
		case c.table.isScope(name):
			return op.Labels[name]
		}
		return nil
	})
	switch {
	case op.Failed:
		values["state"], values["progress"] = ops.Failed, number(100)
		values["error"] = ops.failure.Fill(lookup)
	case op.Done:
		values["state"], values["progress"] = ops.Succeeded, number(100)
		values["response"] = col.typedResponse(op, resource)
	}
	shown := ops.body.Fill(lookup)
	if o, isObject := shown.(jsonvalue.Object); isObject && ops.Style != ActionStyle {
		// Google and Azure leave out what an operation does not have yet.
		maps.DeleteFunc(o, func(_ string, value any) bool { return value == nil })
	}
	return shown, nil
}

// typedResponse returns the result of an operation as Google's APIs give it, with the name of its type.
func (c *collection) typedResponse(op transaction.Operation, resource jsonvalue.Object) jsonvalue.Object {
	if op.Op == history.CloudDelete {
		return jsonvalue.Object{"@type": "type.googleapis.com/google.protobuf.Empty"}
	}
	typed := maps.Clone(resource)
	if c.TypeURL != "" {
		typed["@type"] = c.TypeURL
	}
	return typed
}
