package live

import (
	"errors"
	"io"
	"maps"
	"net"
	"net/http"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/rest"
	"github.com/soaksim/soaksim/internal/cloud/httpapi"
)

// Handler serves an API, for use with httptest.NewServer. A request that the API
// does not model gets 501 and the reason.
func (c *Cloud) Handler(api fakecloud.API) http.Handler {
	api = compiled(api)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		response, err := httpapi.Serve(api, c.Cloud, r, c.log.warn)
		if _, fromNetwork := errors.AsType[*net.OpError](err); fromNetwork {
			panic(http.ErrAbortHandler) // This is how a handler drops its connection.
		}
		if fakecloud.CodeOf(err) == fakecloud.Unsupported {
			c.log.refuse(err)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusNotImplemented)
			return
		}
		defer response.Body.Close()
		maps.Copy(w.Header(), response.Header)
		w.WriteHeader(response.StatusCode)
		_, _ = io.Copy(w, response.Body) // The client may have gone.
	})
}

// Transport serves an API at its own hosts, with no network in between. A request that the API does not
// model gets an error.
func (c *Cloud) Transport(api fakecloud.API) http.RoundTripper {
	return &httpapi.Transport{API: compiled(api), Cloud: c.Cloud, Refuse: c.log.refuse, Warn: c.log.warn}
}

// compiled returns the table of a description, or any other API as it is. A description that does not
// compile says so at each request.
func compiled(api fakecloud.API) fakecloud.API {
	if description, isDescription := api.(rest.API); isDescription {
		if table, err := description.Compile(); err == nil {
			return table
		}
	}
	return api
}
