package styles_test

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/soak"
)

const finalizer = "styles.test/cleanup"

// An object is a Machine or a Fleet.
type object struct{ *unstructured.Unstructured }

func newObject(kind string) object {
	return object{&unstructured.Unstructured{Object: map[string]any{"apiVersion": "styles.test/v1", "kind": kind}}}
}

func (o object) status(field string) string {
	value, _, _ := unstructured.NestedString(o.Object, "status", field)
	return value
}

// size returns the wanted size, which an annotation can override.
func (o object) size() string {
	value, _, _ := unstructured.NestedString(o.Object, "spec", "size")
	return cmp.Or(o.GetAnnotations()["size"], value)
}

// A slot is one resource of an object: its kind, and the field of the status that holds its ID.
type slot struct{ kind, field string }

var vm = slot{kind: "vm", field: "vm"}

func (s slot) keyIn(o object) fakecloud.Key {
	return fakecloud.Key{Kind: s.kind, ID: o.status(s.field)}
}

// A step is a part of a reconcile.
type step func(context.Context, object) error

// errNotYet ends a reconcile that has to wait for the cloud, until the next poll.
var errNotYet = errors.New("not yet")

// An operator gives each object a vm, and is correct under any fault until a style changes it.
type operator struct {
	soak.Env
	mgr  manager.Manager
	kube client.Client
	live client.Reader
	kind string
	poll time.Duration
	// start adds the operator to the manager.
	start func() error
	// converge is called for an object that is to stay, and release before its finalizer is removed.
	converge, release step
	// token returns the idempotency token under which a resource is created, and request the rest of that request.
	token   func(object, slot) string
	request func(object, slot) fakecloud.CreateRequest
	// resize is called for a vm that exists, and whose size is not the wanted one.
	resize step
}

func newOperator(kind string, mgr manager.Manager, env soak.Env) *operator {
	op := &operator{Env: env, mgr: mgr, kube: mgr.GetClient(), live: mgr.GetAPIReader(), kind: kind, poll: 30 * time.Second}
	op.start = func() error { return op.builder().Complete(op) }
	op.converge = op.convergeVM
	op.release = func(ctx context.Context, o object) error { return op.remove(ctx, o, vm) }
	op.token = func(o object, s slot) string { return string(o.GetUID()) + s.field + o.status(s.field+"Lost") }
	op.request = func(_ object, s slot) fakecloud.CreateRequest {
		return fakecloud.CreateRequest{Kind: s.kind, Tags: map[string]string{"operator": "styles"}}
	}
	op.resize = func(ctx context.Context, o object) error { return op.setField(ctx, vm.keyIn(o), "size", o.size()) }
	return op
}

func (op *operator) builder() *builder.Builder {
	return builder.ControllerManagedBy(op.mgr).For(newObject(op.kind).Unstructured).WithEventFilter(predicate.GenerationChangedPredicate{})
}

func (op *operator) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	o := newObject(op.kind)
	if err := op.live.Get(ctx, req.NamespacedName, o.Unstructured); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	if err := op.advance(ctx, o); err != nil && !errors.Is(err, errNotYet) {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: op.poll}, nil
}

func (op *operator) advance(ctx context.Context, o object) error {
	switch {
	case o.GetAnnotations()["crossplane.io/paused"] == "true":
		return nil
	case o.GetDeletionTimestamp() == nil:
		if controllerutil.AddFinalizer(o, finalizer) {
			if err := op.kube.Update(ctx, o.Unstructured); err != nil {
				return err
			}
		}
		return op.converge(ctx, o)
	case !controllerutil.RemoveFinalizer(o, finalizer):
		return nil
	}
	if err := op.release(ctx, o); err != nil {
		return err
	}
	return op.kube.Update(ctx, o.Unstructured)
}

func (op *operator) convergeVM(ctx context.Context, o object) error {
	r, err := op.ensure(ctx, o, vm)
	if err == nil && r.Fields["size"] != o.size() {
		err = op.resize(ctx, o)
	}
	if err != nil {
		return err
	}
	return op.setCondition(ctx, o, "Ready", true)
}

// ensure returns an object's resource, or else creates it and returns errNotYet.
func (op *operator) ensure(ctx context.Context, o object, s slot) (fakecloud.Resource, error) {
	if id := o.status(s.field); id != "" {
		r, err := op.Cloud.Get(ctx, s.keyIn(o))
		if fakecloud.CodeOf(err) != fakecloud.NotFound {
			return r, err
		}
	}
	r, err := op.create(ctx, o, s)
	switch {
	case fakecloud.CodeOf(err) == fakecloud.TokenSpent:
		err = op.forget(ctx, o, s)
	case err == nil:
		err = op.setStatus(ctx, o, s.field, r.ID)
	}
	if err == nil {
		err = op.setCondition(ctx, o, "Ready", false)
	}
	return r, cmp.Or(err, errNotYet)
}

