package check

import (
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/state"
)

// A hint ends the message of a finding that may come from something which the target has not described, and
// names the field to set. It is given only where the history makes that plausible.
const (
	noIDHint     = " (if the ID is stored elsewhere or not at all, set soak.Kind.Field, IDInSecret, FoundBy or NoResource)"
	partsHint    = " (if it needs several resources, list each in soak.Kind.Parts)"
	replacesHint = " (if an edit replaces the resource, set soak.Kind.EditReplaces)"
	finalHint    = " (if it shows that this is final, set soak.Kind.Refused or Halted)"
	observesHint = " (if it only observes the resource, set soak.Kind.ObserveOnly)"
	borrowsHint  = " (if it only watches or uses another's resource, set soak.Kind.ObserveOnly or Borrows)"
	resourceHint = " (resources of several kinds have this ID: set soak.Kind.Resource)"
	orphanHint   = " (if it is meant to outlive its object, set soak.Kind.Orphan)"
	lastingHint  = " (if it is meant to stay, set soak.Kind.Lasting)"
	sharedHint   = " (if they are meant to, set soak.Kind.Shared)"
	leftoverHint = " (if it is the controller's own, list it in soak.Target.Leftovers)"
)

// leakHint returns the hint for a leaked resource, or "".
func leakHint(r *state.Resource) string {
	o := r.Owner
	switch {
	case (o == nil || o.Supporting) && r.CreateCall != nil && r.CreateCall.Call.For.Kind != "":
		return " (it was made for " + r.CreateCall.Call.For.String() + ": describe that kind in soak.Target.Kinds)"
	case o == nil:
		return ""
	case neverRecordedAnID(o):
		return noIDHint
	case o.Gone && o.Ready && slices.Contains(o.IDs, r.ID) && !wasDeletedBy(o, o.LastCloudWrite):
		return orphanHint
	}
	return ""
}

// duplicateHint returns the hint for a duplicate, if the controller seems to have meant to have both resources.
func duplicateHint(original, r *state.Resource) string {
	switch {
	case wasOutdatedBefore(original, r):
		return replacesHint
	case wentWithOwner(original) && wentWithOwner(r) && r.Owner.Parts == nil:
		return partsHint
	}
	return ""
}

// rivalHint returns the hint for an object that records another's resource, or "".
func rivalHint(s *state.State, o *state.Object, r *state.Resource) string {
	switch {
	case o.ResourceKind == "" && slices.ContainsFunc(s.ResourcesWithID(r.ID), func(other *state.Resource) bool { return other.Kind != r.Kind }):
		return resourceHint
	case r.Owner != nil && r.Owner != o && (r.Owner.Ref.Kind != o.Ref.Kind || o.LastCloudWrite == 0):
		return borrowsHint
	}
	return ""
}

// staleHint returns the hint for an object that wrongly claimed health, or "".
func staleHint(o *state.Object) string {
	switch {
	case neverRecordedAnID(o):
		return noIDHint
	case o.Wants != nil && wasEver(o, func(v *history.Object) bool { return len(v.IDs) > 1 }):
		return partsHint
	case o.LastCloudWrite == 0 && !o.ObserveOnly:
		return observesHint
	}
	return ""
}

// wasEver reports whether any state of an object has passed a test.
func wasEver(o *state.Object, test func(*history.Object) bool) bool {
	return slices.ContainsFunc(o.Versions, func(v state.Version[history.Object]) bool { return test(v.State) })
}

// neverRecordedAnID reports whether an object has claimed to be ready, and yet has never been seen to record anything.
func neverRecordedAnID(o *state.Object) bool {
	return wasEver(o, func(v *history.Object) bool { return v.Ready }) && !wasEver(o, func(v *history.Object) bool { return len(v.IDs) > 0 })
}

// wasDeletedBy reports whether the deletion of an object had begun by this time.
func wasDeletedBy(o *state.Object, at time.Duration) bool {
	return slices.ContainsFunc(o.Versions, func(v state.Version[history.Object]) bool { return v.State.Deleting && v.At <= at })
}

// wentWithOwner reports whether a resource was deleted, and only once its owner was.
func wentWithOwner(r *state.Resource) bool {
	return r.DeletedStep != 0 && wasDeletedBy(r.Owner, r.GetAt)
}
