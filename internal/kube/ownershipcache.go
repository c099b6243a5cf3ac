package kube

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
)

// managerMergeThreshold is the number of managedFields entries from which the field manager
// merges the oldest ones. Its result then depends on their times, and cannot be cached.
const managerMergeThreshold = 10

// A managedFieldsCache remembers an object's managedFields after an update. The field manager
// is most of an update's cost, yet its answer depends only on the managedFields before and on
// which fields changed, and a soak makes the same few changes over and over. A hit and a miss
// give the same result, so Servers can share the cache.
type managedFieldsCache = sharedCache[[]any]

// managedFieldsCacheKey returns a key that describes everything which decides the
// managedFields after an update from current to o. It returns nil for an update that cannot be
// cached, because more than that may count.
func (r *Request) managedFieldsCacheKey(o, current *object) []byte {
	rules, custom := r.res.rules.(*customRules)
	before := managedFields(current)
	if !custom || len(before) == 0 || len(before) >= managerMergeThreshold {
		return nil
	}
	if len(managedFields(o)) > 0 && !equalJSON(managedFields(o), before) {
		// The client is editing managedFields itself.
		return nil
	}
	described := make([]string, len(before))
	for i, v := range before {
		was := asManagerEntry(v)
		if was.stringField("apiVersion") != current.GetAPIVersion() {
			return nil
		}
		described[i] = was.identity() + string(encode(was["fieldsV1"]))
	}
	slices.Sort(described)
	key := fmt.Appendf(make([]byte, 0, 1024), "%q %q %s", r.managerName(), r.Subresource, described)
	return appendDiff(key, current.Object, o.Object, rules.mergeSchema)
}

// absent stands for a missing value, which is not the same as null.
type absent struct{}

// appendDiff appends to key a description of where the JSON values a and b differ. It leaves
// out every value except those that identify list elements. s is their schema, or nil if there
// is none.
func appendDiff(key []byte, a, b any, s *structural.Structural) []byte {
	key = append(key, '(', shapeCode(a), shapeCode(b))
	fieldsA, fieldsB := ownableParts(a, s), ownableParts(b, s)
	var changed []string
	for k, v := range fieldsA {
		if other, ok := fieldsB[k]; !ok || !equalJSON(v, other) {
			changed = append(changed, k)
		}
	}
	for k := range fieldsB {
		if _, ok := fieldsA[k]; !ok {
			changed = append(changed, k)
		}
	}
	slices.Sort(changed)
	for _, k := range changed {
		key = appendDiff(strconv.AppendQuote(key, k), partOrAbsent(fieldsA, k), partOrAbsent(fieldsB, k), schemaOfPart(s, k))
	}
	return append(key, ')')
}

// shapeCode returns one character that tells apart an absent value, null, an empty map, any
// other map, an empty list, any other list, and a scalar.
func shapeCode(v any) byte {
	switch v := v.(type) {
	case absent:
		return '-'
	case nil:
		return '0'
	case map[string]any:
		if len(v) == 0 {
			return 'm'
		}
		return 'M'
	case []any:
		if len(v) == 0 {
			return 'l'
		}
		return 'L'
	default:
		return 's'
	}
}

// ownableParts returns the parts of v that can have separate owners: the fields of a map by
// name, or the elements of a list of type "set" or "map" by their value or keys. Other values
// have no parts.
func ownableParts(v any, s *structural.Structural) map[string]any {
	list, isList := v.([]any)
	if !isList || s == nil || s.XListType == nil || *s.XListType == "atomic" {
		fields, _ := v.(map[string]any)
		return fields
	}
	parts := make(map[string]any, len(list))
	for _, item := range list {
		identity := []any{item}
		if fields, ok := item.(map[string]any); ok && *s.XListType == "map" {
			identity = identity[:0]
			for _, k := range s.XListMapKeys {
				identity = append(identity, fields[k])
			}
		}
		k := string(encode(identity))
		if _, repeated := parts[k]; repeated {
			// Validation will refuse this list, so it must not share a key with a valid one.
			k += " repeated"
		}
		parts[k] = item
	}
	return parts
}

func partOrAbsent(parts map[string]any, k string) any {
	if v, ok := parts[k]; ok {
		return v
	}
	return absent{}
}

// schemaOfPart returns the schema of the field or list element k of a value whose schema is s,
// or nil if there is none.
func schemaOfPart(s *structural.Structural, k string) *structural.Structural {
	if s == nil {
		return nil
	}
	if property, ok := s.Properties[k]; ok {
		return &property
	}
	if s.AdditionalProperties != nil {
		return s.AdditionalProperties.Structural
	}
	return s.Items
}

// withoutTimes returns a shallow copy of o whose managedFields are the given entries without
// their times. The field manager then gives a time only to the entry that the update touched.
func withoutTimes(o *object, entries []any) *object {
	list := make([]any, len(entries))
	for i, v := range entries {
		m := maps.Clone(asManagerEntry(v))
		delete(m, keyTime)
		list[i] = map[string]any(m)
	}
	o = shallowCopy(o)
	setManagedFields(o, list)
	return o
}

// withTimes reverses withoutTimes for the entries after an update. The entry that the update
// touched gets the time now, and each of the others gets the time that it had in before.
func withTimes(after, before []any, now string) []any {
	list := make([]any, len(after))
	for i, v := range after {
		m := maps.Clone(asManagerEntry(v))
		if m[keyTime] != nil {
			m[keyTime] = now
		} else if j := slices.IndexFunc(before, func(was any) bool { return asManagerEntry(was).identity() == m.identity() }); j >= 0 {
			copyField(m, asManagerEntry(before[j]), keyTime)
		}
		list[i] = map[string]any(m)
	}
	sortManagedFields(list)
	return list
}
