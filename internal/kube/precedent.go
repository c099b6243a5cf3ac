package kube

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
)

const (
	// From this many owners on, the field manager merges the oldest, so times matter.
	mergedOwners = 10
)

// precedents remembers who owned what after an update. The field manager is
// most of an update's cost, yet its answer depends only on the owners before and
// on which fields changed, and a soak makes the same few changes over and over.
// A hit and a miss give the same result, so Servers can share it.
type precedents = memo[[]any]

// precedentKey describes all that decides ownership after an update. It is nil
// for the unusual updates, where more than that may count.
func (r *Request) precedentKey(o, current *object) []byte {
	rules, custom := r.res.rules.(*customRules)
	before := owners(current)
	if !custom || len(before) == 0 || len(before) >= mergedOwners || len(owners(o)) > 0 && !equal(owners(o), before) {
		return nil
	}
	described := make([]string, len(before))
	for i, v := range before {
		was := asOwner(v)
		if was.text("apiVersion") != current.GetAPIVersion() {
			return nil
		}
		described[i] = was.identity() + string(encode(was["fieldsV1"]))
	}
	slices.Sort(described)
	key := fmt.Appendf(make([]byte, 0, 1024), "%q %q %s", r.manager(), r.Subresource, described)
	return appendChange(key, current.Object, o.Object, rules.merge)
}

// absent stands for a missing value, which is not the same as null.
type absent struct{}

// appendChange describes where a and b differ. It leaves out every value but
// those that identify list elements. s is nil where there is no schema.
func appendChange(key []byte, a, b any, s *structural.Structural) []byte {
	key = append(key, '(', shapeOf(a), shapeOf(b))
	fieldsA, fieldsB := partsOf(a, s), partsOf(b, s)
	var changed []string
	for k, v := range fieldsA {
		if other, ok := fieldsB[k]; !ok || !equal(v, other) {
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
		key = appendChange(strconv.AppendQuote(key, k), partOf(fieldsA, k), partOf(fieldsB, k), schemaOfPart(s, k))
	}
	return append(key, ')')
}

func shapeOf(v any) byte {
	switch v := v.(type) {
	case absent:
		return '-'
	case nil:
		return '0'
	case map[string]any:
		return "mM"[min(len(v), 1)]
	case []any:
		return "lL"[min(len(v), 1)]
	default:
		return 's'
	}
}

// partsOf returns the parts of v that can be owned separately, by what identifies them.
func partsOf(v any, s *structural.Structural) map[string]any {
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
			// Validation will refuse this list. Its outcome must not pass for a valid one's.
			k += " repeated"
		}
		parts[k] = item
	}
	return parts
}

func partOf(parts map[string]any, k string) any {
	if v, ok := parts[k]; ok {
		return v
	}
	return absent{}
}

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

// timeless returns o with its owners' times removed. The field manager then
// gives a time only to the owner that the update touched.
func timeless(o *object, owners []any) *object {
	list := make([]any, len(owners))
	for i, v := range owners {
		m := maps.Clone(asOwner(v))
		delete(m, keyTime)
		list[i] = map[string]any(m)
	}
	o = editable(o)
	setOwners(o, list)
	return o
}

// withTimes is the reverse of timeless, for the owners after an update.
func withTimes(after, before []any, now string) []any {
	list := make([]any, len(after))
	for i, v := range after {
		m := maps.Clone(asOwner(v))
		if m[keyTime] != nil {
			m[keyTime] = now
		} else if j := slices.IndexFunc(before, func(was any) bool { return asOwner(was).identity() == m.identity() }); j >= 0 {
			copyField(m, asOwner(before[j]), keyTime)
		}
		list[i] = map[string]any(m)
	}
	sortOwners(list)
	return list
}
