package kube

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// An object is a Kubernetes object of any kind, held as decoded JSON.
type object = unstructured.Unstructured

const (
	keyMetadata      = "metadata"
	keyManagedFields = "managedFields"
	keySpec          = "spec"
	keyStatus        = "status"
)

// An objectName identifies an object within its kind.
type objectName struct{ namespace, name string }

func nameOf(o *object) objectName { return objectName{namespace: o.GetNamespace(), name: o.GetName()} }

// path is the tail of the object's etcd key, by which real lists are ordered.
func (n objectName) path() string { return n.namespace + "/" + n.name }

// compare orders names as their paths would be ordered, but builds the paths only if it must.
func (n objectName) compare(other objectName) int {
	if n.namespace == other.namespace {
		return strings.Compare(n.name, other.name)
	}
	return strings.Compare(n.path(), other.path())
}

// metadata returns o's metadata map, or nil. It is not a copy, so changing it changes o.
func metadata(o *object) map[string]any {
	m, _ := o.Object[keyMetadata].(map[string]any)
	return m
}

// shallowCopy returns a copy of o whose top-level and metadata fields may be replaced.
// Everything deeper is still shared with o.
func shallowCopy(o *object) *object {
	c := maps.Clone(o.Object)
	if m := metadata(o); m != nil {
		c[keyMetadata] = maps.Clone(m)
	}
	return &object{Object: c}
}

// copyField sets to[key] to from[key], or deletes it if from has no such key.
func copyField(to, from map[string]any, key string) {
	if v, ok := from[key]; ok {
		to[key] = v
	} else {
		delete(to, key)
	}
}

func isDeleting(o *object) bool { return metadata(o)["deletionTimestamp"] != nil }

// equalJSON reports whether two decoded JSON values would have the same encoding. So an int64
// equals a float64 of the same value.
func equalJSON(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, equalJSON)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, equalJSON)
	case int64:
		return b == a || b == float64(a)
	case float64:
		whole, ok := b.(int64)
		return b == a || ok && float64(whole) == a
	default:
		return a == b
	}
}

// equalExcept reports whether two JSON objects are equal apart from the ignored top-level
// keys.
func equalExcept(a, b map[string]any, ignored ...string) bool {
	for k, va := range a {
		if slices.Contains(ignored, k) {
			continue
		}
		if vb, ok := b[k]; !ok || !equalJSON(va, vb) {
			return false
		}
	}
	for k := range b {
		if _, ok := a[k]; !ok && !slices.Contains(ignored, k) {
			return false
		}
	}
	return true
}

// encode returns v as JSON. v must have come from JSON or be of an API type, so that it cannot
// fail to encode.
func encode(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(fmt.Sprintf("kube: cannot encode %T: %v", v, err))
	}
	return data
}

// toObject converts a pointer to an API type, such as *corev1.Secret, to an object. That
// cannot fail.
func toObject(v any) *object {
	m, err := runtime.DefaultUnstructuredConverter.ToUnstructured(v)
	if err != nil {
		panic(fmt.Sprintf("kube: cannot convert %T: %v", v, err))
	}
	return &object{Object: m}
}

// toTyped converts an object to the API type T, and nil to nil. The object must already have
// been normalised as a T, so that the conversion cannot fail.
func toTyped[T any](o *object) *T {
	if o == nil {
		return nil
	}
	v := new(T)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, v); err != nil {
		panic(fmt.Sprintf("kube: cannot convert to %T: %v", v, err))
	}
	return v
}

func isTrue(b *bool) bool { return b != nil && *b }