func (op *operator) create(ctx context.Context, o object, s slot) (fakecloud.Resource, error) {
	request := op.request(o, s)
	request.Token = op.token(o, s)
	return op.Cloud.Create(ctx, request)
}

// forget empties a slot, and moves its token on.
func (op *operator) forget(ctx context.Context, o object, s slot) error {
	return op.setStatus(ctx, o, s.field, "", s.field+"Lost", o.status(s.field+"Lost")+"x")
}

// remove deletes an object's resource. If its ID is not known, it first sends the create again to learn it.
func (op *operator) remove(ctx context.Context, o object, s slot) error {
	key := s.keyIn(o)
	if key.ID == "" && op.token(o, s) != "" {
		r, err := op.create(ctx, o, s)
		if err != nil && fakecloud.CodeOf(err) != fakecloud.TokenSpent {
			return err
		}
		key.ID = r.ID
	}
	return op.delete(ctx, key)
}

func (op *operator) delete(ctx context.Context, key fakecloud.Key) error {
	if err := op.Cloud.Delete(ctx, key); fakecloud.CodeOf(err) != fakecloud.NotFound {
		return err
	}
	return nil
}

func (op *operator) setField(ctx context.Context, key fakecloud.Key, field, value string) error {
	_, err := op.Cloud.Update(ctx, key, func(r *fakecloud.Resource) error {
		r.Fields[field] = value
		return nil
	})
	return err
}

// setStatus stores text fields of the status, given as names and values in turn.
func (op *operator) setStatus(ctx context.Context, o object, fields ...string) error {
	for pair := range slices.Chunk(fields, 2) {
		if err := unstructured.SetNestedField(o.Object, pair[1], "status", pair[0]); err != nil {
			return err
		}
	}
	return op.kube.Status().Update(ctx, o.Unstructured)
}

// setCondition stores the condition Ready or Synced, if it has changed. The status has each as a field too.
func (op *operator) setCondition(ctx context.Context, o object, name string, holds bool) error {
	value := map[bool]string{true: "True", false: "False"}[holds]
	if o.status(name) == value {
		return nil
	}
	conditions := []any{map[string]any{"type": name, "status": value}}
	for _, other := range []string{"Ready", "Synced"} {
		if other != name && o.status(other) != "" {
			conditions = append(conditions, map[string]any{"type": other, "status": o.status(other)})
		}
	}
	if err := unstructured.SetNestedSlice(o.Object, conditions, "status", "conditions"); err != nil {
		return err
	}
	return op.setStatus(ctx, o, name, value)
}

// machines lists every Machine.
func (op *operator) machines(ctx context.Context) ([]object, error) {
	list := &unstructured.UnstructuredList{Object: newObject("MachineList").Object}
	err := op.live.List(ctx, list)
	all := make([]object, len(list.Items))
	for i := range all {
		all[i] = object{&list.Items[i]}
	}
	return all, err
}

// inOrder returns a step that takes the given ones until one fails.
func inOrder(steps ...step) step {
	return func(ctx context.Context, o object) error {
		for _, s := range steps {
			if err := s(ctx, o); err != nil {
				return err
			}
		}
		return nil
	}
}

func doNothing(context.Context, object) error { return nil }

// These styles are used by the tests of several files.
var (
	correct = newTarget()
	// withoutTokens leaks whenever the reply to a create is lost.
	withoutTokens = behaves(func(op *operator) { op.token = func(object, slot) string { return "" } })
	neverDeletes  = behaves(func(op *operator) { op.release = doNothing })
)

// withFleets adds a Fleet to the target's objects, and an operator for Fleets that change sets up.
func withFleets(kind soak.Kind, change func(*operator)) style {
	kind.Name = "Fleet"
	return style{
		operator: func(machines *operator) {
			fleets := newOperator("Fleet", machines.mgr, machines.Env)
			change(fleets)
			start := machines.start
			machines.start = func() error { return errors.Join(start(), fleets.start()) }
		},
		target: func(t *soak.Target) {
			t.Objects = append(t.Objects, "testdata/fleet.yaml")
			t.Kinds = append(t.Kinds, kind)
		},
	}
}
