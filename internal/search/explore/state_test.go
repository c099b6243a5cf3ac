package explore_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/iteration"
	"github.com/soaksim/soaksim/internal/search/explore"
	"github.com/soaksim/soaksim/scenarios"
)

var _ = Describe("The state that a fault at the last call leads to", func() {
	var (
		crashBefore = scenarios.Fault{Kind: scenarios.Crash, When: scenarios.Before}
		crashAfter  = scenarios.Fault{Kind: scenarios.Crash, When: scenarios.After}
		failure     = scenarios.Fault{Kind: scenarios.Error}
		lostReply   = scenarios.Fault{Kind: scenarios.LoseReply}
	)
	// stateOf takes the calls of one process. Each call to the API server changes an object, if stores is set.
	stateOf := func(f scenarios.Fault, stores bool, calls ...history.Event) explore.State {
		events := []history.Event{{By: "controller#1", Process: history.Started}}
		var writes []iteration.Write
		for _, e := range calls {
			e.By = "controller#1"
			events = append(events, e)
			if stores && !e.Call.Op.IsCloud() {
				writes = append(writes, iteration.Write{After: len(events), Hash: 1})
			}
		}
		events = append(events, history.Event{Phase: history.Settle})
		var states []explore.State
		for _, next := range (explore.Menu{}).NextFaults(history.History{Events: events}, writes) {
			if next.Kind == f.Kind && next.When == f.When {
				states = append(states, next.LeadsTo)
			}
		}
		return states[len(states)-1]
	}
	read, write := call(history.CloudGet), call(history.KubeStatus)

	It("is the same on either side of a call only if that changes nothing", func() {
		Expect(stateOf(crashBefore, false, write)).To(Equal(stateOf(crashAfter, false, write)))
		Expect(stateOf(failure, false, write)).To(Equal(stateOf(lostReply, false, write)))
		Expect(stateOf(crashBefore, true, write)).NotTo(Equal(stateOf(crashAfter, true, write)))
		Expect(stateOf(failure, true, write)).NotTo(Equal(stateOf(lostReply, true, write)))
	})

	It("depends on what the process has been told, unless it crashes", func() {
		failedRead := call(history.CloudGet, "error")
		Expect(stateOf(failure, false, failedRead, read)).NotTo(Equal(stateOf(failure, false, read, read)))
		Expect(stateOf(crashBefore, false, failedRead, read)).To(Equal(stateOf(crashBefore, false, read, read)))
	})

	It("depends on the time", func() {
		later := read
		later.At = time.Second
		Expect(stateOf(crashBefore, false, later)).NotTo(Equal(stateOf(crashBefore, false, read)))
	})
})
