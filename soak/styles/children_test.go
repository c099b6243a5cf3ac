package styles_test

import (
	"cmp"
	"context"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/soak"
)

// A parentStyle says how a Fleet makes its one Machine.
type parentStyle struct {
	// owns sets an owner reference, and generatesName leaves the child's name to the API server.
	owns, generatesName bool
	// mirrors copies the child's ID to the Fleet.
	mirrors bool
}

// with returns the style in which the user makes only Fleets, and each Fleet makes a Machine.
func (p parentStyle) with(kind soak.Kind) style {
	s := withFleets(kind, func(op *operator) {
		op.poll = 5 * time.Second
		op.release = doNothing
		op.converge = func(ctx context.Context, o object) error { return p.converge(ctx, op, o) }
	})
	addFleets := s.target
	s.target = func(t *soak.Target) {
		t.Objects = nil
		addFleets(t)
	}
	return s
}

func (p parentStyle) converge(ctx context.Context, op *operator, fleet object) error {
	child := newObject("Machine")
	if name := fleet.status("child"); name != "" {
		err := op.live.Get(ctx, client.ObjectKey{Namespace: fleet.GetNamespace(), Name: name}, child.Unstructured)
		if err == nil && p.mirrors {
			err = op.setStatus(ctx, fleet, "vm", child.status("vm"))
		}
		if !apierrors.IsNotFound(err) {
			return cmp.Or(err, op.setCondition(ctx, fleet, "Ready", child.status("Ready") == "True"))
		}
	}
	child.SetNamespace(fleet.GetNamespace())
	child.Object["spec"] = map[string]any{"size": fleet.size()}
	if p.generatesName {
		child.SetGenerateName(fleet.GetName() + "-")
	} else {
		child.SetName(fleet.GetName())
	}
	if p.owns {
		child.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(fleet, fleet.GroupVersionKind())})
	}
	if err := op.kube.Create(ctx, child.Unstructured); client.IgnoreAlreadyExists(err) != nil {
		return err
	}
	return op.setStatus(ctx, fleet, "child", child.GetName())
}

func oneOf(kind string) func(*unstructured.Unstructured) map[string]int {
	return func(*unstructured.Unstructured) map[string]int { return map[string]int{kind: 1} }
}

var (
	mirrorKind   = soak.Kind{Field: "status.vm", Children: oneOf("Machine")}
	noneOfItsOwn = soak.Kind{NoResource: true, Children: oneOf("Machine")}

	mirroringParent = newTarget(parentStyle{owns: true, mirrors: true}.with(mirrorKind))
	plainParent     = newTarget(parentStyle{owns: true}.with(noneOfItsOwn))
	twinningParent  = newTarget(parentStyle{owns: true, generatesName: true}.with(noneOfItsOwn))
	lasting         = described(func(k *soak.Kind) { k.Lasting = func(*unstructured.Unstructured) bool { return true } })
)

// writesConfigMaps gives each Machine a ConfigMap with a generated name, whose name it then stores.
var writesConfigMaps = style{
	operator: func(op *operator) {
		op.converge = inOrder(func(ctx context.Context, o object) error {
			if o.status("config") != "" {
				return nil
			}
			owner := metav1.NewControllerRef(o, o.GroupVersionKind())
			config := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: o.GetNamespace(), GenerateName: "config-", OwnerReferences: []metav1.OwnerReference{*owner}}}
			if err := op.kube.Create(ctx, config); err != nil {
				return err
			}
			return op.setStatus(ctx, o, "config", config.Name)
		}, op.converge)
	},
	target: func(t *soak.Target) { t.Kinds[0].Children = oneOf("ConfigMap") },
}

const crashBeforeStatus = "duration: 1m\nfaults: [{kind: crash, op: kube.status, when: before, nth: 1}]"

