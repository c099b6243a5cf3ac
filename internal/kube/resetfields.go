package kube

import (
	"fmt"
	"io"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
)

// A field manager is told which fields its writes cannot change, in types of the module structured-merge-diff.
// That module's import path changed with Kubernetes 1.34, and the types did with 1.32. So this file never
// names them, and has the compiler infer them from the version of Kubernetes that the user builds with.

// A fieldSet is structured-merge-diff's *fieldpath.Set.
type fieldSet[Set any] interface {
	*Set
	FromJSON(io.Reader) error
	RecursiveDifference(other *Set) *Set
}

// A fieldManagerConstructor is managedfields.NewDefaultFieldManager, or its like for custom resources.
// Reset is a fieldSet before Kubernetes 1.32, and the interface of an excludeFilter since.
type fieldManagerConstructor[Version ~string, Reset any] = func(
	managedfields.TypeConverter, runtime.ObjectConvertor, runtime.ObjectDefaulter, runtime.ObjectCreater,
	schema.GroupVersionKind, schema.GroupVersion, string, map[Version]Reset,
) (*managedfields.FieldManager, error)

// resetFields returns the last argument of a constructor, for writes in one API version that cannot change
// a top-level field. The first two parameters only carry types: pass the constructor, and a converter's ObjectToTyped.
func resetFields[Version ~string, Reset, Option, Set any, P fieldSet[Set], Typed interface{ ToFieldSet() (P, error) }](
	_ fieldManagerConstructor[Version, Reset], _ func(runtime.Object, ...Option) (Typed, error), version schema.GroupVersion, field string,
) (map[Version]Reset, error) {
	if field == "" {
		return nil, nil
	}
	set := P(new(Set))
	if err := set.FromJSON(strings.NewReader(fmt.Sprintf(`{"f:%s":{}}`, field))); err != nil {
		return nil, err
	}
	for _, form := range []any{excludeFilter[Set, P]{set}, set} {
		if reset, fits := form.(Reset); fits {
			return map[Version]Reset{Version(version.String()): reset}, nil
		}
	}
	return nil, fmt.Errorf("this version of k8s.io/apimachinery takes reset fields as %T, which soaksim does not know", map[Version]Reset{})
}

// An excludeFilter implements fieldpath.Filter. It removes some fields, and all that is below them.
type excludeFilter[Set any, P fieldSet[Set]] struct{ excluded P }

func (f excludeFilter[Set, P]) Filter(fields *Set) *Set {
	return P(fields).RecursiveDifference(f.excluded)
}
