package fault

func init() {
	register(Kind{Name: "delete", Trigger: CallOrMoment, Scope: OnObject, Optional: []string{"wholeSet"}, DeletesAsUser: true, Plan: planDelete})
}

// planDelete has a user delete an object, or all the objects that were created with it.
func planDelete(w World, f Firing) *Action {
	if f.WholeSet {
		return onObject(w, f, Object.InLiveSet, Object.DeleteSet)
	}
	return onObject(w, f, notDeleting, Object.DeleteAsUser)
}
