package kube

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// A versionScheme lists the versions of one kind. It implements the interfaces through which a
// field manager creates, converts and defaults objects.
type versionScheme []*resource

func (v versionScheme) New(gvk schema.GroupVersionKind) (runtime.Object, error) {
	for _, res := range v {
		if res.gvk == gvk {
			return res.rules.empty(), nil
		}
	}
	return nil, runtime.NewNotRegisteredErrForKind("fakekube", gvk)
}

func (v versionScheme) ConvertToVersion(in runtime.Object, target runtime.GroupVersioner) (runtime.Object, error) {
	for _, res := range v {
		if gvk, ok := target.KindForGroupVersionKinds([]schema.GroupVersionKind{res.gvk}); ok && gvk == res.gvk {
			return convertWithoutPruning(res, asObject(in)), nil
		}
	}
	return nil, runtime.NewNotRegisteredGVKErrForTarget("fakekube", in.GetObjectKind().GroupVersionKind(), target)
}

// convertWithoutPruning returns o in the version res. A custom resource keeps the fields that
// this version lacks, because the real server prunes them only on the way to and from storage.
func convertWithoutPruning(res *resource, o *object) *object {
	if !res.isCustom() || o.GroupVersionKind() == res.gvk {
		return res.inVersion(o)
	}
	o = shallowCopy(o)
	o.SetGroupVersionKind(res.gvk)
	return o
}

// Default does nothing, because the result of an apply is normalised afterwards.
func (versionScheme) Default(runtime.Object) {}

// Convert always fails. It is there only to satisfy runtime.ObjectConvertor.
func (versionScheme) Convert(in, out, _ any) error {
	return fmt.Errorf("cannot convert %T to %T", in, out)
}

func (versionScheme) ConvertFieldLabel(_ schema.GroupVersionKind, label, value string) (string, string, error) {
	return label, value, nil
}
