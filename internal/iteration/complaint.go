package iteration

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/result"
)

// complaints are the controller's own words on what is wrong, or else what its
// objects lack. They help a reader find a cause, and no verdict depends on them.
type complaints struct {
	byObject map[history.Ref]string
	first    string
}

// collect notes the message of each object's false condition, or else the last error that was logged.
func (c *complaints) collect(w *world) {
	if c.byObject == nil {
		c.byObject = map[history.Ref]string{}
	}
	for _, m := range w.cluster.live {
		ref, o := m.state.Ref, w.cluster.server.Get(m.key)
		note := m.kind.Missing(o)
		if text := falseCondition(o); text != "" {
			note, c.first = "it says: "+text, cmp.Or(c.first, ref.String()+" says: "+text)
		}
		c.byObject[ref] = cmp.Or(c.byObject[ref], note)
	}
	if err := w.journal.LastError(); c.first == "" && err != nil {
		c.first = "it logged: " + err.Error()
	}
}

// explain adds to each stuck object's violation the note on it.
func (c *complaints) explain(violations []result.Violation) {
	for i, v := range violations {
		if text := c.byObject[v.Object]; v.Finding == result.Stuck && text != "" {
			violations[i].Message += "; " + text
		}
	}
}

func falseCondition(o *unstructured.Unstructured) string {
	conditions, _, _ := unstructured.NestedSlice(o.Object, "status", "conditions")
	for _, condition := range conditions {
		if fields, _ := condition.(map[string]any); fields["status"] != "True" && fields["message"] != nil && fields["message"] != "" {
			return fmt.Sprint(fields["message"])
		}
	}
	return ""
}
