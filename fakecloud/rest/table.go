package rest

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/template"
)

// A table is a description that has been checked and parsed. It does not change, so any number of
// requests and iterations can share it. It implements fakecloud.API.
type table struct {
	api         API
	strict      bool
	collections map[string]*collection
	// routes holds the routes of each method and length, the most specific first.
	routes map[routeGroup][]*route
	// operations is nil if the API has none.
	operations *operations
}

type routeGroup struct {
	method   string
	segments int
}

// A collection is a Collection with its templates parsed.
type collection struct {
	*Collection
	table *table
	// parents are the kinds that its paths and its References name.
	parents []string

	serverFields, defaults, shownAs, tombstoneFields []field
	replies                                          map[Verb]template.Template
	// captured names the placeholders whose values a resource keeps in hidden fields, such as "created".
	captured []string
	// fullID matches the IDs that FullID makes, with a group for each of fullIDNames. It is nil without one.
	fullID      *regexp.Regexp
	fullIDNames []string

	selectors []Selector
	// paging is nil if lists come in one page.
	paging *paging
}

// A field is a field's name, or its path, and the template of its value.
type field struct {
	path string
	template.Template
}

// compile returns the table of a description, or its mistakes.
func (a API) compile() (*table, error) {
	t, mistakes := a.compileWith(&compiler{})
	if len(mistakes) > 0 {
		return t, mistakes
	}
	return t, nil
}

// Kinds implements fakecloud.API.
func (t *table) Kinds() []fakecloud.Kind { return t.api.Kinds() }

// Serves implements fakecloud.API.
func (t *table) Serves(host string) bool { return t.api.Serves(host) }

// Capabilities is that of API.
func (t *table) Capabilities() fakecloud.Capabilities {
	can := fakecloud.Capabilities{Operations: t.operations != nil}
	for _, r := range slices.Concat(slices.Collect(maps.Values(t.routes))...) {
		can.Actions = append(can.Actions, r.name)
		can.Pages = can.Pages || (r.task == taskList && r.collection.paging != nil)
	}
	slices.Sort(can.Actions)
	return can
}

// findRoute returns the most specific route that matches a request, and the values of its placeholders.
// The route is nil if there is none.
func (t *table) findRoute(request *http.Request) (*route, map[string]string) {
	segments := strings.Split(request.URL.EscapedPath(), "/")
	for i, escaped := range segments {
		segments[i], _ = url.PathUnescape(escaped) // EscapedPath is well formed.
	}
	for _, r := range t.routes[routeGroup{method: request.Method, segments: len(segments)}] {
		if values, ok := r.match(segments); ok {
			return r, values
		}
	}
	return nil, nil
}

func (t *table) isScope(name string) bool { return slices.Contains(t.api.Scopes, name) }
