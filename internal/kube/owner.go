package kube

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const keyTime = "time"

// An owner is one element of managedFields.
type owner map[string]any

// owners returns o's managedFields, still shared with o.
func owners(o *object) []any {
	list, _ := metadata(o)[keyManagedFields].([]any)
	return list
}

func setOwners(o *object, list []any) {
	if len(list) == 0 {
		delete(metadata(o), keyManagedFields)
	} else {
		metadata(o)[keyManagedFields] = list
	}
}

func asOwner(v any) owner {
	m, _ := v.(map[string]any)
	return m
}

func (o owner) text(key string) string {
	s, _ := o[key].(string)
	return s
}

// identity tells apart the owners at one version.
func (o owner) identity() string {
	return strconv.Quote(o.text("manager")) + o.text("operation") + "/" + o.text("subresource")
}

func findOwner(o *object, r *Request, operation metav1.ManagedFieldsOperationType) owner {
	for _, v := range owners(o) {
		m := asOwner(v)
		if m.text("manager") == cmp.Or(r.manager(), "unknown") && m.text("operation") == string(operation) && m.text("subresource") == r.Subresource &&
			(operation == metav1.ManagedFieldsOperationApply || m.text("apiVersion") == o.GetAPIVersion()) {
			return m
		}
	}
	return nil
}

// restamp replaces the time that the field manager took from the process clock with the Server's.
func (s *Server) restamp(o, current *object, r *Request, operation metav1.ManagedFieldsOperationType) {
	writer := findOwner(o, r, operation)
	if writer[keyTime] != nil && writer[keyTime] != findOwner(current, r, operation)[keyTime] {
		writer[keyTime] = s.stamp()
		sortOwners(owners(o))
	}
}

func (s *Server) stamp() string { return s.config.Now().UTC().Format(time.RFC3339) }

// sortOwners gives the field manager's order.
func sortOwners(list []any) {
	slices.SortStableFunc(list, func(a, b any) int {
		for _, key := range []string{"operation", keyTime, "manager", "apiVersion", "subresource"} {
			if c := cmp.Compare(asOwner(a).text(key), asOwner(b).text(key)); c != 0 {
				return c
			}
		}
		return 0
	})
}

// keepTimesIfUnchanged undoes an apply whose only effect is a new time in
// managedFields, as when it sets a field that defaulting then restores.
func keepTimesIfUnchanged(o, current *object) {
	known := func(v any) bool {
		return slices.ContainsFunc(owners(current), func(was any) bool { return equalExcept(asOwner(v), asOwner(was), keyTime) })
	}
	if len(owners(o)) == len(owners(current)) && !slices.ContainsFunc(owners(o), func(v any) bool { return !known(v) }) &&
		equalExcept(o.Object, current.Object, keyMetadata) && equalExcept(metadata(o), metadata(current), keyManagedFields) {
		copyField(metadata(o), metadata(current), keyManagedFields)
	}
}
