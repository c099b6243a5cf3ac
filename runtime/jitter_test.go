package runtime

import (
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

var _ = Describe("jitter", func() {
	var (
		limiter *jitteredLimiter
		req     reconcile.Request
	)
	BeforeEach(func() {
		limiter = newJitteredLimiter(workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](time.Minute, time.Minute))
	})
	// delaysOf returns the delays after 20 failures in a row, and then has the object succeed.
	delaysOf := func(uid types.UID) (delays []time.Duration) {
		defer limiter.Forget(req)
		for range 20 {
			limiter.recordFailure(req, uid)
			delays = append(delays, limiter.When(req))
		}
		return delays
	}

	It("spares the first two retries, and takes up to half off each later one", func() {
		delays := delaysOf("a")
		Expect(delays[:2]).To(HaveEach(time.Minute))
		Expect(delays[2:]).To(HaveEach(And(BeNumerically(">=", 30*time.Second), BeNumerically("<", time.Minute))))
		Expect(slices.Compact(delays[2:])).To(HaveLen(18))
	})

	It("repeats for an object, and differs between objects", func() {
		first := delaysOf("a")
		Expect(delaysOf("a")).To(Equal(first))
		Expect(delaysOf("b")).NotTo(Equal(first))
		Expect(limiter.failing).To(BeEmpty())
	})

	It("spares an object that only waits", func() {
		for range 20 {
			Expect(limiter.When(req)).To(Equal(time.Minute))
		}
	})
})
