package plain_test

import (
	"context"
	"errors"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/soaksim/soaksim/examples/crossplane/plain"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
	"github.com/soaksim/soaksim/soaktest"
)

// This test is here because the root module's controller-runtime is too old to have GetEventRecorder.

// repeatEvent returns a reconciler that records one Event again and again. client-go writes the count of such a
// series every 30 minutes, holding a mutex that its other timer, of 6 minutes, then waits on.
func repeatEvent(mgr manager.Manager) reconcile.Func {
	recorder := mgr.GetEventRecorder("chatter")
	started := time.Now()
	return func(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
		var network plain.Network
		if err := mgr.GetClient().Get(ctx, req.NamespacedName, &network); err != nil {
			return reconcile.Result{}, client.IgnoreNotFound(err)
		}
		recorder.Eventf(&network, nil, corev1.EventTypeNormal, "Seen", "Look", "still here")
		if time.Since(started) > 35*time.Minute && highestCount(ctx, mgr) < 25 {
			panic("the series was not refreshed")
		}
		return reconcile.Result{RequeueAfter: time.Minute}, nil
	}
}

func highestCount(ctx context.Context, mgr manager.Manager) int32 {
	var events eventsv1.EventList
	if err := mgr.GetAPIReader().List(ctx, &events); err != nil {
		panic(err)
	}
	var highest int32
	for _, e := range events.Items {
		if e.Series != nil {
			highest = max(highest, e.Series.Count)
		}
	}
	return highest
}

var withEvents = func() *soak.Target {
	t := plain.Target()
	setup := t.Setup
	t.Setup = func(mgr manager.Manager, env soak.Env) error {
		return errors.Join(eventsv1.AddToScheme(mgr.GetScheme()), setup(mgr, env),
			builder.ControllerManagedBy(mgr).Named("chatter").For(&plain.Network{}).Complete(repeatEvent(mgr)))
	}
	return t
}()

func TestMain(m *testing.M) { soaktest.Main(m, withEvents) }

func TestEvents(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "events")
}

var _ = It("runs a controller that uses GetEventRecorder past the refresh of its series", func() {
	spec := scenarios.New("long")
	spec.Iterations = 10
	spec.Duration = 70 * time.Minute
	report, err := soaktest.SoakSpecs(withEvents, spec)
	Expect(err).NotTo(HaveOccurred())
	Expect(report).To(soaktest.Pass())
	Expect(report.Runs[0].Problems).To(BeEmpty())
})
