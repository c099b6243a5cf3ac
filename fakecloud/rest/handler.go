package rest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/fakecloud/internal/template"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
)

// A Handler answers a request that no description can. It runs inside one call to the cloud, and must not block.
//
// A reply that is a fakecloud.Resource is shown as its collection shows them, and any other is written as JSON.
// With nil the action's Reply is given, or else nothing. A *fakecloud.Error becomes the API's error of that
// code, and any other error is one of the code Rejected.
type Handler func(cloud fakecloud.Tx, r Request) (reply any, err error)

// A Request is what a Handler gets. Its PathValue method knows the placeholders of the route.
type Request struct {
	*http.Request
	// Key is the resource that the path names, and Parents those before it, with any aliases looked up.
	Key     fakecloud.Key
	Parents []fakecloud.Key
}

// handle has the action's handler answer.
func (c *call) handle(tx transaction.Tx) (*http.Response, error) {
	request := c.request
	request.Body = io.NopCloser(bytes.NewReader(c.rawBody))
	for name, value := range c.values {
		request.SetPathValue(name, value)
	}
	reply, err := c.action.handler(completingTx{Tx: tx, table: c.table}, Request{Request: request, Key: c.key, Parents: c.parents})
	if err != nil && fakecloud.CodeOf(err) == "" {
		return nil, rejected("%v", err)
	} else if err != nil {
		return nil, err
	}
	r, isResource := reply.(fakecloud.Resource)
	if isResource && c.table.collections[r.Kind] != nil {
		return c.reply(tx, c.verb, r, c.status)
	}
	switch {
	case c.action.Polled:
		return nil, unsupported("the handler of %s is polled, so it must return the resource that it has written to", c.name)
	case reply == nil && c.action.reply.Given():
		return c.fixedResponse(tx)
	case reply == nil:
		return jsonResponse(cmp.Or(c.status, http.StatusNoContent), nil), nil
	}
	text, err := json.Marshal(reply)
	if err != nil {
		return nil, unsupported("the reply of the handler of %s is not JSON: %v", c.name, err)
	}
	return jsonResponse(cmp.Or(c.status, http.StatusOK), json.RawMessage(text)), nil
}

// fixedResponse fills in a Reply that shows no resource.
func (c *call) fixedResponse(tx transaction.Tx) (*http.Response, error) {
	values := jsonvalue.Object{"body": c.body, "origin": c.origin()}
	for name, value := range c.values {
		values[name] = value
	}
	body := c.action.reply.Fill(withSecrets(tx, template.WithValues(values, currentTime)))
	return jsonResponse(cmp.Or(c.status, http.StatusOK), body), nil
}

// A completingTx gives the resources that a handler creates what the server adds to any other.
type completingTx struct {
	transaction.Tx
	table *table
}

func (t completingTx) Create(r fakecloud.CreateRequest) (fakecloud.Resource, error) {
	return t.CreateWith(r, func(made *fakecloud.Resource) {
		if col := t.table.collections[r.Kind]; col != nil {
			col.completeNew(t.Tx, made)
		}
	})
}
