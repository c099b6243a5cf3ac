package worker

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/bits"
	"strconv"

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
	var text []byte
	for i := range h.Events {
		e := &h.Events[i]
		text = appendTexts(binary.AppendVarint(text[:0], int64(e.At)), e.By)
		// Nearly all events are of the first three kinds, for which JSON would be most of the cost of judging.
		switch {
		case e.Call != nil:
			text = appendCall(append(text, 'c'), e.Call)
		case e.Reconcile != nil:
			text = appendRef(appendTexts(append(text, 'r'), e.Reconcile.Controller), e.Reconcile.Object)
		case e.Handle != nil:
			text = appendTexts(append(text, 'h'), string(e.Handle.Change))
			text = binary.AppendVarint(binary.AppendVarint(text, int64(e.Handle.ID)), int64(e.Handle.Workers))
		default:
			_ = encoder.Encode(Comparable(*e)) // Neither writing to a hash nor encoding an event can fail.
		}
		hash.Write(text)
	}
	sum := hash.Sum(nil)
	return Digest{binary.BigEndian.Uint64(sum), binary.BigEndian.Uint64(sum[8:])}
}

// appendCall appends what Comparable leaves of a call.
func appendCall(text []byte, c *history.Call) []byte {
	text = appendTexts(text, string(c.Op), c.Action, c.Kind, c.Name, c.Token, c.Outcome, c.Detail, strconv.FormatBool(c.Named), strconv.FormatBool(c.Background))
	return appendTexts(appendTexts(appendRef(text, c.For), c.Sets...), c.Struck...)
}

func appendRef(text []byte, r history.Ref) []byte {
	return appendTexts(text, r.Kind, r.Namespace, r.Name)
}

// appendTexts appends a list with its lengths, so that no other list gives the same bytes.
func appendTexts(text []byte, all ...string) []byte {
	text = binary.AppendUvarint(text, uint64(len(all)))
	for _, one := range all {
		text = append(binary.AppendUvarint(text, uint64(len(one))), one...)
	}
	return text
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
