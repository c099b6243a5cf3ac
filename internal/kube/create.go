package kube

import (
	"encoding/binary"
	"math/rand/v2"
	"net/http"
	"path"

	"github.com/google/uuid"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

func (s *Server) post(r *Request) (written, *apierrors.StatusError) {
	o, err := r.takeObject()
	if err != nil {
		return written{}, err
	}
	if err := r.normalise(o, nil); err != nil {
		return written{}, err
	}
	if r.res.gvk == accessReviewKind {
		// There is no RBAC, so the truthful answer is always yes.
		o.Object[keyStatus] = map[string]any{"allowed": true}
		return written{http.StatusCreated, newEntry(r.res, o, 0)}, nil
	}
	return s.create(r, o)
}

// create takes ownership of a normalised object.
func (s *Server) create(r *Request, o *object) (written, *apierrors.StatusError) {
	if err := s.admitToNamespace(r.res, o); err != nil {
		return written{}, err
	}
	for _, key := range []string{"deletionTimestamp", "deletionGracePeriodSeconds", "selfLink"} {
		delete(metadata(o), key)
	}
	if r.media != mediaApply {
		s.recordOwnership(r, o, r.res.rules.empty())
	}
	if o.GetName() == "" && o.GetGenerateName() != "" {
		s.generateName(r.res, o)
	}
	o.SetCreationTimestamp(metav1.NewTime(s.config.Now()))
	r.res.rules.prepare(o, nil, "")
	if err := invalid(r.res, o.GetName(), r.res.rules.validate(o, nil, "")); err != nil {
		return written{}, err
	}
	if r.Verb == Create && o.GetResourceVersion() != "" {
		return written{}, statusError(http.StatusInternalServerError, metav1.StatusReasonUnknown, "resourceVersion should not be set on objects to be created")
	}
	if rival := s.find(r.res, nameOf(o)); rival != nil {
		err := apierrors.NewAlreadyExists(r.res.groupResource(), o.GetName())
		if isDeleting(rival.object) {
			err.ErrStatus.Message = "object is being deleted: " + err.ErrStatus.Message
		}
		return written{}, err
	}
	o.SetUID(uidFrom(s.config.Random("uid " + path.Join(r.Kind, r.Namespace, o.GetName()))))
	if r.dryRun() {
		return written{http.StatusCreated, newEntry(r.res, o, 0)}, nil
	}
	e := s.store(r.res, nil, o)
	e.residue = r.residue
	if r.res.isCustom() && o.Object[r.res.subresources[""]] != nil {
		e.residue += keyStatus // It can only be the default, which is added on reading.
	}
	return written{http.StatusCreated, e}, nil
}

func (s *Server) generateName(res *resource, o *object) {
	const (
		letters   = "bcdfghjklmnpqrstvwxz2456789" // no vowels, so no words
		suffix    = 5
		maxPrefix = 63 - suffix
		attempts  = 8
	)
	prefix := o.GetGenerateName()
	prefix = prefix[:min(len(prefix), maxPrefix)]
	for range attempts {
		n := s.config.Random("name " + path.Join(res.gvk.Kind, o.GetNamespace(), prefix))
		generated := []byte(prefix)
		for range suffix {
			generated = append(generated, letters[n%uint64(len(letters))])
			n /= uint64(len(letters))
		}
		o.SetName(string(generated))
		if s.find(res, nameOf(o)) == nil {
			return
		}
	}
}

// uidFrom stretches one draw into a version 4 UUID.
func uidFrom(draw uint64) types.UID {
	var u uuid.UUID
	bits := rand.NewPCG(draw, draw)
	binary.BigEndian.PutUint64(u[:8], bits.Uint64())
	binary.BigEndian.PutUint64(u[8:], bits.Uint64())
	u[6], u[8] = u[6]&0x0f|0x40, u[8]&0x3f|0x80
	return types.UID(u.String())
}
