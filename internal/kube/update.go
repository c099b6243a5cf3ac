package kube

import (
	"errors"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

var errModified = errors.New("the object has been modified; please apply your changes to the latest version and try again")

// serveUpdate serves a PUT. It remembers an update that changes nothing, so that it can answer
// a repeat without decoding it.
func (s *Server) serveUpdate(r *Request) (writeResult, *apierrors.StatusError) {
	old := s.find(r.res, r.target())
	if old != nil && r.repeats(old.lastNoopUpdate) {
		return writeResult{code: http.StatusOK, entry: old}, nil
	}
	o, err := r.takeDecodedBody()
	if err != nil {
		return writeResult{}, err
	}
	if old == nil {
		return s.createByUpdate(r, o)
	}
	current := r.res.inVersion(old.object)
	if err := r.normalise(o, current); err != nil {
		return writeResult{}, err
	}
	if uid := o.GetUID(); uid != "" && uid != current.GetUID() {
		return writeResult{}, r.preconditionFailed("UID", string(uid), string(current.GetUID()))
	}
	w, err := s.replace(r, old, current, o)
	if err == nil && w.entry == old && !old.shared {
		old.lastNoopUpdate = r
	}
	return w, err
}

// createByUpdate serves a PUT of an object that does not exist. Only some kinds allow that,
// and the others answer NotFound.
func (s *Server) createByUpdate(r *Request, o *object) (writeResult, *apierrors.StatusError) {
	if err := r.normalise(o, nil); err != nil {
		return writeResult{}, err
	}
	if !r.res.createOnUpdate {
		return writeResult{}, r.notFound()
	}
	if uid := o.GetUID(); uid != "" {
		return writeResult{}, r.preconditionFailed("UID", string(uid), "")
	}
	return s.create(r, o)
}

// replace validates the normalised object o and stores it in place of old, as the last step of
// every update and patch. current is old's object in the request's version. A write that
// changes nothing makes no new revision.
func (s *Server) replace(r *Request, old *entry, current, o *object) (writeResult, *apierrors.StatusError) {
	if err := r.checkResourceVersion(o, current); err != nil {
		return writeResult{}, err
	}
	sameHiddenState := r.hiddenState == old.hiddenState
	// If o differs only in the field that this write cannot change, the work below can be skipped.
	canSkip := sameHiddenState && !r.res.validateUnchanged && r.res == old.res
	if canSkip && equalExcept(o.Object, current.Object, r.res.protectedField(r.Subresource)) {
		return writeResult{code: http.StatusOK, entry: old}, nil
	}
	if r.mediaType != mediaApply {
		s.recordOwnership(r, o, current)
	}
	keepSystemFields(o, current)
	r.res.rules.prepare(o, current, r.Subresource)
	if err := invalidObject(r.res, r.Name, r.res.rules.validate(o, current, r.Subresource)); err != nil {
		return writeResult{}, err
	}
	switch {
	case sameHiddenState && equalJSON(old.res.inVersion(o).Object, old.object.Object):
		return writeResult{code: http.StatusOK, entry: old}, nil
	case r.dryRun():
		return writeResult{code: http.StatusOK, entry: newEntry(r.res, o, notStored)}, nil
	case isDeleting(current) && !hasFinalizers(r.res, o):
		// The write that drops the last finalizer is returned to the client but never stored.
		s.remove(old)
		return writeResult{code: http.StatusOK, entry: newEntry(r.res, o, notStored)}, nil
	default:
		next := s.store(r.res, old, o)
		next.hiddenState = r.hiddenState
		return writeResult{code: http.StatusOK, entry: next}, nil
	}
}

// checkResourceVersion returns a conflict if o was read at another revision than current's. If
// o has no resourceVersion, it is given current's where the kind allows that, and is otherwise
// refused.
func (r *Request) checkResourceVersion(o, current *object) *apierrors.StatusError {
	version := o.GetResourceVersion()
	switch {
	case version == current.GetResourceVersion():
		return nil
	case version != "" && version != "0":
		return apierrors.NewConflict(r.res.groupResource(), r.Name, errModified)
	case r.res.unconditionalUpdate:
		o.SetResourceVersion(current.GetResourceVersion())
		return nil
	default:
		return apierrors.NewInvalid(schema.GroupKind{Group: r.Group, Kind: r.res.names.Plural}, r.Name, field.ErrorList{
			field.Invalid(field.NewPath(keyMetadata, "resourceVersion"), 0, "must be specified for an update"),
		})
	}
}

// keepSystemFields copies from current the metadata that a client may omit or get wrong
// without an error. Validation rejects changes to the other fields that the server sets.
func keepSystemFields(o, current *object) {
	to, from := metadata(o), metadata(current)
	for _, key := range []string{"generation", "creationTimestamp", "selfLink"} {
		copyField(to, from, key)
	}
	for _, key := range []string{"uid", "deletionGracePeriodSeconds"} {
		if to[key] == nil {
			copyField(to, from, key)
		}
	}
	if isDeleting(current) {
		copyField(to, from, "deletionTimestamp")
	}
}
