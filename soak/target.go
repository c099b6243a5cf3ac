// Package soak runs a controller, unmodified, against a fake cloud and a fake
// API server under virtual time, and reports what leaked and why.
//
// Describe the controller as a Target, Register it, and Run scenarios on it.
// Package soaktest does the last two for go test, and package cli for a command.
//
// Here an object is always a Kubernetes object, and a resource is something in the
// cloud. An object records a resource by holding its ID, at the place that a Kind
// names. An iteration is one play of a scenario, from one seed.
package soak

import (
	"io/fs"
	"net/http"

	corev1 "k8s.io/api/core/v1"

	"github.com/benbjohnson/clock"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/scenarios"
)

// A Target is a controller and what it needs around it. Name, Scheme, Objects,
// Setup, and API or Resources are required.
type Target struct {
	Name   string
	Scheme *runtime.Scheme
	// Setup adds the controllers to a manager. It is called again at each restart.
	Setup func(mgr manager.Manager, env Env) error

	// CRDs, Fixtures and Objects name YAML or JSON files, or folders of them, in the forms
	// that docs/manifests.md lists. In the last two, $(CLOUD_URL) stands for Env.URL.
	CRDs []string
	// Fixtures, such as a ProviderConfig and its Secret, exist from the start. So
	// do the namespaces that they and Objects are in.
	Fixtures []string
	// Objects are what the workload creates and deletes, in as many copies as the
	// scenario asks for. Each copy after the first gets a suffix: in the second, the
	// object "main" is "main-2". References to these objects follow, if they are in
	// a field called "name" or ending in "Name". Write $(SUFFIX) wherever else it belongs.
	// Objects of built-in kinds, such as Secrets, may be among them, and are deleted after
	// the rest. A Namespace among them is a fixture, as is an object that Fixtures has too.
	Objects []string
	// Files holds those files. If it is nil they are read from disk.
	Files fs.FS
	// Kinds says how to read the kinds of object that do not follow Crossplane's conventions.
	Kinds []Kind
	// StandIns play the parts of a cluster that make objects ready, such as the Deployment controller.
	// Without one, an object of a built-in kind is only stored, and its status never changes by itself.
	StandIns []StandIn

	// API is the cloud's wire protocol, for a controller that speaks HTTP.
	API fakecloud.API
	// Resources declares the cloud's kinds of resource, for a controller that calls Env.Cloud.
	Resources []fakecloud.Kind
	// Existing resources are there from the start, for objects to import or observe. Each
	// one's Name is its ID. Once an object has held that ID, it can leak like any other.
	Existing []fakecloud.CreateRequest
	// Leftovers names those of Existing that the controller left behind in an earlier life, and may
	// collect. It has no claim to any other until an object records it.
	Leftovers []string

	// Settings say how the controller is configured, where a scenario does not. Giving
	// GracePeriod or PendingAnnotation declares that the controller has that protection,
	// and enables the check that it keeps to it. RestartDelay, Replicas and
	// LeaderElection are ignored here: only a scenario sets them.
	Settings scenarios.Controller
	// Honours lists the settings that a scenario may change, because Setup takes them
	// from Env.Settings. Each is the YAML name of a field of scenarios.Controller, such
	// as "gracePeriod" or "options". "clockOffset" promises that the controller reads
	// Env.Clock. A scenario that changes any other setting is refused.
	Honours []string
	// Pool is how many clients from Env.Cloud.Connect the controller may keep open between
	// reconciles. The default is none. Keeping more is the finding handle-leak.
	Pool int
	// Invariants are the target's own checks.
	Invariants []Invariant

	// Manager, if set, applies the controller's own manager and cache options.
	// Listeners, the logger and leader election remain the simulator's.
	Manager func(*manager.Options)
	// ManagedFields is for a controller that reads metadata.managedFields but never
	// applies. Objects otherwise have them only where server-side apply is used.
	ManagedFields bool
	// TieGoroutines is for a controller that creates resources in the background, as upjet's do. The calls of a
	// goroutine then count for the object whose reconcile started it. Leave it off where such a goroutine goes on to
	// serve other objects, as a batcher does that is started on first use.
	TieGoroutines bool
	// Reset, if set, clears the controller's global state before each start.
	Reset func()
	// Isolate runs each iteration in an OS process of its own, for global state that cannot be reset.
	Isolate bool

	// remote is set on a target from TargetsOf.
	remote *remoteTarget
}

// An Env is what the simulator gives one simulated process of the controller, which
// lasts from a call of Setup to a crash or an exit. All of it stops working then.
type Env struct {
	// Cloud is for a controller that takes a client interface.
	Cloud fakecloud.Cloud
	// Transport reaches the target's API, as http.DefaultTransport does too.
	Transport http.RoundTripper
	// URL is a loopback address of the API, for a client that builds its own transport. In a plain
	// build each request must have the reconcile's context, which carries the hook that serves
	// it in virtual time. One without leaves the run undecided. URL is the same at each restart.
	URL string
	// Clock gives virtual time plus the process's clock offset. time.Now gives it without the offset.
	Clock clock.Clock
	// Settings are the scenario's, laid over the target's own.
	Settings scenarios.Controller
}

// An Invariant is a check of the target's own. It is applied twice in each iteration:
// once the faults have ended and the controller has had time to settle, and again after
// the teardown has deleted the objects. An error from it is the finding "invariant/" + Name.
type Invariant struct {
	Name  string
	Check func(State) error
}

// A State is the world at rest. It must not be changed.
type State struct {
	// TornDown is false after settling and true after teardown.
	TornDown bool
	// Objects are the objects that stand for resources, and Resources what truly exists.
	Objects   []*unstructured.Unstructured
	Resources []fakecloud.Resource
	History   history.History
	// Secrets are all the Secrets that exist, by namespace and name.
	Secrets []*corev1.Secret
}
