package controller

import (
	"context"
	cryptorand "crypto/rand"
	"encoding/binary"
	"fmt"
	mathrand "math/rand"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"github.com/google/uuid"
	utilrand "k8s.io/apimachinery/pkg/util/rand"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/soaksim/soaksim/history"
)

// ReplaceGlobals points the libraries' global loggers, error handlers and randomness at the simulator. An
// OS process that will play iterations calls it once, outside any bubble, and is good for nothing else
// afterwards.
func ReplaceGlobals() {
	// Without this, seeding math/rand, from which client-go draws jitter, does nothing.
	_ = os.Setenv("GODEBUG", os.Getenv("GODEBUG")+",randseednop=0")
	ctrllog.SetLogger(logr.New(&logSink{}))
	klog.SetLogger(logr.New(&logSink{}))
	// The default handlers remember real time, and sleep for years in a bubble.
	utilruntime.ErrorHandlers = []utilruntime.ErrorHandler{func(ctx context.Context, err error, message string, values ...any) {
		currentLogs.Load().write(HostOf(ctx), ObjectOf(ctx), err, message, values)
	}}
	utilruntime.PanicHandlers = []func(context.Context, any){recordPanic}
	cryptorand.Reader = &seededEntropy
	uuid.SetRand(&seededEntropy)
	silenceQueueTickers()
}

// SendLogsTo makes the global loggers write to the Logs of the iteration that is starting.
func SendLogsTo(l *Logs) { currentLogs.Store(l) }

// Reseed resets the libraries' global randomness. It is called at each start of a process, so that
// whatever a dying process happened to draw cannot affect its successor.
func Reseed(seed uint64) {
	ReseedJitter()
	utilrand.Seed(int64(seed))
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	seededEntropy.mu.Lock()
	defer seededEntropy.mu.Unlock()
	seededEntropy.stream.Seed(key)
}

// ReseedJitter seeds math/rand, from which client-go draws jitter, with the virtual time. How many numbers
// a dying process draws varies from run to run, so this is called wherever a live one is about to back
// off.
func ReseedJitter() {
	mathrand.Seed(time.Now().UnixNano()) //nolint:staticcheck // The global source is the one that the libraries use.
}

// seededEntropy takes the place of the system's randomness for crypto/rand and for UUIDs.
var seededEntropy seededReader

// A seededReader is a repeatable stream of random bytes that any goroutine may read.
type seededReader struct {
	mu     sync.Mutex
	stream rand.ChaCha8
}

func (r *seededReader) Read(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.stream.Read(p)
}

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
