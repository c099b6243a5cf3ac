package cloud

import (
	"fmt"
	"strconv"

	"github.com/soaksim/soaksim/fakecloud"
)

// Integer IDs have eight digits, which fit every integer type of 32 bits and stay exact in a float.
const (
	lowestIntegerID = 10_000_000
	integerIDs      = 90_000_000
)

// newID returns a random ID that no resource of the kind has had. An integer has no prefix to tell its
// kind by, so it is also one that no resource of another kind has had.
func (l *Ledger) newID(kind, choiceKey string) string {
	s := l.kinds[kind]
	return l.drawID(s.IDs, s.IDPrefix, kind+" "+choiceKey, func(id string) bool {
		if s.IDs != fakecloud.IntegerIDs {
			return s.byID[id] != nil
		}
		for _, other := range l.kinds {
			if other.byID[id] != nil {
				return true
			}
		}
		return false
	})
}

// drawID returns a random ID that is not taken. Only one of the default format has the prefix.
func (l *Ledger) drawID(format fakecloud.IDFormat, prefix, subject string, taken func(id string) bool) string {
	for {
		var id string
		switch bits := l.sim.Bits("cloud.id", subject); format {
		case fakecloud.IntegerIDs:
			id = strconv.FormatUint(lowestIntegerID+bits%integerIDs, 10)
		case fakecloud.UUIDs:
			low := l.sim.Bits("cloud.id", subject)
			id = fmt.Sprintf("%08x-%04x-4%03x-8%03x-%012x", bits>>32, bits>>16&0xffff, bits&0xfff, low>>52, low&(1<<48-1))
		default:
			id = fmt.Sprintf("%s%08x", prefix, bits>>32)
		}
		if !taken(id) {
			return id
		}
	}
}
