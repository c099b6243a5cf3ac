package ginkgo_test

import (
	"fmt"
	"net/http"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	dbv1 "github.com/soaksim/soaksim/examples/operator/api/v1"
	"github.com/soaksim/soaksim/examples/operator/internal/cloud"
	"github.com/soaksim/soaksim/examples/operator/internal/controller"
	"github.com/soaksim/soaksim/fakecloud/rest"
	"github.com/soaksim/soaksim/soak"
)

// api describes the database host's API. endpoint is the JSON template of the field of that
// name.
func api(endpoint string) rest.API {
	return rest.API{
		Hosts:       []string{"api.dbhost.test"},
		TokenHeader: "Idempotency-Key",
		Collections: []rest.Collection{{
			Kind:         "database",
			Create:       "POST /v1/databases",
			Get:          "GET /v1/databases/{id}",
			Update:       "PATCH /v1/databases/{id}",
			Delete:       "DELETE /v1/databases/{id}",
			StateField:   "state",
			ServerFields: map[string]string{"endpoint": endpoint},
			DriftField:   "backupDays",
		}},
	}
}

// byDefaultTransport, byTransport and byURL are the three ways in which a client can reach the
// fake cloud.
func byDefaultTransport(soak.Env) *cloud.Client {
	return cloud.New("https://api.dbhost.test")
}

func byTransport(env soak.Env) *cloud.Client {
	c := cloud.New("https://api.dbhost.test")
	c.HTTP.Transport = env.Transport
	return c
}

func byURL(env soak.Env) *cloud.Client {
	c := cloud.New(env.URL)
	c.HTTP.Transport = &http.Transport{}
	return c
}

var ownEndpoint = soak.Invariant{Name: "own-endpoint", Check: func(s soak.State) error {
	for _, o := range s.Objects {
		var db dbv1.Database
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, &db); err != nil {
			return err
		}
		if !strings.HasPrefix(db.Status.Endpoint, db.Status.ID) {
			return fmt.Errorf("%s records %s, but sends clients to %s", db.Name, db.Status.ID, db.Status.Endpoint)
		}
	}
	return nil
}}

// operator returns a target for the database operator, with the given changes applied.
func operator(name string, key controller.KeyFunc, connect func(soak.Env) *cloud.Client, changes ...func(*soak.Target)) *soak.Target {
	target := &soak.Target{
		Name:       name,
		Scheme:     dbv1.NewScheme(),
		CRDs:       []string{"../../config/crd"},
		Objects:    []string{"../../config/samples"},
		Kinds:      []soak.Kind{{Name: "Database", Field: "status.id"}},
		API:        api(`"{id}.dbhost.test:5432"`),
		Invariants: []soak.Invariant{ownEndpoint},
		Setup: func(mgr ctrl.Manager, env soak.Env) error {
			r := &controller.DatabaseReconciler{Client: mgr.GetClient(), Cloud: connect(env), Key: key}
			return r.SetupWithManager(mgr)
		},
	}
	for _, change := range changes {
		change(target)
	}
	return target
}

func watchOnlyStaging(target *soak.Target) {
	target.Manager = func(o *ctrl.Options) {
		o.Cache.DefaultNamespaces = map[string]cache.Config{"staging": {}}
	}
}

var (
	fixed            = operator("fixed", controller.StableKey, byDefaultTransport)
	fixedByTransport = operator("fixed-by-transport", controller.StableKey, byTransport)
	fixedByURL       = operator("fixed-by-url", controller.StableKey, byURL)
	leaky            = operator("leaky", controller.RandomKey, byDefaultTransport)
	leakyByTransport = operator("leaky-by-transport", controller.RandomKey, byTransport)
	leakyByURL       = operator("leaky-by-url", controller.RandomKey, byURL)

	staging   = operator("staging", controller.StableKey, byTransport, watchOnlyStaging)
	crosswire = operator("crosswire", controller.StableKey, byTransport, func(t *soak.Target) { t.API = api(`"shared.dbhost.test"`) })
	misspelt  = operator("misspelt", controller.StableKey, byTransport, func(t *soak.Target) { t.API = api(`no quotes`) })
	wrongHost = operator("wrong-host", controller.StableKey, func(soak.Env) *cloud.Client { return cloud.New("https://other.dbhost.test") })
	wrongPath = operator("wrong-path", controller.StableKey, func(soak.Env) *cloud.Client { return cloud.New("https://api.dbhost.test/beta") })

	targets = []*soak.Target{
		fixed, fixedByTransport, fixedByURL, leaky, leakyByTransport, leakyByURL,
		staging, crosswire, misspelt, wrongHost, wrongPath,
	}
)
