package manifest

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// addObjects takes the objects out of a document or of an item: none if it is empty, and several if it is a list.
func (r *Reader) addObjects(p parsed) error {
	switch value := p.value.(type) {
	case nil:
		return nil
	case []any:
		for i, item := range value {
			if err := r.addObjects(p.part(item, itemOf(p.tree, i))); err != nil {
				return err
			}
		}
		return nil
	case map[string]any:
		m := Manifest{Unstructured: &unstructured.Unstructured{Object: value}, Source: p.at, tree: p.tree, bookmark: p.bookmark}
		if isList(m) {
			return r.addObjects(p.part(itemsOf(m), valueOf(p.tree, "items")))
		}
		return r.addObject(m)
	}
	return p.at.Errorf("want an object with apiVersion, kind and metadata.name, got %q", fmt.Sprint(p.value))
}

// isList reports whether a manifest is a List, or the list of one kind. An object whose kind ends in List has a name.
func isList(m Manifest) bool {
	_, hasItems := m.Object["items"]
	return hasItems && strings.HasSuffix(m.GetKind(), "List") && m.GetName() == ""
}

// itemsOf returns the items of a list. In the list of one kind, an API server leaves out what kind each item is.
func itemsOf(list Manifest) any {
	kind := strings.TrimSuffix(list.GetKind(), "List")
	items, _ := list.Object["items"].([]any)
	for _, item := range items {
		if fields, ok := item.(map[string]any); ok && kind != "" && fields["kind"] == nil {
			fields["apiVersion"], fields["kind"] = list.GetAPIVersion(), kind
		}
	}
	return list.Object["items"]
}

func (r *Reader) addObject(m Manifest) error {
	if m.GetName() == "" && m.GetGenerateName() != "" {
		r.generateName(m)
	}
	if err := checkIdentity(m); err != nil {
		return err
	}
	if len(r.found) == maxObjects {
		return m.Source.Errorf("there are more than the limit of %d objects", maxObjects)
	}
	if m.GetResourceVersion() != "" {
		r.cleanExported(m)
	}
	r.found = append(r.found, m)
	return nil
}

// checkIdentity refuses a manifest that does not say, in text, which object it is.
func checkIdentity(m Manifest) error {
	for _, field := range []string{"apiVersion", "kind", "metadata.name"} {
		value, _, _ := unstructured.NestedFieldNoCopy(m.Object, strings.Split(field, ".")...)
		if value == nil || value == "" {
			return m.Source.Errorf("a manifest needs apiVersion, kind and metadata.name, and this has no %s", field)
		}
		if _, isText := value.(string); !isText {
			return m.PositionOf(field).Errorf("%s must be text, and YAML reads this as %v; put it in quotes", field, value)
		}
	}
	return nil
}

// generateName names an object as an API server would, but by counting, so that every worker gives it the same name.
func (r *Reader) generateName(m Manifest) {
	const maxPrefixLength = 58
	prefix := m.GetGenerateName()
	r.namesGenerated++
	m.SetName(fmt.Sprintf("%s%05d", prefix[:min(len(prefix), maxPrefixLength)], r.namesGenerated))
}

// cleanExported takes out of an object that was exported from a cluster what only holds in that cluster.
func (r *Reader) cleanExported(m Manifest) {
	if len(m.GetOwnerReferences()) > 0 {
		r.Warnf(m.PositionOf("metadata.ownerReferences"), "the owners of this exported object are left out, since their UIDs are another cluster's")
	}
	for _, field := range []string{"resourceVersion", "uid", "generation", "creationTimestamp", "managedFields", "ownerReferences"} {
		unstructured.RemoveNestedField(m.Object, "metadata", field)
	}
}
