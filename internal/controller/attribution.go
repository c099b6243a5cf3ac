package controller

import (
	"bytes"
	"context"
	"errors"
	"runtime"

	"github.com/go-logr/logr"
	crcontroller "sigs.k8s.io/controller-runtime/pkg/controller"

	"github.com/soaksim/soaksim/history"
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
		_, isWorker = h.objectByGoroutine.Load(goroutineID())
	}
	return isWorker
}

// ObjectOfCaller returns the object that a call is for, where its context has lost our logger. That is the
// object of the reconcile that the context comes from, or else of the calling goroutine, or the zero Ref.
func (h *Host) ObjectOfCaller(ctx context.Context) history.Ref {
	if ref, known := h.objectByReconcile.Load(crcontroller.ReconcileIDFromContext(ctx)); known {
		return ref.(history.Ref)
	}
	h.refuseIfUnseen(ctx)
	return h.objectOfGoroutine()
}

// refuseIfUnseen ends the iteration if a context comes from a reconcile whose start the sink did not see.
// Its calls would be tied to no object and its panics would go unnoticed, so the checks would be off.
func (h *Host) refuseIfUnseen(ctx context.Context) {
	id := crcontroller.ReconcileIDFromContext(ctx)
	if _, seen := h.objectByReconcile.Load(id); id != "" && !seen && !h.Process.Dead() {
		h.Refuse(errors.New("a controller that was not added to the manager has a logger of its own, so its reconciles cannot be followed: " +
			"pass it to the manager's Add, or give it the manager's logger"))
	}
}

// objectOfGoroutine returns the object that the calling goroutine is reconciling. It is the zero Ref
// unless that goroutine is one of a controller's workers or, under TieGoroutines, was started by one.
func (h *Host) objectOfGoroutine() history.Ref {
	if ref, isWorker := h.objectByGoroutine.Load(goroutineID()); isWorker {
		return ref.(history.Ref)
	}
	return h.Sim.TiedObject()
}

// sinkOf returns the sink of a context's logger, or nil if that is not one of ours.
func sinkOf(ctx context.Context) *logSink {
	logger, _ := logr.FromContext(ctx)
	s, _ := logger.GetSink().(*logSink)
	return s
}

// goroutineID returns the number of the calling goroutine. Go tells it only in the first line of a stack
// trace.
func goroutineID() string {
	var buffer [32]byte
	header := buffer[len("goroutine "):runtime.Stack(buffer[:], false /* all goroutines */)]
	id, _, _ := bytes.Cut(header, []byte(" "))
	return string(id)
}
