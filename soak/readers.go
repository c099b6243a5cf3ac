package soak

import (
	"fmt"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/soaksim/soaksim/internal/iteration"
	"github.com/soaksim/soaksim/internal/text/suggest"
)

// readers returns the kinds of object that stand for resources: those of Objects, and those that Kinds names.
func (t *Target) readers(crds []*apiextensionsv1.CustomResourceDefinition, objects []manifest) (map[schema.GroupKind]iteration.Kind, error) {
	var defined, used []schema.GroupKind
	for _, crd := range crds {
		defined = append(defined, schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind})
	}
	for _, m := range objects {
		if kind := m.GroupVersionKind().GroupKind(); !slices.Contains(used, kind) {
			used = append(used, kind)
		}
	}

	readers := map[schema.GroupKind]iteration.Kind{}
	for _, k := range t.Kinds {
		meant := named(k.Name, used)
		if len(meant) == 0 {
			meant = named(k.Name, defined)
		}
		if len(meant) == 0 {
			return nil, fmt.Errorf("there is no kind %q; did you mean %q?", k.Name, suggest.Nearest(k.Name, spellings(slices.Concat(used, defined))))
		}
		for _, kind := range meant {
			if readers[kind] != nil {
				return nil, fmt.Errorf("Kinds describes %s twice", kind) //nolint:staticcheck // It is a field's name.
			}
			readers[kind] = reader{k}
		}
	}
	for _, m := range objects {
		switch kind := m.GroupVersionKind().GroupKind(); {
		case readers[kind] != nil:
		case slices.Contains(defined, kind):
			readers[kind] = reader{}
		default:
			return nil, fmt.Errorf("%s: none of the CRDs defines %s; an object that stands for no cloud resource belongs in Fixtures", m.source, kind)
		}
	}
	return readers, nil
}

// named returns the kinds that a name, with or without a group, refers to.
func named(name string, kinds []schema.GroupKind) []schema.GroupKind {
	return slices.DeleteFunc(slices.Clone(kinds), func(k schema.GroupKind) bool { return name != k.Kind && name != k.String() })
}

func spellings(kinds []schema.GroupKind) []string {
	var all []string
	for _, k := range kinds {
		all = append(all, k.Kind, k.String())
	}
	return all
}
