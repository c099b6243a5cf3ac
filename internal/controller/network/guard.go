// Package network keeps a controller's HTTP requests inside the simulation, whichever transport they use.
package network

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"sync/atomic"

	"github.com/soaksim/soaksim/internal/controller/instrument"
)

// Guard makes http.DefaultTransport hand every request to route and, in the instrumented build, every other
// http.Transport too. It makes every look-up of a host name fail and, in that build, every dial, and reports
// them to refuse. All this lasts as long as the OS process.
func Guard(route func(*http.Request) (*http.Response, error), refuse func(error)) {
	guardResolver(refuse)
	if instrument.Active() {
		instrument.Intercept(withHeaderTimeout(route), func(network, address string) error {
			if isConnecting(googleMetadataPackage) {
				return ErrNoMetadata
			}
			err := dialError(network, address)
			refuse(err)
			return err
		})
		letGoogleProbe()
		return
	}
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

// guardResolver refuses look-ups, since a controller that looks up a host name is about to dial a real address.
func guardResolver(refuse func(error)) {
	// A resolver of the controller's own could otherwise use the C library's, whose queries no hook sees.
	if instrument.Active() {
		_ = os.Setenv("GODEBUG", os.Getenv("GODEBUG")+",netdns=go")
	}
	var warmedUp atomic.Bool
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		if !warmedUp.Load() || isConnecting(googleMetadataPackage) {
			return nil, errors.ErrUnsupported
		}
		err := lookupError()
		refuse(err)
		return nil, err
	}}
	// The resolver makes channels on first use, which must not belong to a bubble. So it is used once here.
	_, _ = net.DefaultResolver.LookupHost(context.Background(), "soaksim.invalid")
	warmedUp.Store(true)
}

// withHeaderTimeout returns a route that keeps to a transport's ResponseHeaderTimeout. The transport's other
// limits are on making a connection, which takes no time here.
func withHeaderTimeout(route roundTripFunc) func(*http.Transport, *http.Request) (*http.Response, error) {
	return func(t *http.Transport, r *http.Request) (*http.Response, error) {
		if t.ResponseHeaderTimeout <= 0 {
			return route(r)
		}
		ctx, cancel := context.WithTimeout(r.Context(), t.ResponseHeaderTimeout)
		defer cancel()
		response, err := route(r.WithContext(ctx))
		switch {
		case err == nil:
			response.Request = r
		case ctx.Err() != nil && r.Context().Err() == nil:
			err = headerTimeoutError{}
		}
		return response, err
	}
}

// A headerTimeoutError has the text and the methods of net/http's own, by which SDKs decide whether to retry.
type headerTimeoutError struct{}

func (headerTimeoutError) Error() string     { return "net/http: timeout awaiting response headers" }
func (headerTimeoutError) Timeout() bool     { return true }
func (headerTimeoutError) Temporary() bool   { return true }
func (headerTimeoutError) Is(err error) bool { return err == context.DeadlineExceeded }

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }
