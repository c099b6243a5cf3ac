package iteration

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// SuffixPlaceholder stands for the suffix of the copy, anywhere in a manifest.
const SuffixPlaceholder = "$(SUFFIX)"

// Copies returns a copy of each of the target's objects, with a suffix on its name. So that references
// between them still hold, each field called "name" or "...Name" that holds one of those names gets the
// suffix too, unless it refers to a fixture. A name that has the placeholder gets the suffix in that place instead.
func (t *Target) Copies(suffix string) []*unstructured.Unstructured {
	copies := make([]*unstructured.Unstructured, len(t.Objects))
	for i, template := range t.Objects {
		copies[i] = rewriteTexts(template, func(field textField) string {
			if t.namesAnObject(template, field) {
				return field.value + suffix
			}
			return strings.ReplaceAll(field.value, SuffixPlaceholder, suffix)
		})
	}
	return copies
}

// nameWithoutSuffix returns the name of a template's first copy, which has no suffix.
func nameWithoutSuffix(template *unstructured.Unstructured) string {
	return strings.ReplaceAll(template.GetName(), SuffixPlaceholder, "")
}

// namesAnObject reports whether a field of a template holds the name of one of the target's objects.
// A fixture may have the same name, as many are called "default". Then what stands around the field decides.
func (t *Target) namesAnObject(template *unstructured.Unstructured, field textField) bool {
	if (field.key != "name" && !strings.HasSuffix(field.key, "Name")) || strings.Contains(field.value, SuffixPlaceholder) {
		return false
	}
	objectKinds, fixtureKinds := kindsNamed(t.Objects, field.value), kindsNamed(t.Fixtures, field.value)
	if len(objectKinds) == 0 || len(fixtureKinds) == 0 || field.parentKey == "metadata" {
		return len(objectKinds) > 0
	}
	// A Secret or a ConfigMap that is neither may be one that the controller writes for each copy.
	if kind := field.kindMentioned(slices.Concat(objectKinds, fixtureKinds, []string{"Secret", "ConfigMap"})); kind != "" {
		return slices.Contains(objectKinds, kind) || !slices.Contains(fixtureKinds, kind)
	}
	// An object does not refer to itself, so a reference that could mean no other object means the fixture.
	onlyItself := len(objectKinds) == 1 && template.GetName() == field.value
	return !onlyItself || !field.isInReference()
}

// refersToOthers reports whether an object may depend on another of its set: a text in it is the other's name,
// or stands in a selector.
func refersToOthers(o *unstructured.Unstructured, set []*unstructured.Unstructured) bool {
	refers := false
	rewriteTexts(o, func(field textField) string {
		isOthersName := func(other *unstructured.Unstructured) bool { return other != o && other.GetName() == field.value }
		inSelector := field.parentKey == "matchLabels" || strings.HasSuffix(strings.ToLower(field.parentKey), "selector")
		refers = refers || inSelector || (field.parentKey != "metadata" && slices.ContainsFunc(set, isOthersName))
		return field.value
	})
	return refers
}

// kindsNamed returns the kinds of those manifests that have this name.
func kindsNamed(manifests []*unstructured.Unstructured, name string) []string {
	var kinds []string
	for _, m := range manifests {
		if m.GetName() == name {
			kinds = append(kinds, m.GetKind())
		}
	}
	return kinds
}

// A textField is a string in a manifest, which stands under key, directly or in a list.
type textField struct {
	key, value string
	// siblings is the mapping that has the key, and parentKey the key under which that stands.
	siblings  map[string]any
	parentKey string
}

// kindMentioned returns the kind that stands beside the field, or else the longest of the kinds that its
// keys mention, as "providerConfigRef" mentions ProviderConfig. It returns "" if there is none.
func (f textField) kindMentioned(kinds []string) string {
	if kind, _ := f.siblings["kind"].(string); kind != "" {
		return kind
	}
	keys := strings.ToLower(f.parentKey + " " + f.key)
	longest := ""
	for _, kind := range kinds {
		if len(kind) > len(longest) && strings.Contains(keys, strings.ToLower(kind)) {
			longest = kind
		}
	}
	return longest
}

// isInReference reports whether the field stands under a key such as "credentialsRef" or "accountReferences".
func (f textField) isInReference() bool {
	key := strings.TrimSuffix(strings.ToLower(f.parentKey), "s")
	return strings.HasSuffix(key, "ref") || strings.HasSuffix(key, "reference")
}

// rewriteTexts returns a deep copy of a manifest, in which each string is what rewrite makes of it.
func rewriteTexts(o *unstructured.Unstructured, rewrite func(textField) string) *unstructured.Unstructured {
	var copyValue func(value any, place textField) any
	copyValue = func(value any, place textField) any {
		switch v := value.(type) {
		case map[string]any:
			copied := make(map[string]any, len(v))
			for key, inner := range v {
				copied[key] = copyValue(inner, textField{key: key, siblings: v, parentKey: place.key})
			}
			return copied
		case []any:
			copied := make([]any, len(v))
			for i, item := range v {
				copied[i] = copyValue(item, place)
			}
			return copied
		case string:
			place.value = v
			return rewrite(place)
		}
		return value
	}
	return &unstructured.Unstructured{Object: copyValue(o.Object, textField{}).(map[string]any)}
}
