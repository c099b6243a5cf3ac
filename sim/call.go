package sim

import (
	"cmp"
	"context"
	"errors"
	"time"
)

// The ways in which a call fails without an answer from its server.
var (
	// ErrAmbiguous leaves open whether the call took effect, as a timeout does.
	ErrAmbiguous = errors.New("the call may or may not have taken effect")
	// ErrRejected says that the call certainly had no effect.
	ErrRejected = errors.New("the call was rejected")
	// ErrKilled is the result of every call by a process that has been killed.
	ErrKilled = errors.New("the process has been killed")
)

// A Call is a request from a process to a server. Only Serve is required. Its
// functions run on the scheduler's goroutine, and must not block.
type Call struct {
	// Server and Operation say where the call goes and what it asks for. Its random
	// choices are made for them, so calls of other operations do not change those.
	Server, Operation string
	// Argument tells apart calls of one Operation that a process makes at the same instant.
	Argument string
	// Latency is the time there and back. The call takes effect half way.
	Latency Range
	// Background keeps housekeeping, such as renewing a lease, from making the Sim Busy.
	Background bool

	// Arrive is called when the call reaches the server, and decides what goes wrong with it.
	Arrive func() FaultEffect
	// Serve gives the call its effect.
	Serve func()
	// Failed is called in place of Serve when the FaultEffect has an Error.
	Failed func()
}

// A FaultEffect is what goes wrong with one call. With the zero value, nothing does.
type FaultEffect struct {
	// Error, if set, is what the caller gets, and the call has no effect.
	Error error
	// LoseReply lets the call take effect, and gives the caller ErrAmbiguous.
	LoseReply bool
	// LostReplyError, if set, takes the place of ErrAmbiguous when the reply is lost.
	LostReplyError error
	// RequestDelay passes before the call takes effect, and ReplyDelay after it.
	RequestDelay, ReplyDelay time.Duration
	// OutlivesCaller lets the call take effect even if its process is killed or paused
	// during the RequestDelay, as a request does that has already left the machine.
	OutlivesCaller bool
	// Before run when the call arrives, and After just after it has been served or has
	// failed. Killing the caller in one of them is a crash on that side of the effect.
	Before, After []func()
}

// A callInFlight is a call between its sending and its reply.
type callInFlight struct {
	Call
	caller *Process
	effect FaultEffect
	// returnTrip is the half of the latency that the reply takes.
	returnTrip time.Duration
	err        error
	// replied is closed when the reply reaches the caller.
	replied chan struct{}
}

// Call sends a call and waits for the reply. A nil error means that Serve has run,
// and that its results may be read. A call whose context ends on the way still takes
// effect. Only the goroutines of the process call this.
func (p *Process) Call(ctx context.Context, call Call) error {
	if p.Dead() {
		return p.failAsKilled()
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	c := &callInFlight{Call: call, caller: p, replied: make(chan struct{})}
	p.sim.submit(request{process: p, key: call.Operation + " " + call.Argument, do: func() {
		// A deadline at this very instant may or may not have been seen above. Looking
		// again, now that every goroutine is blocked, gives the same result in each run.
		if ctx.Err() == nil {
			c.send()
		}
	}})
	select {
	case <-c.replied:
		return c.err
	case <-ctx.Done():
		// Going through the scheduler keeps a paused process from noticing its deadline.
		if p.Do(call.Operation, nil) {
			return ctx.Err()
		}
	case <-p.released:
	}
	return p.failAsKilled()
}

// failAsKilled returns ErrKilled after a second, so that a dead process that retries
// for ever cannot keep virtual time from advancing.
func (p *Process) failAsKilled() error {
	<-p.released
	time.Sleep(time.Second)
	return ErrKilled
}

// send draws the call's latency, and plans its arrival at the server.
func (c *callInFlight) send() {
	s := c.caller.sim
	c.addInFlight(1)
	latency := s.Draw(c.Server+".latency", c.Operation, c.Latency)
	c.returnTrip = latency / 2
	s.plan(&task{at: s.now + latency - c.returnTrip, tieBreak: s.Bits("order", c.Operation), process: c.caller, do: c.arrive})
}

// arrive learns what goes wrong with the call, and serves it now or after its delay.
func (c *callInFlight) arrive() {
	if c.Arrive != nil {
		c.effect = c.Arrive()
	}
	for _, do := range c.effect.Before {
		do()
	}
	switch {
	case c.effect.OutlivesCaller:
		c.serveWithoutCaller()
	case c.effect.RequestDelay > 0:
		c.caller.After(c.effect.RequestDelay, c.serve)
	default:
		c.caller.runOrHold(c.serve)
	}
}

// serveWithoutCaller serves the call after its delay, whatever has become of its process. The Sim is Busy until then.
func (c *callInFlight) serveWithoutCaller() {
	s := c.caller.sim
	s.callsInFlight++
	s.After(c.effect.RequestDelay, func() {
		s.callsInFlight--
		c.serve()
	})
}

// serve gives the call its effect, unless a fault prevents that, and plans the reply.
func (c *callInFlight) serve() {
	c.err = c.effect.Error
	if c.err == nil {
		c.Serve()
		if c.effect.LoseReply {
			c.err = cmp.Or(c.effect.LostReplyError, ErrAmbiguous)
		}
	} else if c.Failed != nil {
		c.Failed()
	}
	for _, do := range c.effect.After {
		do()
	}
	c.caller.After(c.returnTrip+c.effect.ReplyDelay, func() {
		c.addInFlight(-1)
		close(c.replied)
	})
}

// addInFlight changes the counts of calls in flight, on which Sim.Busy depends.
func (c *callInFlight) addInFlight(change int) {
	if !c.Background {
		c.caller.callsInFlight += change
		c.caller.sim.callsInFlight += change
	}
}
