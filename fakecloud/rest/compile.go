package rest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud/internal/mistake"
	"github.com/soaksim/soaksim/fakecloud/internal/template"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
	"github.com/soaksim/soaksim/internal/text/suggest"
)

// A compiler makes a table of a description. It notes each mistake and goes on, so that one pass finds many.
type compiler struct {
	*table
	mistakes mistake.List
	// shapes holds each route so far by its shape, to find those that clash.
	shapes map[string]*route
	// handlersComeLater is set for a file, which can name handlers but cannot give them.
	handlersComeLater bool
}

// A place is a part of a description.
type place struct {
	path string
	// owner names the collection or the section that it is in, or is empty.
	owner string
	// key is the name of the field in Go, for messages.
	key string
}

func (p place) field(key string) place {
	p.path = strings.TrimPrefix(p.path+"."+strings.ToLower(key), ".")
	p.key = key
	return p
}

func (p place) item(i int) place {
	p.path += fmt.Sprintf("[%d]", i)
	return p
}

// entry returns the place of a map's value.
func (p place) entry(key string) place {
	p.path += "." + strings.ToLower(key)
	return p
}

// require notes a mistake unless ok, and returns ok.
func (c *compiler) require(ok bool, at place, format string, args ...any) bool {
	if !ok && len(c.mistakes) < mistake.Limit {
		message := fmt.Sprintf(format, args...)
		if at.owner != "" {
			message = at.owner + ": " + message
		}
		c.mistakes = append(c.mistakes, mistake.Mistake{Path: at.path, Message: message})
	}
	return ok
}

// requireOneOf notes a mistake unless name is valid, and suggests the nearest that is. what says what sort of name it is.
func (c *compiler) requireOneOf(name string, valid []string, at place, what string) bool {
	switch {
	case slices.Contains(valid, name):
		return true
	case len(valid) == 0 || len(c.mistakes) >= mistake.Limit:
		return c.require(false, at, "%s: there is no %s %q", at.key, what, name)
	}
	return c.require(false, at, "%s: there is no %s %q; did you mean %q?", at.key, what, name, suggest.Nearest(name, valid))
}

// compileWith returns the table of a description, which may serve requests only if there is no mistake.
func (a API) compileWith(c *compiler) (*table, mistake.List) {
	t := &table{api: a, strict: a.isStrict(), collections: map[string]*collection{}, routes: map[routeGroup][]*route{}}
	c.table, c.shapes = t, map[string]*route{}
	c.checkAPI()
	c.compileErrors()
	for i := range a.Collections {
		c.declareCollection(&a.Collections[i], i)
	}
	if len(c.mistakes) > 0 {
		return t, c.mistakes
	}
	c.compileOperations()
	apiPaging := c.compilePaging(a.Paging, place{}.field("Paging"))
	c.checkSelectors(a.Selectors, place{}.field("Selectors"))
	for i, given := range a.Collections {
		at := place{owner: "collection " + given.Kind}.field("Collections").item(i)
		c.compileCollection(t.collections[given.Kind], apiPaging, at)
	}
	for i, given := range a.Routes {
		c.compileAction(nil, given, place{}.field("Routes").item(i))
	}
	for _, routes := range t.routes {
		slices.SortStableFunc(routes, compareSpecificity)
	}
	return t, c.mistakes
}

// declareCollection makes the ith collection known, so that others can name it as their parent.
func (c *compiler) declareCollection(given *Collection, i int) {
	isFree := given.Kind != "" && given.Kind != "id" && c.collections[given.Kind] == nil && !c.isScope(given.Kind)
	c.require(isFree, place{}.field("Collections").item(i).field("Kind"), "collection %d needs a Kind of its own, and %q is not one", i+1, given.Kind)
	declared := &collection{Collection: given, table: c.table}
	if given.FullID != "" {
		declared.fullID, declared.fullIDNames = template.Pattern(given.FullID)
	}
	c.collections[given.Kind] = declared
}

