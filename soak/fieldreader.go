package soak

import (
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// A fieldReader reads the fields of an object without copying them, since that happens at every
// write. It implements crossplane.Object, which documents its exported methods.
type fieldReader struct{ object *unstructured.Unstructured }

// value returns a field as it was decoded from JSON, or nil.
func (r fieldReader) value(path ...string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(r.object.Object, path...)
	return value
}

func (r fieldReader) Text(path ...string) string {
	switch value := r.value(path...).(type) {
	case nil:
		return ""
	case string:
		return value
	default:
		return fmt.Sprint(value)
	}
}

func (r fieldReader) List(path ...string) (items []string, present bool) {
	values, present := r.value(path...).([]any)
	for _, value := range values {
		if item, isText := value.(string); isText {
			items = append(items, item)
		}
	}
	return items, present
}

func (r fieldReader) Condition(conditionType string) string {
	conditions, _ := r.value("status", "conditions").([]any)
	for _, condition := range conditions {
		if fields, _ := condition.(map[string]any); fields["type"] == conditionType {
			status, _ := fields["status"].(string)
			return status
		}
	}
	return ""
}

// timeInAnnotation returns the time that an annotation holds, or the zero time if it is absent or malformed.
func (r fieldReader) timeInAnnotation(annotation string) time.Time {
	value := r.Text("metadata", "annotations", annotation)
	if value == "" {
		return time.Time{}
	}
	t, _ := time.Parse(time.RFC3339, value)
	return t.UTC()
}
