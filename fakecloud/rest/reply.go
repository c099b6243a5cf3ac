package rest

import (
	"cmp"
	"fmt"
	"net/http"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/internal/cloud/httpapi"
)

const (
	contentType      = "application/json"
	defaultErrorBody = `{"code":"{code}","message":"{message}"}`
	// unauthorized is the code for a wrong Authorization header. It is defined here because
	// the cloud itself has no credentials.
	unauthorized fakecloud.Code = "Unauthorized"
)

// A Reply is the answer to an error. An empty field keeps its default.
type Reply struct {
	// Status is a 5xx for Unavailable and otherwise a 4xx. The defaults are 503
	// for Unavailable, 400 for Rejected, 403 for QuotaExceeded, 404 for NotFound,
	// 409 for AlreadyExists, InUse and TokenReused, 410 for TokenSpent, 422 for
	// TokenMismatch and 429 for Throttled.
	Status int
	// Body takes the place of API.ErrorBody.
	Body string
}

// defaultStatus returns the HTTP status for an error code, or 0 for a code that is never sent
// as a response.
func defaultStatus(code fakecloud.Code) int {
	switch code {
	case fakecloud.Unavailable:
		return http.StatusServiceUnavailable
	case fakecloud.Rejected:
		return http.StatusBadRequest
	case unauthorized:
		return http.StatusUnauthorized
	case fakecloud.QuotaExceeded:
		return http.StatusForbidden
	case fakecloud.NotFound:
		return http.StatusNotFound
	case fakecloud.AlreadyExists, fakecloud.InUse, fakecloud.TokenReused:
		return http.StatusConflict
	case fakecloud.TokenSpent:
		return http.StatusGone
	case fakecloud.TokenMismatch:
		return http.StatusUnprocessableEntity
	case fakecloud.Throttled:
		return http.StatusTooManyRequests
	}
	return 0
}

// errorResponse renders an error with the status and the body that the API gives its code.
func (a API) errorResponse(e *fakecloud.Error) *http.Response {
	reply := a.Errors[e.Code]
	template := cmp.Or(reply.Body, a.ErrorBody, defaultErrorBody)
	body := fillTemplate(template, "code", string(e.Code), "message", e.Error(), "kind", e.Key.Kind, "id", e.Key.ID)
	return httpapi.Response(cmp.Or(reply.Status, defaultStatus(e.Code)), contentType, []byte(body))
}

// successResponse renders body as JSON, wrapped under the key envelope unless that is empty.
func successResponse(status int, envelope string, body any) *http.Response {
	if status == http.StatusNoContent {
		return httpapi.Response(status, contentType, nil)
	}
	if envelope != "" {
		body = object{envelope: body}
	}
	return httpapi.Response(status, contentType, []byte(encode(body)))
}

// rejected returns the error for a bad request, which the caller gets as a response.
func rejected(format string, args ...any) error {
	return &fakecloud.Error{Code: fakecloud.Rejected, Detail: fmt.Sprintf(format, args...)}
}

// unsupported returns the error for a request that is not modelled, which fails the run.
func unsupported(format string, args ...any) error {
	return &fakecloud.Error{Code: fakecloud.Unsupported, Detail: fmt.Sprintf(format, args...)}
}
