package iteration

import (
	"net/http"

	"github.com/benbjohnson/clock"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/kube"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// A Target is a controller, with its files read and its defaults filled in.
type Target struct {
	Types    *kube.Types
	Scheme   *runtime.Scheme
	Fixtures []*unstructured.Unstructured
	Objects  []*unstructured.Unstructured
	// Kinds holds the kinds of object that stand for cloud resources.
	Kinds map[schema.GroupKind]Kind

	API       fakecloud.API
	Resources []fakecloud.Kind
	Existing  []fakecloud.CreateRequest
	Pool      int
	// ManagedFields has the API server track field ownership from the start.
	ManagedFields bool

	Setup func(manager.Manager, Env) error
	// Options, Reset and Inspect may be nil.
	Options func(*manager.Options)
	Reset   func()
	// Inspect applies the target's own invariants.
	Inspect func(history.History, []*unstructured.Unstructured, []fakecloud.Resource) []result.Violation
}

// A Kind reads and changes one kind of object.
type Kind interface {
	// Read fills in all but Ref, Set, Original and Gone.
	Read(*unstructured.Unstructured) history.Object
	// Missing says what Read looked for in vain, in case it looked in the wrong place. It may say nothing.
	Missing(*unstructured.Unstructured) string
	// Edit makes a user's nth change to the spec.
	Edit(o *unstructured.Unstructured, nth int)
	// Record writes a resource's ID to the object, and reports whether it knew where.
	Record(o *unstructured.Unstructured, id string) bool
}

// An Env is what one process is given.
type Env struct {
	Cloud     fakecloud.Cloud
	Transport http.RoundTripper
	URL       string
	Clock     clock.Clock
	Settings  scenarios.Controller
}
