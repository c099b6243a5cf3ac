package network

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"time"

	"github.com/soaksim/soaksim/internal/cloud/httpapi"
	"github.com/soaksim/soaksim/internal/controller/instrument"
)

// claimTimeout is how long, in real time, a request may wait for its sender's trace hook to claim it.
const claimTimeout = 3 * time.Second

// unusedAddress is the Loopback's address where it has no server. The port is that of the discard protocol.
const unusedAddress = "127.0.0.1:9"

// A Loopback is a real server for clients that bring a transport of their own.
//
// It lives outside the bubble, and so cannot wait in virtual time. It answers
// each request with only the first byte of a response. That calls the sender's
// httptrace hook, inside the bubble, which claims the request, serves it through
// the usual Transport, and hands the rest of the response back. The scheduler
// stands still while a goroutine is on the network, and senders take turns, so
// there is only ever one request to claim.
//
// The instrumented build takes those clients' requests itself, so there a Loopback is only an address.
type Loopback struct {
	address string
	// waiting hands a request from the server's goroutine to its sender's trace hook.
	waiting chan *exchange
	refuse  func(error)
}

// An exchange is a request that has reached the server, and the way back for its response.
type exchange struct {
	request *http.Request
	// response gets the bytes to send, or nil to reset the connection.
	response chan []byte
}

// Listen starts a server on the loopback interface, which serves until the OS process ends. Call it
// outside any bubble. refuse is called for each request that no sender claims.
func Listen(refuse func(error)) (*Loopback, error) {
	if instrument.Active() {
		return &Loopback{address: unusedAddress}, nil
	}
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("starting the cloud's loopback server: %w", err)
	}
	l := &Loopback{address: listener.Addr().String(), waiting: make(chan *exchange), refuse: refuse}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go l.serve(conn)
		}
	}()
	return l, nil
}

// Addr returns the server's host and port.
func (l *Loopback) Addr() string { return l.address }

// serve reads one request from a connection and sends the first byte of every response, the H of HTTP. It
// then waits for the sender to claim the request, and sends the rest of the response that it gets back.
func (l *Loopback) serve(conn net.Conn) {
	defer conn.Close()
	request, err := http.ReadRequest(bufio.NewReader(conn))
	if err != nil {
		return
	}
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return
	}
	request.Body = io.NopCloser(bytes.NewReader(body))
	request.URL.Scheme = "http"
	request.URL.Host = l.Addr()
	if _, err := io.WriteString(conn, "H"); err != nil {
		return
	}
	e := &exchange{request: request, response: make(chan []byte, 1)}
	select {
	case l.waiting <- e:
		if response := <-e.response; response != nil {
			_, _ = conn.Write(response[1:])
		} else {
			reset(conn)
		}
	case <-time.After(claimTimeout):
		l.refuse(fmt.Errorf("%s %s reached the loopback URL without a context from the manager: pass the reconcile's context, use Env.Transport, or %s",
			request.Method, request.URL.Path, instrument.Advice))
	}
}

// reset makes the closing of a connection reset it. It first completes the H that has been sent to an interim
// response, which a client passes over. The client would otherwise complain of that byte, and not of the reset.
func reset(conn net.Conn) {
	_, _ = io.WriteString(conn, "TTP/1.1 100 Continue\r\n\r\n")
	_ = conn.(*net.TCPConn).SetLinger(0)
}

// A Sender is the simulated process on whose behalf requests are sent.
type Sender struct {
	Transport *httpapi.Transport
	// WaitForTurn blocks until it is the calling goroutine's turn to send. It returns the context in which to
	// serve the request.
	WaitForTurn func() context.Context
}

// WithTrace returns a context whose requests can use the loopback server, and no other address. The
// receiver may be nil, and then no address is allowed.
func (l *Loopback) WithTrace(ctx context.Context, s Sender) context.Context {
	if instrument.Active() {
		return ctx
	}
	// Only the sender whose turn it is touches this.
	var requestContext context.Context
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(address string) {
			if l == nil || address != l.Addr() {
				s.Transport.Refuse(fmt.Errorf("the controller tried to reach %s through a transport of its own: %s", address, ownTransportAdvice))
				select {} // Returning would let the connection be made.
			}
			requestContext = s.WaitForTurn()
		},
		GotFirstResponseByte: func() {
			ctx := requestContext
			e := <-l.waiting
			e.response <- serialize(s.Transport.RoundTrip(e.request.WithContext(ctx)))
		},
	})
}

// serialize returns the bytes of a response, or nil if there is none and the connection should be reset.
func serialize(response *http.Response, err error) []byte {
	if err != nil {
		return nil
	}
	// A connection that stayed open would leave a goroutine on the network, and stop the clock.
	response.Close = true
	var wire bytes.Buffer
	if errors.Join(response.Write(&wire), response.Body.Close()) != nil {
		return nil
	}
	return wire.Bytes()
}
