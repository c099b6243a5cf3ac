package soak

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/soaksim/soaksim/internal/iteration"
	"github.com/soaksim/soaksim/internal/manifest"
	"github.com/soaksim/soaksim/internal/text/suggest"
)

// kindReaders returns a reader for each kind of object that stands for a cloud resource. Those are the kinds that Kinds
// names, and the other kinds among Objects that a CRD defines, which are read by the default conventions. The rest
// of Objects are of built-in kinds, and only support those.
func (t *Target) kindReaders(defined []schema.GroupKind, objects []manifest.Manifest) (map[schema.GroupKind]iteration.Kind, error) {
	var custom, builtIn []schema.GroupKind
	for _, m := range objects {
		switch kind := kindOf(m); {
		case slices.Contains(custom, kind) || slices.Contains(builtIn, kind):
		case slices.Contains(defined, kind):
			custom = append(custom, kind)
		case kind != secretKind:
			builtIn = append(builtIn, kind)
		}
	}

	kindReaders := map[schema.GroupKind]iteration.Kind{}
	for _, k := range t.Kinds {
		meant, err := kindsMeant(k.Name, custom, defined, builtIn)
		if err != nil {
			return nil, err
		}
		for _, kind := range meant {
			if kindReaders[kind] != nil {
				return nil, fmt.Errorf("Kinds describes %s twice", kind) //nolint:staticcheck // It is a field's name.
			}
			kindReaders[kind] = kindReader{k}
		}
	}
	for _, kind := range custom {
		if kindReaders[kind] == nil {
			kindReaders[kind] = kindReader{}
		}
	}
	if !slices.ContainsFunc(objects, func(m manifest.Manifest) bool { return kindReaders[kindOf(m)] != nil }) {
		first := objects[0]
		return nil, first.Source.Errorf("none of the CRDs defines %s; an object that stands for no cloud resource belongs in Fixtures", kindOf(first))
	}
	return kindReaders, nil
}

// kindsMeant returns the kinds that the name of a Kind refers to, from the first group of candidates that has any.
func kindsMeant(name string, candidates ...[]schema.GroupKind) ([]schema.GroupKind, error) {
	for _, kinds := range candidates {
		if meant := kindsCalled(name, kinds); len(meant) > 0 {
			return meant, nil
		}
	}
	if name == secretKind.Kind {
		return nil, errors.New("a Secret stands for no cloud resource: if it holds an object's ID, set IDInSecret in that object's Kind")
	}
	return nil, fmt.Errorf("there is no kind %q; did you mean %q?", name, suggest.Nearest(name, namesOfKinds(slices.Concat(candidates...))))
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
