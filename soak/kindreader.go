package soak

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/crossplane"
)

// A kindReader reads objects as a Kind says, and by Crossplane's conventions where the Kind
// is silent. It implements iteration.Kind, which documents its exported methods.
type kindReader struct{ kind Kind }

func (r kindReader) Read(u *unstructured.Unstructured) history.Object {
	k, o := r.kind, fieldReader{u}
	state := history.Object{
		IDs:          r.recordedIDs(u),
		ResourceKind: k.Resource,
		Deleting:     o.Text("metadata", "deletionTimestamp") != "",
		Pending:      o.timeInAnnotation(r.PendingStamp()),
		Succeeded:    o.timeInAnnotation(cmp.Or(k.Stamps.Succeeded, crossplane.SucceededStamp)),
		Failed:       o.timeInAnnotation(cmp.Or(k.Stamps.Failed, crossplane.FailedStamp)),
		Ready:        ownOrConvention(u, k.Ready, crossplane.Ready),
		Unsynced:     !ownOrConvention(u, k.Synced, crossplane.Synced),
		Orphan:       ownOrConvention(u, k.Orphan, crossplane.Orphan),
		ObserveOnly:  ownOrConvention(u, k.ObserveOnly, crossplane.ObserveOnly),
	}
	if k.Wants != nil {
		state.Wants = k.Wants(u)
	}
	return state
}

// ownOrConvention answers a question about an object with the Kind's own function or, if that is nil, by the convention.
func ownOrConvention(u *unstructured.Unstructured, own func(*unstructured.Unstructured) bool, convention func(crossplane.Object) bool) bool {
	if own != nil {
		return own(u)
	}
	return convention(fieldReader{u})
}

// recordedIDs returns the resource IDs that an object records, or nil. An empty string is no ID.
func (r kindReader) recordedIDs(u *unstructured.Unstructured) []string {
	var ids []string
	if r.kind.IDs != nil {
		ids = slices.Clone(r.kind.IDs(u))
	} else {
		ids = []string{fieldReader{u}.Text(r.idPath()...)}
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return id == "" })
	if len(ids) == 0 {
		return nil
	}
	return ids
}

// idPath returns the path of the field that holds the ID, for a Kind that has no IDs function.
func (r kindReader) idPath() []string {
	if r.kind.Field != "" {
		return strings.Split(strings.TrimPrefix(r.kind.Field, "."), ".")
	}
	return []string{"metadata", "annotations", cmp.Or(r.kind.Annotation, crossplane.IDAnnotation)}
}

func (r kindReader) PendingStamp() string {
	return cmp.Or(r.kind.Stamps.Pending, crossplane.PendingStamp)
}

func (r kindReader) Missing(u *unstructured.Unstructured) string {
	switch {
	case r.kind.IDs == nil && r.recordedIDs(u) == nil:
		return strings.Join(r.idPath(), ".") + " is empty (soak.Kind says where the ID is)"
	case r.kind.Ready == nil && !crossplane.HasReadyCondition(fieldReader{u}):
		return "it has no Ready condition (soak.Kind can read readiness elsewhere)"
	}
	return ""
}

func (r kindReader) RecordID(u *unstructured.Unstructured, id string) bool {
	if r.kind.IDs != nil {
		return false
	}
	return unstructured.SetNestedField(u.Object, id, r.idPath()...) == nil
}

func (r kindReader) Edit(u *unstructured.Unstructured, nth int) {
	if r.kind.Edit != nil {
		r.kind.Edit(u, nth)
		return
	}
	_ = unstructured.SetNestedField(u.Object, strconv.Itoa(nth), "metadata", "labels", "soaksim.io/edit") // It cannot fail, since a stored object's metadata is a map.
}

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
