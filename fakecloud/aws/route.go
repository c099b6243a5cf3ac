package aws

import (
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
)

var (
	routeText = regexp.MustCompile(`^(GET|POST|PUT|PATCH|DELETE|HEAD) +(/[^\s?]*)(?:\?(\S+))?(?: +(2\d\d))?$`)
	label     = regexp.MustCompile(`^\{\w+\}$`)
)

// A route says which requests of a REST protocol are for an action.
type route struct {
	method string
	// segments are those of the path. One in braces stands for the parameter of that name.
	segments []string
	// query holds what the request's query must have, as ?Operation=Tag does.
	query url.Values
	// status is that of a success, or 0 for the default.
	status int
	// shape is the same for two routes just if they match the same requests. Of two that match one, the one
	// with the higher rank counts.
	shape string
	rank  int
}

func parseRoute(text string) (route, error) {
	parts := routeText.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return route{}, errors.New(`the route needs a method, a path and optionally the status of a success, as in "DELETE /things/{Id} 204"`)
	}
	query, err := url.ParseQuery(parts[3])
	if err != nil {
		return route{}, err
	}
	if strings.Contains(parts[3], "{") {
		return route{}, errors.New("the query of a route holds only what must be there as it is written; all else in a query is a parameter")
	}
	r := route{method: parts[1], segments: splitPath(parts[2]), query: query, shape: parts[1] + query.Encode(), rank: len(query)}
	r.status, _ = strconv.Atoi(parts[4]) // One that is left out gives 0.
	for _, s := range r.segments {
		switch {
		case label.MatchString(s):
			s = "{}"
		case strings.ContainsAny(s, "{}"):
			return route{}, errors.New("a parameter must be one whole segment of the path, and " + s + " is not")
		default:
			r.rank++
		}
		r.shape += "/" + s
	}
	return r, nil
}

func splitPath(path string) []string { return strings.Split(strings.Trim(path, "/"), "/") }

// match reports whether a request fits the route, and returns the parameters in its path and its query.
func (r route) match(request *http.Request) (params jsonvalue.Object, ok bool) {
	given, query := splitPath(request.URL.EscapedPath()), request.URL.Query()
	if request.Method != r.method || len(given) != len(r.segments) {
		return nil, false
	}
	params = jsonvalue.Object{}
	for i, s := range r.segments {
		value, _ := url.PathUnescape(given[i]) // EscapedPath is well formed.
		if label.MatchString(s) {
			params[strings.Trim(s, "{}")] = value
		} else if value != s {
			return nil, false
		}
	}
	for name, values := range r.query {
		if !slices.Equal(query[name], values) {
			return nil, false
		}
		query.Del(name)
	}
	for name, values := range query {
		params[name] = values[0]
		for _, further := range values[1:] {
			params[name] = append(jsonvalue.Items(params[name]), further)
		}
	}
	return params, true
}
