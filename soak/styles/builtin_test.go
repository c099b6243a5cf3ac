package styles_test

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

// An appStyle gives each Machine a Deployment and a Service beside its vm. The Machine is ready only once
// the Deployment is available.
type appStyle struct {
	// disowns leaves out the owner references.
	disowns bool
	// needsAddress also waits for the Service's load balancer.
	needsAddress bool
}

func (a appStyle) style() style {
	return behaves(func(op *operator) {
		op.start = func() error {
			return builder.ControllerManagedBy(op.mgr).
				For(newObject(op.kind).Unstructured, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
				Owns(&appsv1.Deployment{}).Owns(&corev1.Service{}).Complete(op)
		}
		op.converge = func(ctx context.Context, o object) error {
			r, err := op.ensure(ctx, o, vm)
			if err == nil && r.Fields["size"] != o.size() {
				err = op.resize(ctx, o)
			}
			if err != nil {
				return err
			}
			available, err := a.deploy(ctx, op, o)
			if err != nil {
				return err
			}
			return op.setCondition(ctx, o, "Ready", available)
		}
	})
}

// deploy brings a Machine's Deployment and Service in line, and reports whether they are available.
func (a appStyle) deploy(ctx context.Context, op *operator, o object) (bool, error) {
	meta := metav1.ObjectMeta{Namespace: o.GetNamespace(), Name: o.GetName()}
	if !a.disowns {
		meta.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(o, o.GroupVersionKind())}
	}
	deployment, service := &appsv1.Deployment{ObjectMeta: *meta.DeepCopy()}, &corev1.Service{ObjectMeta: *meta.DeepCopy()}
	labels := map[string]string{"app": o.GetName()}
	_, deploymentErr := controllerutil.CreateOrUpdate(ctx, op.kube, deployment, func() error {
		deployment.Spec.Selector = &metav1.LabelSelector{MatchLabels: labels}
		deployment.Spec.Template.Labels = labels
		deployment.Spec.Template.Spec.Containers = []corev1.Container{{Name: "app", Image: "app:" + o.size()}}
		return nil
	})
	_, serviceErr := controllerutil.CreateOrUpdate(ctx, op.kube, service, func() error {
		service.Spec.Selector = map[string]string{"app": o.GetName(), "size": o.size()}
		return nil
	})
	available := deployment.Status.ObservedGeneration == deployment.Generation && deployment.Status.AvailableReplicas > 0
	addressed := slices.ContainsFunc(service.Status.LoadBalancer.Ingress, func(i corev1.LoadBalancerIngress) bool { return i.Hostname == o.size() })
	return available && (addressed || !a.needsAddress), errors.Join(deploymentErr, serviceErr)
}

var deploymentController = soak.StandIn{
	Kind:  "Deployment",
	After: scenarios.Between(5*time.Second, 40*time.Second),
	Status: func(o *unstructured.Unstructured) any {
		return appsv1.DeploymentStatus{
			ObservedGeneration: o.GetGeneration(),
			Replicas:           1, UpdatedReplicas: 1, ReadyReplicas: 1, AvailableReplicas: 1,
			Conditions: []appsv1.DeploymentCondition{{Type: appsv1.DeploymentAvailable, Status: corev1.ConditionTrue}},
		}
	},
}

// loadBalancers names each Service's load balancer after the size that the Service selects.
var loadBalancers = soak.StandIn{Kind: "Service", Status: func(o *unstructured.Unstructured) any {
	size, _, _ := unstructured.NestedString(o.Object, "spec", "selector", "size")
	return map[string]any{"loadBalancer": map[string]any{"ingress": []map[string]string{{"hostname": size}}}}
}}

func withStandIns(standIns ...soak.StandIn) style {
	return style{target: func(t *soak.Target) { t.StandIns = standIns }}
}

// deploymentsGet returns a stand-in that gives every Deployment one status.
func deploymentsGet(status any) soak.StandIn {
	return soak.StandIn{Kind: "Deployment", Status: func(*unstructured.Unstructured) any { return status }}
}

var (
	ownsApp    = appStyle{}.style()
	rollsOut   = withStandIns(deploymentController)
	countsApps = described(func(k *soak.Kind) {
		k.Children = func(*unstructured.Unstructured) map[string]int { return map[string]int{"Deployment": 1, "Service": 1} }
	})

	app        = newTarget(ownsApp, rollsOut)
	countedApp = newTarget(ownsApp, rollsOut, countsApps)
	slowApp    = newTarget(ownsApp, withStandIns(soak.StandIn{Kind: "Deployment", After: scenarios.Fixed(time.Minute), Status: deploymentController.Status}))
	misspelt   = newTarget(ownsApp, withStandIns(deploymentsGet(map[string]any{"availableReplica": 1})))
)

const neverReady = "stuck: Machine/main is not ready after settling"

