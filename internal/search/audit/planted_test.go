package audit_test

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/soak"
)

// Each of these controllers has a bug in its recovery from a recovery, which takes three events to reach. The bug is a
// panic, so that it cannot be taken for anything else.
var (
	// retiring takes a snapshot for each edit. If that fails, it notes that one is owed, which its finalizer does not expect.
	retiring = plantedTarget("retiring", func(ctx context.Context, r *reconciler, m machine) error {
		switch {
		case m.GetDeletionTimestamp() != nil && m.status("owed") != "":
			panic("deleted while a snapshot is owed")
		case m.GetDeletionTimestamp() != nil || m.status("id") == "" || m.status("size") == "" || m.status("size") == m.size():
			return nil
		}
		if err := r.setField(ctx, m, "snapshot"); err != nil {
			return errors.Join(errWait, r.store(ctx, m, "owed", "yes"))
		}
		return r.store(ctx, m, "owed", "")
	})
	// searching notes a create that has failed. A process that did not send it lists first, and takes the list for granted.
	searching = plantedTarget("searching", func(ctx context.Context, r *reconciler, m machine) error {
		if m.status("doubt") == "" || m.status("id") != "" || r.sent[m.GetName()] {
			return nil
		}
		if _, err := r.cloud.List(ctx, fakecloud.Query{Kind: "vm"}); err != nil && ctx.Err() == nil {
			panic("the list has failed")
		}
		return nil
	})
	// repairing restores the data of a vm that it has made again. If that fails it tries later, by when the size must not have changed.
	repairing = plantedTarget("repairing", func(ctx context.Context, r *reconciler, m machine) error {
		if m.status("id") == "" || m.status("lost") == m.status("restored") || m.GetDeletionTimestamp() != nil {
			return nil
		}
		if m.status("restoring") != "" && m.status("restoring") != m.size() {
			panic("edited while the data is being restored")
		}
		if err := r.setField(ctx, m, "data"); err != nil {
			return errors.Join(errWait, r.store(ctx, m, "restoring", m.size()))
		}
		return r.store(ctx, m, "restored", m.status("lost"))
	})
)

// errWait ends a reconcile until the next poll.
var errWait = errors.New("wait")

type machine struct{ *unstructured.Unstructured }

func newMachine() machine {
	return machine{&unstructured.Unstructured{Object: map[string]any{"apiVersion": "audit.test/v1", "kind": "Machine"}}}
}

func (m machine) text(path ...string) string {
	text, _, _ := unstructured.NestedString(m.Object, path...)
	return text
}

func (m machine) status(field string) string { return m.text("status", field) }
func (m machine) size() string               { return m.text("spec", "size") }
func (m machine) key() fakecloud.Key         { return fakecloud.Key{Kind: "vm", ID: m.status("id")} }

// A reconciler gives each Machine a vm, under a token. It calls planted at the start of each reconcile.
type reconciler struct {
	kube    client.Client
	live    client.Reader
	cloud   fakecloud.Cloud
	planted func(context.Context, *reconciler, machine) error
	// sent holds the names of the Machines for which this process has sent a create.
	sent map[string]bool
}

func plantedTarget(name string, planted func(context.Context, *reconciler, machine) error) *soak.Target {
	return &soak.Target{
		Name: name, Scheme: scheme.Scheme, CRDs: []string{"testdata/crd.yaml"}, Objects: []string{"testdata/machine.yaml"},
		Resources: []fakecloud.Kind{{Name: "vm"}},
		Kinds: []soak.Kind{{
			Name: "Machine", Field: "status.id",
			Ready: func(o *unstructured.Unstructured) bool { return machine{o}.status("size") != "" },
			Edit: func(o *unstructured.Unstructured, nth int) {
				o.Object["spec"] = map[string]any{"size": fmt.Sprint(nth)}
			},
		}},
		Setup: func(mgr manager.Manager, env soak.Env) error {
			return builder.ControllerManagedBy(mgr).For(newMachine().Unstructured).WithEventFilter(predicate.GenerationChangedPredicate{}).
				Complete(&reconciler{kube: mgr.GetClient(), live: mgr.GetAPIReader(), cloud: env.Cloud, planted: planted, sent: map[string]bool{}})
		},
	}
}

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	m := newMachine()
	if err := r.live.Get(ctx, req.NamespacedName, m.Unstructured); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	err := r.planted(ctx, r, m)
	if err == nil {
		err = r.advance(ctx, m)
	}
	if err != nil && !errors.Is(err, errWait) {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: 20 * time.Second}, nil
}

func (r *reconciler) advance(ctx context.Context, m machine) error {
	const finalizer = "audit.test/vm"
	isDeleted := m.GetDeletionTimestamp() != nil
	if !isDeleted && controllerutil.AddFinalizer(m, finalizer) {
		if err := r.kube.Update(ctx, m.Unstructured); err != nil {
			return err
		}
	}
	if m.status("id") != "" {
		_, err := r.cloud.Get(ctx, m.key())
		switch {
		case err == nil && isDeleted:
			return errors.Join(r.cloud.Delete(ctx, m.key()), errWait)
		case err == nil:
			return r.store(ctx, m, "size", m.size())
		case fakecloud.CodeOf(err) != fakecloud.NotFound:
			return err
		}
	}
	r.sent[m.GetName()] = true
	made, err := r.cloud.Create(ctx, fakecloud.CreateRequest{Kind: "vm", Token: m.GetName() + string(m.GetUID()) + m.status("lost")})
	switch {
	case fakecloud.CodeOf(err) == fakecloud.TokenSpent && isDeleted:
		controllerutil.RemoveFinalizer(m, finalizer)
		return r.kube.Update(ctx, m.Unstructured)
	case fakecloud.CodeOf(err) == fakecloud.TokenSpent:
		return errors.Join(r.store(ctx, m, "id", ""), r.store(ctx, m, "lost", m.status("lost")+"x"))
	case err != nil:
		return errors.Join(errWait, r.store(ctx, m, "doubt", "yes"))
	}
	return r.store(ctx, m, "id", made.ID)
}

func (r *reconciler) setField(ctx context.Context, m machine, field string) error {
	_, err := r.cloud.Update(ctx, m.key(), func(vm *fakecloud.Resource) error {
		vm.Fields[field] = m.size()
		return nil
	})
	return err
}

// store writes one field of the status, if it has changed.
func (r *reconciler) store(ctx context.Context, m machine, field, value string) error {
	if m.status(field) == value {
		return nil
	}
	return errors.Join(unstructured.SetNestedField(m.Object, value, "status", field), r.kube.Status().Update(ctx, m.Unstructured))
}
