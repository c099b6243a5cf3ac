package fault

func init() {
	register(Kind{
		Name: "clock-step", Trigger: CallOrMoment, Scope: OnProcess,
		Required: []string{"by"}, NeedsClock: true,
		Plan: planClockStep,
	})
}

// planClockStep makes the wall clock of a process jump forward or back.
func planClockStep(w World, f Firing) *Action {
	return onProcess(w, f, func(p Process) { p.StepClock(f.Length) })
}
