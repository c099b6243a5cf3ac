package rest

import (
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud"
)

// A call is a request and the route that it matched.
type call struct {
	route
	address
	// orUpdate is the route that takes over when a create finds its resource there already.
	orUpdate *route

	api     API
	cloud   fakecloud.Cloud
	request *http.Request
	query   url.Values
}

// Serve implements fakecloud.API.
func (a API) Serve(cloud fakecloud.Cloud, r *http.Request) (*http.Response, error) {
	c, err := a.matchRoute(r)
	if err != nil {
		return nil, err
	}
	c.cloud = cloud
	response, err := c.serve()
	if e, ok := errors.AsType[*fakecloud.Error](err); ok && e.Code != fakecloud.Unsupported {
		return a.errorResponse(e), nil
	}
	return response, err
}

// matchRoute returns the call for the most specific route that matches a request.
func (a API) matchRoute(request *http.Request) (*call, error) {
	routes, err := a.compile()
	if err != nil {
		return nil, unsupported("%v", err)
	}
	var best *call
	for _, r := range routes {
		at, ok := r.match(request)
		if !ok {
			continue
		}
		switch {
		case best == nil || r.moreSpecificThan(best.route):
			best = &call{route: r, address: at, api: a, request: request}
		case best.upserts(r):
			best.orUpdate = &r
		}
	}
	if best == nil {
		return nil, unsupported("%s %s: the API's description has no such route", request.Method, request.URL.Path)
	}
	return best, best.readQuery()
}

// readQuery parses the request's query, and refuses any parameter that the API does not describe.
func (c *call) readQuery() error {
	query, err := url.ParseQuery(c.request.URL.RawQuery)
	if err != nil {
		return unsupported("%s %s: %v", c.method, c.request.URL.Path, err)
	}
	c.query = query
	for _, param := range slices.Sorted(maps.Keys(c.query)) {
		isFilter := param != "" && (param == c.collection.TagParam || slices.Contains(c.collection.Filters, param))
		filtersList := isFilter && c.operation == opList
		if !filtersList && !slices.Contains(c.api.IgnoredParams, param) {
			return unsupported("%s %s: the API's description has no query parameter %q there", c.method, c.request.URL.Path, param)
		}
	}
	return nil
}

// serve checks the request's credentials and carries out its operation on the cloud.
func (c *call) serve() (*http.Response, error) {
	if want := c.api.Authorization; want != "" && c.request.Header.Get("Authorization") != want {
		return nil, &fakecloud.Error{Code: unauthorized}
	}
	switch c.operation {
	case opGet:
		return c.resourceResponse(c.get())
	case opList:
		return c.list()
	case opDelete:
		if err := c.cloud.Delete(c.request.Context(), c.key, c.parents...); err != nil {
			return nil, err
		}
		return successResponse(c.status, "", object{}), nil
	}
	body, err := c.readBody()
	if err != nil {
		return nil, err
	}
	if c.operation == opCreate {
		made, err := c.create(body)
		if c.orUpdate == nil || !alreadyExists(err, c.key) {
			return c.resourceResponse(made, err)
		}
		c.route = *c.orUpdate
	}
	return c.resourceResponse(c.update(body))
}

// alreadyExists reports whether err says that the resource k itself exists already.
func alreadyExists(err error, k fakecloud.Key) bool {
	e, ok := errors.AsType[*fakecloud.Error](err)
	return ok && e.Code == fakecloud.AlreadyExists && e.Key == k
}

// resourceResponse turns the result of a cloud call into a response that holds the resource.
// It passes an error through.
func (c *call) resourceResponse(r fakecloud.Resource, err error) (*http.Response, error) {
	if err != nil {
		return nil, err
	}
	o, err := c.collection.render(r)
	if err != nil {
		return nil, err
	}
	return successResponse(c.status, c.collection.Envelope, o), nil
}

