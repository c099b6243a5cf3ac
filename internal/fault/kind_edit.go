package fault

func init() {
	register(Kind{Name: "edit", Trigger: CallOrMoment, Scope: OnObject, Plan: planEdit})
}

// planEdit has a user change the spec of an object.
func planEdit(w World, f Firing) *Action { return onObject(w, f, notDeleting, Object.EditSpec) }
