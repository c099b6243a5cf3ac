package kube

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// notModelled returns the 501 error for a request that this model cannot serve.
func notModelled(what string) *apierrors.StatusError {
	return statusError(http.StatusNotImplemented, "NotImplemented", notModelledPrefix+what)
}

const notModelledPrefix = "soaksim: "

// unsupportedIn returns what an error from notModelled is about, and "" for any other error.
func unsupportedIn(err *apierrors.StatusError) string {
	if err.ErrStatus.Code != http.StatusNotImplemented {
		return ""
	}
	return strings.TrimPrefix(err.ErrStatus.Message, notModelledPrefix)
}

func statusError(code int32, reason metav1.StatusReason, message string) *apierrors.StatusError {
	return &apierrors.StatusError{ErrStatus: metav1.Status{Status: metav1.StatusFailure, Code: code, Reason: reason, Message: message}}
}

// asStatusError gives an error from a library the form in which the real server reports it.
func asStatusError(err error) *apierrors.StatusError {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok {
		return status
	}
	return statusError(http.StatusInternalServerError, metav1.StatusReasonUnknown, err.Error())
}

func noSuchPath() *apierrors.StatusError {
	return statusError(http.StatusNotFound, metav1.StatusReasonNotFound, "the server could not find the requested resource")
}

// invalidObject returns the 422 error for an object's validation errors, or nil if there are
// none. It sorts them, because validators find them in the random order of maps.
func invalidObject(res *resource, name string, errs field.ErrorList) *apierrors.StatusError {
	if len(errs) == 0 {
		return nil
	}
	slices.SortFunc(errs, func(a, b *field.Error) int { return cmp.Compare(a.Error(), b.Error()) })
	return apierrors.NewInvalid(res.gvk.GroupKind(), name, errs)
}

// invalidOptions returns the 422 error for a request's options, such as ListOptions, or nil if
// errs is empty.
func invalidOptions(kind string, errs field.ErrorList) *apierrors.StatusError {
	if len(errs) == 0 {
		return nil
	}
	return apierrors.NewInvalid(schema.GroupKind{Group: metav1.GroupName, Kind: kind}, "", errs)
}

func unsupportedMedia(media string) *apierrors.StatusError {
	return statusError(http.StatusUnsupportedMediaType, metav1.StatusReasonUnsupportedMediaType,
		fmt.Sprintf("the body of the request was in an unknown format: %q", media))
}

func (r *Request) preconditionFailed(what, want, have string) *apierrors.StatusError {
	return preconditionFailed(r.res, r.Name, what, want, have)
}

// preconditionFailed returns the conflict for an object whose UID or ResourceVersion, named by
// what, is not the one that the request wants.
func preconditionFailed(res *resource, name, what, want, have string) *apierrors.StatusError {
	return apierrors.NewConflict(res.groupResource(), name,
		fmt.Errorf("precondition failed: %[1]s in precondition: %[2]s, %[1]s in object meta: %[3]s", what, want, have))
}
