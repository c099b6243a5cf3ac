package builds_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/soaksim/soaksim/fakecloud/rest"
	"github.com/soaksim/soaksim/soak"
)

const (
	finalizer = "builds.test/cleanup"
	realURL   = "https://api.vms.test"
)

var api = rest.API{
	Hosts: []string{"api.vms.test"}, TokenHeader: "Idempotency-Key",
	Collections: []rest.Collection{{Kind: "vm", Create: "POST /vms", Get: "GET /vms/{id}", Update: "PATCH /vms/{id}", Delete: "DELETE /vms/{id}"}},
}

var errNotFound = errors.New("not found")

// An operator gives each Machine a vm, on four workers. It is correct under any fault, and meets no
// limit of a plain build until a habit changes it.
type operator struct {
	env  soak.Env
	mgr  manager.Manager
	url  string
	http *http.Client
	// send sends a request that has the reconcile's context.
	send func(*http.Request) (*http.Response, error)
	// token returns the idempotency token of a Machine's vm.
	token func(*unstructured.Unstructured) string
	// poll returns the time to the next reconcile.
	poll func() time.Duration
	// tend is called at each reconcile of a Machine that has a vm, with the path of that.
	tend func(ctx context.Context, path string) error
}

// A habit changes the operator.
type habit func(*operator)

func setUp(mgr manager.Manager, env soak.Env, habits []habit) error {
	op := &operator{env: env, mgr: mgr, url: realURL, http: &http.Client{}}
	op.send = func(r *http.Request) (*http.Response, error) { return op.http.Do(r) }
	op.token = func(o *unstructured.Unstructured) string { return string(o.GetUID()) }
	op.poll = func() time.Duration { return 30 * time.Second }
	op.tend = func(ctx context.Context, path string) error {
		_, err := op.call(ctx, http.MethodGet, path, "", nil)
		return err
	}
	for _, change := range habits {
		change(op)
	}
	return builder.ControllerManagedBy(mgr).For(newMachine()).WithOptions(controller.Options{MaxConcurrentReconciles: 4}).Complete(op)
}

func newMachine() *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{"apiVersion": "styles.test/v1", "kind": "Machine"}}
}

func (op *operator) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	o := newMachine()
	if err := op.mgr.GetAPIReader().Get(ctx, req.NamespacedName, o); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	if err := op.advance(ctx, o); err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: op.poll()}, nil
}

// advance takes a Machine one step on. Even one that is being deleted first gets its vm, as the only way to
// learn whether an earlier create went through.
func (op *operator) advance(ctx context.Context, o *unstructured.Unstructured) error {
	kube := op.mgr.GetClient()
	id, _, _ := unstructured.NestedString(o.Object, "status", "vm")
	switch {
	case o.GetDeletionTimestamp() == nil && controllerutil.AddFinalizer(o, finalizer):
		return kube.Update(ctx, o)
	case id == "":
		id, err := op.call(ctx, http.MethodPost, "/vms", op.token(o), map[string]string{})
		if err != nil {
			return err
		}
		o.Object["status"] = map[string]any{"vm": id, "conditions": []any{map[string]any{"type": "Ready", "status": "True"}}}
		return kube.Status().Update(ctx, o)
	case o.GetDeletionTimestamp() == nil:
		return op.tend(ctx, "/vms/"+id)
	}
	if _, err := op.call(ctx, http.MethodDelete, "/vms/"+id, "", nil); err != nil && !errors.Is(err, errNotFound) {
		return err
	}
	controllerutil.RemoveFinalizer(o, finalizer)
	return kube.Update(ctx, o)
}

// call sends one request to the cloud, and returns the ID in its response.
func (op *operator) call(ctx context.Context, method, path, token string, fields map[string]string) (string, error) {
	var body bytes.Buffer
	if fields != nil {
		if err := json.NewEncoder(&body).Encode(fields); err != nil {
			return "", err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, op.url+path, &body)
	if err != nil {
		return "", err
	}
	if token != "" {
		request.Header.Set(api.TokenHeader, token)
	}
	response, err := op.send(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var vm struct{ ID string }
	switch response.StatusCode {
	case http.StatusOK, http.StatusCreated:
		err = json.NewDecoder(response.Body).Decode(&vm)
	case http.StatusNoContent:
	case http.StatusNotFound:
		err = errNotFound
	default:
		err = fmt.Errorf("%s %s: %s", method, path, response.Status)
	}
	return vm.ID, err
}
