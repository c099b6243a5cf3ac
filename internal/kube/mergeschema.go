package kube

import (
	"sync"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

var builtinTypeConverter = sync.OnceValues(func() (managedfields.TypeConverter, error) {
	return applyconfigurations.NewTypeConverter(scheme.Scheme), nil
})

// customTypeConverter tells field managers how the versions of a CRD merge.
func customTypeConverter(all versions) (managedfields.TypeConverter, error) {
	models := map[string]*spec.Schema{}
	for _, res := range all {
		rules, ok := res.rules.(*customRules)
		if !ok {
			continue
		}
		model := rules.merge.ToKubeOpenAPI()
		model.AddExtension("x-kubernetes-group-version-kind", []any{
			map[string]any{"group": res.gvk.Group, "version": res.gvk.Version, "kind": res.gvk.Kind},
		})
		models[res.gvk.Version+"."+res.gvk.Kind] = model
	}
	return managedfields.NewTypeConverter(models, false)
}

// mergeSchema adds the fields that a CRD's schema leaves implicit in each resource.
func mergeSchema(s *structural.Structural) *structural.Structural {
	s = s.DeepCopy()
	s.XEmbeddedResource = true
	visitor := structural.Visitor{Structural: declareObjectFields}
	visitor.Visit(s)
	return s
}

func declareObjectFields(s *structural.Structural) bool {
	if !s.XEmbeddedResource {
		return false
	}
	if s.Properties == nil {
		s.Properties = map[string]structural.Structural{}
	}
	s.Properties["apiVersion"], s.Properties["kind"] = ofType("string"), ofType("string")
	s.Properties[keyMetadata] = metadataSchema()
	return true
}

func metadataSchema() structural.Structural {
	text, number := ofType("string"), ofType("integer")

	dictionary := ofType("object")
	dictionary.AdditionalProperties = &structural.StructuralOrBool{Structural: &text, Bool: true}

	opaque := ofType("object")
	opaque.XPreserveUnknownFields, opaque.XMapType = true, new("atomic")

	reference := ofType("object")
	reference.XMapType = new("atomic")
	reference.Properties = map[string]structural.Structural{
		"apiVersion": text, "kind": text, "name": text, "uid": text,
		"controller": ofType("boolean"), "blockOwnerDeletion": ofType("boolean"),
	}

	s := ofType("object")
	s.Properties = map[string]structural.Structural{
		"name": text, "generateName": text, "namespace": text, "selfLink": text, "uid": text, "resourceVersion": text,
		"creationTimestamp": text, "deletionTimestamp": text, "generation": number, "deletionGracePeriodSeconds": number,
		"labels": dictionary, "annotations": dictionary,
		"finalizers":      listOf(text, "set"),
		"ownerReferences": listOf(reference, "map", "uid"),
		keyManagedFields:  listOf(opaque, "atomic"),
	}
	return s
}

func ofType(t string) structural.Structural {
	return structural.Structural{Generic: structural.Generic{Type: t}}
}

func listOf(item structural.Structural, listType string, keys ...string) structural.Structural {
	s := ofType("array")
	s.Items, s.XListType, s.XListMapKeys = &item, &listType, keys
	return s
}
