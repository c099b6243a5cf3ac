package fault

import (
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
)

// onProcess plans to act on a process: the one whose call set the fault off or, if a moment
// did, a random one. It returns nil if no process is alive.
func onProcess(w World, f Firing, act func(Process)) *Action {
	processes := w.Processes()
	if len(processes) == 0 {
		return nil
	}
	chosen := slices.IndexFunc(processes, func(p Process) bool { return p.Name() == f.Caller })
	if chosen < 0 {
		chosen = w.Sim().Pick(f.Key+".process", "", len(processes))
	}
	process := processes[chosen]
	return &Action{Do: func() {
		if !process.Dead() {
			act(process)
		}
	}}
}

// onObject plans to act on an object: the one that the triggering call was made for or, if
// a moment set the fault off, a random one of those that the scenario's filter allows. It
// considers only objects that are eligible, and returns nil if there is none.
func onObject(w World, f Firing, eligible func(Object) bool, act func(Object)) *Action {
	var candidates []Object
	for _, o := range w.Objects() {
		if f.mayActOn(o.State().Ref) && eligible(o) {
			candidates = append(candidates, o)
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	chosen := candidates[w.Sim().Pick(f.Key+".object", "", len(candidates))]
	return &Action{Do: func() { act(chosen) }, Object: chosen.State().Ref}
}

func (f Firing) mayActOn(ref history.Ref) bool {
	if f.Call != nil {
		return ref == f.Call.For
	}
	return MatchesObject(f.Object, ref)
}

// MatchesObject reports whether the "object" field of a fault covers an object. The field
// holds a name or Kind/name, or is empty to cover all.
func MatchesObject(filter string, ref history.Ref) bool {
	return filter == "" || filter == ref.Name || filter == ref.Kind+"/"+ref.Name
}

// notDeleting is the test of eligibility for what a user would not do to an object that is being deleted.
func notDeleting(o Object) bool { return !o.State().Deleting }

// onResource plans to act on an eligible cloud resource. After a create that is the resource
// which the create has just made, and otherwise a random one of those that an object records. It chooses the
// object as onObject does.
func onResource(w World, f Firing, eligible func(fakecloud.Key) bool, act func(fakecloud.Key)) *Action {
	followsCreate := f.Call != nil && f.Call.Op == history.CloudCreate && !f.Before
	hasResource := func(o Object) bool { return followsCreate || slices.ContainsFunc(o.Resources(), eligible) }
	return onObject(w, f, hasResource, func(o Object) {
		keys := o.Resources()
		if followsCreate {
			// The call has been served by now, so its record holds the new ID.
			keys = []fakecloud.Key{{Kind: f.Call.Kind, ID: f.Call.Name}}
		}
		keys = slices.DeleteFunc(keys, func(k fakecloud.Key) bool { return !eligible(k) })
		if len(keys) > 0 {
			act(keys[w.Sim().Pick(f.Key+".resource", "", len(keys))])
		}
	})
}
