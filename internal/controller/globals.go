package controller

import (
	"context"
	"fmt"
	"runtime/debug"

	"github.com/go-logr/logr"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/soaksim/soaksim/history"
)

// ReplaceGlobals points the libraries' global loggers, error handlers and randomness at the simulator. An
// OS process that will play iterations calls it once, outside any bubble, and is good for nothing else
// afterwards.
func ReplaceGlobals() {
	ctrllog.SetLogger(logr.New(&logSink{}))
	klog.SetLogger(logr.New(&logSink{}))
	// The default handlers remember real time, and sleep for years in a bubble.
	utilruntime.ErrorHandlers = []utilruntime.ErrorHandler{func(ctx context.Context, err error, message string, values ...any) {
		currentLogs.Load().write(HostOf(ctx), ObjectOf(ctx), err, message, values)
	}}
	utilruntime.PanicHandlers = []func(context.Context, any){recordPanic}
	replaceRandomness()
	silenceQueueTickers()
}

// SendLogsTo makes the global loggers write to the Logs of the iteration that is starting.
func SendLogsTo(l *Logs) { currentLogs.Store(l) }

// recordPanic adds a panic in a reconcile, from which controller-runtime recovers, to the history. Any
// other panic goes on to end this whole OS process, whose parent reports it.
func recordPanic(ctx context.Context, value any) {
	s := sinkOf(ctx)
	if s == nil || !s.reconciling {
		if h := currentLogs.Load().caller(); h != nil {
			h.refuseIfUnseen(ctx)
		}
		return
	}
	h := s.host
	event := &history.Panic{Object: s.object, Value: fmt.Sprint(value), Stack: string(debug.Stack())}
	h.Process.Do("panic "+s.object.Name, func() {
		h.Sim.Record(history.Event{By: h.Process.Name(), Panic: event})
	})
}
