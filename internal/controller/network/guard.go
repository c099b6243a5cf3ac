// Package network keeps a controller's HTTP requests inside the simulation, whichever transport they use.
package network

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync/atomic"
)

// Guard makes http.DefaultTransport hand every request to route. It also makes every look-up of a host
// name fail, and reports that to refuse, since a controller that looks one up is about to dial a real
// address. Both last as long as the OS process.
func Guard(route func(*http.Request) (*http.Response, error), refuse func(error)) {
	errLookup := errors.New("the controller looked up a host name, so it has a transport of its own: give it Env.Transport or Env.URL")
	var warmedUp atomic.Bool
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		if warmedUp.Load() {
			refuse(errLookup)
		}
		return nil, errLookup
	}}
	// The resolver makes channels on first use, which must not belong to a bubble. So it is used once here.
	_, _ = net.DefaultResolver.LookupHost(context.Background(), "soaksim.invalid")
	warmedUp.Store(true)

	// Much code asserts that the default transport is an *http.Transport, so it stays one.
	// A clone does not keep the registered protocols, and counts as the controller's own.
	transport := &http.Transport{}
	for _, scheme := range []string{"http", "https"} {
		transport.RegisterProtocol(scheme, roundTripFunc(route))
	}
	transport.Protocols = new(http.Protocols)
	transport.Protocols.SetHTTP1(true)
	http.DefaultTransport = transport
}

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }
