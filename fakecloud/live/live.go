// Package live runs the fake cloud in real time, for tests on envtest or a real
// cluster, and for trying an SDK against an API. Started inside a bubble of testing/synctest,
// and reached through Transport, it runs in virtual time.
package live

import (
	"fmt"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/cloud"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/internal/iteration/recording"
	"github.com/soaksim/soaksim/scenarios"
)

// A Cloud is a fake cloud on the wall clock. It is safe for concurrent use. It
// keeps a history in memory, and so stops by itself after about a million calls. Once
// stopped, it answers every call with Unavailable.
type Cloud struct {
	fakecloud.Cloud
	transactions

	log     *requestLog
	sim     *recording.Sim
	process *recording.Process
	ledger  *cloud.Ledger
	stopped chan struct{}
}

// transactions gives a Cloud the method that soaksim's own wire protocols call.
type transactions = transaction.Runner

// Start starts a cloud with a spec's seed, cloud settings and faults, which stay
// in force until Stop. Only error, lose-reply, delay and outage are possible here.
func Start(spec scenarios.Spec, kinds ...fakecloud.Kind) (*Cloud, error) {
	if err := spec.Validate(); err != nil {
		return nil, err
	}
	for i, f := range spec.Faults {
		if inject.KindOf(f).Scope != fault.OnCalls {
			return nil, spec.Errorf(fmt.Sprintf("faults[%d].kind", i), "the fault %s needs a simulation, and this cloud runs in real time", f.Kind)
		}
	}
	// The scheduler of a simulation serves the calls, here on the wall clock. All callers
	// count as one process, and the chaos phase, in which faults and lag apply, never ends.
	s := recording.NewRealTime(spec.Seed)
	s.EnterPhase(history.Chaos)
	inject.Start(s, nil /* faults of calls need no world */, spec.Faults, spec.Swarm)
	c := &Cloud{log: &requestLog{}, sim: s, process: s.StartProcess("client#1"), ledger: cloud.New(s, spec.Cloud, kinds), stopped: make(chan struct{})}
	concurrentReconciles := func() int { return 0 } // Only the check for leaked clients uses this, and none runs here.
	conn := c.ledger.Conn(c.process, concurrentReconciles)
	c.Cloud, c.transactions = conn, conn
	go func() {
		defer close(c.stopped)
		_ = s.Run() // Its only error is that the history is full, which just stops the cloud.
		c.process.Kill()
	}()
	return c, nil
}

// Resources returns what truly exists, whatever reads would show.
func (c *Cloud) Resources() []fakecloud.Resource {
	var all []fakecloud.Resource
	ran := c.process.Do("resources", func() { all = c.ledger.Resources() })
	if !ran {
		// The scheduler has stopped, so nothing changes the ledger any more.
		<-c.stopped
		return c.ledger.Resources()
	}
	return all
}

// Stop stops the cloud.
func (c *Cloud) Stop() {
	c.process.Do("stop", c.sim.Stop)
	<-c.stopped
}

// Done returns a channel that is closed once the cloud has stopped.
func (c *Cloud) Done() <-chan struct{} { return c.stopped }
