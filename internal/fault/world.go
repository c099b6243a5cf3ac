package fault

import (
	"time"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/sim"
)

// A World is a running iteration, as far as a fault can see and change it. Package
// iteration implements it. Wherever a method takes by, that is the actor whom the history
// names for the change, such as history.User.
type World interface {
	// Sim gives the time, plans later steps, and makes every random choice.
	Sim() *sim.Sim
	// SettleAfter is Sim().After for a step that the iteration must wait for before it is judged.
	SettleAfter(d time.Duration, do func())
	// Refuse ends the iteration without a verdict, because the fault cannot be carried out.
	Refuse(err error)

	// Processes returns the controller's processes that are alive.
	Processes() []Process

	// Objects returns the existing objects that stand for cloud resources, oldest first.
	Objects() []Object
	// Addressed returns the object that the arriving call to the API server is about. It may
	// be of any kind. The result is nil if there is no such object.
	Addressed() StoredObject
	// Create stores a new object, with its status.
	Create(by string, m Manifest)
	// ExpireWatchHistory has the API server forget past changes, so that no watch can resume.
	ExpireWatchHistory()

	// Cloud gives access to resources behind the controller's back.
	Cloud() Cloud
}

// A Process is one life of the controller.
type Process interface {
	Name() string
	Dead() bool
	// Crash kills the process, unless it is dead. Another is started after the restart delay.
	Crash()
	// Terminate asks the process to stop. It returns false if that has been asked before.
	Terminate() bool
	// Pause holds back all that the process sends or receives, for d.
	Pause(d time.Duration)
	// StepClock moves the process's wall clock by d.
	StepClock(d time.Duration)
	// BreakWatches ends the process's watches on the API server.
	BreakWatches()
	// RenewDeadline returns how long the process tries to renew its lease before it stops leading.
	// It is zero if the process takes no part in leader election.
	RenewDeadline() time.Duration
	// KeepLeading makes the process take d longer to notice the next time that it fails to renew its lease.
	KeepLeading(d time.Duration)
}

// A StoredObject is an object in the API server. Its methods do nothing once it is gone.
type StoredObject interface {
	// Update stores what change makes of a copy of the object, status included.
	Update(by string, change func(Manifest))
	// Delete asks for the object's deletion, which its finalizers may hold up.
	Delete(by string)
}

// An Object is a stored object that stands for a cloud resource.
type Object interface {
	StoredObject
	// State returns what the history last recorded of the object.
	State() history.Object
	// Text returns the value of a text field, or "".
	Text(path ...string) string
	// SetText sets a text field, or removes it if value is empty. It ends the iteration without a
	// verdict if the object's schema has no such field.
	SetText(by string, path []string, value string)
	// DeleteAsUser deletes the object in the way that the scenario's user does.
	DeleteAsUser()
	// Replace is DeleteAsUser for one of the workload's objects. The user creates it again, from
	// its manifest, when it has been gone for the given time.
	Replace(after time.Duration)
	// InLiveSet reports whether the object, or one that it descends from, is of a set that the user has not begun to delete.
	InLiveSet() bool
	// DeleteSet and ReplaceSet are DeleteAsUser and Replace for all of that set.
	DeleteSet()
	ReplaceSet(after time.Duration)
	// VersionAt returns a copy of the object as it was at a time, or as it was created if
	// that is later. It needs Kind.NeedsOldVersions.
	VersionAt(at time.Duration) Manifest
	// Resources returns every key that the IDs which the object records could stand for.
	// Some may name no resource.
	Resources() []fakecloud.Key
	// IsHalted reports whether the controller has left the object for a human, because it cannot
	// tell whether its create took effect.
	IsHalted() bool
	// UnrecordedID returns the ID of a resource that such a create made and that no object holds, or "".
	UnrecordedID() string

	// EditSpec makes the user's next change to the spec, as the target defines it.
	EditSpec()
	// RecordID writes an ID to where this kind of object keeps it. It returns false if the
	// target does not say where that is.
	RecordID(m Manifest, id string) bool
	// PendingStamp returns the annotation in which this kind of object announces a create.
	PendingStamp() string
}

// A Manifest is a copy of an object, which a fault may change. An *unstructured.Unstructured is one.
// The interface keeps Kubernetes' libraries out of the packages that only read scenarios or reports.
type Manifest interface {
	GetAnnotations() map[string]string
	SetAnnotations(annotations map[string]string)
	GetLabels() map[string]string
	SetLabels(labels map[string]string)
	GetFinalizers() []string
	SetFinalizers(finalizers []string)
	// UnstructuredContent returns all fields, as decoded from JSON. Changing them changes the Manifest.
	UnstructuredContent() map[string]any
}

// A Cloud changes resources without a call from the controller.
type Cloud interface {
	// CanDrift reports whether Drift can change the resource.
	CanDrift(k fakecloud.Key) bool
	Drift(k fakecloud.Key)
	// CanVanish reports whether Vanish can delete the resource.
	CanVanish(k fakecloud.Key) bool
	Vanish(k fakecloud.Key)
	// CanAddForeign reports whether AddForeign can add a resource of someone else's beside this one.
	CanAddForeign(k fakecloud.Key) bool
	AddForeign(k fakecloud.Key)
}
