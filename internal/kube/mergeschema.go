package kube

import (
	"sync"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

// builtinTypeConverter tells field managers how the built-in kinds merge. It is built on first
// use.
var builtinTypeConverter = sync.OnceValues(func() (managedfields.TypeConverter, error) {
	return applyconfigurations.NewTypeConverter(scheme.Scheme), nil
})

// customTypeConverter tells field managers how the versions of a CRD merge.
func customTypeConverter(all versionScheme) (managedfields.TypeConverter, error) {
	models := map[string]*spec.Schema{}
	for _, res := range all {
		rules, ok := res.rules.(*customRules)
		if !ok {
			continue
		}
		model := rules.mergeSchema.ToKubeOpenAPI()
		model.AddExtension("x-kubernetes-group-version-kind", []any{
			map[string]any{"group": res.gvk.Group, "version": res.gvk.Version, "kind": res.gvk.Kind},
		})
		models[res.gvk.Version+"."+res.gvk.Kind] = model
	}
	return managedfields.NewTypeConverter(models, false /* preserveUnknownFields */)
}

// mergeSchema returns a copy of a CRD's schema that also declares apiVersion, kind and
// metadata, in the object and in each embedded resource. A CRD leaves those implicit, but a
// field manager needs them.
func mergeSchema(s *structural.Structural) *structural.Structural {
	s = s.DeepCopy()
	s.XEmbeddedResource = true
	visitor := structural.Visitor{Structural: declareObjectFields}
	visitor.Visit(s)
	return s
}

// declareObjectFields adds apiVersion, kind and metadata to the schema of an embedded
// resource. It reports whether it changed s.
func declareObjectFields(s *structural.Structural) bool {
	if !s.XEmbeddedResource {
		return false
	}
	if s.Properties == nil {
		s.Properties = map[string]structural.Structural{}
	}
	s.Properties["apiVersion"] = schemaOfType("string")
	s.Properties["kind"] = schemaOfType("string")
	s.Properties[keyMetadata] = metadataSchema()
	return true
}

// metadataSchema returns the schema of ObjectMeta, with the rules by which its lists and maps
// merge.
func metadataSchema() structural.Structural {
	text, number := schemaOfType("string"), schemaOfType("integer")

	dictionary := schemaOfType("object")
	dictionary.AdditionalProperties = &structural.StructuralOrBool{Structural: &text, Bool: true}

	opaque := schemaOfType("object")
	opaque.XPreserveUnknownFields = true
	opaque.XMapType = new("atomic")

	reference := schemaOfType("object")
	reference.XMapType = new("atomic")
	reference.Properties = map[string]structural.Structural{
		"apiVersion": text, "kind": text, "name": text, "uid": text,
		"controller": schemaOfType("boolean"), "blockOwnerDeletion": schemaOfType("boolean"),
	}

	s := schemaOfType("object")
	s.Properties = map[string]structural.Structural{
		"name": text, "generateName": text, "namespace": text, "selfLink": text, "uid": text, "resourceVersion": text,
		"creationTimestamp": text, "deletionTimestamp": text, "generation": number, "deletionGracePeriodSeconds": number,
		"labels": dictionary, "annotations": dictionary,
		"finalizers":      listSchema(text, "set"),
		"ownerReferences": listSchema(reference, "map", "uid"),
		keyManagedFields:  listSchema(opaque, "atomic"),
	}
	return s
}

func schemaOfType(t string) structural.Structural {
	return structural.Structural{Generic: structural.Generic{Type: t}}
}

// listSchema returns the schema of an array. listType is its x-kubernetes-list-type, and keys
// identify the elements if that is "map".
func listSchema(item structural.Structural, listType string, keys ...string) structural.Structural {
	s := schemaOfType("array")
	s.Items = &item
	s.XListType = &listType
	s.XListMapKeys = keys
	return s
}
