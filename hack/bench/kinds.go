package main

import (
	"context"
	"fmt"
	"testing/fstest"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/soak"
)

const (
	resourceKind = "thing"
	idAnnotation = "bench.test/id"
	finalizer    = "bench.test/delete"
)

// withKinds returns a target that has a number of kinds, each with one object and a controller of its own.
func withKinds(count int) *soak.Target {
	t := &soak.Target{
		Name: fmt.Sprintf("%d-kinds", count), Scheme: runtime.NewScheme(), Resources: []fakecloud.Kind{{Name: resourceKind}},
		CRDs: []string{"crds.yaml"}, Objects: []string{"objects.yaml"},
	}
	var kinds []schema.GroupVersionKind
	var crds, objects []byte
	for i := range count {
		kind := schema.GroupVersionKind{Group: "bench.test", Version: "v1", Kind: fmt.Sprintf("Thing%d", i)}
		kinds = append(kinds, kind)
		crds = append(crds, crdText(kind.Group, kind.Kind, "type: object\n")...)
		objects = fmt.Appendf(objects, "---\n{apiVersion: %s, kind: %s, metadata: {name: main}}\n", kind.GroupVersion(), kind.Kind)
		t.Kinds = append(t.Kinds, soak.Kind{Name: kind.Kind, Annotation: idAnnotation, Ready: hasID})
	}
	t.Files = fstest.MapFS{"crds.yaml": {Data: crds}, "objects.yaml": {Data: objects}}
	t.Setup = func(mgr manager.Manager, env soak.Env) error {
		for _, kind := range kinds {
			r := thingReconciler{kind: kind, kube: mgr.GetClient(), cloud: env.Cloud}
			if err := builder.ControllerManagedBy(mgr).For(r.newObject()).Complete(r); err != nil {
				return err
			}
		}
		return nil
	}
	return t
}

func hasID(o *unstructured.Unstructured) bool { return o.GetAnnotations()[idAnnotation] != "" }

// A thingReconciler creates, polls and deletes one resource for each object. It is right only where nothing goes wrong.
type thingReconciler struct {
	kind  schema.GroupVersionKind
	kube  client.Client
	cloud fakecloud.Cloud
}

func (r thingReconciler) newObject() *unstructured.Unstructured {
	o := &unstructured.Unstructured{}
	o.SetGroupVersionKind(r.kind)
	return o
}

func (r thingReconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	o := r.newObject()
	if err := r.kube.Get(ctx, req.NamespacedName, o); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	key := fakecloud.Key{Kind: resourceKind, ID: o.GetAnnotations()[idAnnotation]}
	switch {
	case o.GetDeletionTimestamp() != nil:
		if err := r.cloud.Delete(ctx, key); err != nil {
			return reconcile.Result{}, err
		}
		controllerutil.RemoveFinalizer(o, finalizer)
	case hasID(o):
		_, err := r.cloud.Get(ctx, key)
		return reconcile.Result{RequeueAfter: time.Minute}, err
	default:
		made, err := r.cloud.Create(ctx, fakecloud.CreateRequest{Kind: resourceKind})
		if err != nil {
			return reconcile.Result{}, err
		}
		o.SetAnnotations(map[string]string{idAnnotation: made.ID})
		controllerutil.AddFinalizer(o, finalizer)
	}
	return reconcile.Result{}, r.kube.Update(ctx, o)
}
