package rest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/fakecloud/internal/template"
	"github.com/soaksim/soaksim/internal/cloud/httpapi"
	"github.com/soaksim/soaksim/internal/text/yamlstruct"
)

const (
	defaultErrorBody = `{"code":"{code}","message":"{message}"}`
	// unauthorized is the code for a wrong Authorization header. It is defined here because
	// the cloud itself has no credentials.
	unauthorized fakecloud.Code = "Unauthorized"
)

var errUnauthorized = &fakecloud.Error{Code: unauthorized}

// A Reply is the answer to an error. An empty field keeps its default.
type Reply struct {
	// Status is a 5xx for Unavailable and otherwise a 4xx. The defaults are 503
	// for Unavailable, 400 for Rejected, 403 for QuotaExceeded, 404 for NotFound,
	// 409 for AlreadyExists, SoftDeleted, InUse and TokenReused, 410 for TokenSpent,
	// 422 for TokenMismatch and 429 for Throttled.
	Status int `yaml:"status"`
	// Body takes the place of API.ErrorBody.
	Body string `yaml:"body,json"`
}

// defaultStatuses holds the HTTP status of each code that is ever sent as a response.
var defaultStatuses = map[fakecloud.Code]int{
	fakecloud.Unavailable:   http.StatusServiceUnavailable,
	fakecloud.Rejected:      http.StatusBadRequest,
	unauthorized:            http.StatusUnauthorized,
	fakecloud.QuotaExceeded: http.StatusForbidden,
	fakecloud.NotFound:      http.StatusNotFound,
	fakecloud.AlreadyExists: http.StatusConflict,
	fakecloud.SoftDeleted:   http.StatusConflict,
	fakecloud.InUse:         http.StatusConflict,
	fakecloud.TokenReused:   http.StatusConflict,
	fakecloud.TokenSpent:    http.StatusGone,
	fakecloud.TokenMismatch: http.StatusUnprocessableEntity,
	fakecloud.Throttled:     http.StatusTooManyRequests,
}

var (
	errorCodes = yamlstruct.Words(slices.Sorted(maps.Keys(defaultStatuses))...)
	errorRoots = []string{"code", "message", "kind", "id", "status"}
)

// compileErrors checks the statuses and bodies that the description gives to errors.
func (c *compiler) compileErrors() {
	a, top := c.api, place{}
	c.checkErrorBody(a.ErrorBody, top.field("ErrorBody"), "ErrorBody")
	for _, code := range slices.Sorted(maps.Keys(a.Errors)) {
		reply, usual, at := a.Errors[code], defaultStatuses[code], top.field("Errors").entry(string(code))
		if c.require(usual != 0, at, "no reply has the code %q in Errors", code) {
			c.require(reply.Status == 0 || reply.Status/100 == usual/100, at, "the status of %s must be a %dxx, not %d", code, usual/100, reply.Status)
			c.checkErrorBody(reply.Body, at.field("Body"), "the body of "+string(code))
		}
	}
	for _, code := range slices.Sorted(maps.Keys(a.ErrorCodes)) {
		c.requireOneOf(string(code), errorCodes, top.field("ErrorCodes").entry(string(code)), "code")
	}
}

func (c *compiler) checkErrorBody(text string, at place, what string) {
	if c.require(text == "" || json.Valid([]byte(text)), at, "%s is not JSON: %s", what, text) {
		c.parseTemplate(text, errorRoots, at, what)
	}
}

// errorResponse renders an error with the status and the body that the API gives its code.
func (t *table) errorResponse(e *fakecloud.Error) *http.Response {
	reply := t.api.Errors[e.Code]
	text := cmp.Or(reply.Body, t.api.ErrorBody, defaultErrorBody)
	status := cmp.Or(reply.Status, defaultStatuses[e.Code], http.StatusBadRequest)
	code := cmp.Or(t.api.ErrorCodes[e.Code], string(e.Code))
	if !t.strict {
		body := template.Replace(text, "code", code, "message", e.Error(), "kind", e.Key.Kind, "id", e.Key.ID)
		return httpapi.Response(status, contentType, []byte(body))
	}
	body, _ := template.Parse(text) // Compiling has checked it.
	values := jsonvalue.Object{"code": code, "message": e.Error(), "kind": e.Key.Kind, "id": e.Key.ID, "status": number(status)}
	return jsonResponse(status, body.Fill(template.WithValues(values, nil)))
}

func notFound(k fakecloud.Key) error { return &fakecloud.Error{Code: fakecloud.NotFound, Key: k} }

// rejected returns the error for a bad request, which the caller gets as a response.
func rejected(format string, args ...any) error {
	return &fakecloud.Error{Code: fakecloud.Rejected, Detail: fmt.Sprintf(format, args...)}
}

// unsupported returns the error for a request that is not modelled, which fails the run.
func unsupported(format string, args ...any) error {
	return &fakecloud.Error{Code: fakecloud.Unsupported, Detail: fmt.Sprintf(format, args...)}
}

func isUnsupported(err error) bool { return fakecloud.CodeOf(err) == fakecloud.Unsupported }
