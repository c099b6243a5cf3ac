package check

import (
	"slices"

	"github.com/soaksim/soaksim/history"
)

// Settled reports whether waiting longer has no point: every object is halted or
// agrees with the ledger, and nothing new has leaked. A leak keeps the wait going,
// so that a controller that cleans up slowly is not blamed.
func (w *World) Settled() bool {
	halts := w.halts()
	for _, o := range w.objects {
		if w.whyStuck(o, halts, w.phase == history.Teardown) != "" {
			return false
		}
		if o.Gone || !o.Ready || o.Deleting {
			continue
		}
		if o.Unsynced || slices.ContainsFunc(w.recordedBy(o), func(r *resource) bool { return differs(o.Object, r.Resource) }) {
			return false
		}
	}
	return !slices.ContainsFunc(w.leaked(), func(r *resource) bool { return !w.excused[r] })
}

// Recorder returns an object that records a resource, or the zero Ref.
func (w *World) Recorder(kind, id string) history.Ref {
	if o := w.recorder(&resource{Resource: &history.Resource{Kind: kind, ID: id}}); o != nil {
		return o.Ref
	}
	return history.Ref{}
}
