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
	// IDs are the cloud resources that the object records.
	IDs []string `json:"ids,omitempty"`
	// ResourceKind, if set, is the only kind of resource that IDs refer to.
	ResourceKind string `json:"resourceKind,omitempty"`
	// Wants holds the resource fields that the spec asks for, where the target says how to read them.
	Wants map[string]string `json:"wants,omitempty"`

	Ready bool `json:"ready,omitempty"`
	// Unsynced is set when a Synced condition is present and not true.
	Unsynced bool `json:"unsynced,omitempty"`
	// Orphan is set when the resource is meant to outlive the object.
	Orphan bool `json:"orphan,omitempty"`
	// ObserveOnly is set when the controller may not change the resource.
	ObserveOnly bool `json:"observeOnly,omitempty"`
	Deleting    bool `json:"deleting,omitempty"`
	Gone        bool `json:"gone,omitempty"`

	// The values of the three external-create annotations.
	Pending   time.Time `json:"pending,omitzero"`
	Succeeded time.Time `json:"succeeded,omitzero"`
	Failed    time.Time `json:"failed,omitzero"`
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
	// Drifted is set while a change made behind the controller's back stands.
	Drifted bool `json:"drifted,omitempty"`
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