// readBody returns the object in the request's body, without its envelope. An empty body
// counts as an empty object.
func (c *call) readBody() (object, error) {
	data, err := io.ReadAll(c.request.Body)
	if err != nil || len(data) == 0 {
		return object{}, err
	}
	value, _ := decode(string(data))
	body, isObject := value.(object)
	if !isObject {
		return nil, rejected("the body must be a JSON object")
	}
	if envelope := c.collection.RequestEnvelope; envelope != "" {
		inner, isObject := body[envelope].(object)
		if !isObject {
			return nil, rejected("the body must hold an object under %q", envelope)
		}
		// A token may travel beside the envelope as well as in it.
		if token, beside := body[c.api.TokenField]; beside {
			inner[c.api.TokenField] = token
		}
		return inner, nil
	}
	return body, nil
}

// takeToken returns the request's idempotency token. It removes a token from the body, where
// it would otherwise be stored as a field.
func (c *call) takeToken(body object) string {
	if c.api.TokenField == "" {
		return c.request.Header.Get(c.api.TokenHeader)
	}
	token, _ := body[c.api.TokenField].(string)
	delete(body, c.api.TokenField)
	return token
}

func (c *call) create(body object) (created fakecloud.Resource, err error) {
	r := fakecloud.CreateRequest{Kind: c.key.Kind, Name: c.key.ID, Parents: c.parents, Token: c.takeToken(body)}
	if r.Name == "" {
		r.Name, _ = body[c.collection.nameField()].(string)
	}
	if r.Name == "" && c.collection.callerChoosesIDs() {
		return created, rejected("the body needs the string %q", c.collection.nameField())
	}
	r.Fields, r.Tags, err = c.collection.fieldsAndTags(body)
	if err != nil {
		return created, err
	}
	return c.cloud.Create(c.request.Context(), r)
}

func (c *call) get() (fakecloud.Resource, error) {
	r, err := c.cloud.Get(c.request.Context(), c.key)
	if err == nil && !c.isUnderParents(r) {
		err = &fakecloud.Error{Code: fakecloud.NotFound, Key: c.key}
	}
	return r, err
}

func (c *call) update(body object) (fakecloud.Resource, error) {
	c.takeToken(body) // An update ignores the token, but must not store it.
	return c.cloud.Update(c.request.Context(), c.key, func(r *fakecloud.Resource) error {
		if !c.isUnderParents(*r) {
			return &fakecloud.Error{Code: fakecloud.NotFound, Key: c.key}
		}
		return c.collection.applyUpdate(r, body, c.method == http.MethodPut)
	})
}

func (c *call) list() (*http.Response, error) {
	query := fakecloud.Query{Kind: c.key.Kind, Tags: map[string]string{}}
	for _, pairs := range c.query[c.collection.TagParam] {
		for pair := range strings.SplitSeq(pairs, ",") {
			key, value, ok := strings.Cut(pair, "=")
			if !ok {
				return nil, unsupported("%s %s: the tag filter %q is not key=value", c.method, c.request.URL.Path, pair)
			}
			query.Tags[key] = value
		}
	}
	found, err := c.cloud.List(c.request.Context(), query)
	if err != nil {
		return nil, err
	}
	items := []object{}
	for _, r := range found {
		o, err := c.collection.render(r)
		if err != nil {
			return nil, err
		}
		if c.isUnderParents(r) && c.matchesFilters(o) {
			items = append(items, o)
		}
	}
	return successResponse(c.status, c.collection.ListEnvelope, items), nil
}

// matchesFilters reports whether each field that the query filters by has one of the values
// that the query asks for.
func (c *call) matchesFilters(o object) bool {
	for _, field := range c.collection.Filters {
		text, isString := o[field].(string)
		if !isString {
			text = encode(o[field])
		}
		if c.query.Has(field) && !slices.Contains(c.query[field], text) {
			return false
		}
	}
	return true
}
