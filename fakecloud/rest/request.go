package rest

import (
	"cmp"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/internal/cloud/httpapi"
)

// maxBodyBytes limits the body of a request to a strict description.
const maxBodyBytes = 16 << 20

// standardHeaders are those that cannot change which resources an answer is about. If-Match and Range can, so
// they are not among them.
var standardHeaders = []string{
	"Accept", "Accept-*", "Authorization", "Cache-Control", "Connection", "Content-Length", "Content-Type", "Cookie", "Date", "Expect",
	"Forwarded", "Host", "Keep-Alive", "Origin", "Pragma", "Priority", "Proxy-*", "Referer", "Sec-*", "Te", "Transfer-Encoding", "Upgrade",
	"Upgrade-Insecure-Requests", "Http2-Settings", "User-Agent", "Via", "X-Forwarded-*",
	"B3", "Baggage", "Traceparent", "Tracestate", "X-B3-*", "X-Correlation-Id", "X-Request-Id",
}

// uncovered holds the parts of a request that nothing in the description has accounted for yet. Reading the
// request takes them out one by one, and whatever is left is refused.
type uncovered struct {
	params  url.Values
	headers http.Header
	body    jsonvalue.Object
}

// readRequest takes all that the route needs from the request, and refuses the request if it has anything else.
func (c *call) readRequest() (err error) {
	c.query, err = url.ParseQuery(c.request.URL.RawQuery)
	if err != nil {
		return c.refuse("%v", err)
	}
	c.uncovered = uncovered{params: maps.Clone(c.query), headers: http.Header{}}
	for name, values := range c.request.Header {
		c.uncovered.headers[http.CanonicalHeaderKey(name)] = values
	}
	// A request that the description does not cover is named as such, even if it is also a bad one.
	bodyError := c.readBody()
	c.readToken()
	taskError := c.readTask()
	errs := []error{bodyError, taskError, c.checkCovered()}
	if i := slices.IndexFunc(errs, isUnsupported); i >= 0 {
		return errs[i]
	}
	return cmp.Or(c.checkAuthorization(), bodyError, taskError)
}

// writesFields reports whether the request's body holds a resource.
func (c *call) writesFields() bool {
	return c.task == taskCreate || c.task == taskPut || c.task == taskUpdate
}

// readBody decodes the request's body. An empty one counts as an empty object.
func (c *call) readBody() (err error) {
	c.body, c.fields = jsonvalue.Object{}, jsonvalue.Object{}
	if c.request.Body == nil || (!c.table.strict && !c.writesFields()) {
		return nil
	}
	body := io.Reader(c.request.Body)
	if c.table.strict {
		body = io.LimitReader(body, maxBodyBytes+1)
	}
	c.rawBody, err = io.ReadAll(body)
	if err != nil || len(c.rawBody) == 0 {
		return err
	}
	value, isJSON := jsonvalue.Decode(string(c.rawBody))
	o, isObject := value.(jsonvalue.Object)
	takesAnyValue := c.task == taskAction && c.action.Field != "" || value == nil
	switch {
	case c.table.strict && len(c.rawBody) > maxBodyBytes:
		return c.refuse("the body is larger than the limit of %d MiB", maxBodyBytes>>20)
	case isObject:
		c.body, c.fields = o, o
	case !c.table.strict:
		return rejected("the body must be a JSON object")
	case c.task == taskFixed || c.task == taskHandler:
	case isJSON && takesAnyValue:
		c.body = value
	default:
		return c.refuse("only a body that is a JSON object is modelled; a handler can read any other")
	}
	if !c.writesFields() {
		c.uncovered.body, _ = jsonvalue.Clone(c.body).(jsonvalue.Object)
	} else if envelope := c.collection.RequestEnvelope; envelope != "" {
		return c.openEnvelope(o, envelope)
	}
	return nil
}

// openEnvelope makes the object under a key of the body the resource's fields.
func (c *call) openEnvelope(body jsonvalue.Object, envelope string) error {
	inner, isObject := body[envelope].(jsonvalue.Object)
	if !isObject {
		return rejected("the body must hold an object under %q", envelope)
	}
	c.fields = inner
	if c.table.strict {
		c.uncovered.body = jsonvalue.Clone(body).(jsonvalue.Object)
		delete(c.uncovered.body, envelope)
	}
	return nil
}

// readToken takes the idempotency token, which only a create honours. It removes one from the body, where it
// would otherwise be stored as a field.
func (c *call) readToken() {
	api := c.table.api
	for _, token := range slices.Concat(c.takeHeader(api.TokenHeader), c.takeParam(api.TokenParam)) {
		c.token = cmp.Or(c.token, token)
	}
	if api.TokenField != "" {
		// A token may travel beside the envelope as well as in it.
		body, _ := c.body.(jsonvalue.Object)
		beside, _ := body[api.TokenField].(string)
		inside, _ := c.fields[api.TokenField].(string)
		c.token = cmp.Or(beside, inside)
		delete(c.fields, api.TokenField)
		c.takeField(api.TokenField)
	}
}

