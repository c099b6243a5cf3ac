package fault

func init() {
	register(Kind{Name: "crash", Trigger: CallOrMoment, Scope: OnProcess, KillsCaller: true, Plan: planCrash})
}

// planCrash kills a process without warning, as SIGKILL or a lost node would.
func planCrash(w World, f Firing) *Action { return onProcess(w, f, Process.Crash) }
