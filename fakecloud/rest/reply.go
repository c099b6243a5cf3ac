package rest

import (
	"cmp"
	"net/http"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/fakecloud/internal/template"
	"github.com/soaksim/soaksim/internal/cloud/httpapi"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
)

const contentType = "application/json"

// reply answers a request that has done this to a resource. A status of 0 stands for the default.
func (c *call) reply(tx transaction.Tx, verb Verb, r fakecloud.Resource, status int) (*http.Response, error) {
	if !c.table.strict && verb == Delete {
		return jsonResponse(cmp.Or(status, http.StatusNoContent), jsonvalue.Object{}), nil
	}
	col := cmp.Or(c.table.collections[r.Kind], c.collection)
	shown, err := col.render(r, verb == Create)
	if err != nil {
		return nil, err
	}
	body, usualStatus := c.wrap(col.Envelope, shown), http.StatusOK
	if verb == Delete {
		body, usualStatus = jsonvalue.Object{}, http.StatusNoContent
	}
	if !c.table.strict {
		return jsonResponse(cmp.Or(status, usualStatus), body), nil
	}

	header := http.Header{}
	values := jsonvalue.Object{"resource": shown, "body": c.body, "origin": c.origin()}
	if c.isPolled(verb) {
		op := c.startOperation(tx, r)
		if op.ID == "" {
			return nil, unsupported("%s is polled, but has written nothing", c.name)
		}
		values["operation"], err = c.renderOperation(op)
		if err != nil {
			return nil, err
		}
		body, usualStatus = c.addOperation(body, usualStatus, values["operation"], verb)
		if c.table.operations.Style == AzureStyle {
			header.Set("Azure-AsyncOperation", c.origin()+c.operationPath(op))
		}
	}
	own := col.replies[verb]
	if c.action != nil && (c.action.reply.Given() || c.task == taskAction) {
		own = c.action.reply
	}
	stored, _ := col.storedFields(r) // render has read these already.
	lookup := withSecrets(tx, template.WithValues(values, col.valuesOf(r, stored)))
	if own.Given() {
		body, usualStatus = own.Fill(lookup), http.StatusOK
	}
	if verb == Create && col.Location != "" {
		header.Set("Location", template.FillText(col.Location, lookup))
	}
	response := jsonResponse(cmp.Or(status, usualStatus), body)
	for name, value := range header {
		response.Header[name] = value
	}
	return response, nil
}

// addOperation returns the usual body and status of a reply to a write that is polled, given those of one that is not.
func (c *call) addOperation(body any, status int, operation any, verb Verb) (any, int) {
	ops := c.table.operations
	switch {
	case ops.Style == AzureStyle && verb == Delete:
		return nil, http.StatusAccepted
	case ops.Style == AzureStyle:
		return body, status
	case ops.Style == ActionStyle && c.task != taskAction && c.task != taskHandler:
		body.(jsonvalue.Object)[ops.Envelope] = operation
		return body, http.StatusOK
	}
	return c.wrap(ops.Envelope, operation), http.StatusOK
}

// wrap returns a value under the key envelope, unless that is empty.
func (c *call) wrap(envelope string, value any) any {
	wrapped := jsonvalue.Object{}
	switch {
	case envelope == "":
		return value
	case c.table.strict:
		jsonvalue.Set(wrapped, envelope, value)
	default:
		wrapped[envelope] = value
	}
	return wrapped
}

// jsonResponse returns a response with a JSON body, or with none for nil.
func jsonResponse(status int, body any) *http.Response {
	if status == http.StatusNoContent || body == nil {
		return httpapi.Response(status, contentType, nil)
	}
	return httpapi.Response(status, contentType, []byte(jsonvalue.Encode(body)))
}
