package styles_test

import (
	"cmp"
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/soak"
)

// trustsAMiss makes another vm as soon as one get misses the first.
var trustsAMiss = newTarget(withoutTokens)

// fleetsOnMachines gives each Fleet a disk on the vm of its Machine, and never deletes that.
var fleetsOnMachines = newTarget(withFleets(soak.Kind{Field: "status.disk"}, func(op *operator) {
	op.release = doNothing
	op.converge = func(ctx context.Context, o object) error {
		machines, err := op.machines(ctx)
		if err != nil || o.status("disk") != "" || machines[0].status("vm") == "" {
			return err
		}
		made, err := op.Cloud.Create(ctx, fakecloud.CreateRequest{Kind: "disk", Parents: []fakecloud.Key{vm.keyIn(machines[0])}})
		return cmp.Or(err, op.setStatus(ctx, o, "disk", made.ID), op.setCondition(ctx, o, "Ready", true))
	}
}))

var _ = DescribeTable("a story shows",
	func(t *soak.Target, body string, finding result.Finding, want ...string) {
		var failure result.Failure
		Expect(run(t, body).Failures).To(ContainElement(HaveField("Finding", finding), &failure))
		story := reports.Story(failure, false /* everything */)
		for _, pattern := range want {
			Expect(story).To(MatchRegexp(pattern))
		}
	},
	Entry("the controller's last error", newTarget(admitsFailure), edited, result.Stuck, `\nLast error, at [\d:.]+: the size is fixed\n`),
	Entry("the get that falsely missed", trustsAMiss, "cloud: {falseNotFound: 10%}", result.Leak, `cloud.get vm-\w+  NotFound, though it exists\n.*cloud.create`),
	Entry("the list that falsely missed", tagsOnly, "cloud: {listDelay: 45s}", result.Duplicate, `cloud.list vm  misses vm-\w+\n.*cloud.create`),
	Entry("both objects that overwrite each other", overwriting, three, result.Churn, `Machine/main records vm-`, `Machine/main-2 records vm-`),
	Entry("the faults behind a stuck object", givesUp, "faults: [{kind: error, op: cloud.create, nth: 1}]", result.Stuck,
		`\nFaults behind it: error at cloud.create for Machine/main.\n`),
	Entry("the resource that blocks a delete", fleetsOnMachines, calm, result.Stuck,
		`never went: disk-\w+ of Fleet/main blocks the delete of vm-`, `cloud.create -> disk-`, `cloud.delete vm-\w+  InUse, blocked by disk-`),
	Entry("the child object that blocks a delete", newTarget(parentStyle{owns: true}.with(noneOfItsOwn), behaves(func(op *operator) {
		op.release = func(context.Context, object) error { return errNotYet }
	})), "workload: {deleteBy: foreground}", result.Stuck, `Fleet/main was deleted, but never went: its child Machine/main is still there`, `Machine/main is being deleted`),
)
