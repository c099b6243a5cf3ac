package explore_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/search/explore"
	"github.com/soaksim/soaksim/scenarios"
)

func call(op history.Op, faults ...string) history.Event {
	return history.Event{Call: &history.Call{Op: op, Struck: faults}}
}

func nextFaults(events ...history.Event) []scenarios.Fault {
	return explore.NextFaults(history.History{Events: events})
}

var _ = Describe("NextFaults", func() {
	It("tries four faults at each call of the chaos phase", func() {
		Expect(nextFaults(call(history.CloudCreate), history.Event{Phase: history.Settle}, call(history.CloudGet))).To(ConsistOf(
			scenarios.Fault{Kind: scenarios.Crash, When: scenarios.Before, Op: history.CloudCreate, Nth: 1},
			scenarios.Fault{Kind: scenarios.Crash, When: scenarios.After, Op: history.CloudCreate, Nth: 1},
			scenarios.Fault{Kind: scenarios.Error, Op: history.CloudCreate, Nth: 1},
			scenarios.Fault{Kind: scenarios.LoseReply, Op: history.CloudCreate, Nth: 1},
		))
	})

	It("starts after the last call with a fault, but counts the earlier calls", func() {
		faults := nextFaults(call(history.CloudGet), call(history.CloudGet, "error"), call(history.CloudGet))
		Expect(faults).To(And(HaveLen(4), HaveEach(HaveField("Nth", 3))))
	})
})
