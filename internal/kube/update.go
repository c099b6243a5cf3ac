package kube

import (
	"errors"
	"fmt"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

var errModified = errors.New("the object has been modified; please apply your changes to the latest version and try again")

func (s *Server) put(r *Request) (written, *apierrors.StatusError) {
	old := s.find(r.res, r.target())
	if old != nil && r.repeats(old.idle) {
		return written{http.StatusOK, old}, nil
	}
	o, err := r.takeObject()
	if err != nil {
		return written{}, err
	}
	if old == nil {
		return s.putNew(r, o)
	}
	current := r.res.from(old.object)
	if err := r.normalise(o, current); err != nil {
		return written{}, err
	}
	if uid := o.GetUID(); uid != "" && uid != current.GetUID() {
		return written{}, r.preconditionFailed("UID", string(uid), string(current.GetUID()))
	}
	w, err := s.replace(r, old, current, o)
	if err == nil && w.entry == old && !old.shared {
		old.idle = r
	}
	return w, err
}

func (s *Server) putNew(r *Request, o *object) (written, *apierrors.StatusError) {
	if err := r.normalise(o, nil); err != nil {
		return written{}, err
	}
	if !r.res.createOnUpdate {
		return written{}, r.notFound()
	}
	if uid := o.GetUID(); uid != "" {
		return written{}, r.preconditionFailed("UID", string(uid), "")
	}
	return s.create(r, o)
}

// replace makes the normalised object o the successor of old, which the
// requested version sees as current.
func (s *Server) replace(r *Request, old *entry, current, o *object) (written, *apierrors.StatusError) {
	if err := r.checkResourceVersion(o, current); err != nil {
		return written{}, err
	}
	sameResidue := r.residue == old.residue
	if sameResidue && !r.res.validateUnchanged && r.res == old.res && equalExcept(o.Object, current.Object, r.res.subresources[r.Subresource]) {
		return written{http.StatusOK, old}, nil
	}
	if r.media != mediaApply {
		s.recordOwnership(r, o, current)
	}
	keepSystemFields(o, current)
	r.res.rules.prepare(o, current, r.Subresource)
	if err := invalid(r.res, r.Name, r.res.rules.validate(o, current, r.Subresource)); err != nil {
		return written{}, err
	}
	switch {
	case sameResidue && equal(old.res.from(o).Object, old.object.Object):
		return written{http.StatusOK, old}, nil
	case r.dryRun():
		return written{http.StatusOK, newEntry(r.res, o, 0)}, nil
	case isDeleting(current) && !isHeld(r.res, o):
		// The write that drops the last finalizer is echoed but never stored.
		s.remove(old)
		return written{http.StatusOK, newEntry(r.res, o, 0)}, nil
	default:
		next := s.store(r.res, old, o)
		next.residue = r.residue
		return written{http.StatusOK, next}, nil
	}
}

func (r *Request) checkResourceVersion(o, current *object) *apierrors.StatusError {
	switch version := o.GetResourceVersion(); {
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

// keepSystemFields restores the metadata that clients may omit or get wrong
// with impunity. Validation rejects changes to the rest.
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

func (r *Request) preconditionFailed(what, want, have string) *apierrors.StatusError {
	return preconditionFailed(r.res, r.Name, what, want, have)
}

func preconditionFailed(res *resource, name, what, want, have string) *apierrors.StatusError {
	return apierrors.NewConflict(res.groupResource(), name,
		fmt.Errorf("precondition failed: %[1]s in precondition: %[2]s, %[1]s in object meta: %[3]s", what, want, have))
}
