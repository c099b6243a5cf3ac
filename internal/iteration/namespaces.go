package iteration

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Namespaces returns the namespaces that the target's objects are in.
func (t *Target) Namespaces() []string {
	var names []string
	for _, o := range t.Objects {
		if name := t.Types.KeyOf(o).Namespace; name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// A movedSet is a copy of the target's objects in namespaces of its own, which can be deleted without harm to other copies.
type movedSet struct {
	// fixtures are copies of those that share a namespace with the objects, such as their credentials.
	namespaces, fixtures, objects []*unstructured.Unstructured
}

// inOwnNamespaces moves copies of the target's objects to new namespaces whose names end in suffix.
// Fields called "namespace" or "...Namespace" follow.
func (t *Target) inOwnNamespaces(copies []*unstructured.Unstructured, suffix string) movedSet {
	var moved movedSet
	newNames := map[string]string{}
	for _, name := range t.Namespaces() {
		newNames[name] = "soak-" + name + suffix
		moved.namespaces = append(moved.namespaces, NewNamespace(newNames[name]))
	}
	move := func(o *unstructured.Unstructured) *unstructured.Unstructured {
		copied := rewriteTexts(o, func(field textField) string {
			if field.key == "namespace" || strings.HasSuffix(field.key, "Namespace") {
				return cmp.Or(newNames[field.value], field.value)
			}
			return field.value
		})
		copied.SetNamespace(newNames[t.Types.KeyOf(o).Namespace])
		return copied
	}
	for _, o := range t.Fixtures {
		if newNames[t.Types.KeyOf(o).Namespace] != "" && t.Kinds[o.GroupVersionKind().GroupKind()] == nil {
			moved.fixtures = append(moved.fixtures, move(o))
		}
	}
	for _, o := range copies {
		moved.objects = append(moved.objects, move(o))
	}
	return moved
}

// NewNamespace returns the manifest of a Namespace.
func NewNamespace(name string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "Namespace", "metadata": map[string]any{"name": name}}}
}
