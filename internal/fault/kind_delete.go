package fault

func init() {
	register(Kind{Name: "delete", Trigger: CallOrMoment, Scope: OnObject, DeletesAsUser: true, Plan: planDelete})
}

// planDelete has a user delete an object.
func planDelete(w World, f Firing) *Action {
	return onObject(w, f, notDeleting, Object.DeleteAsUser)
}
