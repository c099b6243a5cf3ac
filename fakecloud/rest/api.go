// Package rest puts a JSON REST API in front of the fake cloud. Describe the API as data, in a file for
// [Load] or in Go, and its calls get the scenario's lag and faults, and are recorded like any other call
// to the cloud. docs/rest.md is the manual, and `soaksim describe` writes a first description.
//
// A request that the description does not cover, by its path, its method or anything that could select,
// fails the run, because guessing at an answer could hide a leak.
//
// Each top-level field of a resource is kept as JSON, so in a Resource's Fields, and in what
// soak.Kind.Wants returns, a string has its quotes.
//
// A template is JSON whose strings may hold placeholders, such as {id}. A string that is nothing but one
// placeholder takes the type of its value.
package rest

import (
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud"
)

// An API describes a JSON REST API. Hosts and Collections are required.
type API struct {
	// Hosts are names without a scheme or a port.
	Hosts       []string     `yaml:"hosts"`
	Collections []Collection `yaml:"collections"`

	// Authorization, if set, is the value that each request's Authorization header must have.
	// A request with any other value gets 401.
	Authorization string `yaml:"authorization"`
	// TokenHeader, TokenField or TokenParam carries the idempotency token of a create.
	TokenHeader string `yaml:"tokenHeader"`
	TokenField  string `yaml:"tokenField"`
	// IgnoredParams are query parameters, such as "api-version", that any request may have.
	IgnoredParams []string `yaml:"ignoredParams"`

	// ErrorBody is the JSON of an error. {code}, {message}, {kind} and {id} are filled in, and {status} if
	// the description is strict. The default is {"code":"{code}","message":"{message}"}.
	ErrorBody string `yaml:"errorBody,json"`
	// Errors changes the replies to particular codes.
	Errors map[fakecloud.Code]Reply `yaml:"errors"`

	// Strict is set by Load, and implied by any field below, or any after DriftField in a Collection. In a
	// strict description each request is one call to the cloud, a header that it does not cover is refused,
	// a list under a missing parent is not found, and a field's name may be a path such as "spec.size".
	// Any other warns of such a header, and finds such a list empty.
	Strict bool `yaml:"-"`

	// BasePath comes before the path of every route, other than one that is given as a URL.
	BasePath string `yaml:"basePath"`
	// Scopes are placeholders of paths, such as "region", that select resources without being resources.
	Scopes []string `yaml:"scopes"`
	// IgnoredHeaders are those that a request may have besides the standard ones. One may end in *.
	IgnoredHeaders []string `yaml:"ignoredHeaders"`
	TokenParam     string   `yaml:"tokenParam"`
	// ErrorCodes gives the API's own words for {code}.
	ErrorCodes map[fakecloud.Code]string `yaml:"errorCodes"`

	// Paging and Selectors apply to every list. A collection's own Paging takes the place of this one.
	Paging    *Paging    `yaml:"paging"`
	Selectors []Selector `yaml:"selectors"`
	// Operations describes what the writes that are Polled return.
	Operations *Operations `yaml:"operations"`
	// Routes are those that concern no collection, such as a token endpoint. Each has a Reply or a Handler.
	Routes []Action `yaml:"routes"`
	// Handlers holds the function that each Action.Handler names.
	Handlers map[string]Handler `yaml:"-"`
}

// Kinds implements fakecloud.API.
func (a API) Kinds() []fakecloud.Kind {
	kinds := make([]fakecloud.Kind, len(a.Collections))
	strict := a.isStrict()
	for i, c := range a.Collections {
		kinds[i] = c.kind(strict)
	}
	return kinds
}

// Serves implements fakecloud.API.
func (a API) Serves(host string) bool {
	return slices.ContainsFunc(a.Hosts, func(h string) bool { return strings.EqualFold(h, host) })
}

// Serve implements fakecloud.API. It compiles the description anew for each request.
func (a API) Serve(cloud fakecloud.Cloud, r *http.Request) (*http.Response, error) {
	t, err := a.compile()
	if err != nil {
		return nil, unsupported("%v", err)
	}
	return t.Serve(cloud, r)
}

// Compile returns an API that serves the same requests from a table, which is made just once. A soak does
// this by itself, so only code that wraps an API has a use for it.
func (a API) Compile() (fakecloud.API, error) {
	t, err := a.compile()
	if err != nil {
		return nil, err
	}
	return t, nil
}

// Validate returns the mistakes in the description. A soak calls it before it starts.
func (a API) Validate() error {
	_, err := a.compile()
	return err
}

// Capabilities names the routes, which a scenario's faults can aim at, and says whether there are pages and operations.
func (a API) Capabilities() fakecloud.Capabilities {
	t, _ := a.compileWith(&compiler{})
	return t.Capabilities()
}

// isStrict reports whether Strict is set or implied.
func (a API) isStrict() bool {
	return setsFieldFrom(a, "Strict") || slices.ContainsFunc(a.Collections, func(c Collection) bool { return setsFieldFrom(c, "Put") })
}

// setsFieldFrom reports whether a struct sets the field of this name, or any that is declared after it.
func setsFieldFrom[T API | Collection](value T, first string) bool {
	reached := false
	for field, value := range reflect.ValueOf(value).Fields() {
		reached = reached || field.Name == first
		if reached && !value.IsZero() {
			return true
		}
	}
	return false
}
