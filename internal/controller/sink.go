package controller

import (
	"bytes"
	"context"
	"runtime"
	"slices"

	"github.com/go-logr/logr"

	"github.com/soaksim/soaksim/history"
)

// A sink is the manager's logger. It is the one place where an unmodified
// controller tells which object it is about to reconcile, so it also gates the
// start of each reconcile and ties the reconcile's context to its object.
type sink struct {
	// host is nil in the global loggers, which all processes share.
	host       *Host
	controller string
	object     history.Ref
	// reconciling is set from the start of a reconcile, after which object is final.
	reconciling bool
	values      []any
}

// Subject returns the object that a context is reconciling, if it can tell.
func Subject(ctx context.Context) history.Ref {
	if s := sinkOf(ctx); s != nil && s.reconciling {
		return s.object
	}
	return history.Ref{}
}

// From returns the host that a context comes from, or nil.
func From(ctx context.Context) *Host {
	if s := sinkOf(ctx); s != nil {
		return s.host
	}
	return nil
}

// WithSubject returns a context for which Subject gives ref.
func (h *Host) WithSubject(ctx context.Context, ref history.Ref) context.Context {
	return logr.NewContext(ctx, logr.New(&sink{host: h, object: ref, reconciling: true}))
}

// Working returns the object that the calling goroutine is reconciling, if it is a worker.
func (h *Host) Working() history.Ref {
	ref, _ := h.working.Load(goroutineID())
	known, _ := ref.(history.Ref)
	return known
}

func sinkOf(ctx context.Context) *sink {
	logger, _ := logr.FromContext(ctx)
	s, _ := logger.GetSink().(*sink)
	return s
}

func goroutineID() string {
	var buffer [32]byte
	header := buffer[len("goroutine "):runtime.Stack(buffer[:], false)]
	id, _, _ := bytes.Cut(header, []byte(" "))
	return string(id)
}

func (s *sink) Init(logr.RuntimeInfo)        {}
func (s *sink) WithName(string) logr.LogSink { return s }

// Enabled lets debug lines through only when logs are kept. Deeper levels are the libraries' own.
func (s *sink) Enabled(level int) bool { return level == 0 || (level == 1 && journal.Load().keeps()) }

func (s *sink) Info(_ int, message string, values ...any) {
	if s.host != nil && message == "Starting workers" && len(values) == 2 {
		if n, ok := values[1].(int); ok {
			s.host.workers.Add(int64(n))
		}
	}
	if j := journal.Load(); j.keeps() && s.reconciling {
		j.write(s.host, nil, message, slices.Concat(s.values, values))
	} else if j.keeps() {
		j.write(s.host, nil, message, values)
	}
}

func (s *sink) Error(err error, message string, values ...any) {
	journal.Load().write(s.host, err, message, slices.Concat(s.values, values))
}

func (s *sink) WithValues(values ...any) logr.LogSink {
	next := *s
	if s.reconciling {
		if journal.Load().keeps() {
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
			next.beginReconcile()
		}
	}
	return &next
}

func (s *sink) beginReconcile() {
	if s.host == nil {
		s.host = journal.Load().caller()
	}
	h := s.host
	if h == nil {
		return
	}
	s.reconciling = true
	h.Process.Race(s.controller+" "+s.object.Name, func() {
		s.object = h.Resolve(s.object)
		h.Sim.Record(history.Event{By: h.Process.Name(), Reconcile: &history.Reconcile{Controller: s.controller, Object: s.object}})
	})
	h.working.Store(goroutineID(), s.object)
}
