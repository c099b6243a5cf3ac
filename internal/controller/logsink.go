package controller

import (
	"slices"

	"k8s.io/apimachinery/pkg/types"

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
	if ref, begun := h.objectByReconcile.load(id); begun {
		s.object = ref
		return
	}
	h.Process.DoInSeededOrder(s.controller+" "+s.object.Name, func() {
		s.object = h.Identify(s.object, s.controller, s.isGuess)
		h.Sim.Record(history.Event{By: h.Process.Name(), Reconcile: &history.Reconcile{Controller: s.controller, Object: s.object}})
	})
	h.objectByGoroutine.store(h.idOfWorker(s.controller), s.object)
	h.objectByReconcile.store(id, s.object)
	if h.TieGoroutines {
		h.Process.TieGoroutine(s.object)
	}
}
