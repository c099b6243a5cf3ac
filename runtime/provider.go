// Package runtime is a generic reconciler for managed resources: Kubernetes objects that each
// stand for a resource in an eventually consistent API. A provider supplies the calls to that
// API, and the runtime orders and records them so that resources do not leak. It runs on a
// real cluster, and imports nothing of the simulator.
//
// docs/runtime.md describes the protections and the recovery modes.
package runtime

import (
	"context"
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Managed is an object that stands for an external resource. Its CRD must have
// the status subresource.
type Managed interface {
	client.Object
	// Conditions points at the conditions in the object's status.
	Conditions() *[]metav1.Condition
}

// An Orphaner is a Managed object that can ask for its resource to outlive it.
type Orphaner interface {
	// OrphanOnDelete reports whether deleting the object must leave its resource in place, as
	// Crossplane's "deletionPolicy: Orphan" does.
	OrphanOnDelete() bool
}

// A Connector opens a client for one reconcile.
type Connector[T Managed] func(ctx context.Context, mg T) (Client[T], error)

// A Client manages the resource that ExternalName(mg) identifies.
type Client[T Managed] interface {
	// Observe reads the resource. If the object has no external name, the resource does not
	// exist yet.
	Observe(ctx context.Context, mg T) (Observation, error)
	// Create makes the resource and returns its external name. An error that
	// proves that nothing was made should be wrapped by Definite.
	Create(ctx context.Context, mg T) (externalName string, err error)
	// Update makes the resource match the object's spec.
	Update(ctx context.Context, mg T) error
	// Delete returns ErrNotFound, rather than nil, if the API knows no such resource. In the
	// recovery modes, that answer is how the runtime learns that an earlier delete has finished.
	Delete(ctx context.Context, mg T) error
	// Disconnect releases the client at the end of the reconcile.
	Disconnect(ctx context.Context) error
}

// An Observation is what a read of the resource showed.
type Observation struct {
	Exists bool
	// Pending says that it is too early to act: the resource is not ready, or, if
	// it does not exist, may be about to. The runtime looks again soon.
	Pending bool
	// UpToDate says that the resource matches the object's spec, so it needs no Update.
	UpToDate bool
}

// A TokenCreator is a Client whose API takes idempotency tokens, as RecoverByToken needs.
type TokenCreator[T Managed] interface {
	// CreateWithToken is Create, but returns the first external name again for a
	// token that it has seen. Its errors may wrap ErrTokenSpent or ErrTokenMismatch.
	CreateWithToken(ctx context.Context, mg T, token string) (externalName string, err error)
	// TokenLifetime is how long the API is sure to remember a token.
	TokenLifetime() time.Duration
}

// A TagCreator is a Client whose API can tag a resource as it creates it, as RecoverByTag needs.
type TagCreator[T Managed] interface {
	// CreateWithTag is Create, and stores both parts of the tag on the resource.
	CreateWithTag(ctx context.Context, mg T, tag Tag) (externalName string, err error)
	// Search returns the resources whose tag has this owner.
	Search(ctx context.Context, mg T, owner string) ([]Tagged, error)
}

// A Tag says which attempt of which object made a resource.
type Tag struct {
	Owner   string
	Attempt int
}

// Tagged is a resource that a search found.
type Tagged struct {
	ExternalName string
	Attempt      int
}

// The errors that a Client can wrap to tell the runtime more.
var (
	// ErrNotFound says that the resource to delete does not exist.
	ErrNotFound = errors.New("the external resource was not found")
	// ErrTokenSpent proves that the token's resource is gone and that the token will make no other.
	ErrTokenSpent = errors.New("the token's resource is gone")
	// ErrTokenMismatch says that the token has made a resource from other parameters.
	ErrTokenMismatch = errors.New("the token was used with other parameters")
)

// Definite marks an error as proof that the call had no effect. Any other error
// from a create leaves open whether a resource was made.
func Definite(err error) error {
	if err == nil {
		return nil
	}
	return definiteError{err}
}

// A definiteError is an error that Definite has marked.
type definiteError struct{ error }

func (e definiteError) Unwrap() error { return e.error }

func isDefinite(err error) bool {
	_, ok := errors.AsType[definiteError](err)
	return ok
}
