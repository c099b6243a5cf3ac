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
	namespace string
	labels    labels.Selector
	fields    []fieldTest
}

type fieldTest struct {
	path   []string
	value  string
	wanted bool // whether the field must have the value, or must not
}

// selectBy allows field selectors on the given dotted paths.
func (r *resource) selectBy(paths ...string) {
	if r.selectable == nil {
		r.selectable = map[string][]string{}
	}
	for _, p := range paths {
		r.selectable[p] = strings.Split(p, ".")
	}
}

func (r *Request) selector(byLabel labels.Selector, byField fields.Selector) (selector, *apierrors.StatusError) {
	sel := selector{namespace: r.Namespace}
	if byLabel != nil && !byLabel.Empty() {
		sel.labels = byLabel
	}
	if byField == nil {
		return sel, nil
	}
	for _, req := range byField.Requirements() {
		path := r.res.selectable[req.Field]
		if req.Field == "metadata.name" || req.Field == "metadata.namespace" && r.res.namespaced {
			path = strings.Split(req.Field, ".")
		}
		if path == nil {
			return sel, apierrors.NewBadRequest("field label not supported: " + req.Field)
		}
		sel.fields = append(sel.fields, fieldTest{path, req.Value, req.Operator != selection.NotEquals})
	}
	return sel, nil
}

// matches is false for nil.
func (s selector) matches(e *entry) bool {
	if e == nil || s.namespace != "" && e.name.namespace != s.namespace {
		return false
	}
	if s.labels != nil && !s.labels.Matches(labels.Set(e.object.GetLabels())) {
		return false
	}
	for _, test := range s.fields {
		var text string
		if v, _, _ := unstructured.NestedFieldNoCopy(e.object.Object, test.path...); v != nil {
			text = fmt.Sprint(v)
		}
		if (text == test.value) != test.wanted {
			return false
		}
	}
	return true
}
