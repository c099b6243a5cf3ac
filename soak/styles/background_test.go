package styles_test

import (
	"context"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/soak"
)

// createsAside makes each vm on a goroutine of its own, under a new context. With a token it is correct.
func createsAside(op *operator) {
	converge := op.converge
	op.converge = func(_ context.Context, o object) (err error) {
		var aside sync.WaitGroup
		aside.Go(func() { err = converge(context.Background(), o) })
		aside.Wait()
		return err
	}
}

var (
	tiesGoroutines = style{target: func(t *soak.Target) { t.TieGoroutines = true }}
	timedTokens    = behaves(func(op *operator) { op.token = func(object, slot) string { return time.Now().String() } })

	untiedCreates = newTarget(behaves(createsAside), timedTokens)
	tiedCreates   = newTarget(behaves(createsAside), timedTokens, tiesGoroutines)
	tiedAndSound  = newTarget(behaves(createsAside), tiesGoroutines)
)

var _ = Describe("creates from the goroutines that a reconcile starts", func() {
	const secondLosesReply = three + "\nfaults: [{kind: lose-reply, op: cloud.create, object: main-2, nth: 1}]"

	It("are tied to no object by default", func() {
		r := run(untiedCreates, lostCreate)
		Expect(r.UntiedCreates).To(Equal(10), "in each iteration, the one that no object records")
		Expect(r.Findings).To(And(HaveKeyWithValue(result.Leak, 10), HaveKeyWithValue(result.Duplicate, 0)))
	})

	It("are each tied to their own object where the target asks for it", func() {
		r := run(tiedCreates, secondLosesReply)
		Expect(r.UntiedCreates).To(BeZero())
		Expect(r.Findings).To(HaveKeyWithValue(result.Duplicate, 10))
		Expect(r.Leaks).To(HaveEach(HaveField("Object", HaveSuffix("main-2"))))
	})

	It("then bring no finding on a sound controller", func() { shows(tiedAndSound, badDay) })
})
