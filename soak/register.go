package soak

import (
	"fmt"
	"sync"

	"github.com/soaksim/soaksim/internal/iteration"
	"github.com/soaksim/soaksim/internal/worker"
)

// registered holds, as its keys, each *Target that has been passed to Register.
var registered sync.Map

// Register makes targets available to Run. Call it once, with all of them, at
// the start of main or TestMain.
//
// Iterations run in worker processes, which are this same binary started again.
// In one of those, Register serves the iterations and never returns. So whatever
// comes before it must build the same targets each time, without arguments.
func Register(targets ...*Target) {
	byName := map[string]*Target{}
	for _, t := range targets {
		if t.Name == "" || byName[t.Name] != nil {
			panic(fmt.Sprintf("soak: each target needs a name of its own, and %q is not one", t.Name))
		}
		byName[t.Name] = t
		registered.Store(t, true)
	}
	name, isWorker := worker.RequestedTarget()
	if !isWorker {
		return
	}
	if name == "" {
		worker.ServeListing(listTargets(targets))
	}
	worker.Serve(func() (*iteration.Target, error) {
		if t := byName[name]; t != nil {
			return t.compile()
		}
		return nil, fmt.Errorf("the first call of soak.Register lacks the target %s", name)
	})
}

func (t *Target) checkRegistered() error {
	if _, ok := registered.Load(t); !ok && t.remote == nil {
		return fmt.Errorf("the target %s is not registered: pass it to soaktest.Main in TestMain, or to soak.Register at the start of main", t.Name)
	}
	return nil
}
