package fault

func init() {
	register(Kind{Name: "foreign", Trigger: CallOrMoment, Scope: OnObject, Plan: planForeign})
}

// planForeign has someone else, who uses the same account, make a resource of the kind that an object has.
func planForeign(w World, f Firing) *Action {
	return onResource(w, f, w.Cloud().CanAddForeign, w.Cloud().AddForeign)
}
