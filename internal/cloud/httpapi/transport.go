// Package httpapi hands an HTTP request to the wire protocol of the fake cloud, in process.
package httpapi

import (
	"fmt"
	"net/http"

	"github.com/soaksim/soaksim/fakecloud"
)

// A Transport serves one process's HTTP requests by handing them to the target's API, with no network in between.
type Transport struct {
	// API is nil for a target that has none.
	API   fakecloud.API
	Cloud fakecloud.Cloud
	// Loopback is the host and port of the loopback server, which stands for any of the API's hosts.
	Loopback string
	// Refuse is called, from any goroutine, for each request that is not modelled.
	Refuse func(error)
	// Warn is called, from any goroutine, with what the API has to say of a request that it served all the same.
	Warn func(string)
}

// RoundTrip implements http.RoundTripper.
func (t *Transport) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Body == nil {
		r = r.WithContext(r.Context())
		r.Body = http.NoBody
	}
	defer r.Body.Close()
	if t.API == nil || (r.URL.Host != t.Loopback && !t.API.Serves(r.URL.Hostname())) {
		err := fmt.Errorf("%s %s://%s%s: the target's API does not serve that host", r.Method, r.URL.Scheme, r.URL.Host, r.URL.Path)
		t.Refuse(err)
		return nil, err
	}
	response, err := Serve(t.API, t.Cloud, r, t.Warn)
	if fakecloud.CodeOf(err) == fakecloud.Unsupported {
		t.Refuse(err)
	}
	if err != nil {
		return nil, err
	}
	response.Request = r
	return response, nil
}
