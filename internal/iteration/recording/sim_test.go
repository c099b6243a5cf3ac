package recording_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/iteration/recording"
	"github.com/soaksim/soaksim/sim"
)

// simulate runs a Sim with one process for an hour, and returns the events after that process's start.
func simulate(t *testing.T, arrange func(*recording.Sim, *recording.Process)) (events []history.Event) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := recording.New(1)
		arrange(s, s.StartProcess("worker"))
		s.After(time.Hour, s.Stop)
		NewWithT(t).Expect(s.Run()).To(Succeed())
		events = s.History().Events[1:]
	})
	return events
}

func TestAGoroutineKnowsItsProcess(t *testing.T) {
	var process, inside, outside *recording.Process
	simulate(t, func(s *recording.Sim, p *recording.Process) {
		process = p
		p.Go(func() { go func() { inside = s.Caller() }() })
		outside = s.Caller()
	})
	NewWithT(t).Expect(inside).To(BeIdenticalTo(process))
	NewWithT(t).Expect(outside).To(BeNil())
}

func TestOnlyTheEventsOfProcessesAreByTheController(t *testing.T) {
	events := simulate(t, func(s *recording.Sim, p *recording.Process) {
		s.Record(history.Event{By: p.Name()})
		s.Record(history.Event{By: "user#1"})
	})
	NewWithT(t).Expect(events).To(Equal([]history.Event{{By: "worker", ByController: true}, {By: "user#1"}}))
}

func TestBackgroundCallsMeetNoFaultAndLeaveNoEvent(t *testing.T) {
	var served []history.Op
	events := simulate(t, func(s *recording.Sim, p *recording.Process) {
		s.InjectFaults = func(*recording.Process, *history.Call) sim.FaultEffect {
			return sim.FaultEffect{Error: sim.ErrRejected}
		}
		p.Go(func() {
			for _, op := range []history.Op{history.KubeUpdate, history.CloudCreate} {
				_ = p.Call(context.Background(), recording.Call{
					Record:     &history.Call{Op: op},
					Background: op == history.KubeUpdate,
					Serve:      func() { served = append(served, op) },
				})
			}
		})
	})
	NewWithT(t).Expect(served).To(ConsistOf(history.KubeUpdate))
	NewWithT(t).Expect(events).To(ConsistOf(HaveField("Call", &history.Call{Op: history.CloudCreate, Outcome: history.NoEffect})))
}

func TestOverlappingPausesAreRecordedAsOne(t *testing.T) {
	events := simulate(t, func(_ *recording.Sim, p *recording.Process) {
		p.PauseFor(time.Minute)
		p.PauseFor(2 * time.Minute)
	})
	NewWithT(t).Expect(events).To(HaveExactElements(
		HaveField("Process", history.Paused),
		And(HaveField("Process", history.Resumed), HaveField("At", 2*time.Minute)),
	))
}

func TestAnEndlessHistoryIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := recording.New(1)
		var loop func()
		loop = func() {
			for range 1000 {
				s.Record(history.Event{})
			}
			s.After(0, loop)
		}
		loop()
		NewWithT(t).Expect(s.Run()).To(MatchError(recording.ErrEventLimit))
	})
}
