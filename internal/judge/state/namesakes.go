package state

import (
	"cmp"
	"slices"

	"github.com/soaksim/soaksim/history"
)

// Where callers choose IDs, resources of several kinds can have the same one, as a role and a policy that are both
// called "main" do. If the target does not say which kind an object's ID names, the object's own calls do.

// noteAddressedKind takes in a call to the cloud that was made for an object.
func (t *Tracker) noteAddressedKind(o *Object, call *history.Call) {
	if call.Name == "" || call.Op == history.CloudDelete || o.stored.ResourceKind != "" {
		return
	}
	if o.usedAs == nil {
		o.createdAs, o.usedAs = map[string][]string{}, map[string][]string{}
	}
	kinds := o.usedAs
	if call.Op == history.CloudCreate {
		kinds = o.createdAs
	}
	if !slices.Contains(kinds[call.Name], call.Kind) {
		kinds[call.Name] = append(kinds[call.Name], call.Kind)
		t.inferKind(o)
	}
}

// inferKind gives an object's state the ResourceKind that its calls imply, or takes that away again. It lets go of
// any resource of another kind that the object seemed to have imported.
func (t *Tracker) inferKind(o *Object) {
	kind := cmp.Or(o.stored.ResourceKind, t.state.impliedKind(o))
	if kind == o.ResourceKind {
		return
	}
	for _, r := range t.state.ExistingResourcesOf(o) {
		if r.Owner == o && r.Preexisting && kind != "" && r.Kind != kind {
			r.Owner = nil
			r.WasRecorded = false
		}
	}
	o.Object = new(*o.stored)
	o.ResourceKind = kind
	o.Versions = append(o.Versions, Version[history.Object]{At: t.state.Now, State: o.Object})
}

// impliedKind returns the one kind that an object's calls have taken its only ID for, provided that the resources
// of other kinds with that ID are someone else's. Otherwise it returns "".
func (s *State) impliedKind(o *Object) string {
	if len(o.IDs) != 1 || o.Parts != nil {
		return ""
	}
	id := o.IDs[0]
	kinds := o.createdAs[id]
	if kinds == nil {
		kinds = o.usedAs[id]
	}
	if len(kinds) != 1 {
		return ""
	}
	implied := ""
	for _, r := range s.resourcesByID[id] {
		switch {
		case r.Kind == kinds[0]:
		case r.Preexisting || (r.Owner != nil && r.Owner != o):
			implied = kinds[0]
		default:
			return ""
		}
	}
	return implied
}
