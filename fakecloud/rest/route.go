package rest

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/soaksim/soaksim/fakecloud"
)

const (
	// idSegment, in a route's path, stands for the resource's ID.
	idSegment = "{id}"
	// anySegment, in a route's path, matches one segment whose value does not matter.
	anySegment = "*"
)

// An operation is what a route does. Its value is the name of the route's field in a
// Collection, for use in error messages.
type operation string

const (
	opCreate operation = "Create"
	opGet    operation = "Get"
	opList   operation = "List"
	opUpdate operation = "Update"
	opDelete operation = "Delete"
)

var methods = []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}

// A route is the parsed form of a Collection's route, such as "GET /disks/{id}".
type route struct {
	collection *Collection
	operation  operation
	method     string
	// segments is the path, split at each slash.
	segments []string
	// status is the HTTP status of a success.
	status int
}

// routes parses a collection's routes. kinds are those that can be its parents.
func (c *Collection) routes(kinds []string) ([]route, error) {
	declared := []struct {
		text      string
		operation operation
		status    int
	}{
		{text: c.Create, operation: opCreate, status: http.StatusCreated},
		{text: c.Get, operation: opGet, status: http.StatusOK},
		{text: c.List, operation: opList, status: http.StatusOK},
		{text: c.Update, operation: opUpdate, status: http.StatusOK},
		{text: c.Delete, operation: opDelete, status: http.StatusNoContent},
	}
	var all []route
	for _, given := range declared {
		if given.text == "" {
			continue
		}
		r := route{collection: c, operation: given.operation, status: given.status}
		if err := r.parse(given.text, kinds); err != nil {
			return nil, fmt.Errorf("%s is %q: %w", given.operation, given.text, err)
		}
		all = append(all, r)
	}
	if len(all) == 0 {
		return nil, errors.New("it has no route")
	}
	return all, nil
}

// parse sets the route's method, path and, if text gives one, status. kinds are the names that
// a placeholder in the path may have.
func (r *route) parse(text string, kinds []string) error {
	words := strings.Fields(text)
	if len(words) < 2 || len(words) > 3 || !slices.Contains(methods, words[0]) || !strings.HasPrefix(words[1], "/") {
		return errors.New(`want a method, a path and optionally a status, as in "GET /v1/things/{id}"`)
	}
	if len(words) == 3 {
		status, err := strconv.Atoi(words[2])
		if err != nil || status < 200 || status > 299 {
			return errors.New("the status of a success is from 200 to 299")
		}
		r.status = status
	}
	r.method = words[0]
	r.segments = strings.Split(words[1], "/")
	return r.checkPath(kinds)
}

// checkPath returns the first mistake in the route's path. kinds are the API's kinds.
func (r *route) checkPath(kinds []string) error {
	for i, segment := range r.segments {
		kind, isPlaceholder := placeholder(segment)
		isOtherKind := kind != r.collection.Kind && slices.Contains(kinds, kind)
		switch {
		case strings.Contains(segment, "?"):
			return errors.New("query parameters belong in Filters, TagParam or IgnoredParams")
		case !isPlaceholder && strings.ContainsAny(segment, "{}"):
			return fmt.Errorf("a placeholder must be a whole segment, and %s is not", segment)
		case isPlaceholder && segment != idSegment && !isOtherKind:
			return fmt.Errorf("%s is neither {id} nor the kind of another collection; write * for a segment that does not matter", segment)
		case isPlaceholder && slices.Contains(r.segments[:i], segment):
			return fmt.Errorf("%s comes twice", segment)
		}
	}
	hasID := slices.Contains(r.segments, idSegment)
	switch {
	case hasID && r.operation == opList:
		return errors.New("the path of a list has no {id}")
	case !hasID && r.operation != opList && r.operation != opCreate:
		return errors.New("the path needs an {id}")
	}
	return nil
}

// placeholder returns the name in a path segment of the form {name}. ok is false for any other
// segment.
func placeholder(segment string) (name string, ok bool) {
	name, opened := strings.CutPrefix(segment, "{")
	name, closed := strings.CutSuffix(name, "}")
	return name, opened && closed
}

// isWildcard reports whether a route's segment matches any text: it is a placeholder or *.
func isWildcard(segment string) bool {
	_, isPlaceholder := placeholder(segment)
	return isPlaceholder || segment == anySegment
}

// parentKinds returns the kinds that the path names besides its own.
func (r route) parentKinds() []string {
	var kinds []string
	for _, s := range r.segments {
		if kind, isPlaceholder := placeholder(s); isPlaceholder && s != idSegment {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// clashes reports whether two routes match exactly the same requests.
func (r route) clashes(other route) bool {
	return r.method == other.method &&
		slices.EqualFunc(r.segments, other.segments, func(a, b string) bool { return a == b || (isWildcard(a) && isWildcard(b)) })
}

// upserts reports whether r creates a resource that other updates at the same address.
func (r route) upserts(other route) bool {
	return r.collection == other.collection && r.operation == opCreate && other.operation == opUpdate &&
		r.method == other.method && slices.Equal(r.segments, other.segments)
}

// moreSpecificThan decides between two routes that match one request. The first to have a
// literal segment where the other has a wildcard wins, so that "search" in /things/search is
// not taken for an ID.
func (r route) moreSpecificThan(other route) bool {
	for i, s := range r.segments {
		if isWildcard(s) != isWildcard(other.segments[i]) {
			return !isWildcard(s)
		}
	}
	return false
}

// An address is the resource and the parents that a request's path names. The key has no ID if
// the path has none.
type address struct {
	key     fakecloud.Key
	parents []fakecloud.Key
}

// match reports whether a request has this route's method and path, and if so returns what the
// path names.
func (r route) match(request *http.Request) (at address, ok bool) {
	segments := strings.Split(request.URL.EscapedPath(), "/")
	if request.Method != r.method || len(segments) != len(r.segments) {
		return at, false
	}
	at.key.Kind = r.collection.Kind
	for i, want := range r.segments {
		got, _ := url.PathUnescape(segments[i]) // EscapedPath is well formed.
		kind, isPlaceholder := placeholder(want)
		switch {
		case isWildcard(want) && got == "", !isWildcard(want) && got != want:
			return at, false
		case want == idSegment:
			at.key.ID = got
		case isPlaceholder:
			at.parents = append(at.parents, fakecloud.Key{Kind: kind, ID: got})
		}
	}
	return at, true
}

// isUnderParents reports whether every parent in the address is a parent of r.
func (at address) isUnderParents(r fakecloud.Resource) bool {
	for _, parent := range at.parents {
		if !slices.Contains(r.Parents, parent) {
			return false
		}
	}
	return true
}
