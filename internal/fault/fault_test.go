package fault_test

import (
	"reflect"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/scenarios"
)

// What each kind does to a running controller is tested in soak/faults_test.go.

var _ = It("has only kinds whose fields exist in a scenario", func() {
	var known []string
	for field := range reflect.TypeFor[scenarios.Fault]().Fields() {
		known = append(known, field.Tag.Get("yaml"))
	}
	Expect(fault.Names()).NotTo(BeEmpty())
	for _, name := range fault.Names() {
		kind := fault.Lookup(name)
		Expect(known).To(ContainElements(slices.Concat(kind.Needs(), kind.Optional)), name)
	}
})

var _ = DescribeTable("a kind takes a field",
	func(name, field string, want bool) { Expect(fault.Lookup(name).Takes(field)).To(Equal(want)) },
	EntryDescription("%s takes %s: %t"),
	Entry(nil, "outage", "probability", true),
	Entry(nil, "crash", "every", true),
	Entry(nil, "error", "every", false),
	Entry(nil, "error", "definite", true),
	Entry(nil, "crash", "definite", false),
	Entry(nil, "clear-halt", "object", true),
	Entry(nil, "outage", "object", false),
)

var _ = DescribeTable("the label of a call",
	func(name string, before bool, want string, affectsEveryObject bool) {
		label := fault.Lookup(name).Label(fault.Settings{Before: before})
		Expect(label).To(Equal(want))
		Expect(fault.AffectsEveryObject(label)).To(Equal(affectsEveryObject))
	},
	EntryDescription("%[3]s"),
	Entry(nil, "lose-reply", false, "lose-reply", false),
	Entry(nil, "delay", true, "delay before", false),
	Entry(nil, "crash", false, "crash after", true),
	Entry(nil, "watch-break", true, "watch-break before", true),
)

var _ = It("takes the label of a kind from a later release to be about one object", func() {
	Expect(fault.Lookup("meteor")).To(BeNil())
	Expect(fault.AffectsEveryObject("meteor after")).To(BeFalse())
})
