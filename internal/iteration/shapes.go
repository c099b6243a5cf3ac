package iteration

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// maxShapes bounds the shapes of one iteration.
const maxShapes = 200

// word matches a value that may name a phase or a reason, as opposed to an ID, a time or a message.
var word = regexp.MustCompile(`^[A-Za-z_]{0,32}$`)

// noteShape remembers when the controller first gave an object of this kind this shape: which fields its status
// has, and which words they hold. That shows a search where a controller is in its own state machine, which the history does not.
func (w *world) noteShape(o *unstructured.Unstructured) {
	if w.shapes == nil || len(w.shapes) == maxShapes {
		return
	}
	shape := fmt.Sprint(o.GetKind(), slices.Sorted(maps.Keys(o.GetAnnotations())), shapeOf(o.Object["status"]))
	if _, seen := w.shapes[shape]; !seen {
		w.shapes[shape] = w.sim.Now()
	}
}

// shapeOf returns a value from JSON with only its keys, its words and its booleans left.
func shapeOf(value any) any {
	switch value := value.(type) {
	case map[string]any:
		shape := map[string]any{}
		for key, inner := range value {
			shape[key] = shapeOf(inner)
		}
		return shape
	case []any:
		var items []string
		for _, item := range value {
			items = append(items, fmt.Sprint(shapeOf(item)))
		}
		slices.Sort(items)
		return slices.Compact(items)
	case string:
		if word.MatchString(value) {
			return value
		}
	case bool:
		return value
	}
	return "*"
}
