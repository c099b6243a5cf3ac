package recording

import (
	"context"
	"runtime/pprof"
	"unsafe"

	"github.com/soaksim/soaksim/history"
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

// An origin is what a label says of a goroutine: its process, and the object that it is tied to, if any.
type origin struct {
	process *Process
	object  history.Ref
	// worker is set on a goroutine that MarkWorker was called on, and on all that it starts.
	worker Worker
}

// A Worker is a goroutine that runs the reconciles of a controller.
type Worker struct{ Controller, GoroutineID string }

// Go runs main on a new goroutine. That goroutine, and all that it starts, belong to the process.
func (p *Process) Go(main func()) {
	go func() {
		p.TieGoroutine(history.Ref{})
		p.beginTurn()
		main()
	}()
}

// TieGoroutine ties the calling goroutine, and all that it starts from now on, to the process and to an object.
func (p *Process) TieGoroutine(object history.Ref) { p.label(origin{process: p, object: object}) }

// MarkWorker is TieGoroutine for no object, and also leaves a note that MarkedWorker returns.
func (p *Process) MarkWorker(w Worker) { p.label(origin{process: p, worker: w}) }

// MarkedWorker returns the note on the calling goroutine, which may be that of the one that started it, or the zero Worker.
func (s *Sim) MarkedWorker() Worker { return s.originOfCaller().worker }

func (p *Process) label(o origin) {
	s := p.sim
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.labels[o] == nil {
		s.labels[o] = pprof.WithLabels(context.Background(), pprof.Labels("process", p.Name()))
	}
	pprof.SetGoroutineLabels(s.labels[o])
	s.origins[goroutineLabel(currentLabel())] = o
}

// Caller returns the process that the calling goroutine belongs to. It returns nil where the
// controller has set profiler labels of its own and, in a plain build, in the function of a timer.
// Any goroutine may call it.
func (s *Sim) Caller() *Process { return s.originOfCaller().process }

// TiedObject returns the object that the calling goroutine is tied to, or the zero Ref. Any goroutine may call it.
func (s *Sim) TiedObject() history.Ref { return s.originOfCaller().object }

func (s *Sim) originOfCaller() origin {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.origins[goroutineLabel(currentLabel())]
}
