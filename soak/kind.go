package soak

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// A Kind says how one kind of object relates to the cloud. Every field but Name
// is optional, and defaults to Crossplane's conventions. Its functions must not
// block, and only Edit may change the object.
type Kind struct {
	// Name is the kind, as in "Instance". Where groups share it, it means those that
	// the target's Objects use, and "Instance.rds.example.org" means just one.
	Name string

	// One of these three says where the object records its resource's ID: in an
	// annotation (by default crossplane.io/external-name), in a field such as
	// "status.id", or wherever a function finds them.
	Annotation string
	Field      string
	IDs        func(*unstructured.Unstructured) []string
	// Resource is the kind of resource that the IDs refer to. It is needed only
	// where resources of two kinds can have one ID.
	Resource string

	// Ready reports whether the object claims health. The default reads its Ready condition.
	Ready func(*unstructured.Unstructured) bool
	// Orphan reports whether the resource is meant to outlive the object. The
	// default reads spec.deletionPolicy and spec.managementPolicies.
	Orphan func(*unstructured.Unstructured) bool
	// Wants returns the resource fields that the spec asks for. Without it, only
	// a drift fault makes a resource differ from its spec.
	Wants func(*unstructured.Unstructured) map[string]string
	// Edit makes a user's nth change to the spec, for the edit fault. The default changes a label.
	Edit func(o *unstructured.Unstructured, nth int)

	// Synced returns false while the object admits that the controller has failed to bring
	// the resource in line. The default reads its Synced condition, if it has one.
	Synced func(*unstructured.Unstructured) bool
	// ObserveOnly reports whether the controller may not change the resource. The default
	// reads spec.managementPolicies.
	ObserveOnly func(*unstructured.Unstructured) bool
	// Stamps names the annotations in which the controller tracks a create.
	Stamps Stamps
}

// Stamps names three annotations that each hold an RFC 3339 time. The controller writes Pending
// just before it calls the cloud's create, and one of the others when it knows the outcome. An
// empty name stands for Crossplane's, such as crossplane.io/external-create-pending.
type Stamps struct {
	Pending, Succeeded, Failed string
}
