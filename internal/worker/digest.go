package worker

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/bits"

	"github.com/soaksim/soaksim/history"
)

// A Digest is a 128-bit hash of histories, high half first. Digests add up, so
// neither the order of iterations nor their sharding matters.
type Digest [2]uint64

// Add returns the digest of the histories of both: their sum, modulo 2^128.
func (d Digest) Add(other Digest) Digest {
	low, carry := bits.Add64(d[1], other[1], 0)
	high, _ := bits.Add64(d[0], other[0], carry)
	return Digest{high, low}
}

func (d Digest) String() string { return fmt.Sprintf("%016x%016x", d[0], d[1]) }

// digestOf hashes the seed and the events of one iteration.
func digestOf(h history.History) Digest {
	hash := sha256.New()
	fmt.Fprintln(hash, h.Seed)
	encoder := json.NewEncoder(hash)
	var event history.Event // One variable serves for all, which saves an allocation for each.
	for i := range h.Events {
		event = Comparable(h.Events[i])
		_ = encoder.Encode(&event) // Neither writing to a hash nor encoding an event can fail.
	}
	sum := hash.Sum(nil)
	return Digest{binary.BigEndian.Uint64(sum), binary.BigEndian.Uint64(sum[8:])}
}

// Comparable returns the part of an event that goes into a digest. It leaves out the stack of a
// panic, whose addresses differ between two runs that did the same, and what follows from other fields and events.
func Comparable(e history.Event) history.Event {
	e.ByController = false
	if c := e.Call; c != nil && (c.Missed != nil || c.BlockedBy != "") {
		e.Call = new(*c)
		e.Call.Missed, e.Call.BlockedBy = nil, ""
	}
	if e.Panic != nil {
		e.Panic = &history.Panic{Object: e.Panic.Object, Value: e.Panic.Value}
	}
	return e
}
