package ec2

import (
	"context"
	"maps"
	"net/http"
	"net/url"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/awswire"
)

// A Handler answers an action in the fake's place, by calls to the cloud under the context that it is given. params
// are the request's, such as "Filter.1.Name". Its reply is the XML inside the response's root element.
//
// An error from [Refusal] is sent as it is, and one of the cloud as EC2 would send it. Declare a new kind of resource
// in the target's Resources, and answer its NotFound and QuotaExceeded with a Refusal, since the fake has no codes for those.
type Handler func(ctx context.Context, cloud fakecloud.Cloud, params url.Values) (reply string, err error)

// Refusal returns an error that a Handler can answer with.
func Refusal(status int, code, message string) error {
	return &awswire.Error{Status: status, Code: code, Message: message}
}

// WithHandler returns the API with a handler for an action, which may be one that the fake has.
func (a API) WithHandler(action string, h Handler) API {
	handlers := map[string]Handler{}
	maps.Copy(handlers, a.ownHandlers())
	handlers[action] = h
	a.handlers = &handlers
	return a
}

func (a API) ownHandlers() map[string]Handler {
	if a.handlers == nil {
		return nil
	}
	return *a.handlers
}

func (h Handler) answer(ctx context.Context, cloud fakecloud.Cloud, action string, params url.Values) (*http.Response, error) {
	reply, err := h(ctx, cloud, params)
	if err != nil {
		return errorResponse(err)
	}
	return successResponse(action, []element{{markup: reply}}), nil
}
