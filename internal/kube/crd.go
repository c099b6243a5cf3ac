package kube

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/managedfields"
)

// installed is when the initial objects were created: just before a synctest clock starts.
var installed = metav1.Date(1999, time.December, 31, 0, 0, 0, 0, time.UTC)

func (t *Types) addDefinition(crd *apiextensionsv1.CustomResourceDefinition) error {
	if err := t.checkDefinition(crd); err != nil {
		return err
	}
	var versions []*resource
	var storage *resource
	for _, v := range crd.Spec.Versions {
		res, err := customResource(crd, v)
		if err != nil {
			return fmt.Errorf("version %s: %w", v.Name, err)
		}
		versions = append(versions, res)
		if v.Storage {
			storage = res
		}
	}
	converter := sync.OnceValues(func() (managedfields.TypeConverter, error) { return customTypeConverter(versions) })
	for i, res := range versions {
		res.storage = storage
		res.ownership = fieldManagers(res, versions, converter)
		if crd.Spec.Versions[i].Served {
			t.add(res)
		}
	}
	return nil
}

func (t *Types) checkDefinition(crd *apiextensionsv1.CustomResourceDefinition) error {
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
	case spec.Conversion.Strategy != apiextensionsv1.NoneConverter && len(spec.Versions) > 1:
		return errors.New("conversion webhooks are not modelled: keep one version, or set spec.conversion.strategy to None")
	case taken:
		return errors.New("its kind or plural is already defined")
	}
	return nil
}

func customResource(crd *apiextensionsv1.CustomResourceDefinition, v apiextensionsv1.CustomResourceDefinitionVersion) (*resource, error) {
	res := &resource{
		gvk:          schema.GroupVersionKind{Group: crd.Spec.Group, Version: v.Name, Kind: crd.Spec.Names.Kind},
		names:        crd.Spec.Names,
		namespaced:   crd.Spec.Scope == apiextensionsv1.NamespaceScoped,
		subresources: map[string]string{"": ""},
		scalable:     v.Subresources != nil && v.Subresources.Scale != nil,
	}
	if v.Subresources != nil && v.Subresources.Status != nil {
		res.subresources = map[string]string{"": keyStatus, subStatus: keySpec}
	}
	for _, f := range v.SelectableFields {
		res.selectBy(strings.TrimPrefix(f.JSONPath, "."))
	}
	rules, err := newCustomRules(res, v.Schema)
	if err != nil {
		return nil, err
	}
	res.rules, res.validateUnchanged = rules, rules.cel != nil
	return res, nil
}

// seed builds the objects that every Server starts with.
func (t *Types) seed(crds []*apiextensionsv1.CustomResourceDefinition) error {
	t.initial = map[*resource]map[name]*entry{t.namespaces: {}, t.definitions: {}}
	for _, n := range []string{metav1.NamespaceDefault, metav1.NamespaceSystem, metav1.NamespacePublic, corev1.NamespaceNodeLease} {
		o := untyped(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: n}})
		t.namespaces.rules.prepare(o, nil, "")
		t.install(t.namespaces, o)
	}
	for _, crd := range crds {
		if t.initial[t.definitions][name{name: crd.Name}] != nil {
			return fmt.Errorf("CRD %q is given twice", crd.Name)
		}
		establish(crd)
		t.install(t.definitions, untyped(crd))
	}
	return nil
}

func (t *Types) install(res *resource, o *object) {
	o.SetGroupVersionKind(res.gvk)
	o.SetNamespace("")
	o.SetCreationTimestamp(installed)
	o.SetUID(types.UID(uuid.NewSHA1(uuid.Nil, []byte(res.gvk.Kind+"/"+o.GetName())).String()))
	t.initialRevision++
	e := newEntry(res, o, t.initialRevision)
	// Servers share this entry, so nothing may be left for them to fill in.
	e.encoded, e.shared = encode(o.Object), true
	t.initial[res][e.name] = e
}

func establish(crd *apiextensionsv1.CustomResourceDefinition) {
	met := func(t apiextensionsv1.CustomResourceDefinitionConditionType, reason string) apiextensionsv1.CustomResourceDefinitionCondition {
		return apiextensionsv1.CustomResourceDefinitionCondition{Type: t, Status: apiextensionsv1.ConditionTrue, Reason: reason, LastTransitionTime: installed}
	}
	crd.Generation = 1
	crd.Status.AcceptedNames = crd.Spec.Names
	crd.Status.Conditions = []apiextensionsv1.CustomResourceDefinitionCondition{
		met(apiextensionsv1.NamesAccepted, "NoConflicts"),
		met(apiextensionsv1.Established, "InitialNamesAccepted"),
	}
}
