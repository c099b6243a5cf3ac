package fault

func init() {
	register(Kind{Name: "replace", Trigger: CallOrMoment, Scope: OnObject, Optional: []string{"for", "wholeSet"}, DeletesAsUser: true, Plan: planReplace})
}

// planReplace has a user delete one of the workload's objects and, once it has gone, create it again
// under the same name, as "kubectl replace --force" does.
func planReplace(w World, f Firing) *Action {
	if f.WholeSet {
		return onObject(w, f, Object.InLiveSet, func(o Object) { o.ReplaceSet(f.Length) })
	}
	isUsers := func(o Object) bool { return o.State().Set != 0 && notDeleting(o) }
	return onObject(w, f, isUsers, func(o Object) { o.Replace(f.Length) })
}