var _ = DescribeTable("an operator that owns a Deployment and a Service", shows,
	Entry("with a stand-in", app, calm),
	Entry("without one", newTarget(ownsApp), calm, neverReady),
	Entry("with one for another kind", newTarget(ownsApp, withStandIns(loadBalancers)), calm, neverReady),
	Entry("with one that leaves the Deployment alone", newTarget(ownsApp, withStandIns(deploymentsGet(nil))), calm, neverReady),
	Entry("with two, for stages", newTarget(ownsApp, withStandIns(deploymentsGet(appsv1.DeploymentStatus{Replicas: 1}), deploymentController)), calm),
	Entry("on a bad day", app, badDay),
	Entry("after an edit", app, edited),
	Entry("after an edit to the Service, which has no generation", newTarget(appStyle{needsAddress: true}.style(), withStandIns(deploymentController, loadBalancers)), edited),
	Entry("when others write to them", app, "duration: 3m\nfaults: [{kind: edit, at: 1m}, {kind: conflict, op: kube.update, probability: 50%}]"),
	Entry("when it is replaced under its name", app, "faults: [{kind: replace, at: 10s}]"),
	Entry("when it comes back from a backup", countedApp, "faults: [{kind: restore, at: 1m, status: kept}]"),
	Entry("and counts them, on a bad day", countedApp, badDay),
	Entry("when it is deleted in the foreground", countedApp, "workload: {objects: 2, deleteAfter: 0s..1m, deleteBy: foreground}"),
	Entry("when its namespace is deleted", countedApp, "workload: {objects: 2, deleteAfter: 0s..1m, deleteBy: namespace}"),
	Entry("and leaks its vm at the end", newTarget(ownsApp, rollsOut, neverDeletes), calm, "leak: .*made for Machine/main"),
	Entry("and leaks one when a reply is lost", newTarget(ownsApp, rollsOut, withoutTokens), lostCreate, "leak: .*made for Machine/main", "duplicate"),
	Entry("and abandons them", newTarget(appStyle{disowns: true}.style(), rollsOut, countsApps), calm, "stuck: Deployment/main remains after teardown: it was made for Machine/main"),
)

var _ = Describe("a stand-in", func() {
	// firstReady returns when a Machine whose Deployment takes a minute is first ready.
	firstReady := func(faults string) time.Duration {
		events := eventsOf(slowApp, specOf("duration: 5m\nworkload: {createAt: 0s}\nfaults: ["+faults+"]"))
		return events[slices.IndexFunc(events, func(e history.Event) bool { return e.Object != nil && e.Object.Ready })].At
	}

	// The operator makes the Deployment at its second poll, after 30 seconds.
	DescribeTable("writes when its delay has passed", func(faults string, want time.Duration) {
		Expect(firstReady(faults)).To(BeNumerically("~", want, 5*time.Second))
	},
		Entry("since the create", "", 90*time.Second),
		Entry("whether or not the controller crashes", "{kind: crash, at: 50s}", 90*time.Second),
		Entry("since the last change to the spec", "{kind: edit, at: 70s}", 130*time.Second),
	)

	It("repeats with the seed", func() {
		Expect(run(app, badDay).Digest).To(Equal(run(app, badDay).Digest))
	})

	It("leaves the run undecided if its status does not fit the kind", func() {
		r := run(misspelt, calm)
		Expect(r.Verdict).To(Equal(result.Undecided))
		Expect(r.Problems).To(ConsistOf(HaveField("Message", MatchRegexp(`a stand-in gave Deployment/main: .*unknown field "status.availableReplica"`))))
	})
})

// needsAgent has the operator wait for a running Node, and for two Pods of which one runs on it.
var needsAgent = behaves(func(op *operator) {
	op.converge = inOrder(func(ctx context.Context, _ object) error {
		var node corev1.Node
		var running, pending corev1.PodList
		err := errors.Join(
			op.live.Get(ctx, client.ObjectKey{Name: "one"}, &node),
			op.live.List(ctx, &running, client.MatchingFields{"status.phase": "Running", "spec.nodeName": "one"}),
			op.live.List(ctx, &pending, client.MatchingFields{"status.phase": "Pending"}))
		if node.Status.Phase != corev1.NodeRunning || len(running.Items) != 1 || len(pending.Items) != 1 {
			return cmp.Or(err, errNotYet)
		}
		return err
	}, op.converge)
})

var _ = DescribeTable("an operator that reads Nodes and Pods", shows,
	Entry("finds them among the fixtures, with their status", newTarget(needsAgent, style{target: func(t *soak.Target) { t.Fixtures = []string{"testdata/node.yaml"} }}), calm),
)

var evictsPod = newTarget(behaves(func(op *operator) {
	op.converge = func(ctx context.Context, o object) error {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: o.GetNamespace(), Name: o.GetName()}}
		return op.kube.SubResource("eviction").Create(ctx, pod, &policyv1.Eviction{})
	}
}))

var _ = It("leaves the run undecided if an operator uses a subresource that is not modelled", func() {
	r := run(evictsPod, calm)
	Expect(r.Verdict).To(Equal(result.Undecided))
	Expect(r.Problems).To(ConsistOf(HaveField("Message", ContainSubstring("the eviction subresource is not modelled"))))
})
