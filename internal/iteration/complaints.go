package iteration

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/controller"
)

// Complaints are the controller's own words on what is wrong or, failing those, what its
// objects lack. They help a reader to find a cause, and no verdict depends on them.
type Complaints struct {
	// ByObject holds a note on each object that has one.
	ByObject map[history.Ref]string
	// First is the first complaint of any object, or else the last error that the controller logged.
	First string
	// Errors holds the errors that the controller logged or put in a condition, oldest first.
	Errors []controller.LoggedError
}

// LastError returns the last error about an object up to a time, or about any if ref is the zero Ref.
// The result is empty if there is none.
func (c Complaints) LastError(ref history.Ref, until time.Duration) history.Log {
	for _, e := range slices.Backward(c.Errors) {
		if e.At <= until && (ref == history.Ref{} || e.Object == ref) {
			return history.Log{At: e.At, By: e.By, Text: e.Err.Error()}
		}
	}
	return history.Log{}
}

// decodingFailure matches the words of Go's JSON, XML, protobuf and time packages, and of the SDKs that wrap them.
// Most controllers pass an error on as text, so its type is of no help.
var decodingFailure = regexp.MustCompile(`(?i)cannot unmarshal|invalid character .* (looking for|after|in) |unexpected end of JSON|json: unknown field|` +
	`parsing time "|proto:.*(invalid value|unexpected token|unable to resolve)|XML syntax error|deserialization failed|unmarshalling type|unmarshal+ing (the )?response`)

// FirstDecodingError is like LastError, but returns the first error which says that a reply could not be decoded.
// That is mostly the fault of the cloud's description, and later errors tend to hide it.
func (c Complaints) FirstDecodingError(ref history.Ref, until time.Duration) history.Log {
	var previous string
	for _, e := range c.Errors {
		if e.At > until || (ref != history.Ref{} && e.Object != ref) {
			continue
		}
		text := e.Err.Error()
		if text != previous && decodingFailure.MatchString(text) {
			return history.Log{At: e.At, By: e.By, Text: text}
		}
		previous = text
	}
	return history.Log{}
}

// noteConditionMessage keeps the error that the controller has just written to an object's conditions.
// Some controllers, Crossplane's among them, report an error nowhere else.
func (w *world) noteConditionMessage(m *managedObject) {
	if message := failedConditionMessage(m.stored); message != "" && w.cluster.writer.isController {
		w.logs.AddError(w.cluster.writer.name, m.state.Ref, errors.New(message))
	}
}

// collectComplaints adds what the objects say of themselves now. Earlier complaints are kept.
func (w *world) collectComplaints() {
	c := &w.complaints
	if c.ByObject == nil {
		c.ByObject = map[history.Ref]string{}
	}
	for _, m := range w.cluster.standingForResources() {
		ref := m.state.Ref
		note := m.kind.Missing(m.stored)
		if message := failedConditionMessage(m.stored); message != "" {
			note = "it says: " + message
			c.First = cmp.Or(c.First, ref.String()+" says: "+message)
		}
		c.ByObject[ref] = cmp.Or(c.ByObject[ref], note)
	}
	if logged := w.logs.Errors(); c.First == "" && len(logged) > 0 {
		c.First = "it logged: " + logged[len(logged)-1].Err.Error()
	}
}

// failedConditionMessage returns the message of the first condition that is not true and has one, or "".
func failedConditionMessage(o *unstructured.Unstructured) string {
	value, _, _ := unstructured.NestedFieldNoCopy(o.Object, "status", "conditions")
	conditions, _ := value.([]any)
	for _, condition := range conditions {
		fields, _ := condition.(map[string]any)
		if fields["status"] != "True" && fields["message"] != nil && fields["message"] != "" {
			return fmt.Sprint(fields["message"])
		}
	}
	return ""
}
