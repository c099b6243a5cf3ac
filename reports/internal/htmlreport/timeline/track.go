package timeline

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/reports/internal/htmlreport/svg"
)

// forever is the end of a bar that no event has ended.
const forever = time.Duration(math.MaxInt64)

// A track is one horizontal line of a timeline. It has bars for states that last,
// and marks for events that happen at a moment.
type track struct {
	// key names the process, object or resource that the track follows, if it follows one.
	key   string
	bars  []bar
	marks []mark
}

// A bar is a state that lasts for a stretch of virtual time.
type bar struct {
	from, to time.Duration
	// class is the CSS class that gives the bar its look.
	class string
	// labels are alternatives, from the longest to the shortest. The first that fits is drawn.
	labels []string
}

// A mark is a symbol for an event at one moment of virtual time.
type mark struct {
	at     time.Duration
	symbol svg.Symbol
	// class is the CSS class that gives the symbol its look.
	class string
	// label is written under the symbol, and tip is shown while the pointer is over it.
	label, tip string
}

// The CSS classes of marks.
const (
	// solidMark is for a call that succeeded.
	solidMark = "solid"
	// hollowMark is for a call that did not succeed, and for any other change.
	hollowMark  = "hollow"
	faultMark   = "fault"
	crashMark   = "crash"
	findingMark = "finding"
)

// startBar ends the track's latest bar, and starts one that lasts until it is ended.
func (t *track) startBar(at time.Duration, class string, labels ...string) {
	t.endBar(at)
	t.bars = append(t.bars, bar{from: at, to: forever, class: class, labels: labels})
}

// endBar ends the track's latest bar, unless it has ended already. A bar never ends before its start.
func (t *track) endBar(at time.Duration) {
	if len(t.bars) == 0 {
		return
	}
	latest := &t.bars[len(t.bars)-1]
	if latest.to > at {
		latest.to = max(at, latest.from)
	}
}

// hasOpenBar reports whether the track's latest bar has this label and has not ended.
func (t *track) hasOpenBar(label string) bool {
	if len(t.bars) == 0 {
		return false
	}
	latest := t.bars[len(t.bars)-1]
	return latest.labels[0] == label && latest.to == forever
}

// addMark adds a mark for an event, with a tooltip that describes the event in full.
func (t *track) addMark(e history.Event, symbol svg.Symbol, class, label string) {
	tip := strings.Join(strings.Fields(explain.FormatTime(e.At)+" "+e.By+" "+explain.Line(e)), " ")
	t.marks = append(t.marks, mark{at: e.At, symbol: symbol, class: class, label: label, tip: tip})
}

// findTrack returns the first track with the given key, or nil.
func findTrack(tracks []*track, key string) *track {
	if i := slices.IndexFunc(tracks, func(t *track) bool { return t.key == key }); i >= 0 {
		return tracks[i]
	}
	return nil
}
