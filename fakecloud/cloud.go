// Package fakecloud is the interface through which a controller uses the fake cloud. The cloud
// stores resources under IDs that it draws at random or that the caller chooses. It is
// eventually consistent, so a read can return an earlier state.
//
// A controller reaches it in one of two ways. If it takes a client interface, implement that
// interface on the Cloud that its set-up function is given. If it speaks HTTP, give the target
// an API: package rest describes a JSON REST API, and package ec2 speaks the EC2 query
// protocol. Package live runs the same cloud in real time.
package fakecloud

import (
	"context"
	"net/http"
	"time"
)

// Operations are the five calls of the cloud. Each has latency, is subject to the scenario's
// faults, and still takes effect if its context ends while it is in flight. Errors other than
// the context's are of type *Error.
type Operations interface {
	Create(ctx context.Context, r CreateRequest) (Resource, error)
	// Get returns a resource as it was at some time in the past, because reads lag.
	Get(ctx context.Context, k Key) (Resource, error)
	// List returns the matching resources as they were at some time in the past, oldest first.
	List(ctx context.Context, q Query) ([]Resource, error)
	// Update calls change with a copy of the resource's current state, and stores the copy's
	// Fields, Tags and Parents unless change returns an error. change must not block.
	Update(ctx context.Context, k Key, change func(*Resource) error) (Resource, error)
	// Delete deletes a resource. It returns NotFound if the resource is missing, or if any key
	// in under is not one of its parents.
	Delete(ctx context.Context, k Key, under ...Key) error
}

// A Cloud is one process's access to the fake cloud. Only soaksim implements it.
type Cloud interface {
	Operations
	// Connect opens a client, which the simulator counts. A client that is never closed is
	// reported as a handle-leak finding.
	Connect(ctx context.Context) (Client, error)
	// Features reports how the scenario has configured the cloud.
	Features() Features
}

// A Client is a connection to the cloud. The simulator counts open clients, so the caller must
// close it.
type Client interface {
	Operations
	Close() error
}

// Features are the facts that a provider's author would find in a cloud's manual.
type Features struct {
	// NamedIDs is set when the caller chooses IDs.
	NamedIDs bool
	// TokenLifetime is how long the cloud remembers an idempotency token.
	TokenLifetime time.Duration
}

// An API puts a wire protocol in front of the cloud. If it also has a method Validate() error,
// soaksim calls that before a soak starts.
type API interface {
	// Kinds declares the resources that the API manages.
	Kinds() []Kind
	// Serves reports whether requests for a host name are meant for this API.
	Serves(host string) bool
	// Serve answers a request by calling c. An error that has the code
	// Unsupported fails the run; any other reaches the caller as a network error.
	Serve(c Cloud, r *http.Request) (*http.Response, error)
}
