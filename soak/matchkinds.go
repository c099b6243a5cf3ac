package soak

import (
	"errors"
	"fmt"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/soaksim/soaksim/internal/iteration"
	"github.com/soaksim/soaksim/internal/text/suggest"
)

// supportingKinds may be among a target's Objects beside those that stand for cloud resources.
var supportingKinds = []schema.GroupKind{{Kind: "Secret"}, {Kind: "ConfigMap"}}

// kindReaders returns a reader for each kind of object that stands for a cloud resource. Those are the
// kinds that Kinds names, and the other kinds among Objects, which are read by the default conventions.
func (t *Target) kindReaders(crds []*apiextensionsv1.CustomResourceDefinition, objects []manifest) (map[schema.GroupKind]iteration.Kind, error) {
	var defined, used []schema.GroupKind
	for _, crd := range crds {
		defined = append(defined, schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind})
	}
	for _, m := range objects {
		if kind := m.GroupVersionKind().GroupKind(); !slices.Contains(used, kind) && !slices.Contains(supportingKinds, kind) {
			used = append(used, kind)
		}
	}

	kindReaders := map[schema.GroupKind]iteration.Kind{}
	for _, k := range t.Kinds {
		meant := kindsCalled(k.Name, used)
		if len(meant) == 0 {
			meant = kindsCalled(k.Name, defined)
		}
		if k.Name == "Secret" && len(meant) == 0 {
			return nil, errors.New("a Secret stands for no cloud resource: if it holds an object's ID, set IDInSecret in that object's Kind")
		}
		if len(meant) == 0 {
			return nil, fmt.Errorf("there is no kind %q; did you mean %q?", k.Name, suggest.Nearest(k.Name, namesOfKinds(slices.Concat(used, defined))))
		}
		for _, kind := range meant {
			if kindReaders[kind] != nil {
				return nil, fmt.Errorf("Kinds describes %s twice", kind) //nolint:staticcheck // It is a field's name.
			}
			kindReaders[kind] = kindReader{k}
		}
	}
	for _, m := range objects {
		kind := m.GroupVersionKind().GroupKind()
		switch {
		case kindReaders[kind] != nil:
		case slices.Contains(supportingKinds, kind) && len(used) > 0:
		case slices.Contains(defined, kind):
			kindReaders[kind] = kindReader{}
		default:
			return nil, fmt.Errorf("%s: none of the CRDs defines %s; an object that stands for no cloud resource belongs in Fixtures", m.source, kind)
		}
	}
	return kindReaders, nil
}

// kindsCalled returns those of the kinds that a name refers to. The name may have a group or not.
func kindsCalled(name string, kinds []schema.GroupKind) []schema.GroupKind {
	return slices.DeleteFunc(slices.Clone(kinds), func(k schema.GroupKind) bool { return name != k.Kind && name != k.String() })
}

// namesOfKinds returns every name by which the kinds can be called, for suggesting one.
func namesOfKinds(kinds []schema.GroupKind) []string {
	var all []string
	for _, k := range kinds {
		all = append(all, k.Kind, k.String())
	}
	return all
}
