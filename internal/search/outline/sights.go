package outline

import (
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/calls"
	"github.com/soaksim/soaksim/internal/judge/state"
)

// A Sight is something that a play has reached: a call, a pair of calls, or a state of an object. A search
// keeps the plays that have one which it has not seen.
type Sight struct {
	// ID is a hash that does not depend on names, IDs or times.
	ID uint32 `json:"id"`
	// At is when it was first reached.
	At time.Duration `json:"at"`
	// Major is set on a call, and on a state that the controller has stored. Either shows that other code has run.
	Major bool `json:"major,omitempty"`
}

// A sightList collects the sights of a history.
type sightList struct {
	sights []Sight
	seen   map[string]bool
	// lastCall holds the name of each object's latest call, other than a read from the API server, and whether it took effect.
	lastCall map[history.Ref]string
}

func newSightList() *sightList {
	return &sightList{seen: map[string]bool{}, lastCall: map[history.Ref]string{}}
}

// add takes in an event. Faults are no sights in themselves, since every new placement of one would then
// be worth keeping. Only what the controller does about them is.
func (l *sightList) add(now *state.State, e *history.Event) {
	switch call := e.Call; {
	case call != nil && (call.Op.IsCloud() || IsKubeWrite(call.Op)):
		name := callName(call)
		l.note(name, Sight{At: e.At, Major: true})
		l.note(l.lastCall[call.For]+" then "+name, Sight{At: e.At})
		l.lastCall[call.For] = fmt.Sprint(name, call.Outcome == history.OK)
	case e.Object != nil:
		o := now.Object(e.Object.Ref)
		existing := 0
		for _, r := range o.Made {
			if r.DeletedStep == 0 {
				existing++
			}
		}
		l.note(fmt.Sprint(o.Ref.Kind, standing(o), min(len(o.IDs), 3), min(existing, 3)), Sight{At: e.At})
	}
}

// note adds a sight, unless one of this name has been seen.
func (l *sightList) note(name string, sight Sight) {
	if !l.seen[name] {
		l.seen[name] = true
		sight.ID = hash(name)
		l.sights = append(l.sights, sight)
	}
}

// finish returns the sights, with one for each shape.
func (l *sightList) finish(shapes map[string]time.Duration) []Sight {
	for _, shape := range slices.Sorted(maps.Keys(shapes)) {
		l.note(shape, Sight{At: shapes[shape], Major: true})
	}
	return l.sights
}

// callName says what a call asks for, and for which kind of object.
func callName(call *history.Call) string {
	return call.For.Kind + " " + calls.Label(call) + " " + call.Kind + " " + strings.Join(call.Sets, ",")
}

// standing sums up how an object stands, which may be nil.
func standing(o *state.Object) [6]bool {
	if o == nil {
		return [6]bool{}
	}
	return [6]bool{len(o.IDs) > 0, o.Ready, o.Incomplete(), o.Edits > 0, o.Deleting, o.Gone}
}

func hash(text string) uint32 { return crc32.ChecksumIEEE([]byte(text)) }