var _ = DescribeTable("a parent", shows,
	Entry("that shows its child's ID", mirroringParent, badDay),
	Entry("whose child a user deletes", mirroringParent, "faults: [{kind: delete, at: 1m, object: Machine/main}]"),
	Entry("that the user deletes, with its set, while its child's resource is being made", plainParent, "faults: [{kind: delete, op: cloud.create, wholeSet: true}]"),
	Entry("that comes back from a backup", mirroringParent, "faults: [{kind: restore, at: 1m, status: kept}]"),
	Entry("with no resource of its own", plainParent, badDay),
	Entry("with none, in an outage", plainParent, "faults: [{kind: outage, at: 1m, for: 4m}]"),
	Entry("that is replaced under its name", twinningParent, "faults: [{kind: replace, at: 1m, object: Fleet/main}]"),
	Entry("that is deleted in the foreground", plainParent, "workload: {deleteAfter: 1m, deleteBy: foreground}"),
	Entry("with none, that does not say so", newTarget(parentStyle{owns: true}.with(soak.Kind{})), calm, "stuck: Fleet/main records no resource.*NoResource", "stale-status: .*NoResource"),
	Entry("that abandons its child", newTarget(parentStyle{}.with(noneOfItsOwn)), calm, "stuck: Machine/main remains after teardown: it was made for Fleet/main.*Kind.Lasting"),
	Entry("that abandons it before the teardown", newTarget(parentStyle{mirrors: true}.with(mirrorKind)), deleted, "stuck: .*remains after teardown"),
	Entry("that abandons it after a restore", newTarget(parentStyle{}.with(noneOfItsOwn)), "faults: [{kind: restore, at: 1m, status: kept}]", "stuck: .*remains after teardown"),
	Entry("that never makes it", newTarget(described(func(k *soak.Kind) { k.Children = oneOf("ConfigMap") })), calm, "stuck: .*has 0 children of kind ConfigMap"),
	Entry("whose child is meant to last", newTarget(parentStyle{}.with(noneOfItsOwn), lasting), calm),
	Entry("whose child's kind is not described", newTarget(parentStyle{owns: true}.with(noneOfItsOwn), style{target: func(t *soak.Target) { t.Kinds = t.Kinds[1:] }}),
		calm, "leak: .*made for Machine/main: describe that kind in soak.Target.Kinds"),
	Entry("that makes its child twice", twinningParent, crashBeforeStatus, "duplicate: Fleet/main has 2 children of kind Machine, and wants 1"),
	Entry("that makes one child of a kind that has no resource", newTarget(writesConfigMaps), deleted),
	Entry("that makes two of them", newTarget(writesConfigMaps), crashBeforeStatus, "duplicate: Machine/main has 2 children of kind ConfigMap"),
)

var _ = DescribeTable("the first to go, of a parent and its child,",
	func(deleteBy, want string) {
		events := eventsOf(plainParent, specOf("duration: 1m\nworkload: {deleteBy: "+deleteBy+"}"))
		first := slices.IndexFunc(events, func(e history.Event) bool { return e.Object != nil && e.Object.Gone })
		Expect(events[first].Object.Ref.Kind).To(Equal(want))
	},
	EntryDescription("by %s is the %s"),
	Entry(nil, "background", "Fleet"),
	Entry(nil, "foreground", "Machine"),
)

// throughConfigMap puts a ConfigMap between a Fleet and its Machine, in the chain of owners.
var throughConfigMap = behaves(func(op *operator) {
	op.converge = inOrder(func(ctx context.Context, o object) error {
		if owners := o.GetOwnerReferences(); len(owners) > 0 {
			return nil
		}
		fleet := newObject("Fleet")
		if err := op.live.Get(ctx, client.ObjectKeyFromObject(o), fleet.Unstructured); err != nil {
			return err
		}
		middle := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: o.GetNamespace(), Name: o.GetName()}}
		middle.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(fleet, fleet.GroupVersionKind())}
		if err := op.kube.Create(ctx, middle); err != nil {
			return err
		}
		o.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(middle, corev1.SchemeGroupVersion.WithKind("ConfigMap"))})
		return op.kube.Update(ctx, o.Unstructured)
	}, op.converge)
})

var _ = DescribeTable("an object that shows the ID of another, and owns it through a kind that is not described,", shows,
	Entry("does not share its resource", newTarget(observesMachine(soak.Kind{}), throughConfigMap), calm),
)
