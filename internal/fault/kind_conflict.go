package fault

import (
	"slices"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/sim"
)

func init() {
	register(Kind{Name: "conflict", Trigger: CallOnly, Scope: OnCluster, Validate: validateConflict, AffectCall: writeFirst})
}

// writesToExisting are the calls that change an existing object, and so can meet a conflict.
var writesToExisting = []history.Op{history.KubeUpdate, history.KubePatch, history.KubeStatus, history.KubeDelete}

func validateConflict(given map[string]string) []Problem {
	if slices.ContainsFunc(writesToExisting, history.Op(given["op"]).Matches) {
		return nil
	}
	return []Problem{{Field: "op", Message: "a conflict strikes kube.update, kube.patch, kube.status or kube.delete, not " + given["op"]}}
}

// writeFirst has another writer change the object just before the controller's write
// arrives. If that write names a resource version, the API server then refuses it.
func writeFirst(w World, f Firing, effect *sim.FaultEffect) bool {
	if !slices.Contains(writesToExisting, f.Call.Op) {
		return false
	}
	object := w.Addressed()
	if object == nil {
		return false
	}
	effect.Before = append(effect.Before, func() { object.Update(history.OtherWriter, touch) })
	return true
}
