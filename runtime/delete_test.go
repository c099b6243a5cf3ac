package runtime

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// theirFinalizer belongs to another party. It also keeps a finalized object there to be checked.
const theirFinalizer = "example.com/theirs"

// deleteHeld deletes the object while another party has a finalizer on it.
func (r *fixture) deleteHeld() {
	r.edit(func(t *Thing) { t.Finalizers = append(t.Finalizers, theirFinalizer) })
	Expect(r.kube.Delete(context.Background(), r.thing())).To(Succeed())
}

// newReadyFixture returns a fixture whose resource has been created and seen, and whose grace
// period is over.
func newReadyFixture(mode Recovery) *fixture {
	r := newFixture(WithRecovery(mode))
	r.reconcileOnce()
	r.observation = Observation{Exists: true, UpToDate: true}
	r.reconcileOnce()
	r.mock.Add(time.Minute)
	return r
}

var _ = Describe("a read that misses after an accepted delete", func() {
	missAfterDelete := func(mode Recovery) *fixture {
		r := newReadyFixture(mode)
		r.deleteHeld()
		Expect(r.reconcileOnce()).To(ContainElement("delete"))
		r.observation = Observation{}
		return r
	}

	It("is believed at once without recovery, as in Crossplane", func() {
		r := missAfterDelete(RecoverNone)
		Expect(r.reconcileOnce()).NotTo(ContainElement("delete"))
		Expect(r.thing().Finalizers).NotTo(ContainElement(finalizer))
	})

	DescribeTable("is believed when a delete finds nothing either", func(mode Recovery) {
		r := missAfterDelete(mode)
		for _, answer := range []error{nil, errBoom} {
			r.failures["delete"] = answer
			Expect(r.reconcileOnce()).To(ContainElement("delete"))
			Expect(r.thing().Finalizers).To(ContainElement(finalizer))
		}
		r.failures["delete"] = ErrNotFound
		r.reconcileOnce()
		Expect(r.thing().Finalizers).NotTo(ContainElement(finalizer))
	}, Entry(nil, RecoverByHalting), Entry(nil, RecoverByToken))

	It("is believed in the end if the API accepts every delete", func() {
		r := missAfterDelete(RecoverByToken)
		for range missesNeededAfterDelete {
			Expect(r.thing().Finalizers).To(ContainElement(finalizer))
			r.reconcileOnce()
			r.mock.Add(time.Minute)
		}
		Expect(r.thing().Finalizers).NotTo(ContainElement(finalizer))
	})
})

var _ = Describe("an orphan policy", func() {
	orphan := func(r *fixture) {
		r.edit(func(t *Thing) { t.Orphan = true })
		r.deleteHeld()
	}

	DescribeTable("lets the object go without a call to the API", func(mode Recovery) {
		r := newReadyFixture(mode)
		orphan(r)
		Expect(r.reconcileOnce()).To(BeEmpty())
		Expect(r.thing().Finalizers).NotTo(ContainElement(finalizer))
	}, Entry(nil, RecoverNone), Entry(nil, RecoverByHalting), Entry(nil, RecoverByToken))

	It("outranks a halt without recovery, as in Crossplane", func() {
		r := newFixture()
		r.reconcileOnce()
		r.edit(func(t *Thing) { setAnnotationTime(t, annotationPending, r.mock.Now().Add(time.Minute)) })
		orphan(r)
		r.reconcileOnce()
		Expect(r.thing().Finalizers).NotTo(ContainElement(finalizer))
	})

	It("does not outrank a halt in a recovery mode", func() {
		r := newFixture(WithRecovery(RecoverByHalting))
		r.failures["create"] = errBoom
		r.reconcileOnce()
		orphan(r)
		r.reconcileOnce()
		Expect(r.thing().Finalizers).To(ContainElement(finalizer))
	})
})

var _ = Describe("another party's finalizer", func() {
	It("stays, on an object that is no longer ready and is left alone", func() {
		r := newReadyFixture(RecoverNone)
		r.deleteHeld()
		r.observation = Observation{}
		r.reconcileOnce()
		Expect(r.thing().Finalizers).To(ConsistOf(theirFinalizer))
		Expect(r.condition("Ready")).To(And(HaveField("Status", metav1.ConditionFalse), HaveField("Reason", "Deleting")))
		r.observation = Observation{Exists: true}
		Expect(r.reconcileOnce()).To(BeEmpty())
	})
})
