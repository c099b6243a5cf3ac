package openapi

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// The plain names of the query parameters of paging, and of those that do not select.
var (
	pageNames   = []string{"page", "pagenumber", "pagenum", "pageno", "currentpage"}
	offsetNames = []string{"offset", "skip", "start", "startindex"}
	cursorNames = []string{"cursor", "pagetoken", "nexttoken", "nextpagetoken", "continuationtoken", "skiptoken", "continue", "marker", "startingafter", "after", "pageafter"}
	sizeNames   = []string{"perpage", "pagesize", "limit", "pagelimit", "maxresults", "maxitems", "itemsperpage", "top"}
	orderNames  = []string{"sort", "sortby", "order", "orderby", "direction", "sortorder"}
)

// usualPaging returns the paging that most lists have, or nil.
func (d *describer) usualPaging() section {
	count := map[string]int{}
	var usual section
	for _, c := range d.collections {
		if paging := d.pagingOf(c, nil); paging != nil {
			key := strings.Join(paging, "\n")
			count[key]++
			if count[key] > count[strings.Join(usual, "\n")] {
				usual = paging
			}
		}
	}
	return usual
}

// pagingOf returns the paging of a collection's list, or nil if that has one page. A list whose parameters the
// specification has forgotten gets the usual paging, if it has the same metadata.
func (d *describer) pagingOf(c *collection, usual section) section {
	envelope, hasList := c.listEnvelope()
	if !hasList {
		return nil
	}
	by, param := "", ""
	for _, style := range []struct {
		by    string
		names []string
	}{{"offset", offsetNames}, {"number", pageNames}, {"cursor", cursorNames}} {
		if p := c.list.queryParameter(style.names...); p != nil {
			by, param = style.by, p.Name
		}
	}
	var s, metadata section
	if envelope != "" {
		reply := *c.list.reply()
		reply.Properties = maps.Clone(reply.Properties)
		delete(reply.Properties, envelope)
		metadata.guess("body", templateOf(&reply, 0, func(name string, p *schema) any { return pageValue(name, p, by) }), "by the names of its properties")
	}
	switch {
	case by != "":
	case len(metadata) > 0 && slices.Contains(usual, metadata[0]):
		return usual
	case len(metadata) > 0 && strings.Contains(metadata[0], "{nextURL}"):
		by, param = "cursor", "skipToken"
	default:
		return nil
	}
	s.set("by", by)
	s.set("param", param)
	if page := c.list.queryParameter(pageNames...); by == "number" && parameterSchema(c.list, page).Default == 0.0 {
		s.set("fromZero", true)
	}
	if size := c.list.queryParameter(sizeNames...); size != nil {
		s.set("sizeParam", size.Name)
		limits := parameterSchema(c.list, size)
		if n, _ := limits.Default.(float64); n >= 1 && n <= 1e6 {
			s.set("size", int(n))
		}
		if n := limits.Max; n != nil && *n >= 1 && *n <= 1e6 {
			s.set("maxSize", int(*n))
		}
	}
	s = append(s, metadata...)
	_, response := c.list.success()
	headers := object{}
	for _, name := range slices.Sorted(maps.Keys(response.Headers)) {
		if isAnyOf(name, "link") {
			s.set("link", true)
		} else if value := pageValue(strings.TrimPrefix(strings.ToLower(name), "x-"), &schema{kind: "integer"}, by); value != nil {
			headers[name] = value
		}
	}
	s.guess("headers", headers, "by their names")
	return s
}

func parameterSchema(m *method, p *openapi3.Parameter) *schema {
	return cmp.Or(m.all.flatten(p.Schema), &schema{})
}

// pageValue returns the placeholder for a property of a page's metadata, or nil.
func pageValue(name string, p *schema, by string) any {
	example, _ := p.Example.(string)
	isURL := p.is("string") && (by != "cursor" || strings.HasPrefix(example, "http") || p.Format == "uri")
	link := func(root string) string {
		if isURL || strings.HasSuffix(plain(name), "link") || strings.HasSuffix(plain(name), "url") {
			return "{" + root + "URL}"
		}
		return "{" + root + "}"
	}
	switch {
	case isAnyOf(name, pageNames...) && !p.is("string"):
		return "{page}"
	case isAnyOf(name, sizeNames...):
		return "{size}"
	case isAnyOf(name, "offset"):
		return "{offset}"
	case strings.HasPrefix(plain(name), "next") || (by == "cursor" && isAnyOf(name, cursorNames...)):
		return link("next")
	case strings.HasPrefix(plain(name), "prev"):
		return link("previous")
	case isAnyOf(name, "first", "last") && isURL:
		return link(plain(name))
	case isAnyOf(name, "pages", "lastpage", "totalpages", "pagecount"):
		return "{pages}"
	case isAnyOf(name, "total", "totalentries", "totalcount", "totalitems", "totalsize", "totalresults", "totalelements", "results", "count") && !p.is("string"):
		return "{total}"
	case isAnyOf(name, "hasmore", "hasnext", "more", "hasnextpage"):
		return "{more}"
	case isAnyOf(name, "success") && p.is("boolean"):
		return true
	}
	return nil
}

// describeFilters writes what the parameters of a list select by, and names those that it cannot tell.
func (c *collection) describeFilters(s *section) {
	var filters, unknown []string
	var selectors []object
	for _, p := range c.list.parametersIn(openapi3.ParameterInQuery) {
		field, labels := c.resource.find(plain(p.Name)), c.resource.find("labels", "tags")
		switch {
		case isAnyOf(p.Name, slices.Concat(pageNames, offsetNames, cursorNames, sizeNames, versionNames, orderNames)...):
		case isAnyOf(p.Name, "labelselector") && c.resource.property(labels).is("object"):
			selectors = append(selectors, object{"param": p.Name, "match": "labels", "field": labels})
		case isAnyOf(p.Name, "filter"):
			selectors = append(selectors, object{"param": p.Name, "match": "expression", "fields": []string{"*"}})
		case field == "" || c.resource.property(field).is("object"):
			unknown = append(unknown, p.Name)
		case field == p.Name:
			filters = append(filters, p.Name)
		default:
			selectors = append(selectors, object{"param": p.Name, "field": field})
		}
	}
	s.guess("filters", filters, "each is taken to select by the whole of its field")
	s.guess("selectors", selectors, "by their names")
	if unknown != nil {
		s.comment("A list is refused if it has %s: add a selector for each that your client sends.", strings.Join(unknown, ", "))
	}
}
