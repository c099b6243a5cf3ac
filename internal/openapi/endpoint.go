package openapi

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// longRunning is the extension by which Azure's specifications mark a write that returns an operation.
const longRunning = "x-ms-long-running-operation"

var pathParameter = regexp.MustCompile(`\{([^{}]*)\}`)

// An endpoint is one path of the specification.
type endpoint struct {
	path string
	// shape is the path with {} for each parameter, and no slash at its end. parameters are their names.
	shape      string
	parameters []string
	methods    map[string]*method
}

// A method is one operation of an endpoint. A nil one has nothing.
type method struct {
	*openapi3.Operation
	endpoint *endpoint
	verb     string
	// parameters are its own and its path's.
	parameters openapi3.Parameters
	all        schemas
	// whyNot says why the description leaves it out, where that is known.
	whyNot string
}

// endpointsOf returns the endpoints of a specification, sorted by path.
func endpointsOf(doc *openapi3.T) []*endpoint {
	all := schemas{}
	var endpoints []*endpoint
	items := doc.Paths.Map()
	for _, path := range slices.Sorted(maps.Keys(items)) {
		item := items[path]
		if item == nil {
			continue
		}
		shape := strings.TrimSuffix(pathParameter.ReplaceAllString(path, "{}"), "/")
		e := &endpoint{path: path, shape: shape, parameters: parameterNames(path), methods: map[string]*method{}}
		for verb, op := range item.Operations() {
			parameters := slices.DeleteFunc(slices.Concat(op.Parameters, item.Parameters), func(p *openapi3.ParameterRef) bool { return p == nil || p.Value == nil })
			e.methods[verb] = &method{Operation: op, endpoint: e, verb: verb, parameters: parameters, all: all}
		}
		endpoints = append(endpoints, e)
	}
	return endpoints
}

// parameterNames returns what stands in each pair of braces in a path.
func parameterNames(path string) []string {
	var names []string
	for _, match := range pathParameter.FindAllStringSubmatch(path, -1) {
		names = append(names, match[1])
	}
	return names
}

// method returns the first of these that the endpoint has, or nil.
func (e *endpoint) method(verbs ...string) *method {
	for _, verb := range verbs {
		if e != nil && e.methods[verb] != nil {
			return e.methods[verb]
		}
	}
	return nil
}

// success returns the status and the description of the method's first response that is a success.
func (m *method) success() (status int, response *openapi3.Response) {
	if m == nil || m.Responses == nil {
		return 0, nil
	}
	for _, code := range slices.Sorted(maps.Keys(m.Responses.Map())) {
		if ref := m.Responses.Value(code); strings.HasPrefix(code, "2") && ref != nil {
			status, _ = strconv.Atoi(code) // "2XX" leaves the default.
			return status, ref.Value
		}
	}
	return 0, nil
}

// reply returns the schema of a success, or nil.
func (m *method) reply() *schema {
	if _, response := m.success(); response != nil {
		return m.jsonOf(response.Content)
	}
	return nil
}

// request returns the schema of the body, or nil.
func (m *method) request() *schema {
	if m == nil || m.RequestBody == nil || m.RequestBody.Value == nil {
		return nil
	}
	return m.jsonOf(m.RequestBody.Value.Content)
}

// takesOtherThanJSON reports whether the method has a body, and only in other forms.
func (m *method) takesOtherThanJSON() bool {
	return m.RequestBody != nil && m.RequestBody.Value != nil && len(m.RequestBody.Value.Content) > 0 &&
		!slices.ContainsFunc(slices.Collect(maps.Keys(m.RequestBody.Value.Content)), isJSON)
}

func isJSON(mediaType string) bool { return strings.Contains(mediaType, "json") || mediaType == "*/*" }

func (m *method) jsonOf(content openapi3.Content) *schema {
	for _, mediaType := range slices.Sorted(maps.Keys(content)) {
		if isJSON(mediaType) && content[mediaType] != nil {
			return m.all.flatten(content[mediaType].Schema)
		}
	}
	return nil
}

// parametersIn returns the method's parameters that are in the query, or in headers.
func (m *method) parametersIn(where string) []*openapi3.Parameter {
	var found []*openapi3.Parameter
	if m != nil {
		for _, p := range m.parameters {
			if p.Value.In == where && !slices.ContainsFunc(found, func(q *openapi3.Parameter) bool { return q.Name == p.Value.Name }) {
				found = append(found, p.Value)
			}
		}
	}
	return found
}

// queryParameter returns the first query parameter that has one of these names, in any spelling, or nil.
func (m *method) queryParameter(plainNames ...string) *openapi3.Parameter {
	return firstNamed(m.parametersIn(openapi3.ParameterInQuery), func(p *openapi3.Parameter) string { return p.Name }, plainNames)
}

func (m *method) isLongRunning() bool { return m != nil && m.Extensions[longRunning] == true }

func (m *method) isRead() bool { return m.verb == http.MethodGet }
