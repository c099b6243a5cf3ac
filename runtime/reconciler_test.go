package runtime

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/benbjohnson/clock"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	k8sruntime "k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// These tests check single decisions of the reconciler, with a mock clock and a fake provider.
// The scenario catalogue covers the protections under faults.

type Thing struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Orphan            bool `json:"orphan,omitempty"`
	Status            struct {
		Conditions []metav1.Condition `json:"conditions,omitempty"`
	} `json:"status,omitzero"`
}

func (t *Thing) Conditions() *[]metav1.Condition { return &t.Status.Conditions }

func (t *Thing) OrphanOnDelete() bool { return t.Orphan }

func (t *Thing) DeepCopyObject() k8sruntime.Object {
	c := *t
	t.DeepCopyInto(&c.ObjectMeta)
	c.Status.Conditions = slices.Clone(t.Status.Conditions)
	return &c
}

// A fixture is a reconciler together with a fake provider, which answers as the test says and
// records its calls.
type fixture struct {
	*reconciler[*Thing]
	mock        *clock.Mock
	observation Observation
	failures    map[string]error
	calls       []string
	creates     int
	// duringCreate runs inside each create call.
	duringCreate func()
}

func newFixture(opts ...Option) *fixture {
	scheme := k8sruntime.NewScheme()
	scheme.AddKnownTypes(schema.GroupVersion{Group: "test.io", Version: "v1"}, &Thing{})
	thing := &Thing{ObjectMeta: metav1.ObjectMeta{Name: "a", UID: "uid"}}
	kube := fake.NewClientBuilder().WithScheme(scheme).WithObjects(thing).WithStatusSubresource(thing).Build()
	r := &fixture{mock: clock.NewMock(), failures: map[string]error{}, duringCreate: func() {}}
	r.mock.Set(time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))
	o, err := newOptions(append(opts, WithClock(r.mock)))
	Expect(err).NotTo(HaveOccurred())
	r.reconciler = &reconciler[*Thing]{options: o, kube: kube, apiReader: kube, empty: &Thing{}, limiter: newJitteredLimiter(nil),
		connect: func(context.Context, *Thing) (Client[*Thing], error) { return r, r.recordCall("connect") }}
	return r
}

// recordCall records a call, and returns the error that the test has set for it.
func (r *fixture) recordCall(call string) error {
	r.calls = append(r.calls, call)
	return r.failures[call]
}

func (r *fixture) Observe(context.Context, *Thing) (Observation, error) {
	return r.observation, r.recordCall("observe")
}
func (r *fixture) Update(context.Context, *Thing) error { return r.recordCall("update") }
func (r *fixture) Delete(context.Context, *Thing) error { return r.recordCall("delete") }
func (r *fixture) Disconnect(context.Context) error     { return r.recordCall("disconnect") }
func (r *fixture) TokenLifetime() time.Duration         { return time.Hour }

func (r *fixture) Create(context.Context, *Thing) (string, error) {
	r.creates++
	r.duringCreate()
	return fmt.Sprint("id-", r.creates), r.recordCall("create")
}

func (r *fixture) CreateWithToken(_ context.Context, _ *Thing, token string) (string, error) {
	r.calls = append(r.calls, token)
	r.duringCreate()
	return "id-" + token, r.failures["create"]
}

// reconcileOnce runs one reconcile, and returns the calls that the provider got.
func (r *fixture) reconcileOnce() []string {
	r.calls = nil
	_, _ = r.Reconcile(context.Background(), reconcile.Request{NamespacedName: client.ObjectKey{Name: "a"}})
	return r.calls
}

func (r *fixture) thing() *Thing {
	t := &Thing{}
	Expect(r.kube.Get(context.Background(), client.ObjectKey{Name: "a"}, t)).To(Succeed())
	return t
}

func (r *fixture) edit(change func(*Thing)) {
	t := r.thing()
	change(t)
	Expect(r.kube.Update(context.Background(), t)).To(Succeed())
}

func (r *fixture) condition(kind string) *metav1.Condition {
	return meta.FindStatusCondition(r.thing().Status.Conditions, kind)
}

var errBoom = errors.New("boom")

