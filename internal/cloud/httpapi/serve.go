package httpapi

import (
	"context"
	"net/http"
	"strconv"
	"sync/atomic"

	"github.com/soaksim/soaksim/fakecloud"
)

// failureKey is the key under which the context of a request holds the place for NoteFailure.
type failureKey struct{}

// NoteFailure tells Serve how a fault has failed a call that was made for its request. It does
// nothing for a call that does not come from Serve.
func NoteFailure(ctx context.Context, failure *fakecloud.Error) {
	if noted, ok := ctx.Value(failureKey{}).(*atomic.Pointer[fakecloud.Error]); ok {
		noted.Store(failure)
	}
}

// Serve has an API answer a request. It then applies the faults that look the same under every
// wire protocol, so that no API has to know of them: a connection that fails, and a 429 with Retry-After.
func Serve(api fakecloud.API, cloud fakecloud.Cloud, r *http.Request) (*http.Response, error) {
	var noted atomic.Pointer[fakecloud.Error]
	response, err := api.Serve(cloud, r.WithContext(context.WithValue(r.Context(), failureKey{}, &noted)))
	failure := noted.Load()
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
