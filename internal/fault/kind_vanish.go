package fault

func init() {
	register(Kind{Name: "vanish", Trigger: CallOrMoment, Scope: OnObject, Plan: planVanish})
}

// planVanish deletes a cloud resource behind the controller's back.
func planVanish(w World, f Firing) *Action {
	return onResource(w, f, w.Cloud().CanVanish, w.Cloud().Vanish)
}