var _ = Describe("the reconciler", func() {
	It("stores the finalizer and the pending stamp before it creates, and the outcome after", func() {
		r := newFixture()
		r.duringCreate = func() {
			Expect(r.thing()).To(And(HaveField("Finalizers", ConsistOf(finalizer)),
				HaveField("Annotations", Equal(map[string]string{annotationPending: "2030-01-01T00:00:00Z"}))))
			r.mock.Add(2 * time.Second)
		}
		Expect(r.reconcileOnce()).To(Equal([]string{"connect", "observe", "create", "disconnect"}))
		Expect(r.thing().Annotations).To(And(HaveKeyWithValue(annotationSucceeded, "2030-01-01T00:00:02Z"), HaveKeyWithValue(annotationExternalName, "id-1")))
	})

	It("keeps another writer's change when it retries the outcome", func() {
		r := newFixture()
		r.duringCreate = func() { r.edit(func(t *Thing) { t.Annotations["theirs"] = "kept" }) }
		r.reconcileOnce()
		Expect(r.thing().Annotations).To(And(HaveKey("theirs"), HaveKey(annotationExternalName)))
	})

	It("believes a miss only once the grace period is over", func() {
		r := newFixture()
		r.reconcileOnce()
		r.mock.Add(30*time.Second - 1)
		Expect(r.reconcileOnce()).NotTo(ContainElement("create"))
		r.mock.Add(1)
		Expect(r.reconcileOnce()).To(ContainElement("create"))
	})

	It("backs off between creates once three in a row have gone unseen", func() {
		r := newFixture(WithGracePeriod(0))
		var made []int
		for range 7 {
			r.reconcileOnce()
			made = append(made, r.creates)
		}
		Expect(made).To(Equal([]int{1, 2, 3, 3, 4, 4, 5}))
	})

	It("neither creates nor is ready while an observation is pending", func() {
		r := newFixture()
		for _, observation := range []Observation{{Pending: true}, {Pending: true, Exists: true}} {
			r.observation = observation
			Expect(r.reconcileOnce()).To(Equal([]string{"connect", "observe", "disconnect"}))
			Expect(r.condition("Ready")).To(And(HaveField("Status", metav1.ConditionFalse), HaveField("Reason", "Creating")))
		}
	})

	It("polls a healthy resource", func(ctx SpecContext) {
		r := newFixture(WithPollInterval(time.Hour))
		r.observation = Observation{Exists: true, UpToDate: true}
		Expect(r.Reconcile(ctx, reconcile.Request{NamespacedName: client.ObjectKey{Name: "a"}})).To(Equal(reconcile.Result{RequeueAfter: time.Hour}))
		Expect(r.condition("Ready").Status).To(Equal(metav1.ConditionTrue))
	})

	DescribeTable("disconnects, and reports the error, when a call fails",
		func(ctx SpecContext, call string, exists bool) {
			r := newFixture()
			r.observation, r.failures[call] = Observation{Exists: exists}, errBoom
			if call == "delete" {
				r.reconcileOnce()
				Expect(r.kube.Delete(ctx, r.thing())).To(Succeed())
			}
			calls := r.reconcileOnce()
			Expect(calls[len(calls)-2:]).To(Equal([]string{call, "disconnect"}))
			Expect(r.condition("Synced")).To(HaveField("Message", "cannot "+call+": boom"))
		},
		Entry(nil, "observe", false), Entry(nil, "create", false), Entry(nil, "update", true), Entry(nil, "delete", true),
	)

	It("does not disconnect what it could not connect", func() {
		r := newFixture()
		r.failures["connect"] = errBoom
		Expect(r.reconcileOnce()).To(Equal([]string{"connect"}))
	})

	It("halts on an ambiguous error and not on a definite one, until a person clears the halt", func() {
		r := newFixture(WithRecovery(RecoverByHalting))
		r.failures["create"] = Definite(errBoom)
		r.reconcileOnce()
		r.failures["create"] = errBoom
		Expect(r.reconcileOnce()).To(ContainElement("create"))
		Expect(r.reconcileOnce()).To(BeEmpty())
		Expect(r.condition("Synced").Message).To(ContainSubstring("remove " + annotationPending))
		r.edit(func(t *Thing) { delete(t.Annotations, annotationPending) })
		Expect(r.reconcileOnce()).To(ContainElement("create"))
	})

	It("does not take the removal of the pending stamp during a create for the clearing of a halt", func() {
		r := newFixture(WithRecovery(RecoverByHalting))
		r.failures["create"] = errBoom
		r.duringCreate = func() { r.edit(func(t *Thing) { delete(t.Annotations, annotationPending) }) }
		r.reconcileOnce()
		r.mock.Add(time.Minute)
		Expect(r.reconcileOnce()).To(BeEmpty())
		Expect(r.reconcileOnce()).To(BeEmpty())
		Expect(r.thing().Annotations).To(HaveKeyWithValue(annotationPending, "2030-01-01T00:00:00Z"))
	})

	It("puts back the blanked name of a halted object", func() {
		r := newFixture(WithRecovery(RecoverByHalting), WithGracePeriod(0))
		r.reconcileOnce()
		r.reconcileOnce()
		r.edit(func(t *Thing) { delete(t.Annotations, annotationExternalName) })
		Expect(r.reconcileOnce()).To(BeEmpty())
		Expect(ExternalName(r.thing())).To(Equal("id-1"))
	})

	It("lifts another replica's halt when the create is rejected", func() {
		r := newFixture(WithRecovery(RecoverByHalting))
		r.failures["create"] = Definite(errBoom)
		r.duringCreate = func() { Expect(r.reconcileOnce()).To(BeEmpty()) }
		r.reconcileOnce()
		r.duringCreate = func() {}
		Expect(r.reconcileOnce()).To(ContainElement("create"))
	})

	It("leaves a paused object alone, even to delete it, and says so", func(ctx SpecContext) {
		r := newFixture()
		r.reconcileOnce()
		r.observation = Observation{Exists: true}
		r.edit(func(t *Thing) { t.Annotations[annotationPaused] = "true" })
		Expect(r.reconcileOnce()).To(BeEmpty())
		Expect(r.condition("Synced")).To(And(HaveField("Status", metav1.ConditionFalse), HaveField("Reason", "ReconcilePaused")))
		Expect(r.kube.Delete(ctx, r.thing())).To(Succeed())
		Expect(r.reconcileOnce()).To(BeEmpty())
		r.edit(func(t *Thing) { t.Annotations[annotationPaused] = "false" })
		Expect(r.reconcileOnce()).To(ContainElement("delete"))
	})

	It("stores the outcome of a create during which the object was paused", func() {
		r := newFixture()
		r.duringCreate = func() { r.edit(func(t *Thing) { t.Annotations[annotationPaused] = "true" }) }
		r.reconcileOnce()
		Expect(ExternalName(r.thing())).To(Equal("id-1"))
	})

	It("says what a provider lacks for its recovery mode", func() {
		r := newFixture(WithRecovery(RecoverByTag))
		Expect(r.reconcileOnce()).To(Equal([]string{"connect", "disconnect"}))
		Expect(r.condition("Synced").Message).To(ContainSubstring("needs a TagCreator"))
	})

	It("refuses recovery without the pending annotation", func() {
		Expect(newOptions([]Option{WithRecovery(RecoverByToken), WithPendingAnnotation(false)})).Error().To(HaveOccurred())
	})
})

