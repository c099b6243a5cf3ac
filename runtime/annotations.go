package runtime

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The crossplane.io annotations are the ones that Crossplane uses, so that its tools and
// procedures work on these objects too.
const (
	// annotationExternalName holds the ID of the external resource.
	annotationExternalName = "crossplane.io/external-name"
	// annotationPending holds the time at which the latest create was about to be sent. The
	// next two hold the times at which a create last succeeded and last failed.
	annotationPending   = "crossplane.io/external-create-pending"
	annotationSucceeded = "crossplane.io/external-create-succeeded"
	annotationFailed    = "crossplane.io/external-create-failed"
	// annotationPaused is set to "true" by a person who wants the runtime to leave the object alone.
	annotationPaused = "crossplane.io/paused"
	// annotationAttempt holds the record of the latest create, as JSON.
	annotationAttempt = "soaksim.io/create-attempt"

	finalizer = "soaksim.io/managed-resource"
)

// ExternalName returns the ID of an object's external resource, or "".
func ExternalName(o metav1.Object) string { return o.GetAnnotations()[annotationExternalName] }

func annotate(o metav1.Object, key, value string) {
	all := o.GetAnnotations()
	if all == nil {
		all = map[string]string{}
	}
	all[key] = value
	o.SetAnnotations(all)
}

// annotationTime returns the time in an annotation, or the zero time if it is absent or
// malformed.
func annotationTime(o metav1.Object, key string) time.Time {
	t, _ := time.Parse(time.RFC3339, o.GetAnnotations()[key])
	return t
}

func setAnnotationTime(o metav1.Object, key string, t time.Time) {
	annotate(o, key, t.UTC().Format(time.RFC3339))
}

// lastOutcomeTime returns when a create last succeeded or failed.
func lastOutcomeTime(o metav1.Object) time.Time {
	return later(annotationTime(o, annotationSucceeded), annotationTime(o, annotationFailed))
}

func isPaused(o metav1.Object) bool { return o.GetAnnotations()[annotationPaused] == "true" }

func hasPending(o metav1.Object) bool { return o.GetAnnotations()[annotationPending] != "" }

// pendingIsNewest reports whether a create was announced after the last recorded outcome. This
// is how Crossplane detects a create whose outcome is unknown.
func pendingIsNewest(o metav1.Object) bool {
	return annotationTime(o, annotationPending).After(lastOutcomeTime(o))
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
