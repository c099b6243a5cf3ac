package suggest_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/text/suggest"
)

var _ = Describe("Nearest", func() {
	valid := []string{"leak", "halted", "needless-halt", "handle-leak", "gracePeriod", "replicas", "recovery"}

	DescribeTable("finds the name that was meant",
		func(word, want string) { Expect(suggest.Nearest(word, valid)).To(Equal(want)) },
		Entry("a wrong letter", "leek", "leak"),
		Entry("swapped letters", "laek", "leak"),
		Entry("a plural", "leaks", "leak"),
		Entry("a stem", "halt", "halted"),
		Entry("a shortened name", "grace", "gracePeriod"),
		Entry("another style", "GRACE_PERIOD", "gracePeriod"),
		Entry("a name that holds another", "handleleak", "handle-leak"),
		Entry("nothing, which ties", "", "leak"),
		Entry("a huge word, which ties", strings.Repeat("z", 1<<20), "leak"),
	)

	It("has no answer without names", func() {
		Expect(suggest.Nearest("leak", nil)).To(BeEmpty())
	})
})
