package builds_test

import (
	"net"
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/controller/instrument"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/soak"
)

// expectRepeatablePass requires a target to pass under crashes, in the same way in one worker and in two.
func expectRepeatablePass(t *soak.Target) {
	GinkgoHelper()
	const body = withCrashes + "iterations: 10"
	r := run(t, body, 1)
	expectPass(r)
	Expect(run(t, body, 2).Digest).To(Equal(r.Digest))
}

var _ = DescribeTable("What both builds run", expectRepeatablePass,
	Entry("the default transport", newTarget()),
	Entry("a transport of its own, with Env.URL", newTarget(hasOwnTransport, takesURL)),
)

var _ = DescribeTable("What only the instrumented build runs, and a plain one names it for",
	func(t *soak.Target, inPlainBuild result.ProblemKind) {
		if instrument.Active() {
			expectRepeatablePass(t)
			return
		}
		if inPlainBuild == result.Frozen {
			GinkgoT().Setenv("SOAKSIM_STALL_TIMEOUT", "2s")
		}
		Expect(run(t, withCrashes+"iterations: 3", 1).Problems).To(ConsistOf(
			And(HaveField("Kind", inPlainBuild), HaveField("Message", And(ContainSubstring("`soaksim test`"), ContainSubstring("`soaksim build`"))))))
	},
	Entry("a lock across calls", newTarget(holdsLock), result.Frozen),
	Entry("a lock in a package variable", newTarget(holdsGlobalLock), result.Frozen),
	Entry("a lock for readers and writers", newTarget(holdsReadWriteLock), result.Frozen),
	Entry("a transport of its own, with the real host name", newTarget(hasOwnTransport), result.Unsupported),
	Entry("the same with no context", newTarget(hasOwnTransport, dropsContext), result.Unsupported),
	Entry("Env.URL with no context", newTarget(hasOwnTransport, takesURL, dropsContext), result.Unsupported),
	Entry("a request from the function of a timer", newTarget(sendsFromTimer), result.Unsupported),
	Entry("math/rand/v2", newTarget(pollsAfter(drawV2)), result.Diverged),
	Entry("a source from start-up", newTarget(pollsAfter(drawEarly)), result.Diverged),
	Entry("a copy of crypto/rand's Reader", newTarget(pollsAfter(drawCopied)), result.Diverged),
	Entry("a map in a package variable", newTarget(pollsAfter(firstOfMap)), result.Diverged),
	Entry("a map on the heap", newTarget(pollsAfter(firstOfHeap)), result.Diverged),
	Entry("a map on the stack", newTarget(pollsAfter(firstOfStack)), result.Diverged),
	Entry("a sync.Map", newTarget(pollsAfter(firstOfSyncMap)), result.Diverged),
	Entry("select", newTarget(pollsAfter(selectMany)), result.Diverged),
)

// tellsOfGoogle panics where Google's metadata.OnGCE would say yes without looking.
var tellsOfGoogle = newTarget(tends(func() error {
	if os.Getenv("GCE_METADATA_HOST") != "" {
		panic("on Compute Engine")
	}
	return nil
}))

var _ = It("lets Google's libraries look for Compute Engine only where their probes cannot leave", func() {
	r := run(tellsOfGoogle, "iterations: 1\nduration: 1s\nsettle: 1m", 1)
	panics := 1
	if instrument.Active() {
		panics = 0
	}
	Expect(r.Findings).To(HaveKeyWithValue(result.Panic, panics))
})

var unseenStranger = newTarget(hasOwnTransport, dropsContext, func(op *operator) { op.url = "http://" + os.Getenv(decoyVariable) })

var _ = It("gives no verdict on a transport of its own that goes to an address with no context", func() {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	Expect(err).NotTo(HaveOccurred())
	defer silent.Close()
	GinkgoT().Setenv(decoyVariable, silent.Addr().String())
	GinkgoT().Setenv("SOAKSIM_STALL_TIMEOUT", "2s")

	message := "waits on a real connection: use `soaksim test`"
	if instrument.Active() {
		message = "does not serve that host"
	}
	Expect(run(unseenStranger, "iterations: 1", 1).Problems).To(ConsistOf(HaveField("Message", ContainSubstring(message))))
})
