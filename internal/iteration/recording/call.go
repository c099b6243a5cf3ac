package recording

import (
	"context"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/sim"
)

// A Call is a request to the cloud or to the API server.
type Call struct {
	// Record is what the history will hold of the call.
	Record *history.Call
	// Server is "cloud" or "kube": the section of the scenario that Latency comes from.
	Server  string
	Latency scenarios.Range
	// Arrive, if set, completes Record before faults are matched against it.
	Arrive func()
	// Serve gives the call its effect, and sets Record.Outcome.
	Serve func()
	// Background keeps housekeeping, such as a lease renewal, out of the history and
	// out of the reach of faults.
	Background bool
}

// Call sends a call and waits for the reply, as sim.Process.Call does. On the way it
// ties the call to its object, lets faults act on it, and records it. Only the
// goroutines of the process call this.
func (p *Process) Call(ctx context.Context, call Call) error {
	record := call.Record
	if p.sim.ObjectOf != nil {
		record.For = p.sim.ObjectOf(ctx)
	}
	if p.sim.InBackground != nil && record.Op == history.CloudCreate {
		record.Background = p.sim.InBackground(ctx)
	}
	simulated := sim.Call{
		Server:     call.Server,
		Operation:  record.For.Name + " " + string(record.Op) + " " + record.Kind,
		Argument:   record.Name,
		Latency:    sim.Range(call.Latency),
		Background: call.Background,
		Serve:      call.Serve,
	}
	if !call.Background {
		simulated.Arrive = func() sim.FaultEffect { return p.arrive(call) }
		// The call is recorded first, so that the changes it causes follow it in the history.
		simulated.Serve = func() {
			p.recordCall(record)
			call.Serve()
		}
		simulated.Failed = func() {
			p.recordCall(record)
			record.Outcome = history.NoEffect
		}
	}
	p.notifyWait()
	err := p.Process.Call(ctx, simulated)
	// A call whose context has ended may have returned without a turn, at a moment that does not repeat.
	if ctx.Err() == nil {
		p.beginTurn()
	}
	return err
}

// arrive completes the record of a call that has reached its server, and returns what faults do to it.
func (p *Process) arrive(call Call) sim.FaultEffect {
	if call.Arrive != nil {
		call.Arrive()
	}
	if p.sim.InjectFaults == nil {
		return sim.FaultEffect{}
	}
	return p.sim.InjectFaults(p, call.Record)
}

func (p *Process) recordCall(record *history.Call) {
	p.sim.Record(history.Event{By: p.Name(), Call: record})
}