// readTask takes what is particular to the route's task.
func (c *call) readTask() error {
	switch c.task {
	case taskList:
		return cmp.Or(c.readFilters(), c.readPage(c.collection.paging))
	case taskListOperations:
		return c.readOperationIDs()
	case taskAction, taskFixed, taskHandler:
		c.takeUsedFields()
	case taskCreate:
		c.takeParam(c.collection.IDParam)
		// A create that is bad in itself is no call to the cloud.
		_, err := c.createRequest()
		return err
	case taskUpdate, taskPut:
		c.takeParam(c.collection.MaskParam)
	}
	return nil
}

func (c *call) takeParam(name string) []string {
	if name == "" {
		return nil
	}
	delete(c.uncovered.params, name)
	return c.query[name]
}

func (c *call) takeHeader(name string) []string {
	if name == "" {
		return nil
	}
	// A client may have set a header in a spelling of its own, which the wire would not keep apart.
	var values []string
	for _, key := range slices.Sorted(maps.Keys(c.request.Header)) {
		if strings.EqualFold(key, name) {
			values = append(values, c.request.Header[key]...)
		}
	}
	c.uncovered.headers.Del(name)
	return values
}

func (c *call) takeField(path string) any {
	jsonvalue.Delete(c.uncovered.body, path)
	return jsonvalue.Part(c.body, path)
}

func (c *call) takeParamOrField(name string) string {
	if name == "" {
		return ""
	}
	c.takeParam(name)
	return cmp.Or(c.query.Get(name), jsonvalue.Text(c.takeField(name)))
}

func (c *call) ignoredParams() []string {
	ignored := c.table.api.IgnoredParams
	if c.collection != nil {
		ignored = slices.Concat(ignored, c.collection.IgnoredParams)
	}
	if c.action != nil {
		ignored = slices.Concat(ignored, c.action.IgnoredParams)
	}
	return ignored
}

// checkCovered refuses a request that has a parameter, a header or a field which nothing has taken.
func (c *call) checkCovered() error {
	for _, name := range c.ignoredParams() {
		delete(c.uncovered.params, name)
		jsonvalue.Delete(c.uncovered.body, name)
	}
	if params := slices.Sorted(maps.Keys(c.uncovered.params)); len(params) > 0 {
		return c.refuse("the API's description has no query parameter %q there", params[0])
	}
	if fields := jsonvalue.Paths(c.uncovered.body); len(fields) > 0 {
		return c.refuse("the API's description has no use for the body's field %q there", fields[0])
	}
	var headers []string
	for name := range c.uncovered.headers {
		if !isListed(name, standardHeaders) && !isListed(name, c.table.api.IgnoredHeaders) {
			headers = append(headers, name)
		}
	}
	slices.Sort(headers)
	if len(headers) > 0 && c.table.strict {
		return c.refuse("the API's description has no header %s there: give it a selector or, if it selects nothing, list it in ignoredHeaders",
			strings.Join(headers, " or "))
	}
	for _, name := range headers {
		httpapi.Warn(c.request.Context(), "requests have the header "+name+", which the rest.API ignores: if it selects, the verdict cannot be "+
			"trusted until Selectors covers it, and if not, list it in IgnoredHeaders")
	}
	return nil
}

// isListed reports whether a header is among some names, of which any may end in *.
func isListed(header string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		prefix, isPattern := strings.CutSuffix(name, "*")
		return len(header) >= len(prefix) && strings.EqualFold(header[:len(prefix)], prefix) && (isPattern || len(header) == len(prefix))
	})
}

// checkAuthorization refuses the wrong credentials. A route that belongs to no collection may be where a caller
// gets them, and so needs none.
func (c *call) checkAuthorization() error {
	want := c.table.api.Authorization
	if isSideRoute := c.collection == nil && c.action != nil; want == "" || isSideRoute || c.request.Header.Get("Authorization") == want {
		return nil
	}
	return errUnauthorized
}

// origin returns the scheme and the host by which the caller has reached the API.
func (c *call) origin() string {
	scheme := "http"
	if c.request.TLS != nil {
		scheme = "https"
	}
	return cmp.Or(c.request.URL.Scheme, scheme) + "://" + cmp.Or(c.request.URL.Host, c.request.Host)
}

// refuse returns the error for something about the request that is not modelled.
func (c *call) refuse(format string, args ...any) error {
	return unsupported("%s %s: "+format, append([]any{c.request.Method, c.request.URL.Path}, args...)...)
}
