package iteration

import (
	"net/http"

	corev1 "k8s.io/api/core/v1"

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

// A Target is a soak.Target that is ready to be played: its files have been read and its
// defaults filled in. soak.Target documents the fields that the two share.
type Target struct {
	// Types holds the kinds that the API server knows.
	Types    *kube.Types
	Scheme   *runtime.Scheme
	Fixtures []*unstructured.Unstructured
	Objects  []*unstructured.Unstructured
	// UsesCloudURL is set if any of those has CloudURLPlaceholder.
	UsesCloudURL bool
	// Warnings say what was left out of the manifests, or is probably not meant.
	Warnings []string
	// Kinds holds the kinds of object that stand for cloud resources.
	Kinds    map[schema.GroupKind]Kind
	StandIns []StandIn

	API       fakecloud.API
	Resources []fakecloud.Kind
	Existing  []fakecloud.CreateRequest
	Leftovers []string
	Pool      int
	// ManagedFields has the API server track field ownership from the start.
	ManagedFields bool
	TieGoroutines bool

	Setup func(manager.Manager, Env) error
	// Options, Reset and CheckInvariants may be nil.
	Options func(*manager.Options)
	Reset   func()
	// CheckInvariants applies the target's own checks to the objects and resources that exist.
	CheckInvariants func(Snapshot) []result.Violation
}

// A Kind reads and changes the objects of one kind.
type Kind interface {
	// Read returns what the checks need to know of an object. It fills in only what depends on the kind.
	Read(*unstructured.Unstructured, Surroundings) history.Object
	// Missing says what Read looked for and did not find, in case it looked in the wrong place. It may return "".
	Missing(*unstructured.Unstructured) string
	// Edit makes a user's nth change to the spec.
	Edit(o *unstructured.Unstructured, nth int)
	// RecordID writes a resource's ID to the object. It returns false if it does not know where.
	RecordID(o *unstructured.Unstructured, id string) bool
	// PendingStamp returns the annotation in which a controller announces a create.
	PendingStamp() string
}

// Surroundings give a Kind what it needs from outside an object. The object is read again whenever an answer may have changed.
type Surroundings interface {
	// SecretValue returns one value of a Secret, or "".
	SecretValue(namespace, name, key string) string
	// Search is cloud.Ledger.Search.
	Search(matches func(fakecloud.Resource) bool) []string
}

// A Snapshot is what a target's invariants see. It converts to soak.State, which documents it.
type Snapshot struct {
	TornDown  bool
	Objects   []*unstructured.Unstructured
	Resources []fakecloud.Resource
	History   history.History
	Secrets   []*corev1.Secret
}

// An Env is what one process of the controller is given. It converts to soak.Env, which documents it.
type Env struct {
	Cloud     fakecloud.Cloud
	Transport http.RoundTripper
	URL       string
	Clock     clock.Clock
	Settings  scenarios.Controller
}
