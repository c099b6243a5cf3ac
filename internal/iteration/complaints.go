package iteration

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/history"
)

// Complaints are the controller's own words on what is wrong or, failing those, what its
// objects lack. They help a reader to find a cause, and no verdict depends on them.
type Complaints struct {
	// ByObject holds a note on each object that has one.
	ByObject map[history.Ref]string
	// First is the first complaint of any object, or else the last error that the controller logged.
	First string
}

// collectComplaints adds what the objects say of themselves now. Earlier complaints are kept.
func (w *world) collectComplaints() {
	c := &w.complaints
	if c.ByObject == nil {
		c.ByObject = map[history.Ref]string{}
	}
	for _, m := range w.cluster.managed {
		ref := m.state.Ref
		stored := w.cluster.server.Get(m.key)
		note := m.kind.Missing(stored)
		if message := failedConditionMessage(stored); message != "" {
			note = "it says: " + message
			c.First = cmp.Or(c.First, ref.String()+" says: "+message)
		}
		c.ByObject[ref] = cmp.Or(c.ByObject[ref], note)
	}
	if err := w.logs.LastError(); c.First == "" && err != nil {
		c.First = "it logged: " + err.Error()
	}
}

// failedConditionMessage returns the message of the first condition that is not true and has one, or "".
func failedConditionMessage(o *unstructured.Unstructured) string {
	conditions, _, _ := unstructured.NestedSlice(o.Object, "status", "conditions")
	for _, condition := range conditions {
		fields, _ := condition.(map[string]any)
		if fields["status"] != "True" && fields["message"] != nil && fields["message"] != "" {
			return fmt.Sprint(fields["message"])
		}
	}
	return ""
}
