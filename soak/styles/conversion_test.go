package styles_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/soak"
)

// In these styles Machines have a conversion webhook, and are stored as v2. The operator knows only v1.
var (
	converted      = style{target: func(t *soak.Target) { t.CRDs = []string{"testdata/converted.yaml"} }}
	writtenAsV2    = style{target: func(t *soak.Target) { t.Objects = []string{"testdata/machine-v2.yaml"} }}
	inOneVersion   = newTarget(converted)
	acrossVersions = newTarget(converted, writtenAsV2)
)

var _ = DescribeTable("a kind with a conversion webhook, used in one version,", shows,
	Entry("on a bad day", inOneVersion, badDay),
	Entry("when it is edited", inOneVersion, edited),
	Entry("when it comes back from a backup", inOneVersion, "faults: [{kind: restore, at: 1m, status: kept}]"),
	Entry("with children to collect", newTarget(converted, writesConfigMaps), "workload: {deleteAfter: 1m, deleteBy: foreground}"),
	Entry("by an operator that leaks", newTarget(converted, neverDeletes), calm, "leak"),
)

var _ = DescribeTable("a kind with a conversion webhook, used in two versions, leaves the run undecided",
	func(createAt, refused string) {
		r := run(acrossVersions, "duration: 1m\nworkload: {createAt: "+createAt+"}")
		Expect(r.Verdict).To(Equal(result.Undecided))
		Expect(r.Problems).To(ConsistOf(And(
			HaveField("Kind", result.Unsupported),
			HaveField("Message", ContainSubstring(refused+`: converting the Machine.styles.test "main" from v2 to v1 is not modelled`)))))
	},
	Entry("if the object is there when the controller starts", "0s", "a request"),
	Entry("if it comes later", "30s", "a watch"),
)
