package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/soaksim/soaksim/fakecloud"
)

// An apiResource is a machine, a vault or an operation of the API in cloud.yaml.
type apiResource struct {
	ID     string `json:"id,omitempty"`
	Name   string `json:"name,omitempty"`
	Image  string `json:"image,omitempty"`
	Status string `json:"status,omitempty"`
}

// An apiReply has the fields of every reply of that API.
type apiReply struct {
	Resource, Operation apiResource
	Machines, Vaults    []apiResource
	Next                string
	// Code is that of an error.
	Code fakecloud.Code
}

// callAPI sends a request. A refusal is a *fakecloud.Error, with the API's code.
func callAPI(ctx context.Context, method, path string, body apiResource) (reply apiReply, err error) {
	data, err := json.Marshal(body)
	if err != nil {
		return reply, err
	}
	request, err := http.NewRequestWithContext(ctx, method, "https://api.incidents.test"+path, bytes.NewReader(data))
	if err != nil {
		return reply, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusNoContent {
		err = json.NewDecoder(response.Body).Decode(&reply)
	}
	if reply.Code != "" {
		err = errors.Join(err, fmt.Errorf("%s %s: %w", method, path, &fakecloud.Error{Code: reply.Code}))
	}
	return reply, err
}

// useAPI makes the controller keep each server in a collection of the API, and take it to exist once it is created.
func (c *controller) useAPI(collection string) {
	c.create = func(ctx context.Context, s server) error {
		reply, err := callAPI(ctx, http.MethodPost, collection, apiResource{Name: s.GetName(), Image: s.spec("image")})
		if err != nil {
			return err
		}
		return c.storeReply(ctx, s, collection, reply)
	}
	c.exists = func(context.Context, server) (bool, error) { return true, nil }
	c.remove = func(ctx context.Context, s server) error {
		_, err := callAPI(ctx, http.MethodDelete, s.status("path"), apiResource{})
		return ignoreNotFound(err)
	}
}

// storeReply records the resource in a reply, and its operation.
func (c *controller) storeReply(ctx context.Context, s server, collection string, reply apiReply) error {
	s.Object["status"] = map[string]any{"path": collection + "/" + reply.Resource.ID, "operation": reply.Operation.ID}
	return c.storeStatus(ctx, s, "id", reply.Resource.ID)
}
