package runtime

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// An attempt is the record of an object's latest create, kept in an annotation on the object.
// It states whether the create is complete, which timestamps from several clocks cannot do
// reliably. With RecoverNone it is never stored.
type attempt struct {
	// Object is the object's namespace and name. It keeps a copied manifest from claiming the
	// original's resources.
	Object string `json:"object"`
	// Owner is the object's first UID. It stays the same when a restore from a backup gives
	// the object a new UID.
	Owner string `json:"owner"`
	// Number counts the object's attempts, from 1. With Owner it makes the idempotency token
	// or the tag.
	Number int `json:"number"`
	// Sends counts the create calls announced so far, under all numbers.
	Sends int          `json:"sends"`
	Began time.Time    `json:"began,omitzero"`
	State attemptState `json:"state"`
	// ID is a copy of the resource's external name.
	ID string `json:"id,omitempty"`
	// Seen is set once a read has shown the resource.
	Seen bool `json:"seen,omitempty"`
	// Adopted is set when ID came from a person, and not from this attempt.
	Adopted bool `json:"adopted,omitempty"`

	// haltCleared is set when the stored attempt is halted, but a person has since cleared the
	// halt. It is not stored.
	haltCleared bool
}

// An attemptState says what is known of an attempt's outcome. It is empty if there has been no
// attempt.
type attemptState string

const (
	// attemptOpen means that a create may have been sent, and its outcome is unknown.
	attemptOpen attemptState = "open"
	// attemptSucceeded means that the resource's ID is known.
	attemptSucceeded attemptState = "succeeded"
	// attemptRejected means that the only create sent had no effect, so its token can be used
	// again.
	attemptRejected attemptState = "rejected"
	// attemptSpent means that the attempt has no resource and can make none, so the next
	// attempt takes a new number.
	attemptSpent attemptState = "spent"
	// attemptHalted means that the runtime has given up, and a person must find out whether
	// the resource exists.
	attemptHalted attemptState = "halted"
)

// token returns the idempotency token under which the attempt's create is sent.
func (a attempt) token() string { return a.Owner + "-" + strconv.Itoa(a.Number) }

// readAttempt returns the attempt that is recorded on an object, or an empty attempt if it has
// none of its own. It takes account of what a person has done since: clearing a halt, or
// setting another external name.
func (r *reconciler[T]) readAttempt(mg T) (attempt, error) {
	fresh := attempt{Object: client.ObjectKeyFromObject(mg).String(), Owner: string(mg.GetUID())}
	text := mg.GetAnnotations()[annotationAttempt]
	if r.recovery == RecoverNone || text == "" {
		return fresh, nil
	}
	var a attempt
	if err := json.Unmarshal([]byte(text), &a); err != nil {
		return fresh, fmt.Errorf("cannot read the annotation %s: %w", annotationAttempt, err)
	}
	if a.Object != fresh.Object {
		return fresh, nil
	}
	if a.State == attemptHalted && !hasPending(mg) {
		// A person has cleared the halt, as they would in Crossplane. Removing the annotation
		// from an attempt that is still open means nothing, because its create may be in flight.
		a.State = attemptSpent
		a.ID = ""
		a.haltCleared = true
	}
	if name := ExternalName(mg); a.State == attemptSucceeded && name != "" && name != a.ID {
		// A person has pointed the object at another resource.
		a.ID = name
		a.Seen = false
		a.Adopted = true
	}
	return a, nil
}

// setAttempt puts the attempt in the object's annotations. The caller must still save the
// object.
func (r *reconciler[T]) setAttempt(mg T, a attempt) {
	if r.recovery == RecoverNone {
		return
	}
	text, _ := json.Marshal(a) // Nothing in an attempt can fail to encode.
	annotate(mg, annotationAttempt, string(text))
}

// recordSeen stores that a read has shown the resource. From then on, a read that misses it
// cannot be explained by the lag after a create.
func (rc *reconciliation[T]) recordSeen(ctx context.Context) error {
	rc.memory.stopWaiting()
	rc.memory.unseenCreates = 0
	a := &rc.attempt
	if rc.recovery == RecoverNone || (a.State == attemptSucceeded && a.Seen) {
		return nil
	}
	if a.State == attemptOpen {
		rc.stampOutcome(rc.mg, annotationSucceeded)
	}
	a.Adopted = a.Adopted || a.State != attemptSucceeded
	a.State = attemptSucceeded
	a.ID = ExternalName(rc.mg)
	a.Seen = true
	rc.setAttempt(rc.mg, *a)
	return rc.save(ctx, "store that the resource was seen")
}
