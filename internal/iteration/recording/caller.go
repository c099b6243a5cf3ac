package recording

import (
	"context"
	"runtime/pprof"
	"unsafe"
)

// A goroutineLabel identifies the profiler labels of a goroutine, which the goroutines
// that it starts inherit. That is the only way to tell which process is behind a call
// through a global, such as http.DefaultTransport, under a detached context. The pointer
// is only compared, and never followed.
type goroutineLabel unsafe.Pointer

// currentLabel returns the labels of the calling goroutine. The Go runtime promises to
// keep this symbol: see go.dev/issue/67401.
//
//go:linkname currentLabel runtime/pprof.runtime_getProfLabel
func currentLabel() unsafe.Pointer

// Go runs main on a new goroutine. That goroutine, and all that it starts, belong to the process.
func (p *Process) Go(main func()) {
	go func() {
		pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), pprof.Labels("process", p.Name())))
		p.sim.mu.Lock()
		p.sim.byLabel[goroutineLabel(currentLabel())] = p
		p.sim.mu.Unlock()
		main()
	}()
}

// Caller returns the process that the calling goroutine belongs to. It returns nil in
// the function of a timer, and where the controller has set profiler labels of its own.
// Any goroutine may call it.
func (s *Sim) Caller() *Process {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.byLabel[goroutineLabel(currentLabel())]
}
