package rest

import (
	"cmp"
	"encoding/base64"
	"maps"
	"net/http"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/fakecloud/internal/template"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
	"github.com/soaksim/soaksim/internal/text/humanize"
	"github.com/soaksim/soaksim/internal/text/yamlstruct"
)

// Paging describes lists that come in pages. Each page is a call of its own, so a list can change between them.
type Paging struct {
	By PagingStyle `yaml:"by"`
	// Param says which page is wanted, and SizeParam how many items. Each is a query parameter or a field of the body.
	Param     string `yaml:"param"`
	SizeParam string `yaml:"sizeParam"`
	// Size is that of a page if the request does not say, and is 20 by default. MaxSize, if set, is the most that it gets.
	Size    int `yaml:"size"`
	MaxSize int `yaml:"maxSize"`
	// FromZero makes the first page's number 0.
	FromZero bool `yaml:"fromZero"`

	// Body is the template of an object, whose fields stand beside the list. Headers holds texts, of which
	// the empty ones are left out. Link adds a Link header.
	Body    string            `yaml:"body,json"`
	Headers map[string]string `yaml:"headers"`
	Link    bool              `yaml:"link"`
}

// A PagingStyle says what a request's Param holds.
type PagingStyle string

// The styles of paging. With the first two, a delete between two pages hides an item, as it does in life.
const (
	ByNumber PagingStyle = "number"
	ByOffset PagingStyle = "offset"
	// ByCursor takes the {next} of the page before, or the ID of that page's last item.
	ByCursor PagingStyle = "cursor"
	// NoPaging gives a collection's list one page, although the API has Paging.
	NoPaging PagingStyle = "none"
)

var (
	pagingStyles = yamlstruct.Words(ByNumber, ByOffset, ByCursor, NoPaging)
	pageRoots    = []string{"page", "pages", "offset", "size", "count", "total", "more", "next", "previous", "nextURL", "previousURL", "firstURL", "lastURL"}
)

const (
	defaultPageSize = 20
	// maxPageNumber bounds the numbers in a request, so that no product of two overflows.
	maxPageNumber = 1 << 30
	cursorPrefix  = "after "
)

// A paging is a Paging with its template parsed.
type paging struct {
	*Paging
	body template.Template
}

// compilePaging returns nil for lists that come in one page.
func (c *compiler) compilePaging(given *Paging, at place) *paging {
	if given == nil || given.By == NoPaging || !c.requireOneOf(string(given.By), pagingStyles, at.field("By"), "style of paging") {
		return nil
	}
	c.require(given.Param != "", at, "the paging needs a Param")
	c.require(given.Size >= 0 && given.MaxSize >= 0 && given.Size <= maxPageNumber, at, "the sizes of pages must be from 1 to %d", maxPageNumber)
	p := &paging{Paging: given, body: c.parseTemplate(given.Body, pageRoots, at.field("Body"), "the paging's Body")}
	c.require(given.Body == "" || strings.HasPrefix(strings.TrimSpace(given.Body), "{"), at.field("Body"), "the paging's Body must be an object")
	for _, name := range slices.Sorted(maps.Keys(given.Headers)) {
		c.checkPlaceholders(template.OfText(given.Headers[name]), pageRoots, at.field("Headers").entry(name))
	}
	return p
}

// A pageRequest is the page that a request asks for. Its paging is nil for a list in one page.
type pageRequest struct {
	*paging
	// at counts from 0: it is the page's number, the offset, or the position that the cursor holds.
	at   int
	size int
	// after is a cursor that is not one of ours. It may be the ID of an item.
	after string
}

// readPage takes from the request which page it wants.
func (c *call) readPage(p *paging) error {
	if p == nil {
		return nil
	}
	c.page = pageRequest{paging: p, size: cmp.Or(p.Size, defaultPageSize)}
	given := c.takeParamOrField(p.Param)
	if text := c.takeParamOrField(p.SizeParam); text != "" {
		size, err := strconv.Atoi(text)
		if err != nil || size < 0 {
			return rejected("%s must be a whole number, not %q", p.SizeParam, text)
		}
		c.page.size = cmp.Or(size, c.page.size)
	}
	c.page.size = min(c.page.size, cmp.Or(p.MaxSize, maxPageNumber))
	if given == "" {
		return nil
	}
	text := given
	if p.By == ByCursor {
		decoded, _ := base64.RawURLEncoding.DecodeString(given) // What does not decode lacks the prefix too.
		position, isOurs := strings.CutPrefix(string(decoded), cursorPrefix)
		if !isOurs {
			c.page.after = given
			return nil
		}
		text = position
	}
	at, err := strconv.Atoi(text)
	if err != nil || at < 0 || at > maxPageNumber {
		return rejected("%q is not a valid %s", given, p.Param)
	}
	c.page.at = max(at-p.firstNumber(), 0)
	return nil
}

