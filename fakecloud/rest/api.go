// Package rest puts a JSON REST API in front of the fake cloud. Describe the API as data, and
// its calls get the scenario's lag and faults, and are recorded like any other call to the
// cloud.
//
// A request that the description does not cover, by its path, its method or a query parameter,
// fails the run, because guessing at an answer could hide a leak.
//
// Each top-level field of a resource is kept as JSON, so in a Resource's Fields, and in what
// soak.Kind.Wants returns, a string has its quotes.
//
// Lists come in one page, and a list under a missing parent is empty. A create whose ID or
// unique name is in use under another parent fails the run.
package rest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud"
)

// An API describes a JSON REST API. Hosts and Collections are required.
type API struct {
	// Hosts are names without a scheme or a port.
	Hosts       []string
	Collections []Collection

	// Authorization, if set, is the value that each request's Authorization header must have.
	// A request with any other value gets 401.
	Authorization string
	// TokenHeader or TokenField carries the idempotency token of a create.
	TokenHeader, TokenField string
	// IgnoredParams are query parameters, such as "api-version", that any request may have.
	IgnoredParams []string

	// ErrorBody is the JSON of an error. {code}, {message}, {kind} and {id} are
	// filled in. The default is {"code":"{code}","message":"{message}"}.
	ErrorBody string
	// Errors changes the replies to particular codes.
	Errors map[fakecloud.Code]Reply
}

// A Collection describes one kind of resource. Kind and one route are required.
type Collection struct {
	Kind string

	// A route is a method, a path and optionally the status of a success, as in
	// "DELETE /v1/networks/{network}/subnets/{id} 202". The default status is 201
	// for Create, 204 for Delete and otherwise 200.
	//
	// In a path, {id} is the resource, another collection's {kind} is its parent,
	// and * is any one segment. With {id} in Create the caller chooses IDs, and
	// Update may then be the same route. An Update by PUT replaces the fields. By
	// any other method it is a JSON merge patch.
	Create, Get, List, Update, Delete string

	// Envelope is the key under which a response holds one resource, and ListEnvelope the key
	// under which it holds a list. RequestEnvelope is the key under which a request holds its
	// resource. By default nothing is wrapped.
	Envelope, ListEnvelope, RequestEnvelope string

	// IDField and NameField default to "id" and "name". If they are one field, the caller chooses IDs.
	IDField, NameField string
	// IDPrefix starts each random ID. The default is the kind and a hyphen.
	IDPrefix string
	// UniqueNames refuses a second resource of one name.
	UniqueNames bool

	// ServerFields holds the JSON of fields that the server sets and callers
	// cannot. {id} and each parent's {kind} are filled in.
	ServerFields map[string]string
	// StateField, if set, shows how far a slow create or delete has come.
	StateField string
	// States gives other words for "creating", "ready" and "deleting" in StateField.
	States map[fakecloud.State]string

	// TagsField, if set, holds the tags, as an object of strings.
	TagsField string
	// TagParam, if set, filters a list by tags: ?tag=team=red,env=test.
	TagParam string
	// Filters are the fields by which a list can be filtered: ?name=main.
	Filters []string

	// DriftField is what a drift fault changes. It must hold a string, a number or a boolean.
	DriftField string
}

// Kinds implements fakecloud.API.
func (a API) Kinds() []fakecloud.Kind {
	kinds := make([]fakecloud.Kind, len(a.Collections))
	for i, c := range a.Collections {
		kinds[i] = fakecloud.Kind{
			Name:        c.Kind,
			IDPrefix:    c.IDPrefix,
			NamedIDs:    c.callerChoosesIDs(),
			UniqueNames: c.UniqueNames,
			DriftField:  c.DriftField,
		}
	}
	return kinds
}

// Serves implements fakecloud.API.
func (a API) Serves(host string) bool {
	return slices.ContainsFunc(a.Hosts, func(h string) bool { return strings.EqualFold(h, host) })
}

func (c *Collection) idField() string   { return cmp.Or(c.IDField, "id") }
func (c *Collection) nameField() string { return cmp.Or(c.NameField, "name") }

// callerChoosesIDs reports whether a create gives the resource's ID, in its path or as its
// name.
func (c *Collection) callerChoosesIDs() bool {
	return c.idField() == c.nameField() || strings.Contains(c.Create, idSegment)
}

// isServerField reports whether the server sets a field, so that callers cannot.
func (c *Collection) isServerField(field string) bool {
	_, declared := c.ServerFields[field]
	isState := c.StateField != "" && field == c.StateField
	return declared || isState || field == c.idField()
}
