package fault

import "cmp"

func init() {
	register(Kind{
		Name: "outage", Trigger: MomentOnly, Scope: OnCalls,
		Required: []string{"for"}, Optional: []string{"op", "definite"},
		Plan: planOutage,
	})
}

// planOutage makes calls fail for a while. Here "op" does not set the fault off. It says
// which calls fail, and by default those are all calls to the cloud. A definite outage rejects
// them clearly, as revoked credentials do.
func planOutage(_ World, f Firing) *Action {
	return &Action{Outage: cmp.Or(f.Op, "cloud.*")}
}
