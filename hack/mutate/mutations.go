package main

// A mutation takes one protection out of package runtime.
type mutation struct {
	// protection names what is taken out.
	protection string
	// file is in package runtime, and must hold the text original exactly once. The mutation
	// puts replacement in its place.
	file, original, replacement string
	// runArgs are the arguments of a "soaksim run" that passes with the protection and must
	// fail without it.
	runArgs string
}

// mutations has one entry for each protection. A replacement such as "x && false" keeps the
// variable x in use, so that the code still compiles.
var mutations = []mutation{
	{
		protection:  "the grace period",
		file:        "reconciler.go",
		original:    "observed.Pending || inGrace",
		replacement: "observed.Pending || (inGrace && false)",
		runArgs:     "read-lag --case with-grace --iterations 2",
	},
	{
		protection:  "the finalizer",
		file:        "reconciler.go",
		original:    "if !controllerutil.AddFinalizer(rc.mg, finalizer) {",
		replacement: "if true {",
		runArgs:     "read-lag --case with-grace",
	},
	{
		protection:  "the pending write",
		file:        "create.go",
		original:    `return rc.save(ctx, "announce the create")`,
		replacement: "return nil",
		runArgs:     "crash-during-create --case with-pending",
	},
	{
		protection:  "the halt",
		file:        "halt.go",
		original:    "return pendingIsNewest(rc.mg)",
		replacement: "return false",
		runArgs:     "crash-during-create --case with-pending",
	},
	{
		protection:  "the opt-out from halting",
		file:        "halt.go",
		original:    "case rc.deterministicName || !rc.pendingAnnotation:",
		replacement: "case !rc.pendingAnnotation:",
		runArgs:     "needless-halt --case opted-out",
	},
	{
		protection:  "the failed stamp",
		file:        "create.go",
		original:    "rc.stampOutcome(mg, annotationFailed)",
		replacement: "",
		runArgs:     "unclosed-client --case disconnects",
	},
	{
		protection:  "retries of the outcome write",
		file:        "create.go",
		original:    "return rc.retryWrites &&",
		replacement: "return false &&",
		runArgs:     "outcome-write-lost --case retried",
	},
	{
		protection:  "the outcome write outliving a stop",
		file:        "create.go",
		original:    "context.WithoutCancel(ctx)",
		replacement: "ctx",
		runArgs:     "graceful-stop",
	},
	{
		protection:  "polling",
		file:        "status.go",
		original:    "reconcile.Result{RequeueAfter: rc.pollInterval}",
		replacement: "reconcile.Result{}",
		runArgs:     "no-polling --case change-polled",
	},
	{
		protection:  "reporting errors in Synced",
		file:        "status.go",
		original:    `rc.setCondition("Synced", false, "ReconcileError", err.Error())`,
		replacement: "",
		runArgs:     "no-polling --case outage-polled",
	},
	{
		protection:  "disconnecting",
		file:        "reconciler.go",
		original:    "defer rc.disconnectClient(ctx)",
		replacement: "",
		runArgs:     "unclosed-client --case disconnects",
	},
	{
		protection:  "telling ambiguous errors from definite ones",
		file:        "create.go",
		original:    "case isDefinite(err), ",
		replacement: "case true, ",
		runArgs:     "lost-reply --case halt",
	},
	{
		protection:  "halting on a create that a stop cut off",
		file:        "create.go",
		original:    " && !errors.Is(ctx.Err(), context.Canceled)",
		replacement: "",
		runArgs:     "graceful-stop --case during-the-create",
	},
	{
		protection:  "halting on an open attempt",
		file:        "halt.go",
		original:    "return rc.attempt.State == attemptOpen && rc.recovery == RecoverByHalting",
		replacement: "return false",
		runArgs:     "lost-reply --case halt",
	},
	{
		protection:  "halting on an ID that was never seen",
		file:        "halt.go",
		original:    "if !s.attempt.Seen && !s.deterministicName {",
		replacement: "if false {",
		runArgs:     "lag-beyond-grace --case halt",
	},
	{
		protection:  "confirming a miss",
		file:        "halt.go",
		original:    "!rc.memory.countMiss(rc.clock, rc.attempt, window, missesNeeded)",
		replacement: "false",
		runArgs:     "late-not-found --case misses-confirmed",
	},
	{
		protection:  "restoring a blanked name",
		file:        "reconciler.go",
		original:    "name := rc.attempt.ID",
		replacement: `name := ""`,
		runArgs:     "blanked-name --case token",
	},
	{
		protection:  "keeping stamps in order",
		file:        "create.go",
		original:    "at = later(at, lastOutcomeTime(rc.mg).Add(time.Second))",
		replacement: "",
		runArgs:     "clock-skew --case halt",
	},
	{
		protection:  "sending the same token again",
		file:        "attempt.go",
		original:    "strconv.Itoa(a.Number)",
		replacement: "strconv.Itoa(a.Sends)",
		runArgs:     "lost-reply --case token",
	},
	{
		protection:  "replaying the token after a miss",
		file:        "token.go",
		original:    "err == nil && name == s.attempt.ID:\n\t\treturn false, nil",
		replacement: "err == nil && name == s.attempt.ID:\n\t\treturn true, nil",
		runArgs:     "lag-beyond-grace --case token",
	},
	{
		protection:  "halting past a token's lifetime",
		file:        "token.go",
		original:    "return s.clock.Since(s.attempt.Began) >= s.creator.TokenLifetime()-s.timeout",
		replacement: "return false",
		runArgs:     "recovery-limits --case token-expired",
	},
	{
		protection:  "resolving an attempt on the delete path",
		file:        "reconciler.go",
		original:    "rc.attempt.State == attemptOpen && rc.recovery != RecoverByHalting",
		replacement: "rc.attempt.State == attemptOpen && rc.recovery != RecoverByHalting && !rc.deleting()",
		runArgs:     "swarm --case token --iterations 500",
	},
	{
		protection:  "waiting out search lag",
		file:        "tag.go",
		original:    "\tif waitIsOver {",
		replacement: "\tif waitIsOver || true {",
		runArgs:     "tag-search-lag --case search-awaited",
	},
	{
		protection:  "removing a surplus",
		file:        "tag.go",
		original:    "if s.attempt.Adopted || s.attempt.Number == 0 {",
		replacement: "if true {",
		runArgs:     "tag-search-lag --case search-trusted",
	},
	{
		protection:  "sparing the wanted resource",
		file:        "tag.go",
		original:    "fromLaterAttempt || inUse",
		replacement: "fromLaterAttempt || (inUse && false)",
		runArgs:     "lost-reply --case tag",
	},
	{
		protection:  "confirming a delete",
		file:        "reconciler.go",
		original:    "return rc.confirmDeleted(ctx)",
		replacement: "return true, nil",
		runArgs:     "failed-delete --case token --iterations 100",
	},
	{
		protection:  "confirming a delete after a restart",
		file:        "halt.go",
		original:    "return !rc.deleteWasAccepted(), nil",
		replacement: "return true, nil",
		runArgs:     "failed-delete --case halt-restarted --iterations 100",
	},
	{
		protection:  "jitter",
		file:        "jitter.go",
		original:    "if f.count <= failuresWithoutJitter {",
		replacement: "if true {",
		runArgs:     "throttled --case retries-spread",
	},
	{
		protection:  "searching once in a reconcile",
		file:        "tag.go",
		original:    "if !s.searched {",
		replacement: "if true {",
		runArgs:     "throttled --case one-search",
	},
	{
		protection:  "keeping an attempt open without its stamp",
		file:        "attempt.go",
		original:    "a.State == attemptHalted && !hasPending(mg)",
		replacement: "(a.State == attemptHalted || a.State == attemptOpen) && !hasPending(mg)",
		runArgs:     "pending-removed --case token",
	},
	{
		protection:  "confirming a miss after a cleared halt",
		file:        "reconciler.go",
		original:    "case rc.attempt.haltCleared &&",
		replacement: "case false &&",
		runArgs:     "pending-removed --case halt-cleared --iterations 100",
	},
	{
		protection:  "pausing",
		file:        "reconciler.go",
		original:    "if isPaused(rc.mg) {",
		replacement: "if false {",
		runArgs:     "paused-object --case paused",
	},
	{
		protection:  "the orphan policy",
		file:        "delete.go",
		original:    "return ok && rc.deleting() &&",
		replacement: "return false && ok &&",
		runArgs:     "orphan-policy --case halt",
	},
	{
		protection:  "resolving an attempt before orphaning",
		file:        "delete.go",
		original:    "return rc.attempt.State == attemptOpen ||",
		replacement: "return false ||",
		runArgs:     "orphan-policy --case token-in-doubt",
	},
	{
		protection:  "removing a surplus before orphaning",
		file:        "delete.go",
		original:    "rc.attempt.Number > 1",
		replacement: "false",
		runArgs:     "orphan-policy --case tag-surplus",
	},
	{
		protection:  "sparing an orphan among the surplus",
		file:        "tag.go",
		original:    "(!s.deleting() || s.orphaning())",
		replacement: "!s.deleting()",
		runArgs:     "orphan-policy --case tag-surplus",
	},
	{
		protection:  "ignoring an object that others hold",
		file:        "reconciler.go",
		original:    "if rc.deleting() && !controllerutil.ContainsFinalizer(rc.mg, finalizer) {",
		replacement: "if false {",
		runArgs:     "held-finalizer --set recovery=token",
	},
}
