package sim

import (
	"context"
	"errors"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/scenarios"
)

// The ways in which a call fails without an answer from its server.
var (
	// ErrAmbiguous leaves open whether the call took effect.
	ErrAmbiguous = errors.New("the call may or may not have taken effect")
	// ErrRejected says that it did not.
	ErrRejected = errors.New("the call was rejected")
	// ErrCutOff is all that a dead process ever hears.
	ErrCutOff = errors.New("the process has been killed")
)

// A Request is a call on its way to a server.
type Request struct {
	Call *history.Call
	// Setting names the scenario field that Latency comes from.
	Setting string
	Latency scenarios.Range
	// Arrive, if set, completes Call before faults are matched against it.
	Arrive func(call *history.Call)
	// Serve gives the call its effect, and sets its Outcome.
	Serve func(call *history.Call)
	// Background keeps housekeeping, such as a lease renewal, out of the history
	// and out of the reach of faults.
	Background bool
}

// A Blow is what faults do to one call.
type Blow struct {
	// Fail, if set, is the caller's error, and the call has no effect.
	Fail error
	// LoseReply lets the call take effect and gives the caller ErrAmbiguous.
	LoseReply bool
	// Hold makes the request late, and Late the reply.
	Hold, Late time.Duration
	// Before and After run on either side of the effect.
	Before, After []func()
}

// A flight is the state of one call.
type flight struct {
	Request
	owner *Process
	blow  Blow
	// back is the time that the reply takes.
	back time.Duration
	err  error
	done chan struct{}
}

// Call sends a request and waits for the reply. A nil error means that Serve has
// run and its results may be read. A call whose context ends still takes effect.
// Only the process calls it.
func (p *Process) Call(ctx context.Context, r Request) error {
	if p.Dead() {
		return p.cutOff()
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if p.sim.Subject != nil {
		r.Call.For = p.sim.Subject(ctx)
	}
	f := &flight{Request: r, owner: p, done: make(chan struct{})}
	key := r.Call.For.Name + " " + string(r.Call.Op) + " " + r.Call.Kind
	p.sim.park(arrival{owner: p, key: key + " " + r.Call.Name, do: func() {
		// A deadline at this very instant raced with the caller's own look at it.
		if ctx.Err() == nil {
			f.send(key)
		}
	}})
	select {
	case <-f.done:
		return f.err
	case <-ctx.Done():
		if p.Turn(key, nil) {
			return ctx.Err()
		}
	case <-p.released:
	}
	return p.cutOff()
}

// cutOff takes time, so that a dead process that retries for ever cannot stop the clock.
func (p *Process) cutOff() error {
	<-p.released
	time.Sleep(time.Second)
	return ErrCutOff
}

func (f *flight) send(key string) {
	s := f.owner.sim
	f.count(1)
	latency := s.Draw(f.Setting, key, f.Latency)
	f.back = latency / 2
	s.plan(&task{at: s.now + latency - f.back, tie: s.Bits("order", key), owner: f.owner, do: f.arrive})
}

func (f *flight) arrive() {
	s := f.owner.sim
	if f.Arrive != nil {
		f.Arrive(f.Call)
	}
	if s.Strike != nil && !f.Background {
		f.blow = s.Strike(f.owner, f.Call)
	}
	for _, do := range f.blow.Before {
		do()
	}
	if f.blow.Hold > 0 {
		f.owner.After(f.blow.Hold, f.serve)
	} else {
		f.owner.run(f.serve)
	}
}

func (f *flight) serve() {
	if !f.Background {
		f.owner.sim.Record(history.Event{By: f.owner.name, Call: f.Call})
	}
	if f.err = f.blow.Fail; f.err != nil {
		f.Call.Outcome = history.NoEffect
	} else {
		f.Serve(f.Call)
		if f.blow.LoseReply {
			f.err = ErrAmbiguous
		}
	}
	for _, do := range f.blow.After {
		do()
	}
	f.owner.After(f.back+f.blow.Late, func() {
		f.count(-1)
		close(f.done)
	})
}

func (f *flight) count(n int) {
	if !f.Background {
		f.owner.calls += n
		f.owner.sim.calls += n
	}
}
