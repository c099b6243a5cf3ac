package fakecloud

import "time"

// A Kind declares a type of resource.
type Kind struct {
	Name string
	// IDPrefix starts each random ID. The default is the name in lower case and a hyphen.
	IDPrefix string
	// NamedIDs makes a resource's name its ID, even if the scenario asks for random IDs.
	NamedIDs bool
	// UniqueNames refuses a second resource with the same name, even if the scenario allows
	// it.
	UniqueNames bool
	// DriftField is the field that a drift fault changes behind the controller's back. It
	// should be one that the controller corrects. A kind without one does not drift.
	DriftField string
	// SecretField is a field that only the create returns, such as a password. The cloud fills it with a
	// random value, unless the request gives one. Gets, lists and the replies to updates leave it out.
	SecretField string
	// Admit, if set, can refuse a create (before is nil), an update or a delete (after
	// is nil) on grounds that involve other resources. It is part of that call, so its
	// reads do not lag and it meets no fault of its own. It may add to after.Fields, and must not block.
	Admit func(before, after *Resource, others Truth) error

	// IDs is the form of the IDs that the cloud draws.
	IDs IDFormat
	// NameScope, if set, keeps a unique name unique only among the resources for which it returns the same text.
	NameScope func(Resource) string
	// DeletedWithParent makes the delete of a parent take these resources along, where they would otherwise block it.
	DeletedWithParent bool
	// KeepsFailed leaves a resource in the state Failed if its create fails, where it would otherwise disappear.
	KeepsFailed bool
	// SoftDelete makes a deleted resource keep its ID and its unique name, until it is purged or Retention has
	// passed. A Retention of zero means for ever. Such a resource counts as deleted, and is no leak.
	SoftDelete bool
	Retention  time.Duration
	// Immediate makes each create and delete end within its call, whatever the scenario says of their time and failure.
	Immediate bool
	// Uses, if set, returns the resources that one needs without being their child, as a route needs its gateway. If a
	// fault makes one of those vanish, this one counts as drifted for as long as it still names that.
	Uses func(Resource) []Key
	// RelationsLag makes a write that involves other resources wait for reads to agree. Admit must then also accept it
	// as gets show the others, and a child blocks its parent's delete until gets show it gone.
	RelationsLag bool
}

// An IDFormat is the form of random IDs.
type IDFormat string

// The forms of random IDs. The empty one is TextIDs.
const (
	// TextIDs are a prefix and eight hexadecimal digits.
	TextIDs IDFormat = "text"
	// IntegerIDs are whole numbers that fit in 32 bits.
	IntegerIDs IDFormat = "integer"
	UUIDs      IDFormat = "uuid"
)

// A Truth lets Kind.Admit look at the current state of other resources, free of the scenario's
// readDelay and listDelay. It is valid only during a call of Admit.
type Truth interface {
	// Find returns a resource. The result is false if the resource is gone, or is so new that
	// writes cannot name it yet, which is what the scenario's writeDelay models.
	Find(k Key) (Resource, bool)
	// All returns the existing resources of a kind, however new, oldest first.
	All(kind string) []Resource
}

// A Key names a resource.
type Key struct {
	Kind string
	ID   string
}

// A Resource is something that exists in the cloud.
type Resource struct {
	Key
	Name   string
	State  State
	Fields map[string]string
	Tags   map[string]string
	// Parents cannot be deleted while this resource exists, unless it is CloudMade or its Kind is DeletedWithParent.
	Parents []Key
	// CloudMade is set on a resource that the cloud created along with its parent (see
	// CreateRequest.Companions). It never counts as a leak, and is deleted with its parent.
	CloudMade bool
}

// A State says how far a resource's creation or deletion has come.
type State string

// The states of a resource.
const (
	Creating State = "creating"
	Ready    State = "ready"
	Deleting State = "deleting"
	// Failed and Deleted are only for a Kind that has KeepsFailed and SoftDelete.
	Failed  State = "failed"
	Deleted State = "deleted"
)

// A CreateRequest asks for a resource.
type CreateRequest struct {
	Kind string
	// Name becomes the ID if the Kind has NamedIDs or the scenario asks for named IDs.
	// Otherwise it is optional.
	Name    string
	Fields  map[string]string
	Tags    map[string]string
	Parents []Key
	// Token, if set, makes the request idempotent, as far as the scenario's cloud allows.
	Token string
	// Companions are children that the cloud creates along with the resource, such as the
	// default route table of a network.
	Companions []CreateRequest
}

// A Query selects resources of one kind.
type Query struct {
	Kind string
	// Tags, if set, must all be on a resource with these values.
	Tags map[string]string
}
