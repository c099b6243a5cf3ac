// Package crossplane holds the conventions by which a Crossplane object says how its
// cloud resource stands. soaksim assumes them of every kind of object, and a target
// replaces any that do not hold through the fields of soak.Kind.
package crossplane

import (
	"slices"
	"strings"

	"github.com/soaksim/soaksim/history"
)

// IDAnnotation is where an object records the ID of its resource.
const IDAnnotation = history.ExternalName

// The stamps are annotations that each hold a time. A controller writes the first just
// before it calls the cloud's create, and one of the others when it knows the outcome.
// If the pending stamp is the newest, nobody knows whether a resource was made.
const (
	PendingStamp   = history.CreatePending
	SucceededStamp = history.CreateSucceeded
	FailedStamp    = history.CreateFailed
)

// An Object is a stored Kubernetes object, as far as the conventions need to read it.
type Object interface {
	// Text returns the value of a field, or "" if the object lacks it.
	Text(path ...string) string
	// List returns the items of a list of strings, and whether the object has that list.
	List(path ...string) (items []string, present bool)
	// Condition returns the status of the condition of this type, or "" if the object has none.
	Condition(conditionType string) string
}

// HasReadyCondition reports whether the object says at all whether it is ready.
func HasReadyCondition(o Object) bool { return o.Condition("Ready") != "" }

// Ready reports whether the object claims that its resource is healthy.
func Ready(o Object) bool { return o.Condition("Ready") == "True" }

// Synced reports whether the last reconcile succeeded. An object that does not say is taken to be synced.
func Synced(o Object) bool {
	status := o.Condition("Synced")
	return status == "" || status == "True"
}

// Orphan reports whether the resource is meant to outlive the object. Management
// policies that name Delete outrank the deletion policy, as they do in Crossplane.
func Orphan(o Object) bool {
	policies, _ := o.List("spec", "managementPolicies")
	if slices.Contains(policies, "Delete") {
		return false
	}
	return o.Text("spec", "deletionPolicy") == "Orphan" || !policiesAllow(o, "Delete")
}

// ObserveOnly reports whether the controller is forbidden to change the resource.
func ObserveOnly(o Object) bool { return !policiesAllow(o, "Update") }

// NoCreate reports whether the controller is forbidden to create the resource.
func NoCreate(o Object) bool { return !policiesAllow(o, "Create") }

// Paused reports whether the controller is to leave the object alone, even if it is deleted. That is
// asked for by an annotation, or by management policies that allow nothing.
func Paused(o Object) bool {
	policies, present := o.List("spec", "managementPolicies")
	return o.Text("metadata", "annotations", annotationDomain+"paused") == "true" || (present && len(policies) == 0)
}

// policiesAllow reports whether the object's management policies allow an action. An object without any allows all.
func policiesAllow(o Object, action string) bool {
	policies, present := o.List("spec", "managementPolicies")
	return !present || slices.Contains(policies, "*") || slices.Contains(policies, action)
}

// MainAnnotation returns the one that best identifies a write, of the annotations that
// it sets: a stamp if there is one, or else the first. It returns "" if there are none.
func MainAnnotation(annotations []string) string {
	if len(annotations) == 0 {
		return ""
	}
	for _, stamp := range []string{SucceededStamp, PendingStamp, FailedStamp} {
		if slices.Contains(annotations, stamp) {
			return stamp
		}
	}
	return annotations[0]
}

const annotationDomain = "crossplane.io/"

// WithoutDomain takes Crossplane's domain off the annotations in a text, which leaves
// names such as "external-create-pending".
func WithoutDomain(text string) string { return strings.ReplaceAll(text, annotationDomain, "") }

var abbreviations = strings.NewReplacer(annotationDomain+"external-create-", "", annotationDomain+"external-", "", annotationDomain, "")

// Abbreviate cuts the annotations in a text down to names such as "pending", for labels that have little room.
func Abbreviate(text string) string { return abbreviations.Replace(text) }
