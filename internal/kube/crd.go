package kube

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
)

// addCRD checks a CRD, and adds a resource for each version that it serves.
func (t *Types) addCRD(d Definition) error {
	crd := withDefaults(d.CustomResourceDefinition)
	if err := t.checkCRD(crd); err != nil {
		return err
	}
	var versions []*resource
	var storage *resource
	for _, v := range crd.Spec.Versions {
		res := customResource(crd, v)
		versions = append(versions, res)
		if v.Storage {
			storage = res
		}
	}
	converter := sync.OnceValues(func() (managedfields.TypeConverter, error) { return customTypeConverter(versions) })
	compileSchemas := d.schemaCompiler(versions)
	for i, res := range versions {
		res.storage = storage
		res.compileSchemas = compileSchemas
		res.unconvertible = crd.Spec.Conversion.Strategy == apiextensionsv1.WebhookConverter
		res.fieldManagers = lazyFieldManagers(res, versions, converter)
		if crd.Spec.Versions[i].Served {
			t.add(res)
		}
	}
	if d.Whole == nil {
		if err := compileSchemas(); err != nil {
			return err
		}
	}
	return t.addCRDObject(d)
}

// checkCRD refuses a CRD that is invalid, or that clashes with a known kind.
func (t *Types) checkCRD(crd *apiextensionsv1.CustomResourceDefinition) error {
	spec := crd.Spec
	stored := slices.DeleteFunc(slices.Clone(spec.Versions), func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return !v.Storage })
	taken := slices.ContainsFunc(t.resources, func(r *resource) bool {
		return r.gvk.Group == spec.Group && (r.gvk.Kind == spec.Names.Kind || r.names.Plural == spec.Names.Plural)
	})
	switch {
	case spec.Group == "" || spec.Names.Kind == "" || spec.Names.Plural == "":
		return errors.New("spec.group, spec.names.kind and spec.names.plural are required")
	case crd.Name != spec.Names.Plural+"."+spec.Group:
		return fmt.Errorf("metadata.name must be %s.%s", spec.Names.Plural, spec.Group)
	case spec.Scope != apiextensionsv1.NamespaceScoped && spec.Scope != apiextensionsv1.ClusterScoped:
		return errors.New("spec.scope must be Namespaced or Cluster")
	case len(stored) != 1:
		return errors.New("exactly one version must have storage: true")
	case spec.PreserveUnknownFields:
		return errors.New("spec.preserveUnknownFields must be false: use x-kubernetes-preserve-unknown-fields")
	case spec.Conversion.Strategy != apiextensionsv1.NoneConverter && spec.Conversion.Strategy != apiextensionsv1.WebhookConverter && len(spec.Versions) > 1:
		return errors.New("spec.conversion.strategy must be None or Webhook")
	case taken:
		return errors.New("its kind or plural is already defined")
	}
	return nil
}

// customResource returns the resource for one version of a CRD. The caller must still set its
// storage version, its schema and its field managers.
func customResource(crd *apiextensionsv1.CustomResourceDefinition, v apiextensionsv1.CustomResourceDefinitionVersion) *resource {
	res := &resource{
		gvk:          schema.GroupVersionKind{Group: crd.Spec.Group, Version: v.Name, Kind: crd.Spec.Names.Kind},
		names:        crd.Spec.Names,
		namespaced:   crd.Spec.Scope == apiextensionsv1.NamespaceScoped,
		subresources: map[string]string{"": ""},
		scalable:     v.Subresources != nil && v.Subresources.Scale != nil,
	}
	if v.Subresources != nil && v.Subresources.Status != nil {
		res.subresources = map[string]string{"": keyStatus, subStatus: keySpec}
		res.statusAddedOnRead = true
	}
	for _, f := range v.SelectableFields {
		res.allowFieldSelectors(strings.TrimPrefix(f.JSONPath, "."))
	}
	res.rules = &customRules{res: res}
	return res
}
