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
	// unauthorized is the kit's own code: the cloud behind it knows no credentials.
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

// defaultStatus returns 0 for a code that gets no reply.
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

func (a API) refusal(e *fakecloud.Error) *http.Response {
	reply := a.Errors[e.Code]
	body := fill(cmp.Or(reply.Body, a.ErrorBody, defaultErrorBody), "code", string(e.Code), "message", e.Error(), "kind", e.Key.Kind, "id", e.Key.ID)
	return httpapi.Response(cmp.Or(reply.Status, defaultStatus(e.Code)), contentType, []byte(body))
}

func success(status int, envelope string, body any) *http.Response {
	if status == http.StatusNoContent {
		return httpapi.Response(status, contentType, nil)
	}
	if envelope != "" {
		body = object{envelope: body}
	}
	return httpapi.Response(status, contentType, []byte(encode(body)))
}

func rejected(format string, args ...any) error {
	return &fakecloud.Error{Code: fakecloud.Rejected, Detail: fmt.Sprintf(format, args...)}
}

func unsupported(format string, args ...any) error {
	return &fakecloud.Error{Code: fakecloud.Unsupported, Detail: fmt.Sprintf(format, args...)}
}
