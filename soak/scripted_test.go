package soak_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/internal/bundled"
	"github.com/soaksim/soaksim/internal/cloud/httpapi"
	"github.com/soaksim/soaksim/runtime"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

// A scene is what a misdeed has to hand.
type scene struct {
	soak.Env
	mgr  manager.Manager
	lock *sync.Mutex
}

// decoyVariable holds the URL of a server of the test's own, which no worker may reach.
const decoyVariable = "SOAKSIM_TEST_DECOY"

// Global state, of the kinds that Reset and Isolate are for.
var starts, resettable int

// misdeeds run just before each create of an otherwise sound controller. A scenario picks one with the option "does".
var misdeeds = map[string]func(context.Context, scene) error{
	"nothing": func(context.Context, scene) error { return nil },
	"refuse":  func(context.Context, scene) error { return errors.New("no credentials") },
	"hang":    func(context.Context, scene) error { select {} },
	"exit":    func(context.Context, scene) error { os.Exit(7); return nil },
	"spin": func(context.Context, scene) error {
		for began := time.Now(); time.Since(began) < time.Second; { //nolint:revive // Virtual time stands still here, which is the point.
		}
		return nil
	},
	"hold-lock": func(ctx context.Context, s scene) error {
		s.lock.Lock()
		defer s.lock.Unlock()
		_, err := s.Cloud.List(ctx, fakecloud.Query{Kind: "vpc"})
		return err
	},
	"panic-once": func(_ context.Context, s scene) error {
		if s.lock.TryLock() {
			panic("boom")
		}
		return nil
	},
	"panic-in-first-process": func(_ context.Context, s scene) error {
		if starts == 1 && s.lock.TryLock() {
			panic("boom")
		}
		return nil
	},
	"panic-aside": func(context.Context, scene) error {
		go func() { panic("boom aside") }()
		return nil
	},
	// The goroutine has no context and no client of its process's, and waits out the crash.
	"haunt": func(context.Context, scene) error {
		go func() {
			for range time.Tick(time.Minute) {
				_ = postVPC()
			}
		}()
		return nil
	},
	"create-without-context": func(context.Context, scene) error { return postVPC() },
	"create-aside": func(context.Context, scene) error {
		done := make(chan error)
		go func() { done <- postVPC() }()
		return <-done
	},
	"gamble": func(context.Context, scene) error {
		time.Sleep(rand.N(time.Second))
		return nil
	},
	"call-elsewhere": func(context.Context, scene) error {
		_, err := http.Get(os.Getenv(decoyVariable))
		return err
	},
	"call-unknown-route": func(_ context.Context, s scene) error {
		_, err := (&http.Client{Transport: s.Transport}).Get("https://cloud.test/buckets")
		return err
	},
	"dial-elsewhere": func(ctx context.Context, _ scene) error {
		request, _ := http.NewRequestWithContext(ctx, http.MethodGet, os.Getenv(decoyVariable), nil)
		_, err := (&http.Client{Transport: &http.Transport{}}).Do(request)
		return err
	},
	"dial-without-context": func(_ context.Context, s scene) error {
		_, err := (&http.Client{Transport: &http.Transport{}}).Post(s.URL+"/vpcs", "", nil)
		return err
	},
	"watch-unknown-kind": func(_ context.Context, s scene) error {
		return builder.ControllerManagedBy(s.mgr).For(newSubnet()).Complete(subnets{})
	},
	"read-unserved-kind": func(ctx context.Context, s scene) error {
		template := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "PodTemplate"}}
		return s.mgr.GetAPIReader().Get(ctx, client.ObjectKey{Namespace: "default", Name: "x"}, template)
	},
	"apply": func(ctx context.Context, s scene) error {
		intent := &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "soaksim.io/v1", "kind": "Network", "metadata": map[string]any{"name": "main"}, "spec": map[string]any{"size": int64(1)},
		}}
		// The size has been the user's since before the first apply.
		if err := s.mgr.GetClient().Patch(ctx, intent, client.Apply, client.FieldOwner("test")); err == nil {
			return errors.New("the apply met no conflict")
		}
		return nil
	},
	"look-for-secrets": func(context.Context, scene) error {
		return fmt.Errorf("found %q %q %q", os.Getenv("AWS_SECRET_ACCESS_KEY"), os.Getenv("DIGITALOCEAN_TOKEN"), os.Getenv("HARMLESS"))
	},
	"need-reset": func(context.Context, scene) error {
		resettable++
		if resettable > 1 {
			return errors.New("state was left over")
		}
		return nil
	},
	"need-own-process": func(context.Context, scene) error {
		if starts > 1 {
			return errors.New("state was left over")
		}
		return nil
	},
	"wear-out": func(context.Context, scene) error {
		if starts > 5000 {
			os.Exit(1)
		}
		return nil
	},
	"check-cache": func(ctx context.Context, s scene) error {
		var all bundled.NetworkList
		if err := s.mgr.GetClient().List(ctx, &all); err != nil || len(all.Items) != 1 || all.Items[0].Labels["transformed"] == "" {
			return errors.Join(err, fmt.Errorf("the cache holds %v", all.Items))
		}
		return nil
	},
}