var _ = Describe("recovery by token", func() {
	var r *fixture
	BeforeEach(func() { r = newFixture(WithRecovery(RecoverByToken)) })

	It("keeps a token until it is proved spent", func() {
		for _, failure := range []error{Definite(errBoom), errBoom, Definite(errBoom), Definite(ErrTokenSpent)} {
			r.failures["create"] = failure
			Expect(r.reconcileOnce()).To(ContainElement("uid-1"))
		}
		Expect(r.reconcileOnce()).To(ContainElement("uid-2"))
	})

	It("leaves an attempt open when its rejection crosses another replica's replay", func(ctx SpecContext) {
		r.failures["create"] = Definite(errBoom)
		r.duringCreate = func() {
			r.duringCreate = func() {}
			r.reconcileOnce()
		}
		r.reconcileOnce()
		Expect(r.kube.Delete(ctx, r.thing())).To(Succeed())
		Expect(r.reconcileOnce()).To(ContainElement("uid-1"))
		Expect(r.thing().Finalizers).NotTo(BeEmpty())
	})

	It("does not take over the attempt of the object that it was copied from", func() {
		r.edit(func(t *Thing) {
			t.Annotations = map[string]string{annotationAttempt: `{"object":"/other","owner":"theirs","number":4,"state":"open"}`}
		})
		Expect(r.reconcileOnce()).To(ContainElement("uid-1"))
	})

	It("halts on a create that was left unfinished before recovery was switched on", func() {
		r.edit(func(t *Thing) { setAnnotationTime(t, annotationPending, r.mock.Now()) })
		Expect(r.reconcileOnce()).To(BeEmpty())
	})
})
