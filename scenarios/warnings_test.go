package scenarios_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("the warning that no fault can meet a delete",
	func(body string, want int) { Expect(specOf(header + body).Warnings()).To(HaveLen(want)) },
	EntryDescription("%q gives %d"),
	Entry(nil, `faults: [{kind: error, op: "*"}]`, 1),
	Entry(nil, "faults: [{kind: error, op: cloud.delete}]\nworkload: {deleteAfter: 10m}", 1),
	Entry(nil, "faults: [{kind: error, op: cloud.delete}]\nworkload: {createAt: 5m, deleteAfter: 6m..8m}", 1),
	Entry(nil, "cloud: {deleteFailure: 10%}", 1),
	Entry(nil, "faults: [{kind: error, op: cloud.delete}]\nworkload: {deleteAfter: 9m..20m}", 0),
	Entry(nil, `faults: [{kind: error, op: "*"}, {kind: delete, at: 1m}]`, 0),
	Entry(nil, "faults: [{kind: error, op: cloud.create}]", 0),
	Entry(nil, "swarm: true", 0),
)
