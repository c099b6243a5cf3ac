package kube_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	eventsv1 "k8s.io/client-go/kubernetes/typed/events/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/soaksim/soaksim/internal/kube"
)

func widgetType() *unstructured.Unstructured {
	return parseObject("{apiVersion: test.soaksim.dev/v1, kind: Widget}")
}

// legacyEvents is the deprecated Event API, which providers still use.
type legacyEvents interface {
	GetEventRecorderFor(name string) record.EventRecorder
}

// startModernRecorder returns a recorder for the newer Event API, which only later versions of
// controller-runtime offer themselves. It stops when ctx ends.
func startModernRecorder(ctx context.Context, mgr manager.Manager) events.EventRecorder {
	broadcaster := events.NewBroadcaster(&events.EventSinkImpl{Interface: must(eventsv1.NewForConfig(mgr.GetConfig()))})
	must(broadcaster, broadcaster.StartRecordingToSinkWithContext(ctx))
	context.AfterFunc(ctx, broadcaster.Shutdown)
	return broadcaster.NewRecorder(mgr.GetScheme(), "modern")
}

// widgetController uses a finalizer, an owned Secret, a status and both Event APIs.
func widgetController(mgr manager.Manager, modern events.EventRecorder) reconcile.Func {
	c := mgr.GetClient()
	legacy := legacyEvents(mgr).GetEventRecorderFor("legacy")
	return func(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
		w := widgetType()
		if err := c.Get(ctx, req.NamespacedName, w); err != nil {
			return reconcile.Result{}, client.IgnoreNotFound(err)
		}
		if w.GetDeletionTimestamp() != nil {
			controllerutil.RemoveFinalizer(w, testGroup+"/cleanup")
			return reconcile.Result{}, c.Update(ctx, w)
		}
		if controllerutil.AddFinalizer(w, testGroup+"/cleanup") {
			legacy.Event(w, corev1.EventTypeNormal, "Seen", "by the old API")
			time.Sleep(time.Millisecond) // Recorders name an Event after the instant.
			modern.Eventf(w, nil, corev1.EventTypeNormal, "Seen", "Observe", "by the new API")
			return reconcile.Result{}, c.Update(ctx, w)
		}
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: req.Namespace, Name: req.Name}}
		if _, err := controllerutil.CreateOrUpdate(ctx, c, secret, func() error {
			return controllerutil.SetControllerReference(w, secret, mgr.GetScheme())
		}); err != nil {
			return reconcile.Result{}, err
		}
		w.Object["status"] = map[string]any{"phase": "Ready"}
		return reconcile.Result{RequeueAfter: time.Minute}, c.Status().Update(ctx, w)
	}
}

func TestRealManagerInVirtualTime(t *testing.T) {
	log.SetLogger(logr.Discard())
	synctest.Test(t, func(t *testing.T) {
		g := NewWithT(t)
		m := newModel(time.Now)
		key := kube.Key{Group: testGroup, Kind: "Widget", Namespace: "default", Name: "a"}
		secretKey := kube.Key{Kind: "Secret", Namespace: "default", Name: "a"}
		must(m.Create(parseObject("{apiVersion: test.soaksim.dev/v1, kind: Widget, metadata: {name: a}, spec: {size: 1}}")))

		mgr := must(manager.New(&rest.Config{Host: "http://fakekube.invalid", Transport: m, QPS: -1}, manager.Options{
			Metrics:    server.Options{BindAddress: "0"},
			Controller: config.Controller{SkipNameValidation: new(true)},
		}))
		ctx, cancel := context.WithCancel(t.Context())
		reconciler := widgetController(mgr, startModernRecorder(ctx, mgr))
		g.Expect(builder.ControllerManagedBy(mgr).For(widgetType()).Owns(&corev1.Secret{}).Complete(reconciler)).To(Succeed())
		stopped := make(chan error)
		go func() { stopped <- mgr.Start(ctx) }()
		pass := func(d time.Duration) { time.Sleep(d); synctest.Wait() }

		pass(time.Second)
		g.Expect(m.Get(key).Object).To(HaveKeyWithValue("status", HaveKeyWithValue("phase", "Ready")))
		g.Expect(m.Get(secretKey)).NotTo(BeNil())
		var messages []any
		for _, c := range m.changes {
			if c.New.GetKind() == "Event" {
				messages = append(messages, c.New.Object["message"])
			}
		}
		g.Expect(messages).To(ConsistOf("by the old API", "by the new API"))

		settled := len(m.changes)
		pass(time.Hour)
		g.Expect(m.changes).To(HaveLen(settled), "polling must store nothing")

		m.mu.Lock()
		err := m.Delete(key)
		m.mu.Unlock()
		g.Expect(err).To(Succeed())
		pass(time.Second)
		g.Expect(m.Get(key)).To(BeNil())

		cancel()
		g.Expect(<-stopped).To(Succeed())
		pass(2 * time.Minute)
		m.CollectGarbage()
		g.Expect(m.Get(secretKey)).To(BeNil())
	})
}
