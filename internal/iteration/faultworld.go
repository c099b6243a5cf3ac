package iteration

import (
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/controller"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/sim"
)

// A faultWorld shows a world to faults. It implements fault.World, which documents its methods.
type faultWorld struct{ world *world }

func (f faultWorld) Sim() *sim.Sim       { return f.world.sim.Sim }
func (f faultWorld) Cloud() fault.Cloud  { return f.world.cloud }
func (f faultWorld) Refuse(err error)    { f.world.refuse(err) }
func (f faultWorld) ExpireWatchHistory() { f.world.cluster.server.Compact() }

func (f faultWorld) SettleAfter(d time.Duration, do func()) { f.world.settleAfter(d, do) }

func (f faultWorld) Processes() []fault.Process {
	var processes []fault.Process
	for _, r := range f.world.deployment.alive() {
		processes = append(processes, faultProcess{world: f.world, replica: r})
	}
	return processes
}

func (f faultWorld) Objects() []fault.Object {
	managed := f.world.cluster.standingForResources()
	objects := make([]fault.Object, len(managed))
	for i, m := range managed {
		objects[i] = faultObject{storedObject: storedObject{world: f.world, key: m.key}, managed: m}
	}
	return objects
}

func (f faultWorld) Addressed() fault.StoredObject {
	key := f.world.cluster.addressed
	if f.world.cluster.server.Get(key) == nil {
		return nil
	}
	return storedObject{world: f.world, key: key}
}

func (f faultWorld) Create(by string, m fault.Manifest) {
	f.world.failIfRefused(f.world.cluster.create(by, &unstructured.Unstructured{Object: m.UnstructuredContent()}))
}

// A faultProcess shows a replica to faults. It implements fault.Process.
type faultProcess struct {
	world   *world
	replica *replica
}

func (p faultProcess) Name() string                 { return p.replica.Process.Name() }
func (p faultProcess) Dead() bool                   { return p.replica.Process.Dead() }
func (p faultProcess) Crash()                       { p.world.deployment.restart(p.replica, history.Crashed) }
func (p faultProcess) Pause(d time.Duration)        { p.replica.Process.PauseFor(d) }
func (p faultProcess) StepClock(d time.Duration)    { p.replica.clock.Step(d) }
func (p faultProcess) RenewDeadline() time.Duration { return p.replica.RenewDeadline() }
func (p faultProcess) KeepLeading(d time.Duration)  { p.replica.leaseLossDelay.Store(int64(d)) }

func (p faultProcess) Terminate() bool {
	if p.replica.stopping {
		return false
	}
	p.replica.stopping = true
	p.replica.Process.Terminate()
	return true
}

// BreakWatches ends each watch in a step of its own, because its informer then draws a backoff from the global randomness.
func (p faultProcess) BreakWatches() {
	for _, watch := range p.replica.watches {
		p.world.sim.After(0, func() {
			controller.ReseedJitter()
			watch.Break()
		})
	}
}
