package history

import (
	"strings"
	"time"
)

// An Op names a kind of call. In a fault, either half or the whole may be "*".
type Op string

// The calls that a controller can make.
const (
	CloudCreate Op = "cloud.create"
	CloudGet    Op = "cloud.get"
	CloudList   Op = "cloud.list"
	CloudUpdate Op = "cloud.update"
	CloudDelete Op = "cloud.delete"
	KubeGet     Op = "kube.get"
	KubeList    Op = "kube.list"
	KubeWatch   Op = "kube.watch"
	KubeCreate  Op = "kube.create"
	KubeUpdate  Op = "kube.update"
	KubePatch   Op = "kube.patch"
	KubeStatus  Op = "kube.status"
	KubeDelete  Op = "kube.delete"
)

// Ops lists every Op.
func Ops() []Op {
	return []Op{
		CloudCreate, CloudGet, CloudList, CloudUpdate, CloudDelete,
		KubeGet, KubeList, KubeWatch, KubeCreate, KubeUpdate, KubePatch, KubeStatus, KubeDelete,
	}
}

// Matches reports whether the pattern o covers op.
func (o Op) Matches(op Op) bool {
	if o == op || o == "*" {
		return true
	}
	wantAPI, wantVerb, _ := strings.Cut(string(o), ".")
	api, verb, _ := strings.Cut(string(op), ".")
	return (wantAPI == "*" || wantAPI == api) && (wantVerb == "*" || wantVerb == verb)
}

// IsCloud reports whether o is a call to the cloud.
func (o Op) IsCloud() bool { return strings.HasPrefix(string(o), "cloud.") }

// A Call is a request to the cloud or the API server, recorded when it arrives.
type Call struct {
	Op Op `json:"op"`
	// Action is the API's own name for a call to the cloud, such as "CreateRoute", if it has one.
	Action string `json:"action,omitempty"`
	// For is the object on whose behalf the call was made, where that is known.
	For Ref `json:"for,omitzero"`
	// Kind and Name say what the call addressed: a resource and its ID, or an
	// object and its name. A create that succeeds has the new ID here.
	Kind string `json:"kind,omitempty"`
	Name string `json:"name,omitempty"`
	// Sets lists the annotations that a write would add or change.
	Sets []string `json:"sets,omitempty"`
	// Token is the idempotency token of a create, where the cloud honours it.
	Token string `json:"token,omitempty"`
	// Named is set on a create under a name that the caller chose and that the
	// cloud keeps unique.
	Named bool `json:"named,omitempty"`
	// Background is set on a create from a goroutine that a reconcile started, where the target ties
	// those to their objects. The reconcile may already have stored its stamps and returned.
	Background bool `json:"background,omitempty"`
	// Outcome is the server's answer, whether or not the caller saw it: OK,
	// NoEffect, or the reason for a refusal, such as "NotFound" or "Conflict".
	Outcome string `json:"outcome"`
	// Struck says what faults did to the call, such as "lose-reply" or "crash after".
	Struck []string `json:"struck,omitempty"`
	// Rejected is set if a fault failed the call with an error that says clearly that it had no effect.
	// It follows from the fault, so digests leave it out.
	Rejected bool `json:"-"`
	// Behind is by how much a fault puts a read behind the cloud's other reads. Digests leave it out too.
	Behind time.Duration `json:"-"`
	// Missed holds the IDs of the resources that a read should have shown, and did not.
	Missed []string `json:"missed,omitempty"`
	// BlockedBy is the ID of the resource that kept a delete from going ahead.
	BlockedBy string `json:"blockedBy,omitempty"`
	// Detail is anything else about the answer that a story should tell, such as that a list has more pages.
	Detail string `json:"detail,omitempty"`
}

// The outcomes of a call that are not refusals.
const (
	OK = "OK"
	// NoEffect is the outcome of a call that a fault kept from the server.
	NoEffect = "NoEffect"
)

// A Fault is one firing of a scenario's fault. One that strikes a call comes
// ahead of that call's event.
type Fault struct {
	// Index is the fault's place in the scenario, from 0.
	Index int    `json:"index"`
	Kind  string `json:"kind"`
	// Call is the call that it struck. It is nil for a fault that struck a moment.
	Call *Place `json:"call,omitempty"`
	// Object is the victim of a fault that struck a moment, if it had one.
	Object Ref `json:"object,omitzero"`
	// Op is the pattern of calls that an outage covers.
	Op Op `json:"op,omitempty"`
	// For is how long the fault lasts, or by how much it steps a clock.
	For time.Duration `json:"for,omitempty"`
}

// A Place finds a call again in another run: it is the Nth of its Op that was
// made for Object, that Sets the annotation and that has the Action. Any of these filters may be empty.
type Place struct {
	Op     Op     `json:"op"`
	Object Ref    `json:"object,omitzero"`
	Sets   string `json:"sets,omitempty"`
	Nth    int    `json:"nth"`
	Action string `json:"action,omitempty"`
}
