package sim

import (
	"context"
	"runtime/pprof"
	"unsafe"
)

// A label identifies the profiler labels of a goroutine, which its children
// inherit. It is the only way to tell which process is behind a call through a
// global, such as http.DefaultTransport, under a detached context. It is
// compared, never followed.
type label unsafe.Pointer

// The runtime promises to keep this symbol: see go.dev/issue/67401.
//
//go:linkname profilerLabel runtime/pprof.runtime_getProfLabel
func profilerLabel() unsafe.Pointer

// Go runs main on a new goroutine that, with all that it starts, belongs to the process.
func (p *Process) Go(main func()) {
	go func() {
		pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), pprof.Labels("process", p.name)))
		p.sim.mu.Lock()
		p.sim.byLabel[label(profilerLabel())] = p
		p.sim.mu.Unlock()
		main()
	}()
}

// Caller returns the process that the calling goroutine belongs to. It is nil
// in a timer's function and under labels of the controller's own. Any goroutine may call it.
func (s *Sim) Caller() *Process {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.byLabel[label(profilerLabel())]
}
