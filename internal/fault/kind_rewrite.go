package fault

import (
	"cmp"
	"slices"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/crossplane"
)

func init() {
	register(Kind{Name: "rewrite", Trigger: CallOrMoment, Scope: OnObject, Optional: []string{"annotation", "value"}, Plan: planRewrite})
}

// planRewrite has another writer set or remove an annotation, as a GitOps tool does when
// it puts an object back to what its repository says.
func planRewrite(w World, f Firing) *Action {
	annotation := cmp.Or(f.Annotation, crossplane.IDAnnotation)
	// The triggering call has not taken effect yet, and may be the very one that sets the annotation.
	callSetsIt := f.Call != nil && slices.Contains(f.Call.Sets, annotation)
	wouldChange := func(o Object) bool { return callSetsIt || o.Annotation(annotation) != f.Value }
	return onObject(w, f, wouldChange, func(o Object) {
		o.Update(history.OtherWriter, func(m Manifest) { setAnnotation(m, annotation, f.Value) })
	})
}
