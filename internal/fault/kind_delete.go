package fault

import "github.com/soaksim/soaksim/history"

func init() {
	register(Kind{Name: "delete", Trigger: CallOrMoment, Scope: OnObject, DeletesAsUser: true, Plan: planDelete})
}

// planDelete has a user delete an object.
func planDelete(w World, f Firing) *Action {
	return onObject(w, f, notDeleting, func(o Object) { o.Delete(history.User) })
}
