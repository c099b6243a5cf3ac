package aws

import (
	"errors"
	"maps"
	"net/http"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/awswire"
	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
)

// A Handler answers an action that no description can. It runs inside one call to the cloud, must not block, and must
// make every check before its first write. Its reply has the shape of an action's reply in a description.
//
// An error from [Refusal] is sent as it is, and a *fakecloud.Error as the description's error for that cause. Any other
// error calls the request invalid.
type Handler func(cloud fakecloud.Tx, r Request) (reply map[string]any, err error)

// A Request is what a Handler gets.
type Request struct {
	// Key is the resource that the request names. It has no ID for a list, or for a create whose ID the cloud draws.
	Key    fakecloud.Key
	Region string
	// Params are decoded as for the placeholder {body}.
	Params map[string]any
}

// Refusal returns an error that a Handler can answer with.
func Refusal(status int, code, message string) error {
	return &awswire.Error{Status: status, Code: code, Message: message}
}

// WithHandler returns the service with a function for the handler that its description calls by this name.
func (s Service) WithHandler(name string, h Handler) Service {
	handlers := map[string]Handler{}
	maps.Copy(handlers, s.handlers)
	handlers[name] = h
	s.handlers = handlers
	return s
}

// handle has the action's handler answer.
func (c *call) handle(tx transaction.Tx) (*http.Response, error) {
	handler := c.service.handlers[c.action.Handler]
	if handler == nil {
		return nil, c.refuse("the service has not been given the handler %q", c.action.Handler)
	}
	reply, err := handler(tx, Request{Key: c.key, Region: c.region, Params: c.params})
	if _, isOwn := errors.AsType[*awswire.Error](err); isOwn || fakecloud.CodeOf(err) != "" {
		return nil, err
	} else if err != nil {
		return nil, rejected("%v", err)
	}
	// The protocols know only the types that decoding JSON gives.
	plain, isJSON := jsonvalue.Decode(jsonvalue.Encode(reply))
	if !isJSON {
		return nil, c.refuse("the reply of the handler %q is not JSON", c.action.Handler)
	}
	body, _ := plain.(jsonvalue.Object)
	return c.respond(body, c.requestValues), nil
}
