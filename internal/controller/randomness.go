package controller

import (
	cryptorand "crypto/rand"
	"encoding/binary"
	mathrand "math/rand"
	"math/rand/v2"
	"os"
	"sync"
	"time"

	"github.com/google/uuid"
	utilrand "k8s.io/apimachinery/pkg/util/rand"

	"github.com/soaksim/soaksim/internal/controller/instrument"
)

// This file seeds as much of the libraries' randomness as a plain build can reach. The instrumented build needs
// none of it: there each of these sources draws from the stream of the calling goroutine.

// replaceRandomness makes the global sources of random numbers ones that Reseed can seed.
func replaceRandomness() {
	if instrument.Active() {
		return
	}
	// Without this, seeding math/rand, from which client-go draws jitter, does nothing.
	_ = os.Setenv("GODEBUG", os.Getenv("GODEBUG")+",randseednop=0")
	cryptorand.Reader = &seededEntropy
	uuid.SetRand(&seededEntropy)
}

// Reseed resets the libraries' global randomness. It is called at each start of a process, so that
// whatever a dying process happened to draw cannot affect its successor.
func Reseed(seed uint64) {
	if instrument.Active() {
		return
	}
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
	if !instrument.Active() {
		mathrand.Seed(time.Now().UnixNano()) //nolint:staticcheck // The global source is the one that the libraries use.
	}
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