// firstNumber returns the Param of the first page.
func (p *paging) firstNumber() int {
	if p.By == ByNumber && !p.FromZero {
		return 1
	}
	return 0
}

// A page is the items of a list from the index from, up to but not including to.
type page struct {
	from, to, size, total int
	// lastPosition is that of its last item, if more follow.
	lastPosition int
}

// selectPage returns the page that the request asks for, of a list whose items have these growing positions.
func (c *call) selectPage(tx transaction.Tx, total int, position func(i int) int) page {
	if c.page.paging == nil {
		return page{to: total, total: total}
	}
	p := page{size: min(c.page.size, cmp.Or(tx.PageLimit(), maxPageNumber)), total: total}
	switch c.page.By {
	case ByNumber:
		p.from = min(c.page.at*p.size, total)
	case ByOffset:
		p.from = min(c.page.at, total)
	default:
		p.from = sort.Search(total, func(i int) bool { return position(i) > c.page.at })
	}
	p.to = min(p.from+p.size, total)
	if p.to < total {
		p.lastPosition = position(p.to - 1)
		tx.Note("later pages have " + humanize.Number(total-p.to) + " more")
	}
	return p
}

// pageResponse returns the items of a page, with the metadata that the paging describes.
func (c *call) pageResponse(p page, envelope string, items []any) *http.Response {
	body := c.wrap(envelope, items)
	if c.page.paging == nil {
		return jsonResponse(cmp.Or(c.status, http.StatusOK), body)
	}
	values := c.pageValues(p)
	lookup := template.WithValues(values, nil)
	if metadata, isObject := c.page.body.Fill(lookup).(jsonvalue.Object); isObject && envelope != "" {
		jsonvalue.Set(metadata, envelope, items)
		body = metadata
	}
	response := jsonResponse(cmp.Or(c.status, http.StatusOK), body)
	for name, text := range c.page.Headers {
		if value := template.FillText(text, lookup); value != "" {
			response.Header.Set(name, value)
		}
	}
	var links []string
	for _, link := range [][2]string{{"previousURL", "prev"}, {"nextURL", "next"}, {"firstURL", "first"}, {"lastURL", "last"}} {
		if url, has := values[link[0]].(string); has && c.page.Link {
			links = append(links, "<"+url+`>; rel="`+link[1]+`"`)
		}
	}
	if links != nil {
		response.Header.Set("Link", strings.Join(links, ", "))
	}
	return response
}

// pageValues returns the values of pageRoots. Those of a page that does not exist are left out.
func (c *call) pageValues(p page) jsonvalue.Object {
	pages := max((p.total+p.size-1)/p.size, 1)
	values := jsonvalue.Object{
		"page": number(p.from/p.size + 1), "pages": number(pages), "offset": number(p.from), "size": number(p.size),
		"count": number(p.to - p.from), "total": number(p.total), "more": p.to < p.total,
	}
	link := func(name string, exists bool, param any) {
		if exists {
			query := maps.Clone(c.query)
			query.Set(c.page.Param, jsonvalue.Text(param))
			values[name], values[name+"URL"] = param, c.origin()+c.request.URL.EscapedPath()+"?"+query.Encode()
		}
	}
	switch first := c.page.firstNumber(); c.page.By {
	case ByNumber:
		values["page"] = number(c.page.at + first)
		link("next", p.to < p.total, number(c.page.at+first+1))
		link("previous", c.page.at > 0, number(c.page.at+first-1))
		link("first", true, number(first))
		link("last", true, number(pages-1+first))
	case ByOffset:
		link("next", p.to < p.total, number(p.to))
		link("previous", p.from > 0, number(max(p.from-p.size, 0)))
		link("first", true, number(0))
		link("last", true, number((pages-1)*p.size))
	default:
		link("next", p.to < p.total, base64.RawURLEncoding.EncodeToString([]byte(cursorPrefix+strconv.Itoa(p.lastPosition))))
	}
	return values
}
