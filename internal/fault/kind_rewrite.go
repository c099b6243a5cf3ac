package fault

import (
	"cmp"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/crossplane"
)

func init() {
	register(Kind{
		Name: "rewrite", Trigger: CallOrMoment, Scope: OnObject,
		Optional: []string{"annotation", "field", "value", "for"}, Validate: validateRewrite,
		Plan: planRewrite,
	})
}

func validateRewrite(given map[string]string) []Problem {
	field, hasField := given["field"]
	_, hasAnnotation := given["annotation"]
	switch {
	case hasField && hasAnnotation:
		return []Problem{{Field: "field", Message: `a rewrite takes only one of "annotation" and "field"`}}
	case hasField && slices.Contains(strings.Split(field, "."), ""):
		return []Problem{{Field: "field", Message: "must be a path such as spec.deletionPolicy"}}
	}
	return nil
}

// planRewrite has another writer set or remove an annotation or a text field, as a GitOps tool does
// when it puts an object back to what its repository says. If the firing has a length, the old
// value comes back after it, as when someone pauses an object for a while.
func planRewrite(w World, f Firing) *Action {
	annotation := cmp.Or(f.Annotation, crossplane.IDAnnotation)
	path := []string{"metadata", "annotations", annotation}
	// The triggering call has not taken effect yet, and may be the very one that sets the annotation.
	callSetsIt := f.Call != nil && slices.Contains(f.Call.Sets, annotation)
	eligible := func(o Object) bool { return callSetsIt || o.Text(path...) != f.Value }
	if f.Field != "" {
		path = strings.Split(f.Field, ".")
		// A controller may already have acted on the spec of an object that is being deleted.
		eligible = func(o Object) bool { return notDeleting(o) && o.Text(path...) != f.Value }
	}
	return onObject(w, f, eligible, func(o Object) {
		old := o.Text(path...)
		o.SetText(history.OtherWriter, path, f.Value)
		if f.Length > 0 {
			w.SettleAfter(f.Length, func() { o.SetText(history.OtherWriter, path, old) })
		}
	})
}
