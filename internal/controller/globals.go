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

// TakeOver replaces the libraries' global hooks. An OS process that will run
// iterations calls it once, outside any bubble, and does nothing else after.
func TakeOver() {
	// Without this, seeding math/rand, from which client-go draws jitter, does nothing.
	_ = os.Setenv("GODEBUG", os.Getenv("GODEBUG")+",randseednop=0")
	ctrllog.SetLogger(logr.New(&sink{}))
	klog.SetLogger(logr.New(&sink{}))
	// The default handlers remember real time, and sleep for years in a bubble.
	utilruntime.ErrorHandlers = []utilruntime.ErrorHandler{func(ctx context.Context, err error, message string, values ...any) {
		journal.Load().write(From(ctx), err, message, values)
	}}
	utilruntime.PanicHandlers = []func(context.Context, any){recordPanic}
	cryptorand.Reader = &entropy
	uuid.SetRand(&entropy)
	silenceQueueTickers()
}

// Begin points the global loggers at an iteration's journal.
func Begin(j *Journal) { journal.Store(j) }

// Reseed resets the libraries' randomness. Doing so at each start of a process
// keeps what a dying one happens to draw from reaching its successor.
func Reseed(seed uint64) {
	ReseedJitter()
	utilrand.Seed(int64(seed))
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	entropy.mu.Lock()
	defer entropy.mu.Unlock()
	entropy.stream.Seed(key)
}

// ReseedJitter resets, from the virtual time, the source that client-go draws
// jitter from. How much a dying process draws varies, so a live one calls this
// wherever it is about to back off.
func ReseedJitter() {
	mathrand.Seed(time.Now().UnixNano()) //nolint:staticcheck // The global source is the one that the libraries use.
}

var entropy seededReader

type seededReader struct {
	mu     sync.Mutex
	stream rand.ChaCha8
}

func (r *seededReader) Read(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.stream.Read(p)
}

// recordPanic hears of the panics that controller-runtime recovers from. Any
// other goes on to end the worker, whose parent reports it.
func recordPanic(ctx context.Context, value any) {
	s := sinkOf(ctx)
	if s == nil || !s.reconciling {
		return
	}
	h, event := s.host, &history.Panic{Object: s.object, Value: fmt.Sprint(value), Stack: string(debug.Stack())}
	h.Process.Turn("panic "+s.object.Name, func() {
		h.Sim.Record(history.Event{By: h.Process.Name(), Panic: event})
	})
}
