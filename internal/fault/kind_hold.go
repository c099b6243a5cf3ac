package fault

import (
	"slices"

	"github.com/soaksim/soaksim/history"
)

func init() {
	register(Kind{Name: "hold", Trigger: CallOrMoment, Scope: OnObject, Required: []string{"for"}, Plan: planHold})
}

// holdFinalizer is the finalizer of a party other than the controller.
const holdFinalizer = "soaksim.io/held"

// planHold has another party put a finalizer of its own on an object for a while. If the object is
// deleted in that time, it stays after the controller has finished with it.
func planHold(w World, f Firing) *Action {
	// The API server lets nobody add a finalizer to an object that is being deleted.
	return onObject(w, f, notDeleting, func(o Object) {
		if !notDeleting(o) {
			return
		}
		o.Update(history.OtherWriter, func(m Manifest) { m.SetFinalizers(append(withoutHold(m), holdFinalizer)) })
		w.SettleAfter(f.Length, func() {
			o.Update(history.OtherWriter, func(m Manifest) { m.SetFinalizers(withoutHold(m)) })
		})
	})
}

// withoutHold returns the finalizers of an object other than holdFinalizer.
func withoutHold(m Manifest) []string {
	return slices.DeleteFunc(m.GetFinalizers(), func(name string) bool { return name == holdFinalizer })
}
