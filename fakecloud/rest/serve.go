package rest

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/filter"
	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
)

// A call is a request, the route that it matched, and what has been read from it.
type call struct {
	*route
	address
	table   *table
	request *http.Request
	// values holds those of the path's placeholders.
	values map[string]string

	query   url.Values
	rawBody []byte
	// body is the decoded body, and fields the resource in it, without its envelope.
	body      any
	fields    jsonvalue.Object
	token     string
	uncovered uncovered

	// These are for a list.
	filters []filter.Test
	tags    map[string]string
	page    pageRequest
}

// Serve implements fakecloud.API.
func (t *table) Serve(cloud fakecloud.Cloud, r *http.Request) (*http.Response, error) {
	matched, values := t.findRoute(r)
	if matched == nil {
		return nil, unsupported("%s %s: the API's description has no such route", r.Method, r.URL.Path)
	}
	// The call goes on if the caller gives up, and the caller may then reuse its request.
	ctx := fakecloud.WithAction(r.Context(), matched.name)
	c := &call{route: matched, table: t, request: r.Clone(ctx), values: values}
	response, err := c.serve(ctx, cloud)
	if e, ok := errors.AsType[*fakecloud.Error](err); ok && e.Code != fakecloud.Unsupported {
		return t.errorResponse(e), nil
	}
	return response, err
}

// serve reads the request, and carries it out on the cloud.
func (c *call) serve(ctx context.Context, cloud fakecloud.Cloud) (*http.Response, error) {
	if err := c.readRequest(); err != nil {
		return nil, err
	}
	c.address = c.locate(nil)
	if !c.table.strict {
		return c.carryOut(separateCalls{ctx: ctx, cloud: cloud})
	}
	runner, isOurs := cloud.(transaction.Runner)
	if !isOurs {
		return nil, unsupported("a strict description needs the cloud that soaksim gives it, and not a wrapper of that: use a handler instead")
	}
	var response *http.Response
	err := runner.Transact(ctx, c.intent(), func(tx transaction.Tx) (err error) {
		response, err = c.carryOut(tx)
		return err
	})
	if err != nil {
		return nil, err
	}
	return response, nil
}

// intent says what the request is for, as the history will record it.
func (c *call) intent() transaction.Intent {
	op := history.Op("cloud." + c.verb)
	intent := transaction.Intent{Op: op, Key: c.key, Token: c.token}
	switch c.task {
	case taskPoll:
		intent.Key.ID = c.values["id"]
		return intent
	case taskCreate, taskPut:
		intent.Name = c.newName()
	case taskRecover:
		intent.Name = c.key.ID
	}
	intent.Resolve = func(tx transaction.Tx) (history.Op, fakecloud.Key) {
		c.address = c.locate(tx)
		if c.task == taskPut && c.findsResource(tx) {
			return history.CloudUpdate, c.key
		}
		return op, c.key
	}
	return intent
}

func (c *call) carryOut(tx transaction.Tx) (*http.Response, error) {
	switch c.task {
	case taskCreate:
		return c.create(tx)
	case taskGet:
		return c.get(tx)
	case taskList:
		return c.list(tx)
	case taskUpdate:
		return c.update(tx)
	case taskDelete:
		return c.delete(tx)
	case taskPut:
		return c.put(tx)
	case taskPurge:
		return c.purge(tx)
	case taskRecover:
		return c.recoverDeleted(tx)
	case taskAction:
		return c.act(tx)
	case taskHandler:
		return c.handle(tx)
	case taskPoll:
		return c.poll(tx)
	case taskListOperations:
		return c.listOperations(tx)
	default:
		return c.fixedResponse(tx)
	}
}