func postVPC() error {
	response, err := http.Post("https://cloud.test/vpcs", "", nil)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

type misbehaving struct {
	runtime.Client[*bundled.Network]
	misdeed func(context.Context) error
}

func (m misbehaving) Create(ctx context.Context, n *bundled.Network) (string, error) {
	if err := m.misdeed(ctx); err != nil {
		return "", err
	}
	return m.Client.Create(ctx, n)
}

// oneRoute is an API with a single route, which creates a VPC.
type oneRoute struct{}

func (oneRoute) Kinds() []fakecloud.Kind { return []fakecloud.Kind{{Name: "vpc"}} }
func (oneRoute) Serves(host string) bool { return host == "cloud.test" }

func (oneRoute) Serve(c fakecloud.Cloud, r *http.Request) (*http.Response, error) {
	if r.URL.Path != "/vpcs" {
		return nil, &fakecloud.Error{Code: fakecloud.Unsupported, Detail: "no route " + r.URL.Path}
	}
	made, err := c.Create(r.Context(), fakecloud.CreateRequest{Kind: "vpc"})
	return httpapi.Response(http.StatusOK, "text/plain", []byte(made.ID)), err
}

func scriptedTarget(name string) *soak.Target {
	return &soak.Target{
		Name: name, Scheme: bundled.Scheme(), API: oneRoute{},
		CRDs: []string{"../internal/bundled/crd.yaml"}, Objects: []string{"../internal/bundled/network.yaml"},
		Settings: scenarios.Controller{Workers: new(1), Options: map[string]string{"does": "nothing"}},
		Honours:  []string{"workers", "options"},
		Isolate:  name == "isolated",
		Reset:    func() { resettable = 0 },
		Manager: func(o *manager.Options) {
			o.Metrics.BindAddress = "no address, which only the simulator would pass over"
			o.Cache = cache.Options{DefaultLabelSelector: labels.Everything(), DefaultTransform: func(o any) (any, error) {
				o.(metav1.Object).SetLabels(map[string]string{"transformed": "yes"})
				return o, nil
			}}
		},
		Invariants: []soak.Invariant{{Name: "at-most-three", Check: func(s soak.State) error {
			if !s.TornDown && len(s.Resources) > 3 {
				return fmt.Errorf("%d resources for %d objects", len(s.Resources), len(s.Objects))
			}
			return nil
		}}},
		Setup: func(mgr manager.Manager, env soak.Env) error {
			starts++
			misdeed := misdeeds[env.Settings.Options["does"]]
			if misdeed == nil {
				return errors.New("no such misdeed")
			}
			s := scene{Env: env, mgr: mgr, lock: &sync.Mutex{}}
			// Without the annotation a misdeed cannot halt the object.
			return runtime.Setup(mgr, &bundled.Network{}, func(ctx context.Context, n *bundled.Network) (runtime.Client[*bundled.Network], error) {
				c, err := bundled.Connector(env.Cloud)(ctx, n)
				return misbehaving{c, func(ctx context.Context) error { return misdeed(ctx, s) }}, err
			}, runtime.WithPendingAnnotation(false))
		},
	}
}

var scripted, isolated = scriptedTarget("scripted"), scriptedTarget("isolated")
