package check

import (
	"slices"
	"sort"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/state"
)

// A lookBack answers what held at an earlier time. It sorts what it needs once, so that an answer takes no
// longer in a long history than in a short one. It is valid until the state changes.
type lookBack struct {
	*state.State
	// unwritable and unreadable are the state's StatusUnwritable and CloudUnreadable.
	unwritable, unreadable spans
	reads                  map[readKey]*reads
}

func newLookBack(s *state.State) *lookBack {
	return &lookBack{State: s, unwritable: sortSpans(s.StatusUnwritable), unreadable: sortSpans(s.CloudUnreadable), reads: map[readKey]*reads{}}
}

// splitWhereReadsChange cuts a span into pieces, within each of which a read of the object's
// resources gives one answer, and a controller either can or cannot write a status.
func (s *lookBack) splitWhereReadsChange(o *history.Object, whole state.Span) []state.Span {
	cuts := slices.Concat(s.unwritable.starts.inside(whole), s.unwritable.ends.inside(whole), s.unreadable.starts.inside(whole), s.unreadable.ends.inside(whole))
	for _, id := range o.IDs {
		cuts = append(cuts, s.readsOf("" /* any kind */, id).changes.inside(whole)...)
	}
	slices.Sort(cuts)

	var pieces []state.Span
	from := whole.From
	for _, to := range append(cuts, whole.To) {
		pieces = append(pieces, state.Span{From: from, To: to})
		from = to
	}
	return pieces
}

// sortedTimes holds times in ascending order.
type sortedTimes []time.Duration

// countUpTo returns how many of the times are t or earlier.
func (times sortedTimes) countUpTo(t time.Duration) int {
	return sort.Search(len(times), func(i int) bool { return times[i] > t })
}

// inside returns the times that lie between the ends of a span.
func (times sortedTimes) inside(span state.Span) sortedTimes {
	later := times[times.countUpTo(span.From):]
	return later[:later.countUpTo(span.To-1)]
}

// spans holds the starts and the ends of some spans, which may overlap.
type spans struct{ starts, ends sortedTimes }

func sortSpans(all []state.Span) spans {
	var sorted spans
	for _, span := range all {
		sorted.starts, sorted.ends = append(sorted.starts, span.From), append(sorted.ends, span.To)
	}
	slices.Sort(sorted.starts)
	slices.Sort(sorted.ends)
	return sorted
}

// contain reports whether a time lies in any of the spans.
func (s spans) contain(t time.Duration) bool { return s.starts.countUpTo(t) > s.ends.countUpTo(t) }

// A readKey names what a get asks for. An empty kind stands for any.
type readKey struct{ kind, id string }

// reads holds the answers that a get of one ID has had.
type reads struct {
	// states are in the order in which they were true. shownFrom holds, for each, when it or a later one first showed.
	states    []*history.Resource
	shownFrom sortedTimes
	// changes holds the time at which each state itself was due to show.
	changes sortedTimes
}

func (s *lookBack) readsOf(kind, id string) *reads {
	key := readKey{kind: kind, id: id}
	if known := s.reads[key]; known != nil {
		return known
	}
	all := &reads{}
	for _, r := range s.ResourcesWithID(id) {
		if !state.Fits(history.Part{Kind: kind}, r.Kind) {
			continue
		}
		for _, read := range r.Reads {
			all.states, all.shownFrom = append(all.states, read.State), append(all.shownFrom, read.At)
		}
	}
	all.changes = slices.Sorted(slices.Values(all.shownFrom))
	for i := len(all.shownFrom) - 2; i >= 0; i-- {
		all.shownFrom[i] = min(all.shownFrom[i], all.shownFrom[i+1])
	}
	s.reads[key] = all
	return all
}

// at returns what a get would have shown at a time, or nil if it would have shown nothing yet.
func (r *reads) at(t time.Duration) *history.Resource {
	if shown := r.shownFrom.countUpTo(t); shown > 0 {
		return r.states[shown-1]
	}
	return nil
}
