package kube

import (
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// checkWriteOptions validates the query of a create, update or patch.
func (r *Request) checkWriteOptions() *apierrors.StatusError {
	if r.query == nil && r.Verb != Patch {
		return nil
	}
	options := &metav1.PatchOptions{
		DryRun:          r.query["dryRun"],
		FieldManager:    r.query.Get("fieldManager"),
		FieldValidation: r.query.Get("fieldValidation"),
	}
	if r.Verb == Patch && r.query.Has("force") {
		options.Force = new(r.boolParam("force"))
	}
	kind := map[Verb]string{Create: "CreateOptions", Update: "UpdateOptions", Patch: "PatchOptions"}[r.Verb]
	return invalidOptions(kind, metavalidation.ValidatePatchOptions(options, types.PatchType(r.mediaType)))
}

// withoutManagedFields hides an object's managedFields from validation. They are the field
// manager's own output, and decoding them costs more than all the other checks together.
type withoutManagedFields struct{ *object }

func (withoutManagedFields) GetManagedFields() []metav1.ManagedFieldsEntry { return nil }

// validateMetadata checks the metadata of a new object if old is nil, and otherwise the change
// from old's.
func validateMetadata(res *resource, o, old *object, validName apivalidation.ValidateNameFunc) field.ErrorList {
	path := field.NewPath(keyMetadata)
	if old == nil {
		return apivalidation.ValidateObjectMetaAccessor(withoutManagedFields{o}, res.namespaced, validName, path)
	}
	if equalExcept(metadata(o), metadata(old), keyManagedFields, "generation") {
		return nil
	}
	return append(apivalidation.ValidateObjectMetaAccessorUpdate(withoutManagedFields{o}, withoutManagedFields{old}, path),
		apivalidation.ValidateFinalizers(o.GetFinalizers(), path.Child("finalizers"))...)
}
