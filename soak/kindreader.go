package soak

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/crossplane"
	"github.com/soaksim/soaksim/internal/iteration"
)

// A kindReader reads objects as a Kind says, and by Crossplane's conventions where the Kind
// is silent. It implements iteration.Kind, which documents its exported methods.
type kindReader struct{ kind Kind }

func (r kindReader) Read(u *unstructured.Unstructured, around iteration.Surroundings) history.Object {
	k, o := r.kind, fieldReader{u}
	state := history.Object{
		Shared: k.Shared, Borrows: k.Borrows, EditReplaces: k.EditReplaces,
		Pending:     o.timeInAnnotation(r.PendingStamp()),
		Succeeded:   o.timeInAnnotation(cmp.Or(k.Stamps.Succeeded, crossplane.SucceededStamp)),
		Failed:      o.timeInAnnotation(cmp.Or(k.Stamps.Failed, crossplane.FailedStamp)),
		Ready:       ownOrConvention(u, k.Ready, crossplane.Ready),
		Unsynced:    !ownOrConvention(u, k.Synced, crossplane.Synced),
		Orphan:      ownOrConvention(u, k.Orphan, crossplane.Orphan) || ownOrZero(u, k.ObserveOnly) || k.Borrows,
		ObserveOnly: ownOrConvention(u, k.ObserveOnly, crossplane.ObserveOnly),
		NoCreate:    ownOrConvention(u, k.ObserveOnly, crossplane.NoCreate),
		Paused:      ownOrConvention(u, k.Paused, crossplane.Paused),
		Halted:      ownOrZero(u, k.Halted),
		Refused:     ownOrZero(u, k.Refused),
		Lasting:     ownOrZero(u, k.Lasting),
		Children:    ownOrZero(u, k.Children),
		Kept:        r.keptValues(u, around),
	}
	if r.hasParts() {
		r.readParts(u, around, &state)
	} else {
		state.IDs = r.recordedIDs(u)
		state.ResourceKind = k.Resource
		state.Wants = ownOrZero(u, k.Wants)
	}
	return state
}

// ownOrZero answers a question about an object with the Kind's own function or, if that is nil, with the zero value.
func ownOrZero[T any](u *unstructured.Unstructured, own func(*unstructured.Unstructured) T) (answer T) {
	if own != nil {
		answer = own(u)
	}
	return answer
}

// keptValues returns what an object has kept of each value that the cloud returns only once.
func (r kindReader) keptValues(u *unstructured.Unstructured, around iteration.Surroundings) []history.Kept {
	var values []history.Kept
	for _, kept := range ownOrZero(u, r.kind.Keeps) {
		values = append(values, history.Kept{Field: kept.Field, Value: cmp.Or(kept.Value, kept.InSecret.read(u, around))})
	}
	return values
}

// read returns the value that the key names for an object, or "".
func (k SecretKey) read(u *unstructured.Unstructured, around iteration.Surroundings) string {
	if k.Name == "" {
		return ""
	}
	return around.SecretValue(cmp.Or(k.Namespace, u.GetNamespace(), metav1.NamespaceDefault), k.Name, k.Key)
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

// hasIDPath reports whether the ID is in a single annotation or field of the object.
func (r kindReader) hasIDPath() bool { return r.kind.IDs == nil && !r.hasParts() }

// idPath returns the path of that annotation or field.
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
	case r.hasIDPath() && r.recordedIDs(u) == nil:
		return strings.Join(r.idPath(), ".") + " is empty (soak.Kind says where the ID is: see Field, IDInSecret, FoundBy and NoResource)"
	case r.kind.Ready == nil && !crossplane.HasReadyCondition(fieldReader{u}):
		return "it has no Ready condition (soak.Kind.Ready can read readiness elsewhere)"
	}
	return ""
}

func (r kindReader) RecordID(u *unstructured.Unstructured, id string) bool {
	if !r.hasIDPath() {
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
