// Package state follows a history, and holds the state that it leads to: the objects, the
// cloud resources, which object each resource belongs to, and which processes are running.
//
// The state has two readers. A running iteration asks it whether there is any point in
// waiting longer, and which objects are halted. Afterwards, package check derives the findings
// from it. Neither can affect the other, so editing a check never changes a history.
//
// Two terms recur. An object records a cloud resource when it holds that resource's ID, in an
// annotation or a field. An object is halted when the controller leaves it alone on purpose,
// because it cannot tell whether its create took effect.
package state

import (
	"math"
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
)

// A State is what a history has led to. Only its Tracker changes it.
type State struct {
	Now   time.Duration
	Phase history.Phase
	// Objects and Resources hold all that have ever existed, oldest first.
	Objects   []*Object
	Resources []*Resource
	// Running holds the names of the processes that are up and not paused.
	Running map[string]bool
	// StatusUnwritable holds the times at which no controller could have written a status,
	// because none was running or the API server had an outage.
	StatusUnwritable []Span
	// CloudUnreadable holds the times at which an outage made every get from the cloud fail.
	CloudUnreadable []Span
	// CalmSince is when the chaos phase ended, or the last outage if that is later. It may lie in the future.
	CalmSince time.Duration

	objectsByRef map[history.Ref]*Object
	// objectsByID holds, for each resource ID, the existing objects that record it.
	objectsByID   map[string][]*Object
	resourcesByID map[string][]*Resource
	// childrenByParent holds the objects that have ever had each parent.
	childrenByParent map[history.Ref][]*Object
	// ended holds the names of the processes that have exited or crashed.
	ended map[string]bool
	// runningSince is when a process last came up after a time with none.
	runningSince time.Duration
	// haltPatience is how long the controller must have left an object alone for it to count as halted.
	haltPatience time.Duration
	// leakedBeforeTeardown holds the resources that had already leaked when teardown began.
	leakedBeforeTeardown map[*Resource]bool
}

// A Span is the time from From up to, but not including, To.
type Span struct{ From, To time.Duration }

// never is the time of something that has not happened, such as the end of a Span that is still open.
const never = time.Duration(math.MaxInt64)

// A Version is one state of an object or a resource, and the time from which it held.
type Version[T history.Object | history.Resource] struct {
	At    time.Duration
	State *T
}

// An Object is a Kubernetes object that stands for a cloud resource. It embeds its latest state.
type Object struct {
	*history.Object
	// Previous is the state before the latest. It is empty, not nil, for a new object.
	Previous *history.Object
	Versions []Version[history.Object]
	// SucceededAt is the true time at which the succeeded stamp got its value. The stamp
	// itself comes from the controller's clock, which may be wrong.
	SucceededAt time.Duration
	// EarlierSucceeded and EarlierSucceededAt are what those two were when the pending stamp announced the latest attempt.
	EarlierSucceeded   time.Time
	EarlierSucceededAt time.Duration
	// MainKind is the kind of resource that the object stands for: the one that the target
	// names, or else the one that its first create asked for. Other kinds are parts of that.
	MainKind string
	// Made holds the resources that the controller made, and whose Owner it is.
	Made []*Resource
	// UnsyncedSince is when it last went from synced to not synced.
	UnsyncedSince time.Duration
	// LastCloudWrite is when the controller last tried to create, update or delete anything for it.
	LastCloudWrite time.Duration

	// parent is its latest Parent, which a restore does not take away.
	parent history.Ref
	// createdStep, editStep and reconcileStep are the numbers of the events at which it appeared, was last
	// edited, and last began a reconcile.
	createdStep, editStep, reconcileStep int
	// idsWhenFirstReady is how many IDs it recorded when it first was ready, and wasReady is set from then on.
	idsWhenFirstReady int
	wasReady          bool
	// readySinceCreate is set if it has been ready since a resource was last made for it.
	readySinceCreate bool
	// stored is its latest state as the history has it, which lacks what inferKind adds.
	stored *history.Object
	// createdAs and usedAs hold the kinds of resource that its creates, and its gets and updates, have taken each ID for.
	createdAs, usedAs map[string][]string
	// turnedAway is set if it was refused before it was ever ready, and has not been ready since.
	turnedAway bool
	// haltedSince is when it last began to say that it is halted.
	haltedSince time.Duration
	writing     writeStreak

	triedToCreate bool
	// pendingStep is the number of the event that gave the pending stamp its value.
	pendingStep int
	// lastPending is that value, which is kept when the stamp is removed.
	lastPending time.Time
	// idleSince is when a reconcile began after which the cloud has not been called for the
	// object, or never. lastReconciledBy is the process that began the latest reconcile.
	idleSince        time.Duration
	lastReconciledBy string
	lastCloudCall    time.Duration
}

// A Resource is a cloud resource. It embeds its latest true state.
type Resource struct {
	*history.Resource
	// Reads holds its states as gets show them, each from the time at which they start to.
	Reads []Version[history.Resource]
	// Owner is the first object that recorded it and manages it, or until then the one that it was made for. It may be nil.
	Owner *Object
	// CreateCall is the event of the call that made it. It is nil if no controller did.
	CreateCall *history.Event
	CreatedAt  time.Duration
	// CreatedStep is the number of the event that created it, and DeletedStep that of the event
	// that began its deletion, or 0. Unlike times, they order the events of one instant.
	CreatedStep, DeletedStep int
	// Preexisting is set if it was there before the controller started, or someone else has made it since.
	Preexisting bool
	// Orphaned is set if its object is going or gone, and meant to leave it behind.
	Orphaned bool
	// HasSibling is set once an object has recorded it together with another of its kind.
	HasSibling bool
	// WasRecorded is set once any object has recorded it, and cleared if someone other than the controller takes
	// that away. While it is not set, UnrecordedSince says for how long.
	WasRecorded     bool
	UnrecordedSince time.Duration
	// vanished is set if it went without having been deleted by the controller.
	vanished bool
	// OutdatedStep is the number of the event from which it no longer fitted its object, through an edit,
	// a drift or a failed create, or 0.
	OutdatedStep int
}

// HasEnded reports whether the process of this name has exited or crashed.
func (s *State) HasEnded(process string) bool { return s.ended[process] }

// Object returns the latest object of this name, which may be gone, or nil if there has never been one.
func (s *State) Object(ref history.Ref) *Object { return s.objectsByRef[ref] }

// ResourcesWithID returns the resources that have had this ID, oldest first. There can be
// several where callers choose IDs: of different kinds, or one made after another was deleted.
func (s *State) ResourcesWithID(id string) []*Resource { return s.resourcesByID[id] }

// Resource returns the latest resource of a kind and ID, or nil.
func (s *State) Resource(kind, id string) *Resource {
	for _, r := range slices.Backward(s.resourcesByID[id]) {
		if r.Kind == kind {
			return r
		}
	}
	return nil
}

// MadeByController reports whether a controller's create asked for the resource.
func (r *Resource) MadeByController() bool { return !r.CloudMade && !r.Preexisting }

func (r *Resource) exists() bool { return r.Change != history.Deleted }
