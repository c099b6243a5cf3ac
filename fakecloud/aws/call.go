package aws

import (
	"cmp"
	"context"
	"net/http"
	"sync/atomic"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/fakecloud/internal/template"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
)

// A call is one request, and what has been read from it.
type call struct {
	service Service
	request *http.Request
	region  string

	action *action
	// params are those of the body, the path and the query.
	params jsonvalue.Object
	// key names the resource. It has no ID for a list, or for a create whose ID the cloud draws.
	key   fakecloud.Key
	token string
	// foundInvalid is set once the request itself has been found at fault. A fault's rejection has the same code.
	foundInvalid atomic.Bool
}

func (s Service) serve(cloud fakecloud.Cloud, r *http.Request, region string) (*http.Response, error) {
	// The call goes on if the caller gives up, and the caller may then reuse its request.
	c := &call{service: s, request: r.Clone(r.Context()), region: region}
	if err := c.readRequest(); err != nil {
		return nil, err
	}
	if err := c.locate(); err != nil {
		c.foundInvalid.Store(true)
		return c.failure(err)
	}
	response, err := c.transact(fakecloud.WithAction(r.Context(), c.action.name), cloud)
	if err != nil {
		return c.failure(err)
	}
	return response, nil
}

func (c *call) transact(ctx context.Context, cloud fakecloud.Cloud) (*http.Response, error) {
	runner, isOurs := cloud.(transaction.Runner)
	if !isOurs {
		return nil, c.refuse("an aws.API needs the cloud that soaksim gives it, and not a wrapper of that: use a handler instead")
	}
	var response *http.Response
	err := runner.Transact(ctx, c.intent(), func(tx transaction.Tx) (err error) {
		response, err = c.carryOut(tx)
		c.foundInvalid.Store(fakecloud.CodeOf(err) == fakecloud.Rejected)
		return err
	})
	if err != nil {
		return nil, err
	}
	return response, nil
}

var ops = map[verb]history.Op{create: history.CloudCreate, restore: history.CloudCreate, get: history.CloudGet, list: history.CloudList, remove: history.CloudDelete}

// intent says what the request is for, as the history will record it.
func (c *call) intent() transaction.Intent {
	a, asked := c.action, c.key
	op := cmp.Or(ops[a.Does], history.CloudUpdate)
	intent := transaction.Intent{Op: op, Key: asked, Token: c.token, Name: asked.ID}
	if a.Does == create {
		intent.Name = cmp.Or(asked.ID, jsonvalue.Text(jsonvalue.Get(c.givenFields(), a.resource.Unique)))
	}
	intent.Resolve = func(tx transaction.Tx) (history.Op, fakecloud.Key) {
		if asked.ID != "" && a.Does != create && a.IDParam != "" {
			c.key = c.resolve(tx, asked.ID)
		}
		if _, exists := tx.Peek(c.key); exists && (a.Does == restore || (a.Does == create && a.resource.Idempotent)) {
			// It makes nothing, so the checks of creates must not count it.
			return history.CloudUpdate, c.key
		}
		return op, c.key
	}
	return intent
}

func (c *call) carryOut(tx transaction.Tx) (*http.Response, error) {
	a := c.action
	if a.resource == nil {
		return c.reply(c.requestValues), nil
	}
	if a.writesToExisting() {
		shown, err := c.findWritable(tx, c.key)
		if err == nil {
			err = c.checkConditions(tx, shown)
		}
		if err != nil {
			return nil, err
		}
	}
	if a.Handler != "" {
		return c.handle(tx)
	}
	if a.Does == list {
		return c.list(tx)
	}
	shown, err := c.act(tx)
	if err != nil {
		return nil, err
	}
	return c.reply(c.valuesOf(a.resource, shown)), nil
}

// act carries out an action on one resource, and returns that as the kit shows it.
func (c *call) act(tx transaction.Tx) (jsonvalue.Object, error) {
	switch a := c.action; {
	case a.Does == create:
		return c.create(tx)
	case a.storesParams():
		return c.update(tx)
	case a.Does == tag || a.Does == untag:
		return c.retag(tx)
	case a.Does == remove:
		return c.remove(tx)
	case a.Does == restore:
		return c.restore(tx)
	}
	return c.askAction(tx, c.params)
}

// askAction has the kit carry out the route that stands for the call's action.
func (c *call) askAction(tx transaction.Tx, body jsonvalue.Object) (jsonvalue.Object, error) {
	return c.ask(tx, c.service.kitRouteOf(c.action), c.key.ID, body)
}

// reply fills in the action's reply and its headers.
func (c *call) reply(values template.Lookup) *http.Response {
	body, _ := c.action.reply.Fill(values).(jsonvalue.Object)
	return c.respond(body, values)
}

func (c *call) respond(body jsonvalue.Object, values template.Lookup) *http.Response {
	response := c.service.spec.Protocol.Success(c.action.name, cmp.Or(c.action.route.status, http.StatusOK), body)
	for name, text := range c.action.Headers {
		response.Header.Set(name, template.FillText(text, values))
	}
	return response
}
