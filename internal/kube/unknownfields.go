package kube

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// UnknownFields returns the paths of the fields that a create would drop from an object, sorted.
// It leaves every other fault, such as an unknown kind, for the create to find.
func (t *Types) UnknownFields(o *unstructured.Unstructured) []string {
	res := t.byGVK[o.GroupVersionKind()]
	if res == nil || res.unmodelled || (res.compileSchemas != nil && res.compileSchemas() != nil) {
		return nil
	}
	unknown, _ := res.rules.normalise(o.DeepCopy(), nil /* old */, false /* applied */)
	slices.Sort(unknown)
	return unknown
}
