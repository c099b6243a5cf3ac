package controller

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"sync"

	"github.com/go-logr/logr"
	crcontroller "sigs.k8s.io/controller-runtime/pkg/controller"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/iteration/recording"
)

// This file tells which process and which object a call is for, from what the logSink has seen.

// ObjectOf returns the object whose reconcile a context comes from, or the zero Ref.
func ObjectOf(ctx context.Context) history.Ref {
	if s := sinkOf(ctx); s != nil && s.reconciling {
		return s.object
	}
	return history.Ref{}
}

// HostOf returns the host whose manager a context comes from, or nil.
func HostOf(ctx context.Context) *Host {
	if s := sinkOf(ctx); s != nil {
		return s.host
	}
	return nil
}

// isWorkerKey is the key under which a context holds the answer of IsWorker.
type isWorkerKey struct{}

// ContextOfGoroutine returns a context that stands for the calling goroutine, for a call that another will make in its place.
func (h *Host) ContextOfGoroutine() context.Context {
	ctx := context.WithValue(context.Background(), isWorkerKey{}, h.IsWorker(context.Background()))
	return logr.NewContext(ctx, logr.New(&logSink{host: h, object: h.objectOfGoroutine(), reconciling: true}))
}

// IsWorker reports whether the goroutine behind a call is one of a controller's workers.
func (h *Host) IsWorker(ctx context.Context) bool {
	isWorker, known := ctx.Value(isWorkerKey{}).(bool)
	if !known {
		_, isWorker = h.objectByGoroutine.load(goroutineID())
	}
	return isWorker
}

// ObjectOfCaller returns the object that a call is for, where its context has lost our logger. That is the
// object of the reconcile that the context comes from, or else of the calling goroutine, or the zero Ref.
func (h *Host) ObjectOfCaller(ctx context.Context) history.Ref {
	if ref, known := h.objectByReconcile.load(crcontroller.ReconcileIDFromContext(ctx)); known {
		return ref
	}
	h.refuseIfUnseen(ctx)
	return h.objectOfGoroutine()
}

// refuseIfUnseen ends the iteration if a context comes from a reconcile whose start the sink did not see.
// Its calls would be tied to no object and its panics would go unnoticed, so the checks would be off.
func (h *Host) refuseIfUnseen(ctx context.Context) {
	id := crcontroller.ReconcileIDFromContext(ctx)
	if _, seen := h.objectByReconcile.load(id); id != "" && !seen && !h.Process.Dead() {
		h.Refuse(errors.New("a controller that was not added to the manager has a logger of its own, so its reconciles cannot be followed: " +
			"pass it to the manager's Add, or give it the manager's logger"))
	}
}

// objectOfGoroutine returns the object that the calling goroutine is reconciling. It is the zero Ref
// unless that goroutine is one of a controller's workers or, under TieGoroutines, was started by one.
func (h *Host) objectOfGoroutine() history.Ref {
	if ref, isWorker := h.objectByGoroutine.load(goroutineID()); isWorker {
		return ref
	}
	return h.Sim.TiedObject()
}

// sinkOf returns the sink of a context's logger, or nil if that is not one of ours.
func sinkOf(ctx context.Context) *logSink {
	logger, _ := logr.FromContext(ctx)
	s, _ := logger.GetSink().(*logSink)
	return s
}

// idOfWorker is goroutineID for one of a controller's workers. That takes a stack trace, which costs too much to do for each
// reconcile, so the worker keeps the answer. The workers of a controller that a reconcile starts inherit the wrong one, which the name shows.
func (h *Host) idOfWorker(controller string) string {
	worker := h.Sim.MarkedWorker()
	if worker.GoroutineID == "" || worker.Controller != controller {
		worker = recording.Worker{Controller: controller, GoroutineID: goroutineID()}
		h.Process.MarkWorker(worker)
	}
	return worker.GoroutineID
}

// goroutineID returns the number of the calling goroutine. Go tells it only in the first line of a stack
// trace.
func goroutineID() string {
	var buffer [32]byte
	header := buffer[len("goroutine "):runtime.Stack(buffer[:], false /* all goroutines */)]
	id, _, _ := bytes.Cut(header, []byte(" "))
	return string(id)
}

// An objectMap holds objects by a key. Any goroutine may use it, and the zero value is ready to use.
type objectMap[K comparable] struct {
	mu      sync.Mutex
	objects map[K]history.Ref
}

func (m *objectMap[K]) load(key K) (history.Ref, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	ref, found := m.objects[key]
	return ref, found
}

func (m *objectMap[K]) store(key K, ref history.Ref) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.objects == nil {
		m.objects = map[K]history.Ref{}
	}
	m.objects[key] = ref
}
