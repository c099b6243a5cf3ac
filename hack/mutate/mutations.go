package main

// A mutation takes one protection out of package runtime.
type mutation struct {
	protection string
	// file holds old exactly once, and gets with in its place.
	file, old, with string
	// run is the arguments of a soaksim run that passes as things stand.
	run string
}

var mutations = []mutation{
	{"the grace period", "reconciler.go", "seen.Pending || inGrace", "seen.Pending || (inGrace && false)", "read-lag --case with-grace --iterations 2"},
	{"the finalizer", "reconciler.go", "if !controllerutil.AddFinalizer(p.mg, finalizer) {", "if true {", "read-lag --case with-grace"},
	{"the pending write", "create.go", `return p.save(ctx, "announce the create")`, "return nil", "crash-during-create --case with-pending"},
	{"the halt", "halt.go", "return pendingIsNewest(p.mg)", "return false", "crash-during-create --case with-pending"},
	{"the opt-out from halting", "halt.go", "case p.deterministicName || !p.pendingAnnotation:", "case !p.pendingAnnotation:", "needless-halt --case opted-out"},
	{"the failed stamp", "create.go", "p.stampOutcome(mg, annotationFailed)", "", "unclosed-client --case disconnects"},
	{"retries of the outcome write", "create.go", "return p.retryWrites &&", "return false &&", "outcome-write-lost --case retried"},
	{"the outcome write outliving a stop", "create.go", "context.WithoutCancel(ctx)", "ctx", "graceful-stop"},
	{"polling", "status.go", "reconcile.Result{RequeueAfter: p.pollInterval}", "reconcile.Result{}", "no-polling --case change-polled"},
	{"reporting errors in Synced", "status.go", `p.setCondition("Synced", false, "ReconcileError", err.Error())`, "", "no-polling --case outage-polled"},
	{"disconnecting", "reconciler.go", "defer p.hangUp(ctx)", "", "unclosed-client --case disconnects"},
	{"telling ambiguous errors from definite ones", "create.go", "p.recovery == RecoverNone || isDefinite(err)", "true", "lost-reply --case halt"},
	{"halting on an open attempt", "halt.go", "return p.attempt.State == open && p.recovery == RecoverByHalting", "return false", "lost-reply --case halt"},
	{"halting on an ID that was never seen", "halt.go", "if !m.attempt.Seen && !m.deterministicName {", "if false {", "lag-beyond-grace --case halt"},
	{"confirming a miss", "halt.go", "!over || p.memo.misses < missesNeeded", "!over && false", "late-not-found --case misses-confirmed"},
	{"restoring a blanked name", "reconciler.go", "name := p.attempt.ID", `name := ""`, "blanked-name --case token"},
	{"keeping stamps in order", "create.go", "now = later(now, lastOutcome(p.mg).Add(time.Second))", "", "clock-skew --case halt"},
	{"sending the same token again", "attempt.go", "strconv.Itoa(a.Number)", "strconv.Itoa(a.Sends)", "lost-reply --case token"},
	{"replaying the token after a miss", "token.go", "err == nil && name == m.attempt.ID:\n\t\treturn false, nil", "err == nil && name == m.attempt.ID:\n\t\treturn true, nil", "lag-beyond-grace --case token"},
	{"halting past a token's lifetime", "token.go", "return m.clock.Since(m.attempt.Began) >= m.creator.TokenLifetime()-m.timeout", "return false", "recovery-limits --case token-expired"},
	{"resolving an attempt on the delete path", "reconciler.go", "p.attempt.State == open && p.recovery != RecoverByHalting", "p.attempt.State == open && p.recovery != RecoverByHalting && !p.deleting()", "swarm --case token --iterations 500"},
	{"waiting out search lag", "tag.go", "\tif over {", "\tif over || true {", "tag-search-lag --case search-awaited"},
	{"removing a surplus", "tag.go", "if m.attempt.Adopted || m.attempt.Number == 0 {", "if true {", "tag-search-lag --case search-trusted"},
	{"sparing the wanted resource", "tag.go", " || (t.ExternalName == m.attempt.ID && !m.deleting())", "", "lost-reply --case tag"},
}
