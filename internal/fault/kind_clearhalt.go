package fault

import (
	"fmt"

	"github.com/soaksim/soaksim/history"
)

func init() {
	register(Kind{Name: "clear-halt", Trigger: MomentOnly, Scope: OnObject, Optional: []string{"careless"}, Plan: planClearHalt})
}

// planClearHalt has a human release an object on which the controller has halted, because
// it could not tell whether its create took effect. The human removes the pending stamp. A
// careful one first looks for the resource in the cloud, and records its ID on the object.
func planClearHalt(w World, f Firing) *Action {
	return onObject(w, f, Object.IsHalted, func(o Object) {
		id := o.UnrecordedID()
		o.Update(history.Human, func(m Manifest) {
			if id != "" && !f.Careless {
				recorded := o.RecordID(m, id)
				if !recorded {
					w.Refuse(fmt.Errorf("a careful clear-halt must record an ID on %s: give its Kind an Annotation or a Field", o.State().Ref))
				}
			}
			setAnnotation(m, o.PendingStamp(), "")
			// Controllers that follow Crossplane do not wake for a change of the pending stamp alone.
			touch(m)
		})
	})
}