func (c *compiler) compileCollection(col *collection, apiPaging *paging, at place) {
	mistakesBefore := len(c.mistakes)
	routes := c.compileRoutes(col, at)
	c.require(len(routes)+len(col.Actions) > 0 || len(c.mistakes) > mistakesBefore, at, "it has no route")
	col.parents = slices.Sorted(maps.Values(col.References))
	for _, r := range routes {
		col.parents = append(col.parents, slices.DeleteFunc(r.placeholders(), c.isScope)...)
	}
	for i, given := range col.Actions {
		if r := c.compileAction(col, given, at.field("Actions").item(i)); r != nil {
			routes = append(routes, r)
		}
	}
	c.compileFields(col, at)
	c.checkCollection(col, at)
	c.checkParents(col, routes)

	c.checkSelectors(col.Selectors, at.field("Selectors"))
	col.selectors = slices.Concat(c.api.Selectors, col.Selectors)
	for _, name := range col.Filters {
		col.selectors = append(col.selectors, Selector{Param: name})
	}
	col.paging = apiPaging
	if col.Paging != nil {
		col.paging = c.compilePaging(col.Paging, at.field("Paging"))
	}
	lacksRoom := col.List != "" && col.ListEnvelope == "" && col.paging != nil && col.paging.body.Given()
	c.require(!lacksRoom, at.field("List"), "the paging has a Body, so the list needs a ListEnvelope, or a Paging of its own")
}

// compileRoutes adds a collection's routes, other than its actions, and returns those that are well formed.
func (c *compiler) compileRoutes(col *collection, at place) []*route {
	show := transaction.Existing
	soft := cmp.Or(col.SoftDelete, &SoftDelete{})
	if soft.Visible {
		show = transaction.ExistingAndSoftDeleted
	}
	softAt := at.field("SoftDelete")
	var all []*route
	for _, given := range []struct {
		text string
		route
	}{
		{col.Create, route{task: taskCreate, verb: Create, at: at.field("Create")}},
		{col.Put, route{task: taskPut, verb: Create, at: at.field("Put")}},
		{col.Get, route{task: taskGet, verb: Get, show: show, at: at.field("Get")}},
		{col.List, route{task: taskList, verb: List, show: show, at: at.field("List")}},
		{col.Update, route{task: taskUpdate, verb: Update, at: at.field("Update")}},
		{col.Delete, route{task: taskDelete, verb: Delete, at: at.field("Delete")}},
		{soft.Get, route{task: taskGet, verb: Get, show: transaction.SoftDeleted, at: softAt.field("Get")}},
		{soft.List, route{task: taskList, verb: List, show: transaction.SoftDeleted, at: softAt.field("List")}},
		{soft.Purge, route{task: taskPurge, verb: Delete, at: softAt.field("Purge")}},
		{soft.Recover, route{task: taskRecover, verb: Create, at: softAt.field("Recover")}},
	} {
		r := &given.route
		r.collection = col
		if given.text != "" && c.addRoute(r, given.text) {
			all = append(all, r)
		}
	}
	return all
}

// addRoute parses a route and adds it to the table. It returns false if it has noted a mistake instead.
func (c *compiler) addRoute(r *route, text string) bool {
	err := r.parse(text, c.api.BasePath, c.strict)
	if err == nil {
		err = c.checkPath(r, text)
	}
	if !c.require(err == nil, r.at, "%s is %q: %v", r.at.key, text, err) {
		return false
	}
	earlier := c.shapes[r.shape()]
	switch {
	case earlier == nil:
		c.shapes[r.shape()] = r
		group := routeGroup{method: r.method, segments: len(r.segments)}
		c.routes[group] = append(c.routes[group], r)
	case earlier.collection != r.collection || earlier.task != taskCreate || r.task != taskUpdate || !slices.Equal(earlier.segments, r.segments):
		return c.require(false, place{path: r.at.path}, "%s and %s have the same route, %s", describeRoute(earlier), describeRoute(r), r.name)
	default:
		earlier.orUpdate = r
		return c.require(!c.strict, r.at, "Create and Update have the same route: give it as Put, which does either in one step")
	}
	return true
}

func describeRoute(r *route) string {
	if r.collection == nil {
		return r.at.key
	}
	return r.at.key + " of " + r.collection.Kind
}
