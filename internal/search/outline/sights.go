package outline

import (
	"fmt"
	"hash/crc32"
	"strings"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/state"
)

// A Sight is something that a play has reached: a pair of calls, or a state of an object. A search
// keeps the plays that have one which it has not seen.
type Sight struct {
	// ID is a hash that does not depend on names, IDs or times.
	ID uint32 `json:"id"`
	// At is when it was first reached.
	At time.Duration `json:"at"`
}

// A sightList collects the sights of a history.
type sightList struct {
	sights []Sight
	seen   map[string]bool
	// lastCall holds the name of each object's latest call, other than a read from the API server.
	lastCall map[history.Ref]string
}

func newSightList() *sightList {
	return &sightList{seen: map[string]bool{}, lastCall: map[history.Ref]string{}}
}

// add takes in an event. Faults are no sights in themselves, since every new placement of one would then
// be worth keeping. Only what the controller does about them is.
func (l *sightList) add(now *state.State, e *history.Event) {
	var sight string
	switch call := e.Call; {
	case call != nil && (call.Op.IsCloud() || IsKubeWrite(call.Op)):
		name := callName(call)
		sight = l.lastCall[call.For] + " then " + name
		l.lastCall[call.For] = name
	case e.Object != nil:
		o := now.Object(e.Object.Ref)
		existing := 0
		for _, r := range o.Made {
			if r.DeletedStep == 0 {
				existing++
			}
		}
		sight = fmt.Sprint(o.Ref.Kind, standing(o), min(len(o.IDs), 3), min(existing, 3))
	}
	if sight != "" && !l.seen[sight] {
		l.seen[sight] = true
		l.sights = append(l.sights, Sight{ID: hash(sight), At: e.At})
	}
}

// callName says what a call asks for, and for which kind of object.
func callName(call *history.Call) string {
	return call.For.Kind + " " + call.Label() + " " + call.Kind + " " + strings.Join(call.Sets, ",")
}

// standing sums up how an object stands, which may be nil.
func standing(o *state.Object) [6]bool {
	if o == nil {
		return [6]bool{}
	}
	return [6]bool{len(o.IDs) > 0, o.Ready, o.Incomplete(), o.Edits > 0, o.Deleting, o.Gone}
}

func hash(text string) uint32 { return crc32.ChecksumIEEE([]byte(text)) }
