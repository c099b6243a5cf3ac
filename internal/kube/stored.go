package kube

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/client-go/kubernetes/scheme"
)

// storedResources returns a resource for each version of each of the storedKinds.
func storedResources() []*resource {
	var all []*resource
	for i := range storedKinds {
		kind := &storedKinds[i]
		versions := kind.versions
		if len(versions) == 0 {
			versions = []string{"v1"}
		}
		first := len(all)
		for _, version := range versions {
			res := kind.resource(version)
			all = append(all, res)
			res.storage = all[first]
			res.unconvertible = len(versions) > 1
		}
	}
	return all
}

// resource returns the resource for one version of the kind.
func (k *storedKind) resource(version string) *resource {
	res := newResource(schema.GroupVersionKind{Group: k.group, Version: version, Kind: k.kind}, !k.clusterScoped)
	res.rules = &storedRules{storedKind: k, res: res}
	res.fieldManagers = lazyFieldManagers(res, []*resource{res}, builtinTypeConverter)
	res.selectable = k.selectable
	res.createOnUpdate = k.createOnUpdate
	res.unconditionalUpdate = !k.needsResourceVersion
	res.statusAddedOnRead = k.phaseAddedOnRead
	res.returnsDeleted = k.returnsDeleted
	res.orphansByDefault = k.orphansByDefault
	if k.status {
		res.subresources = map[string]string{"": keyStatus, subStatus: keySpec}
	}
	return res
}

// isStoredOnly reports whether the resource is one of the storedKinds.
func (r *resource) isStoredOnly() bool {
	_, stored := r.rules.(*storedRules)
	return stored
}

// storedRules implements kindRules for one version of a storedKind.
type storedRules struct {
	*storedKind
	res *resource
}

// newTyped returns a pointer to the zero value of the kind's Go type.
func (r *storedRules) newTyped() runtime.Object {
	v, err := scheme.Scheme.New(r.res.gvk)
	if err != nil {
		panic(fmt.Sprintf("kube: this version of client-go is not supported: %v", err))
	}
	return v
}

func (r *storedRules) empty() *object {
	o := toObject(r.newTyped())
	o.SetGroupVersionKind(r.res.gvk)
	dropNullCreationTimes(o.Object)
	return o
}

// normalise passes o through the kind's Go type, which drops unknown fields.
func (r *storedRules) normalise(o, _ *object, _ bool) ([]string, error) {
	v := r.newTyped()
	unknown, err := decodeInto(v, o)
	if err != nil {
		return nil, err
	}
	o.Object = toObject(v).Object
	dropNullCreationTimes(o.Object)
	return unknown, nil
}

// dropNullCreationTimes removes the null that the libraries before Kubernetes 1.34 write into metadata that
// has no creation time, such as a template's.
func dropNullCreationTimes(v any) {
	switch v := v.(type) {
	case map[string]any:
		if v["creationTimestamp"] == nil {
			delete(v, "creationTimestamp")
		}
		for _, child := range v {
			dropNullCreationTimes(child)
		}
	case []any:
		for _, child := range v {
			dropNullCreationTimes(child)
		}
	}
}

// convert is never called, because a stored kind with several versions is unconvertible.
func (r *storedRules) convert(o *object) *object { return o }

// prepare sets o's generation, and enforces the status subresource if the kind has one. Unlike a custom
// resource, a built-in object can have its metadata changed by a write to its status.
func (r *storedRules) prepare(o, old *object, subresource string) {
	if old == nil {
		r.prepareNew(o)
		return
	}
	copyField(o.Object, old.Object, r.res.protectedField(subresource))
	changed := func(path string) bool { return !equalAt(path, o, old) }
	if subresource == "" && slices.ContainsFunc(r.generation, changed) {
		o.SetGeneration(old.GetGeneration() + 1)
	}
}

// prepareNew gives a new object its first generation and status.
func (r *storedRules) prepareNew(o *object) {
	if len(r.generation) > 0 {
		o.SetGeneration(1)
	}
	if r.status && !r.keepsInitialStatus {
		copyField(o.Object, r.empty().Object, keyStatus)
	}
	if r.initialPhase != "" {
		o.Object[keyStatus] = map[string]any{"phase": r.initialPhase}
	}
}

// validate checks o's metadata, and that an update leaves the immutable fields alone.
func (r *storedRules) validate(o, old *object, _ string) field.ErrorList {
	checkMetadata := validateBuiltinMetadata
	if r.anyFinalizer {
		checkMetadata = validateMetadata
	}
	errs := checkMetadata(r.res, o, old, r.validName)
	for _, path := range r.immutable {
		if old != nil && !equalAt(path, o, old) {
			errs = append(errs, field.Invalid(field.NewPath(path), field.OmitValueType{}, "field is immutable"))
		}
	}
	return errs
}

// equalAt reports whether two objects have the same value at a dotted path.
func equalAt(path string, a, b *object) bool {
	fields := strings.Split(path, ".")
	valueA, _, _ := unstructured.NestedFieldNoCopy(a.Object, fields...)
	valueB, _, _ := unstructured.NestedFieldNoCopy(b.Object, fields...)
	return equalJSON(valueA, valueB)
}
