// Package kube models kube-apiserver as a deterministic, single-threaded state machine that
// speaks the real HTTP wire format.
//
// It starts no goroutine and never sleeps, so a simulator decides when each request is served
// and when each watch event arrives. docs/api-server.md says what is modelled.
//
// Compile turns CRDs into Types, once. New makes a Server from those Types. For each HTTP
// request, Types.Parse gives a Request, Server.Do serves it, and Response.HTTP gives the HTTP
// response.
package kube

import (
	"cmp"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

const (
	subStatus   = "status"
	subFinalize = "finalize"
	subScale    = "scale"
)

// Types is the set of kinds that a Server serves. What it serves never changes, and it is safe to
// share between Servers, goroutines and synctest bubbles.
type Types struct {
	resources []*resource
	byPath    map[schema.GroupVersionResource]*resource
	byGVK     map[schema.GroupVersionKind]*resource
	byKind    map[schema.GroupKind]*resource // the storage version, if it is served

	// namespaces and crds are the resources Namespace and CustomResourceDefinition.
	namespaces, crds *resource
	// initialObjects are the objects that every Server starts with, and initialRevision is
	// the revision of the last of them.
	initialObjects  map[*resource]map[objectName]*entry
	initialRevision uint64
	// crdEncoders holds, by the name of each CRD, a function that gives its initial object the JSON of the whole CRD.
	crdEncoders map[string]func() error
	// discovery holds the encoded discovery documents.
	discovery map[discoveryKey][]byte
}

// A resource describes one kind at one API version.
type resource struct {
	gvk        schema.GroupVersionKind
	names      apiextensionsv1.CustomResourceDefinitionNames
	namespaced bool

	// storage is the version in which objects are stored, which may be this one. Resources
	// with the same storage are views of the same objects.
	storage *resource
	rules   kindRules
	// compileSchemas must have been called before the rules of a CRD's kind are used. It is nil for a built-in kind.
	compileSchemas func() error

	// subresources maps each subresource, and "" for the object itself, to the
	// top-level field that a write to it cannot change.
	subresources map[string]string
	// selectable maps field selector labels to fields of the stored object.
	selectable map[string]selectableField
	// fieldManagers returns the field manager of each subresource, which computes
	// managedFields.
	fieldManagers func() (map[string]*managedfields.FieldManager, error)
	// managedFieldsCache remembers the field managers' results for updates.
	managedFieldsCache managedFieldsCache

	unmodelled          bool // listed in discovery, but every request is refused
	scalable            bool // the CRD declares the scale subresource
	createOnUpdate      bool // an update of a missing object creates it
	unconditionalUpdate bool // an update may leave out the resourceVersion
	returnsDeleted      bool // a delete responds with the object that has gone, and not with a Status
	orphansByDefault    bool // a delete that names no propagation policy orphans the dependents
	// statusAddedOnRead is set where a new object's status can only be a default. The real server does not
	// store that, but adds it on each read.
	statusAddedOnRead bool
	// unconvertible is set on each version of a kind whose conversion is not modelled. Its objects are
	// stored in the version in which they were created, and storage only identifies the kind.
	unconvertible bool
	// validateUnchanged is set where a CEL transition rule could reject even a
	// write that changes nothing.
	validateUnchanged bool
}

// kindRules is the behaviour that differs between kinds. In each method o is the object being
// written, and old is the stored one. old is nil on create, and is never mutated.
type kindRules interface {
	// empty returns the zero object.
	empty() *object
	// normalise removes unknown fields from o and fills in defaults, and returns the paths of
	// the fields that it removed. applied says that o is the result of a server-side apply.
	normalise(o, old *object, applied bool) (unknown []string, err error)
	// convert returns o, which is of another version, in this version.
	convert(o *object) *object
	// prepare sets the fields of o that the server controls, such as the generation.
	prepare(o, old *object, subresource string)
	// validate returns every reason to refuse the write.
	validate(o, old *object, subresource string) field.ErrorList
}

// Compile prepares the built-in kinds plus the given CRDs. Its error is a *DefinitionError.
func Compile(crds ...Definition) (*Types, error) {
	t := &Types{
		byPath: map[schema.GroupVersionResource]*resource{},
		byGVK:  map[schema.GroupVersionKind]*resource{},
		byKind: map[schema.GroupKind]*resource{},
	}
	for _, res := range slices.Concat(builtinResources(), storedResources(), unmodelledResources()) {
		t.add(res)
	}
	t.namespaces = t.byKind[schema.GroupKind{Kind: "Namespace"}]
	t.crds = t.byKind[apiextensionsv1.Kind("CustomResourceDefinition")]

	t.createSystemNamespaces()
	for _, crd := range crds {
		if err := t.addCRD(crd); err != nil {
			return nil, &DefinitionError{Name: crd.Name, Err: err}
		}
	}
	t.discovery = discoveryDocuments(t.resources)
	return t, nil
}

// add makes a resource available by its URL path and by its kind.
func (t *Types) add(res *resource) {
	t.resources = append(t.resources, res)
	t.byPath[res.gvk.GroupVersion().WithResource(res.names.Plural)] = res
	t.byGVK[res.gvk] = res
	if t.byKind[res.gvk.GroupKind()] == nil || res == res.storage {
		t.byKind[res.gvk.GroupKind()] = res
	}
}

func (r *resource) groupResource() schema.GroupResource {
	return schema.GroupResource{Group: r.gvk.Group, Resource: r.names.Plural}
}

// isCustom reports whether a CRD defines the resource.
func (r *resource) isCustom() bool {
	_, custom := r.rules.(*customRules)
	return custom
}

// inVersion returns o converted to this resource's version, or o itself if it is in that
// version already or its kind is unconvertible.
func (r *resource) inVersion(o *object) *object {
	if r.unconvertible || o.GroupVersionKind() == r.gvk {
		return o
	}
	return r.rules.convert(o)
}

// protectedField returns the top-level field that a write to a subresource cannot change, or ""
// if there is none. With the status subresource, a write to the object itself (subresource "")
// cannot change "status", and a write to the status cannot change "spec".
func (r *resource) protectedField(subresource string) string { return r.subresources[subresource] }

// KindNames returns the name of every kind, sorted.
func (t *Types) KindNames() []string {
	var names []string
	for kind := range t.byKind {
		names = append(names, kind.Kind)
	}
	slices.Sort(names)
	return names
}

// KindsWithStatus returns the kinds that have the status subresource, sorted by name.
func (t *Types) KindsWithStatus() []schema.GroupKind {
	var kinds []schema.GroupKind
	for kind, res := range t.byKind {
		if _, hasStatus := res.subresources[subStatus]; hasStatus {
			kinds = append(kinds, kind)
		}
	}
	slices.SortFunc(kinds, func(a, b schema.GroupKind) int { return cmp.Compare(a.String(), b.String()) })
	return kinds
}

// IsStoredOnly reports whether a kind is one of the built-in ones that have no behaviour of their own.
func (t *Types) IsStoredOnly(kind schema.GroupKind) bool {
	res := t.byKind[kind]
	return res != nil && res.isStoredOnly()
}
