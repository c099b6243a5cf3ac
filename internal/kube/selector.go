package kube

import (
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
)

// A selector picks objects of one kind. The zero value picks them all.
type selector struct {
	// res is the version whose fields the requirements name.
	res       *resource
	namespace string
	labels    labels.Selector
	fields    []fieldRequirement
}

// A fieldRequirement is one term of a field selector, such as status.phase=Active.
type fieldRequirement struct {
	selectableField
	value     string
	mustEqual bool // whether the field must have the value, or must not
}

// A selectableField is a field that a selector may name.
type selectableField struct {
	path []string
	// unset is the value that a selector sees where an object lacks the field.
	unset string
}

// fieldAt returns the field at a dotted path.
func fieldAt(path string) selectableField { return selectableField{path: strings.Split(path, ".")} }

// or returns the field with the value that it has when it is not set.
func (f selectableField) or(unset string) selectableField {
	f.unset = unset
	return f
}

// allowFieldSelectors allows field selectors on the given dotted paths.
func (r *resource) allowFieldSelectors(paths ...string) {
	if r.selectable == nil {
		r.selectable = map[string]selectableField{}
	}
	for _, p := range paths {
		r.selectable[p] = fieldAt(p)
	}
}

// newSelector combines the request's namespace with its label and field selectors, which may
// be nil. It refuses a field that the kind cannot be selected by.
func (r *Request) newSelector(byLabel labels.Selector, byField fields.Selector) (selector, *apierrors.StatusError) {
	sel := selector{res: r.res, namespace: r.Namespace}
	if byLabel != nil && !byLabel.Empty() {
		sel.labels = byLabel
	}
	if byField == nil {
		return sel, nil
	}
	for _, req := range byField.Requirements() {
		selected := r.res.selectable[req.Field]
		if req.Field == "metadata.name" || req.Field == "metadata.namespace" && r.res.namespaced {
			selected = fieldAt(req.Field)
		}
		if selected.path == nil {
			return sel, apierrors.NewBadRequest("field label not supported: " + req.Field)
		}
		sel.fields = append(sel.fields, fieldRequirement{selectableField: selected, value: req.Value, mustEqual: req.Operator != selection.NotEquals})
	}
	return sel, nil
}

// matches reports whether the selector picks e. It never picks nil.
func (s selector) matches(e *entry) bool {
	if e == nil || s.namespace != "" && e.name.namespace != s.namespace {
		return false
	}
	if s.labels != nil && !s.labels.Matches(labels.Set(e.object.GetLabels())) {
		return false
	}
	for _, required := range s.fields {
		if required.path[0] != keyMetadata && !s.res.canShow(e) {
			// Only a conversion could tell. Picking the object gets the request refused.
			continue
		}
		text := required.unset
		if v, _, _ := unstructured.NestedFieldNoCopy(e.object.Object, required.path...); v != nil {
			text = fmt.Sprint(v)
		}
		if (text == required.value) != required.mustEqual {
			return false
		}
	}
	return true
}
