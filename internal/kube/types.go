// Package kube models kube-apiserver as a deterministic, single-threaded
// state machine that speaks the real HTTP wire format.
//
// It starts no goroutine and never sleeps, so a simulator decides when each
// request is served and when each watch event arrives. docs/api-server.md says
// what is modelled.
package kube

import (
	"fmt"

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

// Types is the set of kinds that a Server serves. It never changes, and is safe to
// share between Servers, goroutines and synctest bubbles.
type Types struct {
	resources []*resource
	byPath    map[schema.GroupVersionResource]*resource
	byGVK     map[schema.GroupVersionKind]*resource
	byKind    map[schema.GroupKind]*resource // the storage version, if it is served

	namespaces, definitions *resource
	initial                 map[*resource]map[name]*entry
	initialRevision         uint64
	discovery               map[discoveryKey][]byte
}

// A resource is one kind at one version.
type resource struct {
	gvk        schema.GroupVersionKind
	names      apiextensionsv1.CustomResourceDefinitionNames
	namespaced bool

	// storage is the form in which objects are kept. Resources that share it
	// are views of the same objects.
	storage *resource
	rules   rules

	// subresources maps each subresource, and "" for the object itself, to the
	// top-level field that a write to it cannot change.
	subresources map[string]string
	// selectable maps field selector labels to paths in the stored object.
	selectable map[string][]string
	ownership  func() (map[string]*managedfields.FieldManager, error)
	precedents precedents

	unmodelled          bool // listed in discovery, refused on use
	scalable            bool
	createOnUpdate      bool
	unconditionalUpdate bool
	// validateUnchanged is set where a CEL transition rule could reject even a
	// write that changes nothing.
	validateUnchanged bool
}

// rules is what differs between kinds. old is nil on create, and is never mutated.
type rules interface {
	// empty returns the zero object.
	empty() *object
	// normalise prunes and defaults o in place, and returns the paths that it pruned.
	// applied says that o is the result of a server-side apply.
	normalise(o, old *object, applied bool) (unknown []string, err error)
	// convert returns o, which is of another version, in this version.
	convert(o *object) *object
	// prepare sets the fields that belong to the server.
	prepare(o, old *object, subresource string)
	validate(o, old *object, subresource string) field.ErrorList
}

// Compile prepares the built-in kinds plus the given CRDs.
func Compile(crds ...*apiextensionsv1.CustomResourceDefinition) (*Types, error) {
	t := &Types{
		byPath: map[schema.GroupVersionResource]*resource{},
		byGVK:  map[schema.GroupVersionKind]*resource{},
		byKind: map[schema.GroupKind]*resource{},
	}
	for _, res := range append(builtinResources(), unmodelledResources()...) {
		t.add(res)
	}
	t.namespaces = t.byKind[schema.GroupKind{Kind: "Namespace"}]
	t.definitions = t.byKind[apiextensionsv1.Kind("CustomResourceDefinition")]

	defaulted := make([]*apiextensionsv1.CustomResourceDefinition, len(crds))
	for i, crd := range crds {
		defaulted[i] = crd.DeepCopy()
		apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(defaulted[i])
		if err := t.addDefinition(defaulted[i]); err != nil {
			return nil, fmt.Errorf("CRD %q: %w", crd.Name, err)
		}
	}
	if err := t.seed(defaulted); err != nil {
		return nil, err
	}
	t.discovery = discoveryDocuments(t.resources)
	return t, nil
}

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

func (r *resource) isCustom() bool {
	_, custom := r.rules.(*customRules)
	return custom
}

// from returns o in this resource's version: o itself if it already is.
func (r *resource) from(o *object) *object {
	if o.GroupVersionKind() == r.gvk {
		return o
	}
	return r.rules.convert(o)
}
