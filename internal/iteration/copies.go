package iteration

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// suffixPlaceholder, anywhere in a manifest, stands for the suffix of the copy.
const suffixPlaceholder = "$(SUFFIX)"

// Copies returns a copy of each template, with a suffix on its name. So that references between
// them still hold, each field called "name" or "...Name" that holds one of those names gets the
// suffix too. A name that has the placeholder gets the suffix in that place instead.
func Copies(templates []*unstructured.Unstructured, suffix string) []*unstructured.Unstructured {
	r := renamer{suffix: suffix, getsSuffix: map[string]bool{}}
	for _, t := range templates {
		r.getsSuffix[t.GetName()] = !strings.Contains(t.GetName(), suffixPlaceholder)
	}
	copies := make([]*unstructured.Unstructured, len(templates))
	for i, t := range templates {
		copies[i] = &unstructured.Unstructured{Object: r.copyFields(t.Object)}
	}
	return copies
}

// nameWithoutSuffix returns the name of a template's first copy, which has no suffix.
func nameWithoutSuffix(template *unstructured.Unstructured) string {
	return strings.ReplaceAll(template.GetName(), suffixPlaceholder, "")
}

// A renamer makes deep copies of decoded JSON, and puts a suffix on the names in them.
type renamer struct {
	suffix string
	// getsSuffix holds the names at whose end the suffix goes.
	getsSuffix map[string]bool
}

func (r renamer) copyFields(fields map[string]any) map[string]any {
	copied := make(map[string]any, len(fields))
	for key, value := range fields {
		copied[key] = r.copyValue(key, value)
	}
	return copied
}

// copyValue copies a value that stands under a key, directly or in a list.
func (r renamer) copyValue(key string, value any) any {
	switch v := value.(type) {
	case map[string]any:
		return r.copyFields(v)
	case []any:
		copied := make([]any, len(v))
		for i, item := range v {
			copied[i] = r.copyValue(key, item)
		}
		return copied
	case string:
		if r.getsSuffix[v] && (key == "name" || strings.HasSuffix(key, "Name")) {
			return v + r.suffix
		}
		return strings.ReplaceAll(v, suffixPlaceholder, r.suffix)
	}
	return value
}
