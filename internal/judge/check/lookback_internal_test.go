package check

import (
	"math/rand/v2"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/state"
)

var _ = It("A look back gives what a search of the whole history would, where outages overlap and reads lag out of order", func() {
	random := rand.New(rand.NewPCG(1, 1))
	for range 50 {
		tracker := state.NewTracker(0)
		change := history.Created
		for at := range time.Duration(20) {
			tracker.Apply(&history.Event{At: at, Resource: &history.Resource{Kind: "vpc", ID: "a", Change: change, GetAt: at + time.Duration(random.IntN(8))}})
			change = history.Updated
			if random.IntN(4) == 0 {
				tracker.Apply(&history.Event{At: at, Fault: &history.Fault{Op: "cloud.*", For: time.Duration(random.IntN(6))}})
			}
		}
		s := tracker.State()
		past := newLookBack(s)
		for at := range time.Duration(30) {
			var shown *history.Resource
			for _, read := range s.Resource("vpc", "a").Reads {
				if read.At <= at {
					shown = read.State
				}
			}
			Expect(past.readsOf("vpc", "a").at(at)).To(BeIdenticalTo(shown))
			isDown := slices.ContainsFunc(s.CloudUnreadable, func(span state.Span) bool { return span.From <= at && at < span.To })
			Expect(past.unreadable.contain(at)).To(Equal(isDown))
		}
	}
})
