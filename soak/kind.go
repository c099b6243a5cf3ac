package soak

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/internal/text/suggest"
)

// A Kind says how one kind of object relates to the cloud. Every field but Name
// is optional, and defaults to Crossplane's conventions. Its functions must not
// block, and only Edit may change what it is given.
type Kind struct {
	// Name is the kind, as in "Instance". Where groups share it, it means those that
	// the target's Objects use, and "Instance.rds.example.org" means just one.
	Name string

	// At most one of the next seven fields says how the object is tied to its resource.

	// Annotation holds the resource's ID. The default is crossplane.io/external-name.
	Annotation string
	// Field is the path of a field that holds it, such as "status.id".
	Field string
	// IDs finds the IDs wherever they are. Prefer Parts for an object that needs several resources.
	IDs func(*unstructured.Unstructured) []string
	// IDInSecret says which Secret holds the ID.
	IDInSecret func(*unstructured.Unstructured) SecretKey
	// FoundBy is for a controller that stores no ID. It reports whether a resource is one that the
	// controller would find for the object, as by a tag or a name.
	FoundBy func(*unstructured.Unstructured, fakecloud.Resource) bool
	// Parts lists the resources of an object that needs several, including those that it does not have yet.
	Parts func(*unstructured.Unstructured) []Part
	// NoResource is for an object that has no resource of its own, such as one that only makes children.
	NoResource bool

	// Resource is the kind of resource that the IDs refer to. It is needed only
	// where resources of two kinds can have one ID.
	Resource string
	// Wants returns the resource fields that the spec asks for. Without it, only
	// a drift fault makes a resource differ from its spec.
	Wants func(*unstructured.Unstructured) map[string]string
	// Edit makes a user's nth change to the spec, for the edit fault. The default changes a label.
	Edit func(o *unstructured.Unstructured, nth int)
	// EditReplaces says that the controller applies an edit by making another resource. It may delete
	// the old one before or after that.
	EditReplaces bool
	// Shared says that several objects may manage one resource.
	Shared bool
	// Borrows says that the ID names another object's resource, which this object may change but neither
	// creates nor deletes, as a bucket's policy does. That resource may go while this object stays.
	Borrows bool
	// Children returns how many child objects the object wants, by kind. Any more are a duplicate, and with fewer it is stuck.
	Children func(*unstructured.Unstructured) map[string]int
	// Lasting reports whether an object that the controller made is meant to stay when the user's have gone.
	Lasting func(*unstructured.Unstructured) bool
	// Keeps says where the object keeps the values that the cloud returns only once.
	Keeps func(*unstructured.Unstructured) []Kept

	// Ready reports whether the object claims health. The default reads its Ready condition.
	Ready func(*unstructured.Unstructured) bool
	// Synced returns false while the object admits that the controller has failed to bring
	// the resource in line. The default reads its Synced condition, if it has one.
	Synced func(*unstructured.Unstructured) bool
	// Refused reports whether the object says that the controller has refused it, or has given it up
	// for good. It is then not expected to become ready, but must still go when it is deleted.
	Refused func(*unstructured.Unstructured) bool
	// Halted reports whether the object says that it waits for a person, because the controller cannot
	// tell whether its create took effect. Without it, only the Stamps can show that.
	Halted func(*unstructured.Unstructured) bool
	// Stamps names the annotations in which the controller tracks a create.
	Stamps Stamps

	// Orphan reports whether the resource is meant to outlive the object. The
	// default reads spec.deletionPolicy and spec.managementPolicies.
	Orphan func(*unstructured.Unstructured) bool
	// ObserveOnly reports whether the controller only watches the resource, and may neither create,
	// change nor delete it. The default reads each of the three from spec.managementPolicies.
	ObserveOnly func(*unstructured.Unstructured) bool
	// Paused reports whether the controller is to leave the object alone. The default reads the
	// annotation crossplane.io/paused.
	Paused func(*unstructured.Unstructured) bool
}

// A Part is one of the resources that an object needs. At most one of ID, IDInSecret and FoundBy
// is set, and none while the object does not have the resource.
type Part struct {
	// Resource is its kind. The default is the Kind's Resource.
	Resource   string
	ID         string
	IDInSecret SecretKey
	FoundBy    func(fakecloud.Resource) bool
	// Wants holds the fields that the spec asks of it.
	Wants map[string]string
}

// A Kept says where an object keeps a value that the cloud returns only once: in a Secret, or else in itself.
type Kept struct {
	// Field is the resource's field that has the true value, such as its fakecloud.Kind.SecretField.
	// What is kept must contain that value. Without a Field, anything but an empty text will do.
	Field    string
	InSecret SecretKey
	// Value is what the object itself holds.
	Value string
}

// A SecretKey names one value in a Secret. The Namespace defaults to the object's.
type SecretKey struct {
	Namespace, Name, Key string
}

// Stamps names three annotations that each hold an RFC 3339 time. The controller writes Pending
// just before it calls the cloud's create, and one of the others when it knows the outcome. An
// empty name stands for Crossplane's, such as crossplane.io/external-create-pending.
type Stamps struct {
	Pending, Succeeded, Failed string
}

// check refuses a Kind that contradicts itself, or the names of the cloud's kinds of resource.
func (k Kind) check(resources []string) error {
	ties := 0
	for _, given := range []bool{k.Annotation != "", k.Field != "", k.IDs != nil, k.IDInSecret != nil, k.FoundBy != nil, k.Parts != nil, k.NoResource} {
		if given {
			ties++
		}
	}
	switch {
	case ties > 1:
		return fmt.Errorf("the kind %s may have only one of Annotation, Field and IDs, or of IDInSecret, FoundBy, Parts and NoResource", k.Name)
	case k.Wants != nil && (k.Parts != nil || k.NoResource):
		return fmt.Errorf("the kind %s cannot have Wants beside Parts or NoResource: each Part has its own", k.Name)
	}
	return k.checkResource(k.Resource, resources)
}

// checkResource refuses a name that is neither empty nor one of the cloud's kinds of resource.
func (k Kind) checkResource(name string, resources []string) error {
	if name != "" && !slices.Contains(resources, name) {
		return fmt.Errorf("the kind %s refers to the unknown resource %q; did you mean %q?", k.Name, name, suggest.Nearest(name, resources))
	}
	return nil
}
