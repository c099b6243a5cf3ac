package fault

func init() {
	register(Kind{Name: "watch-break", Trigger: CallOrMoment, Scope: OnWatches, Optional: []string{"expire"}, Plan: planWatchBreak})
}

// planWatchBreak ends the watches of a process. With "expire" they cannot resume where
// they were, so its caches have to list everything again.
func planWatchBreak(w World, f Firing) *Action {
	return onProcess(w, f, func(p Process) {
		p.BreakWatches()
		if f.Expire {
			w.ExpireWatchHistory()
		}
	})
}
