package httpapi

import (
	"context"
	"net/http"
	"strconv"
	"sync/atomic"

	"github.com/soaksim/soaksim/fakecloud"
)

// exchangeKey is the key under which the context of a request holds its exchange.
type exchangeKey struct{}

// An exchange takes what the cloud and the API have to tell Serve about one request.
type exchange struct {
	failure atomic.Pointer[fakecloud.Error]
	warn    func(string)
}

// Warn passes on a warning about the request that has this context. It does nothing for a request that does
// not come from Serve.
func Warn(ctx context.Context, text string) {
	if e, ok := ctx.Value(exchangeKey{}).(*exchange); ok && e.warn != nil {
		e.warn(text)
	}
}

// NoteFailure tells Serve how a fault has failed a call that was made for its request. It does
// nothing for a call that does not come from Serve.
func NoteFailure(ctx context.Context, failure *fakecloud.Error) {
	if e, ok := ctx.Value(exchangeKey{}).(*exchange); ok {
		e.failure.Store(failure)
	}
}

// Serve has an API answer a request. It then applies the faults that look the same under every
// wire protocol, so that no API has to know of them: a connection that fails, and a 429 with Retry-After.
func Serve(api fakecloud.API, cloud fakecloud.Cloud, r *http.Request, warn func(string)) (*http.Response, error) {
	e := &exchange{warn: warn}
	response, err := api.Serve(cloud, r.WithContext(context.WithValue(r.Context(), exchangeKey{}, e)))
	failure := e.failure.Load()
	switch {
	case failure == nil || fakecloud.CodeOf(err) == fakecloud.Unsupported:
	case failure.Cause != nil:
		return nil, failure.Cause
	case failure.RetryAfter > 0 && err == nil:
		response.StatusCode = http.StatusTooManyRequests
		response.Status = statusLine(http.StatusTooManyRequests)
		if response.Header == nil {
			response.Header = http.Header{}
		}
		response.Header.Set("Retry-After", strconv.Itoa(int(failure.RetryAfter.Seconds())))
	}
	return response, err
}
