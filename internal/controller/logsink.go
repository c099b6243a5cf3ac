package controller

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	crcontroller "sigs.k8s.io/controller-runtime/pkg/controller"

	"github.com/go-logr/logr"

	"github.com/soaksim/soaksim/history"
)

// A logSink is the manager's logger. It implements logr.LogSink.
//
// Before each reconcile, controller-runtime adds the object's name and a reconcile ID to its logger. That
// is the one place where an unmodified controller tells what it is about to do. So the sink also makes
// each reconcile wait for the scheduler, and ties the reconcile's context, which carries the logger, to
// its object.
type logSink struct {
	// host is nil in the global loggers, which all processes share.
	host       *Host
	controller string
	object     history.Ref
	// isGuess is set if object comes from a type of request that need not name an object at all.
	isGuess bool
	// reconciling is set from the start of a reconcile, after which object is final.
	reconciling bool
	// values holds the keys and values that were added during the reconcile, if lines are being kept.
	values []any
}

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

// WithObject returns a context for which ObjectOf gives ref.
func (h *Host) WithObject(ctx context.Context, ref history.Ref) context.Context {
	return logr.NewContext(ctx, logr.New(&logSink{host: h, object: ref, reconciling: true}))
}

// ObjectOfCaller returns the object that a call is for, where its context has lost our logger. That is the
// object of the reconcile that the context comes from, or else of the calling goroutine, or the zero Ref.
func (h *Host) ObjectOfCaller(ctx context.Context) history.Ref {
	if ref, known := h.objectByReconcile.Load(crcontroller.ReconcileIDFromContext(ctx)); known {
		return ref.(history.Ref)
	}
	h.refuseIfUnseen(ctx)
	return h.ObjectOfGoroutine()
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

// ObjectOfGoroutine returns the object that the calling goroutine is reconciling. It is the zero Ref
// unless that goroutine is one of a controller's workers.
func (h *Host) ObjectOfGoroutine() history.Ref {
	ref, _ := h.objectByGoroutine.Load(goroutineID())
	known, _ := ref.(history.Ref)
	return known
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

func (s *logSink) Init(logr.RuntimeInfo)        {}
func (s *logSink) WithName(string) logr.LogSink { return s }

// Enabled lets debug lines through only when logs are kept. Deeper levels are the libraries' own.
func (s *logSink) Enabled(level int) bool {
	return level == 0 || (level == 1 && currentLogs.Load().keepsLines())
}

// Info keeps a line, if lines are wanted. It also learns how many workers each controller has, from the
// line that controller-runtime logs when it starts them.
func (s *logSink) Info(_ int, message string, values ...any) {
	if s.host != nil && message == "Starting workers" && len(values) == 2 {
		if n, ok := values[1].(int); ok {
			s.host.workers.Add(int64(n))
		}
	}
	if logs := currentLogs.Load(); logs.keepsLines() {
		logs.write(s.host, s.object, nil, message, slices.Concat(s.values, values))
	}
}

func (s *logSink) Error(err error, message string, values ...any) {
	currentLogs.Load().write(s.host, s.object, err, message, slices.Concat(s.values, values))
}

// WithValues returns a sink that knows more. From the keys that controller-runtime adds, it learns the
// controller and the object. The last of those keys, reconcileID, means that a reconcile is about to
// begin.
func (s *logSink) WithValues(values ...any) logr.LogSink {
	next := *s
	if s.reconciling {
		if currentLogs.Load().keepsLines() {
			next.values = slices.Concat(s.values, values)
		}
		return &next
	}
	for i := 0; i+1 < len(values); i += 2 {
		key, _ := values[i].(string)
		text, _ := values[i+1].(string)
		switch key {
		case "controller":
			next.controller = text
		case "controllerKind":
			next.object.Kind = text
		case "namespace":
			next.object.Namespace = text
		case "name":
			next.object.Name = text
		case "reconcileID":
			if id, _ := values[i+1].(types.UID); id != "" {
				next.beginReconcile(id)
			}
		}
	}
	return &next
}

// beginReconcile waits until the scheduler lets the reconcile start, records that, and ties the calling
// goroutine to the object.
func (s *logSink) beginReconcile(id types.UID) {
	if s.host == nil {
		s.host = currentLogs.Load().caller()
	}
	h := s.host
	if h == nil {
		return
	}
	s.reconciling = true
	// A reconciler may copy the ID to a logger of its own making, which begins nothing.
	if ref, begun := h.objectByReconcile.Load(id); begun {
		s.object = ref.(history.Ref)
		return
	}
	h.Process.DoInSeededOrder(s.controller+" "+s.object.Name, func() {
		s.object = h.Identify(s.object, s.controller, s.isGuess)
		h.Sim.Record(history.Event{By: h.Process.Name(), Reconcile: &history.Reconcile{Controller: s.controller, Object: s.object}})
	})
	h.objectByGoroutine.Store(goroutineID(), s.object)
	h.objectByReconcile.Store(id, s.object)
}
