package iteration

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/controller"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/result"
)

// drainTime is the virtual time that the goroutines of killed processes get to run out of retries and return.
const drainTime = 10 * time.Minute

// play runs the iteration from start to end, and then kills what is left of the controller.
func (w *world) play() Outcome {
	controller.SendLogsTo(w.logs)
	if err := w.createFixtures(); err != nil {
		w.fail(result.SetupFailed, err)
	} else {
		w.startChaos()
		if err := w.sim.Run(); err != nil {
			w.fail(result.LimitReached, err)
		}
	}
	out := Outcome{
		History:             w.sim.History(),
		InvariantViolations: w.invariantViolations,
		Complaints:          w.complaints,
		Shapes:              w.shapes,
		Writes:              w.writes,
		CutShort:            w.cutShort,
		Problem:             w.problem.Load(),
	}
	out.Complaints.Errors = w.logs.Errors()
	out.History.Logs = w.logs.Lines()
	out.Warnings = sortedKeys(&w.warnings)
	if paths := sortedKeys(&w.webhooks); len(paths) > 0 {
		out.Warnings = append(out.Warnings, "the manager's webhooks are not called, so write the manifests as they would leave them: "+strings.Join(paths, ", "))
	}
	w.deployment.shutDown()
	time.Sleep(drainTime)
	w.hideCloudPort(&out)
	return out
}

// startChaos starts the controller, the workload and the faults. Each phase plans the one after it.
func (w *world) startChaos() {
	w.sim.EnterPhase(history.Chaos)
	w.deployment.startReplicas()
	w.workload.start()
	w.faults = inject.Start(w.sim, faultWorld{w}, w.spec.Faults, w.spec.Swarm)
	w.faults.ChaosEnds, w.faults.OnEndless = w.spec.Duration, func(err error) { w.fail(result.LimitReached, err) }
	w.sim.After(w.spec.Duration, w.startSettle)
}

// startSettle ends the faults and the lag, and lets the controller converge.
func (w *world) startSettle() {
	w.sim.EnterPhase(history.Settle)
	w.whenSettled(w.sim.Now()+w.spec.Settle, w.startTeardown)
}

// startTeardown deletes the user's objects, and lets the controller clean up.
func (w *world) startTeardown() {
	w.sim.EnterPhase(history.Teardown)
	w.inspectObjects()
	w.workload.tearDown(func() {
		// Whether a resource has leaked is not known while its delete may still fail.
		w.whenSettled(max(w.sim.Now(), w.cloud.DoubtfulUntil())+w.spec.Settle, w.end)
	})
}

func (w *world) end() {
	w.sim.EnterPhase(history.End)
	w.inspectObjects()
	w.sim.Stop()
}

// inspectObjects gathers what needs the stored objects themselves, which the history does not hold:
// the controller's complaints, and the results of the target's own invariants.
func (w *world) inspectObjects() {
	w.collectComplaints()
	if w.target.CheckInvariants == nil {
		return
	}
	snapshot := Snapshot{
		TornDown: w.state().Phase == history.End, History: w.sim.History(),
		Objects: w.cluster.copyObjects(), Resources: w.cloud.Resources(), Secrets: w.cluster.server.Secrets(),
	}
	for _, v := range w.target.CheckInvariants(snapshot) {
		v.At = w.sim.Now()
		w.invariantViolations = append(w.invariantViolations, v)
	}
}

func sortedKeys(texts *sync.Map) []string {
	var keys []string
	for key := range texts.Range {
		keys = append(keys, key.(string))
	}
	slices.Sort(keys)
	return keys
}
