package audit

import (
	"slices"

	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// A circumstance is one thing that is out of the ordinary in a play, named coarsely enough that all its forms call for the
// same fix. A crash and a stop are both a restart, for one. The names go into the IDs of causes, so they must not change.
type circumstance string

const (
	noFault            circumstance = "no-fault"
	longWait           circumstance = "long-wait"
	manyObjects        circumstance = "several-objects"
	foreignResource    circumstance = "foreign-resource"
	smallPages         circumstance = "small-pages"
	edit               circumstance = "edit"
	deletion           circumstance = "delete"
	foregroundDeletion circumstance = "foreground-delete"
	namespaceDeletion  circumstance = "namespace-delete"
	replacement        circumstance = "replacement"
	otherFinalizer     circumstance = "other-finalizer"
	conflict           circumstance = "conflict"
	staleCache         circumstance = "stale-cache"
	brokenWatch        circumstance = "broken-watch"
	restart            circumstance = "restart"
	pause              circumstance = "pause"
	clearedHalt        circumstance = "cleared-halt"
	failedCreate       circumstance = "failed-create"
	failedRead         circumstance = "failed-read"
	failedUpdate       circumstance = "failed-update"
	failedDelete       circumstance = "failed-delete"
	failedKubeRead     circumstance = "failed-kube-read"
	failedKubeWrite    circumstance = "failed-kube-write"
	outage             circumstance = "outage"
	throttling         circumstance = "throttling"
	lostCreateReply    circumstance = "lost-create-reply"
	lostUpdateReply    circumstance = "lost-update-reply"
	lostDeleteReply    circumstance = "lost-delete-reply"
	lostKubeReply      circumstance = "lost-kube-reply"
	readLag            circumstance = "read-lag"
	writeLag           circumstance = "write-lag"
	falseNotFound      circumstance = "false-not-found"
	slowCall           circumstance = "slow-call"
	lateRequest        circumstance = "late-request"
	slowOperation      circumstance = "slow-operation"
	failedOperation    circumstance = "failed-operation"
	drift              circumstance = "drift"
	vanishing          circumstance = "vanished-resource"
	blankedID          circumstance = "blanked-id"
	clockJump          circumstance = "clock-step"
	restore            circumstance = "restore"
	// flaky stands for whatever brought about a failure that did not show again.
	flaky circumstance = "flaky"
)

// A meaning says what a circumstance needs, and how a title puts it after the word "when".
type meaning struct {
	name   circumstance
	needs  result.Need
	clause string
}

// meanings has every circumstance but flaky, in the order of their needs.
var meanings = []meaning{
	{noFault, result.NeedsNothing, "nothing goes wrong"},
	{longWait, result.NeedsNothing, "it is left alone for long"},
	{manyObjects, result.NeedsNothing, "there are several"},
	{foreignResource, result.NeedsNothing, "someone else uses the same account"},
	{smallPages, result.NeedsNothing, "a list has several pages"},
	{edit, result.NeedsNothing, "the user edits it"},
	{deletion, result.NeedsNothing, "the user deletes it"},
	{foregroundDeletion, result.NeedsNothing, "it is deleted in the foreground"},
	{namespaceDeletion, result.NeedsNothing, "its namespace is deleted"},
	{replacement, result.NeedsNothing, "it is made again under the same name"},
	{otherFinalizer, result.NeedsNothing, "another finalizer holds it"},
	{conflict, result.NeedsNothing, "a write to the API server conflicts"},
	{staleCache, result.NeedsNothing, "the cache is behind"},
	{brokenWatch, result.NeedsNothing, "a watch breaks"},
	{restart, result.NeedsRestart, "the controller restarts"},
	{pause, result.NeedsRestart, "the controller's process is frozen for a while"},
	{clearedHalt, result.NeedsRestart, "a person clears its halt"},
	{failedCreate, result.NeedsError, "a create fails"},
	{failedRead, result.NeedsError, "a read from the cloud fails"},
	{failedUpdate, result.NeedsError, "an update fails"},
	{failedDelete, result.NeedsError, "a delete fails"},
	{failedKubeRead, result.NeedsError, "a read from the API server fails"},
	{failedKubeWrite, result.NeedsError, "a write to the API server fails"},
	{outage, result.NeedsError, "an API is down for a while"},
	{throttling, result.NeedsError, "the cloud throttles it"},
	{lostCreateReply, result.NeedsLostReply, "the reply to a create is lost"},
	{lostUpdateReply, result.NeedsLostReply, "the reply to an update is lost"},
	{lostDeleteReply, result.NeedsLostReply, "the reply to a delete is lost"},
	{lostKubeReply, result.NeedsLostReply, "a reply of the API server is lost"},
	{readLag, result.NeedsLag, "reads lag behind writes"},
	{writeLag, result.NeedsLag, "a new ID is still unknown to writes"},
	{falseNotFound, result.NeedsLag, "a read misses an old resource"},
	{slowCall, result.NeedsLag, "a call is slow"},
	{lateRequest, result.NeedsLag, "a request lands after its sender has died"},
	{slowOperation, result.NeedsLag, "the cloud takes time over a write"},
	{failedOperation, result.NeedsLag, "a write that was accepted fails in the end"},
	{drift, result.NeedsOutsideChange, "its resource is changed by hand"},
	{vanishing, result.NeedsOutsideChange, "a resource is deleted by hand"},
	{blankedID, result.NeedsOutsideChange, "another writer removes its ID"},
	{clockJump, result.NeedsOutsideChange, "the clock jumps"},
	{restore, result.NeedsRestore, "it is restored from a backup"},
}

// position returns the place of a circumstance in meanings, or -1.
func (c circumstance) position() int {
	return slices.IndexFunc(meanings, func(m meaning) bool { return m.name == c })
}

// needOf returns the most that any of the circumstances needs.
func needOf(circumstances []circumstance) result.Need {
	last := 0
	for _, c := range circumstances {
		last = max(last, c.position())
	}
	return meanings[last].needs
}

// possibleCircumstances returns those that an audit can bring about for its target.
func (w *world) possibleCircumstances() []circumstance {
	lags := w.menu.Lag > 0
	impossible := map[circumstance]bool{
		smallPages: !w.can.Pages, namespaceDeletion: !w.can.Namespaces, clockJump: !w.can.Clock,
		clearedHalt: !w.can.ClearableHalts, blankedID: len(w.can.IDAnnotations) == 0,
		throttling: w.given.Cloud.Throttle == scenarios.Throttle{}, falseNotFound: w.given.Cloud.FalseNotFound == 0,
		slowCall: !lags, lateRequest: !lags,
		slowOperation: w.can.Immediate, failedOperation: w.can.Immediate,
	}
	var possible []circumstance
	for _, m := range meanings {
		if !impossible[m.name] {
			possible = append(possible, m.name)
		}
	}
	return possible
}
