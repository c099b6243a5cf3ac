package kube

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// normalise turns the object that the client sent into what the real server would have
// decoded: it drops unknown fields and applies defaults. It refuses an object whose kind, name
// or namespace disagrees with the URL. old is the stored object, or nil.
func (r *Request) normalise(o, old *object) *apierrors.StatusError {
	if !r.res.isCustom() {
		o.SetAPIVersion(cmp.Or(o.GetAPIVersion(), r.res.gvk.GroupVersion().String()))
		o.SetKind(cmp.Or(o.GetKind(), r.Kind))
	}
	if got := o.GroupVersionKind(); got != r.res.gvk {
		if r.res.isCustom() && got.Kind != "" && got.GroupVersion() == r.res.gvk.GroupVersion() {
			return invalidObject(r.res, r.Name, field.ErrorList{field.Invalid(field.NewPath("kind"), got.Kind, "must be "+r.Kind)})
		}
		return apierrors.NewBadRequest(fmt.Sprintf("the body is a %q, but the URL is for %q", got, r.res.gvk))
	}
	unknown, err := r.res.rules.normalise(o, old, r.mediaType == mediaApply)
	if err == nil && len(unknown) > 0 && r.strictValidation() {
		slices.Sort(unknown)
		err = fmt.Errorf(`strict decoding error: unknown field "%s"`, strings.Join(unknown, `", unknown field "`))
	}
	switch {
	case err != nil && r.Verb == Patch:
		return invalidObject(r.res, r.Name, field.ErrorList{field.Invalid(field.NewPath("patch"), string(r.body), err.Error())})
	case err != nil:
		return apierrors.NewBadRequest(fmt.Sprintf("%s in version %q cannot be handled as a %s: %v", r.Kind, r.res.gvk.Version, r.Kind, err))
	}
	dropDuplicateOwnerReferences(o)
	return r.matchURL(o)
}

// matchURL refuses an object whose name or namespace differs from the URL's, and otherwise
// gives it the URL's namespace.
func (r *Request) matchURL(o *object) *apierrors.StatusError {
	if r.Verb != Create && o.GetName() != r.Name {
		return apierrors.NewBadRequest(fmt.Sprintf("the name of the object (%s) does not match the name on the URL (%s)", o.GetName(), r.Name))
	}
	if ns := o.GetNamespace(); r.res.namespaced && ns != "" && ns != r.Namespace {
		return apierrors.NewBadRequest("the namespace of the provided object does not match the namespace sent on the request")
	}
	o.SetNamespace(r.Namespace)
	return nil
}

// dropDuplicateOwnerReferences removes each owner reference that equals an earlier one, as the
// real server does.
func dropDuplicateOwnerReferences(o *object) {
	owners, _ := metadata(o)["ownerReferences"].([]any)
	if len(owners) < 2 {
		return
	}
	var distinct []any
	for _, owner := range owners {
		if !slices.ContainsFunc(distinct, func(seen any) bool { return equalJSON(seen, owner) }) {
			distinct = append(distinct, owner)
		}
	}
	metadata(o)["ownerReferences"] = distinct
}
