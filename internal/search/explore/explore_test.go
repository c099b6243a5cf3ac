package explore_test

import (
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/search/explore"
	"github.com/soaksim/soaksim/scenarios"
)

func call(op history.Op, faults ...string) history.Event {
	return history.Event{Call: &history.Call{Op: op, Struck: faults}}
}

var network = history.Ref{Kind: "Network", Name: "main"}

func callFor(object history.Ref, op history.Op) history.Event {
	return history.Event{Call: &history.Call{Op: op, For: object}}
}

func nextFaults(events ...history.Event) []scenarios.Fault {
	return faultsOf(explore.Menu{}.NextFaults(history.History{Events: events}, nil))
}

func faultsOf(next []explore.Next) []scenarios.Fault {
	var faults []scenarios.Fault
	for _, n := range next {
		faults = append(faults, n.Fault)
	}
	return faults
}

func kindsOf(faults []scenarios.Fault) []scenarios.FaultKind {
	var kinds []scenarios.FaultKind
	for _, f := range faults {
		kinds = append(kinds, f.Kind)
	}
	return kinds
}

var _ = Describe("NextFaults", func() {
	It("tries five faults at each call of the chaos phase", func() {
		Expect(nextFaults(call(history.CloudCreate), history.Event{Phase: history.Settle}, call(history.CloudGet))).To(ConsistOf(
			scenarios.Fault{Kind: scenarios.Crash, When: scenarios.Before, Op: history.CloudCreate, Nth: 1},
			scenarios.Fault{Kind: scenarios.Crash, When: scenarios.After, Op: history.CloudCreate, Nth: 1},
			scenarios.Fault{Kind: scenarios.Error, Op: history.CloudCreate, Nth: 1},
			scenarios.Fault{Kind: scenarios.LoseReply, Op: history.CloudCreate, Nth: 1},
			scenarios.Fault{Kind: scenarios.Stop, When: scenarios.Before, Op: history.CloudCreate, Nth: 1},
		))
	})

	It("starts after the last call with a fault, but counts the earlier calls", func() {
		faults := nextFaults(call(history.CloudGet), call(history.CloudGet, "error"), call(history.CloudGet))
		Expect(faults).To(And(HaveLen(5), HaveEach(HaveField("Nth", 3))))
	})

	It("has writes land late and reads miss, on a cloud that may lag", func() {
		menu := explore.Menu{Lag: time.Second}
		Expect(kindsOf(menu.At(history.Place{Op: history.KubeStatus}))).To(And(ContainElement(scenarios.LateRequest), Not(ContainElement(scenarios.MissedRead))))
		Expect(kindsOf(menu.At(history.Place{Op: history.CloudList}))).To(And(ContainElement(scenarios.MissedRead), Not(ContainElement(scenarios.LateRequest))))
	})

	It("has the user act on an object until it is deleted", func() {
		menu := explore.Menu{UsersObjects: []history.Ref{network}}
		faults := faultsOf(menu.NextFaults(history.History{Events: []history.Event{
			callFor(network, history.CloudCreate), {Object: &history.Object{Ref: network, Deleting: true}}, callFor(network, history.CloudDelete),
		}}, nil))
		byUser := slices.DeleteFunc(faults, func(f scenarios.Fault) bool { return !explore.IsUserAction(f) })
		Expect(kindsOf(byUser)).To(ConsistOf(scenarios.Edit, scenarios.Delete, scenarios.Replace))
		Expect(byUser).To(HaveEach(And(HaveField("Op", history.CloudCreate), HaveField("WholeSet", false))))
	})

	It("has the user delete the whole set of a child, and never edit it", func() {
		faults := explore.Menu{UsersObjects: []history.Ref{network}}.At(history.Place{Op: history.CloudCreate, Object: history.Ref{Kind: "Subnet", Name: "child"}})
		Expect(faults).To(ContainElement(scenarios.Fault{Kind: scenarios.Delete, WholeSet: true}))
		Expect(kindsOf(faults)).NotTo(ContainElement(scenarios.Edit))
	})
})

var _ = DescribeTable("The bound of a lag",
	func(settings string, lag fault.Lag, want time.Duration) {
		loaded, err := scenarios.Parse("s.yaml", []byte("apiVersion: soaksim/v1\nname: s\n"+settings))
		Expect(err).NotTo(HaveOccurred())
		specs, err := loaded[0].Specs(nil)
		Expect(err).NotTo(HaveOccurred())
		Expect(explore.Bound(specs[0], lag)).To(Equal(want))
	},
	Entry("is 20s by default", "", fault.ReadDelay, 20*time.Second),
	Entry("is 5s by default for caches", "", fault.WatchDelay, 5*time.Second),
	Entry("is the scenario's for caches", "kube: {watchDelay: 1ms..10ms}", fault.WatchDelay, 10*time.Millisecond),
	Entry("is the upper end of the scenario's", "cloud: {readDelay: 1s..3m longtail}", fault.ReadDelay, 3*time.Minute),
	Entry("is the profile's", "cloud: {profile: aws-ec2}", fault.WriteDelay, 5*time.Minute),
	Entry("is that of gets for lists", "cloud: {readDelay: 3m}", fault.ListDelay, 3*time.Minute),
	Entry("is not raised by that of reads", "cloud: {readDelay: 3m}", fault.WriteDelay, 20*time.Second),
	Entry("is lowered by that of reads", "cloud: {readDelay: 5s}", fault.WriteDelay, 5*time.Second),
	Entry("is none on a cloud that is said not to lag", "cloud: {readDelay: 0s}", fault.CreateTime, time.Duration(0)),
)
