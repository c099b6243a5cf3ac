package rest

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/soaksim/soaksim/fakecloud/internal/template"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
)

// A task is what a route does.
type task int

const (
	taskCreate task = iota
	taskGet
	taskList
	taskUpdate
	taskDelete
	taskPut
	taskPurge
	taskRecover
	// taskAction is an Action on one resource, and taskFixed one that only has a reply.
	taskAction
	taskFixed
	taskHandler
	taskPoll
	taskListOperations
)

var (
	verbTasks = map[Verb]task{Create: taskCreate, Get: taskGet, List: taskList, Update: taskUpdate, Delete: taskDelete}
	methods   = []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete, http.MethodHead}
)

// A route is one row of the table: the parsed form of a text such as "GET /disks/{id}", and what it does.
type route struct {
	// name is the method and the path as they were written. Stories call a request by it.
	name     string
	method   string
	segments []segment
	// status is the HTTP status of a success, or 0 for the default.
	status int

	task task
	// verb is what the history calls the request. A put is a create, unless it finds its resource.
	verb Verb
	// collection is nil for a route that belongs to none.
	collection *collection
	// action is nil unless an Action gave the route.
	action *action
	// show says which resources a get or a list shows.
	show transaction.Showing
	// orUpdate is the route that takes over when a create finds its resource there already.
	orUpdate *route
	at       place
}

// A segment is the part of a path between two slashes.
type segment struct {
	// name is that of a placeholder, "*" for a segment whose value does not matter, or "" for a literal one.
	name string
	// text is the whole of a literal segment, or what follows a placeholder, as ":start" does in "{id}:start".
	text string
}

// parse sets the route's name, method, path and, if text gives one, status.
func (r *route) parse(text, basePath string, strict bool) error {
	words := strings.Fields(text)
	isWellFormed := (len(words) == 2 || len(words) == 3) && slices.Contains(methods, strings.ToUpper(words[0]))
	if !isWellFormed || (!strings.HasPrefix(words[1], "/") && hostOf(words[1]) == "") {
		return errors.New(`want a method, a path and optionally a status, as in "GET /v1/things/{id}"`)
	}
	if len(words) == 3 {
		status, err := strconv.Atoi(words[2])
		if err != nil || status < 200 || status > 299 {
			return errors.New("the status of a success is from 200 to 299")
		}
		r.status = status
	}
	r.method = strings.ToUpper(words[0])
	path := words[1]
	if host := hostOf(path); host != "" {
		_, path, _ = strings.Cut(path, "://"+host)
		basePath = ""
	}
	r.name = r.method + " " + path
	for text := range strings.SplitSeq(strings.TrimSuffix(basePath, "/")+path, "/") {
		s, err := parseSegment(text, strict)
		if err != nil {
			return err
		}
		if s.isPlaceholder() && r.has(s.name) {
			return fmt.Errorf("{%s} comes twice", s.name)
		}
		r.segments = append(r.segments, s)
	}
	return nil
}

// hostOf returns the host of a route's path that is written as a URL, or "".
func hostOf(path string) string {
	scheme, rest, _ := strings.Cut(path, "://")
	if scheme != "http" && scheme != "https" {
		return ""
	}
	host, _, _ := strings.Cut(rest, "/")
	return host
}

func parseSegment(text string, strict bool) (segment, error) {
	name, suffix, closed := strings.Cut(strings.TrimPrefix(text, "{"), "}")
	switch {
	case strings.Contains(text, "?"):
		return segment{}, errors.New("query parameters belong in Filters, TagParam or IgnoredParams")
	case text == "*":
		return segment{name: "*"}, nil
	case !strings.ContainsAny(text, "{}"):
		return segment{text: text}, nil
	case !closed || text[0] != '{' || name == "" || name == "*" || strings.ContainsAny(name+suffix, "{}") || (suffix != "" && !strict):
		return segment{}, fmt.Errorf("a placeholder must be a whole segment, or in a strict description start one, and %s is not", text)
	}
	return segment{name: name, text: suffix}, nil
}

func (s segment) isPlaceholder() bool { return s.name != "" && s.name != "*" }

// has reports whether the path has a placeholder.
func (r *route) has(placeholder string) bool {
	return slices.ContainsFunc(r.segments, func(s segment) bool { return s.name == placeholder })
}

// placeholders returns the names of the path's placeholders other than {id}, in order.
func (r *route) placeholders() []string {
	var names []string
	for _, s := range r.segments {
		if s.isPlaceholder() && s.name != "id" {
			names = append(names, s.name)
		}
	}
	return names
}

// shape returns a text that two routes have in common just if they match the same requests.
func (r *route) shape() string {
	var shape strings.Builder
	shape.WriteString(r.method)
	for _, s := range r.segments {
		shape.WriteString("/")
		if s.name != "" {
			shape.WriteString("{}")
		}
		shape.WriteString(s.text)
	}
	return shape.String()
}

// compareSpecificity orders two routes of one length, the more specific first. That is the first to have a literal
// segment where the other has a wildcard, so that "search" in /things/search is not taken for an ID.
func compareSpecificity(a, b *route) int {
	for i, s := range a.segments {
		other := b.segments[i]
		switch {
		case s.name == "" && other.name != "":
			return -1
		case s.name != "" && other.name == "":
			return 1
		case s.name != "" && len(s.text) != len(other.text):
			return len(other.text) - len(s.text)
		}
	}
	return 0
}

// match reports whether the segments of a request's path, which are as many as the route's, fit it. It
// returns the value of each placeholder.
func (r *route) match(given []string) (values map[string]string, ok bool) {
	for i, s := range r.segments {
		value, hasSuffix := strings.CutSuffix(given[i], s.text)
		if !hasSuffix || (value == "") != (s.name == "") {
			return nil, false
		}
	}
	values = map[string]string{}
	for i, s := range r.segments {
		if s.isPlaceholder() {
			values[s.name] = strings.TrimSuffix(given[i], s.text)
		}
	}
	return values, true
}

// path returns the path at which the route finds these values. A segment that has none is written as "-".
func (r *route) path(values template.Lookup) string {
	parts := make([]string, len(r.segments))
	for i, s := range r.segments {
		if s.name != "" {
			value, _ := values(s.name).(string)
			parts[i] = url.PathEscape(value)
		}
		if s.name != "" && parts[i] == "" {
			parts[i] = "-"
		}
		parts[i] += s.text
	}
	return strings.Join(parts, "/")
}
