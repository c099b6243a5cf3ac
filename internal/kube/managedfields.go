package kube

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const keyTime = "time"

// A managerEntry is one element of metadata.managedFields, as decoded JSON. It records which
// fields one manager owns, and when it last changed them.
type managerEntry map[string]any

// managedFields returns o's metadata.managedFields. The list is not a copy.
func managedFields(o *object) []any {
	list, _ := metadata(o)[keyManagedFields].([]any)
	return list
}

// setManagedFields sets o's metadata.managedFields, or removes it if list is empty.
func setManagedFields(o *object, list []any) {
	if len(list) == 0 {
		delete(metadata(o), keyManagedFields)
	} else {
		metadata(o)[keyManagedFields] = list
	}
}

func asManagerEntry(v any) managerEntry {
	m, _ := v.(map[string]any)
	return m
}

// stringField returns a field of the entry, or "" if it is not a string.
func (m managerEntry) stringField(key string) string {
	s, _ := m[key].(string)
	return s
}

// identity returns a key that tells apart the entries of one API version.
func (m managerEntry) identity() string {
	return strconv.Quote(m.stringField("manager")) + m.stringField("operation") + "/" + m.stringField("subresource")
}

// findManagerEntry returns the element of o's managedFields that records writes like r, or nil.
// A manager has one entry for its applies, and one for its updates in each API version.
func findManagerEntry(o *object, r *Request, operation metav1.ManagedFieldsOperationType) managerEntry {
	for _, v := range managedFields(o) {
		m := asManagerEntry(v)
		sameWriter := m.stringField("manager") == cmp.Or(r.managerName(), "unknown") &&
			m.stringField("operation") == string(operation) &&
			m.stringField("subresource") == r.Subresource
		if !sameWriter {
			continue
		}
		if operation == metav1.ManagedFieldsOperationApply || m.stringField("apiVersion") == o.GetAPIVersion() {
			return m
		}
	}
	return nil
}

// correctManagerTime replaces the time in the writer's entry of o's managedFields with the
// Server's, if the field manager has just set it. The field manager reads the process clock,
// which may not be the Server's. current is the object before the write.
func (s *Server) correctManagerTime(o, current *object, r *Request, operation metav1.ManagedFieldsOperationType) {
	writer := findManagerEntry(o, r, operation)
	if writer[keyTime] != nil && writer[keyTime] != findManagerEntry(current, r, operation)[keyTime] {
		writer[keyTime] = s.timestamp()
		sortManagedFields(managedFields(o))
	}
}

// timestamp returns the Server's time in the form that managedFields uses.
func (s *Server) timestamp() string { return s.config.Now().UTC().Format(time.RFC3339) }

// sortManagedFields sorts entries into the order that the field manager gives them.
func sortManagedFields(list []any) {
	slices.SortStableFunc(list, func(a, b any) int {
		for _, key := range []string{"operation", keyTime, "manager", "apiVersion", "subresource"} {
			if c := cmp.Compare(asManagerEntry(a).stringField(key), asManagerEntry(b).stringField(key)); c != 0 {
				return c
			}
		}
		return 0
	})
}

// keepTimesIfUnchanged undoes an apply whose only effect is a new time in
// managedFields, as when it sets a field that defaulting then restores.
func keepTimesIfUnchanged(o, current *object) {
	if len(managedFields(o)) != len(managedFields(current)) {
		return
	}
	for _, v := range managedFields(o) {
		sameExceptTime := func(old any) bool { return equalExcept(asManagerEntry(v), asManagerEntry(old), keyTime) }
		if !slices.ContainsFunc(managedFields(current), sameExceptTime) {
			return
		}
	}
	if equalExcept(o.Object, current.Object, keyMetadata) && equalExcept(metadata(o), metadata(current), keyManagedFields) {
		copyField(metadata(o), metadata(current), keyManagedFields)
	}
}
