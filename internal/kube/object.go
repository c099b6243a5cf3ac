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

type object = unstructured.Unstructured

const (
	keyMetadata      = "metadata"
	keyManagedFields = "managedFields"
	keySpec          = "spec"
	keyStatus        = "status"
)

// A name identifies an object within its kind.
type name struct{ namespace, name string }

func nameOf(o *object) name { return name{o.GetNamespace(), o.GetName()} }

// path is the tail of the object's etcd key, by which real lists are ordered.
func (n name) path() string { return n.namespace + "/" + n.name }

func (n name) compare(other name) int {
	if n.namespace == other.namespace {
		return strings.Compare(n.name, other.name)
	}
	return strings.Compare(n.path(), other.path())
}

// metadata returns o's own metadata map, or nil.
func metadata(o *object) map[string]any {
	m, _ := o.Object[keyMetadata].(map[string]any)
	return m
}

// editable returns a copy of o whose top-level and metadata fields may be
// replaced. Everything deeper is still shared with o.
func editable(o *object) *object {
	c := maps.Clone(o.Object)
	if m := metadata(o); m != nil {
		c[keyMetadata] = maps.Clone(m)
	}
	return &object{Object: c}
}

// copyField makes to agree with from about key, absence included.
func copyField(to, from map[string]any, key string) {
	if v, ok := from[key]; ok {
		to[key] = v
	} else {
		delete(to, key)
	}
}

func isDeleting(o *object) bool { return metadata(o)["deletionTimestamp"] != nil }

// equal reports whether two decoded JSON values would encode alike.
func equal(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, equal)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, equal)
	case int64:
		return b == a || b == float64(a)
	case float64:
		whole, ok := b.(int64)
		return b == a || ok && float64(whole) == a
	default:
		return a == b
	}
}

func equalExcept(a, b map[string]any, ignored ...string) bool {
	for k, va := range a {
		if vb, ok := b[k]; !slices.Contains(ignored, k) && (!ok || !equal(va, vb)) {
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

// encode is for values that came from JSON or from API types, which always encode.
func encode(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(fmt.Sprintf("fakekube: cannot encode %T: %v", v, err))
	}
	return data
}

// untyped is for pointers to API types, which always convert.
func untyped(v any) *object {
	m, err := runtime.DefaultUnstructuredConverter.ToUnstructured(v)
	if err != nil {
		panic(fmt.Sprintf("fakekube: cannot convert %T: %v", v, err))
	}
	return &object{Object: m}
}

// typed is for objects that normalise has already passed through T. It maps nil to nil.
func typed[T any](o *object) *T {
	if o == nil {
		return nil
	}
	v := new(T)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, v); err != nil {
		panic(fmt.Sprintf("fakekube: cannot convert to %T: %v", v, err))
	}
	return v
}
