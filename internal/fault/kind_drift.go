package fault

func init() {
	register(Kind{Name: "drift", Trigger: CallOrMoment, Scope: OnObject, Plan: planDrift})
}

// planDrift changes a cloud resource behind the controller's back.
func planDrift(w World, f Firing) *Action {
	return onResource(w, f, w.Cloud().CanDrift, w.Cloud().Drift)
}
