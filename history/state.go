package history

import "time"

// A Ref names a Kubernetes object.
type Ref struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// String returns Kind/name, with the namespace between them unless it is the default one.
func (r Ref) String() string {
	switch {
	case r == Ref{}:
		return ""
	case r.Namespace == "" || r.Namespace == "default":
		return r.Kind + "/" + r.Name
	}
	return r.Kind + "/" + r.Namespace + "/" + r.Name
}

// An Object is the stored state of a Kubernetes object that stands for a cloud
// resource. It is recorded after each write that changes one of these fields.
type Object struct {
	Ref Ref `json:"ref"`
	// Set numbers, from 1, the objects that the workload created together.
	Set int `json:"set,omitempty"`
	// Original is the object's name in the workload's first set.
	Original string `json:"original,omitempty"`
	// RefersToOthers is set if its manifest names another object of its set, or has a selector.
	RefersToOthers bool `json:"refersToOthers,omitempty"`
	// Parent is the object's owner, or else the object for which the controller made it.
	Parent Ref `json:"parent,omitzero"`
	// Lasting is set if it may stay after the teardown: the target says so, or its parent is a fixture that nobody deletes.
	Lasting bool `json:"lasting,omitempty"`
	// Supporting is set on an object that is followed only to see it come and go, such as a Secret of
	// the workload. It has no resource, and is always ready.
	Supporting bool `json:"supporting,omitempty"`
	// Edits counts the changes to its spec, other than those made by its own reconciles.
	Edits int `json:"edits,omitempty"`

	// IDs are the cloud resources that the object records.
	IDs []string `json:"ids,omitempty"`
	// ResourceKind, if set, is the only kind of resource that IDs refer to.
	ResourceKind string `json:"resourceKind,omitempty"`
	// Wants holds the resource fields that the spec asks for, where the target says how to read them.
	Wants map[string]string `json:"wants,omitempty"`
	// Parts, where the target describes them, are the resources that the object needs. They take the
	// place of ResourceKind and Wants, and IDs holds the IDs of all of them.
	Parts []Part `json:"parts,omitempty"`
	// NoResource is set if the object needs no resource of its own.
	NoResource bool `json:"noResource,omitempty"`
	// Shared is set if other objects may manage the same resource.
	Shared bool `json:"shared,omitempty"`
	// Borrows is set if the resource that it records is another object's.
	Borrows bool `json:"borrows,omitempty"`
	// EditReplaces is set if the controller applies an edit by making another resource.
	EditReplaces bool `json:"editReplaces,omitempty"`
	// Children says how many child objects of each kind the object wants.
	Children map[string]int `json:"children,omitempty"`
	// Kept holds what the object has kept of each value that the cloud returns only once.
	Kept []Kept `json:"kept,omitempty"`

	Ready bool `json:"ready,omitempty"`
	// Unsynced is set when a Synced condition is present and not true.
	Unsynced bool `json:"unsynced,omitempty"`
	// Orphan is set when the resource is meant to outlive the object.
	Orphan bool `json:"orphan,omitempty"`
	// ObserveOnly is set when the controller may not change the resource.
	ObserveOnly bool `json:"observeOnly,omitempty"`
	// NoCreate is set when the controller may not create the resource, and Paused when it may do nothing at all.
	NoCreate bool `json:"noCreate,omitempty"`
	Paused   bool `json:"paused,omitempty"`
	// Halted is set when the object says that it waits for a human, because the outcome of a create is unknown.
	Halted bool `json:"halted,omitempty"`
	// Refused is set when the object says that the controller has refused it, or has given it up for good.
	Refused  bool `json:"refused,omitempty"`
	Deleting bool `json:"deleting,omitempty"`
	Gone     bool `json:"gone,omitempty"`

	// The values of the three external-create annotations.
	Pending   time.Time `json:"pending,omitzero"`
	Succeeded time.Time `json:"succeeded,omitzero"`
	Failed    time.Time `json:"failed,omitzero"`
}

// A Part is one resource that an object needs.
type Part struct {
	// Kind, if set, is the kind of that resource.
	Kind string `json:"kind,omitempty"`
	// IDs is empty until the object has it. It holds more than one ID only where the resource is found
	// by a tag or a name, and several fit.
	IDs []string `json:"ids,omitempty"`
	// Wants holds the fields that the spec asks of it.
	Wants map[string]string `json:"wants,omitempty"`
}

// A Kept is what an object has in one place, where it should keep the value of a resource's Field.
type Kept struct {
	Field string `json:"field,omitempty"`
	Value string `json:"value,omitempty"`
}

// Incomplete reports whether a create was announced and has no recorded outcome: that
// is, whether Pending is the newest of the three stamps.
func (o *Object) Incomplete() bool { return o.Pending.After(o.Succeeded) && o.Pending.After(o.Failed) }

// A Resource is the true state of a cloud resource after a change.
type Resource struct {
	Kind   string         `json:"kind"`
	ID     string         `json:"id"`
	Change ResourceChange `json:"change"`
	// Parents are the IDs of the resources that cannot be deleted before this one.
	Parents []string          `json:"parents,omitempty"`
	Fields  map[string]string `json:"fields,omitempty"`
	// CloudMade is set when the cloud made the resource along with its parent.
	CloudMade bool `json:"cloudMade,omitempty"`
	// Leftover is set on one that was there before the controller, and that the target calls its own.
	Leftover bool `json:"leftover,omitempty"`
	// Drifted is set while a change made behind the controller's back stands.
	Drifted bool `json:"drifted,omitempty"`
	// Lost is the ID of a resource that this one still names, and that has vanished. Drifted is then set too.
	Lost string `json:"lost,omitempty"`
	// Broken is set on one whose create has failed, and that has stayed.
	Broken bool `json:"broken,omitempty"`
	// GetAt and ListAt are when gets and lists start to show this change.
	GetAt  time.Duration `json:"getAt"`
	ListAt time.Duration `json:"listAt"`
}

// A ResourceChange says what happened to a resource.
type ResourceChange string

// The changes that a resource goes through.
const (
	Created ResourceChange = "created"
	Updated ResourceChange = "updated"
	// Deleting starts a slow deletion, which ends in Deleted or, if it fails, in Restored.
	Deleting ResourceChange = "deleting"
	Deleted  ResourceChange = "deleted"
	Restored ResourceChange = "restored"
)
