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

// serveCreate serves a POST of a new object.
func (s *Server) serveCreate(r *Request) (writeResult, *apierrors.StatusError) {
	o, err := r.takeDecodedBody()
	if err != nil {
		return writeResult{}, err
	}
	if err := r.normalise(o, nil); err != nil {
		return writeResult{}, err
	}
	if r.res.gvk == accessReviewKind {
		// There is no RBAC, so the truthful answer is always yes.
		o.Object[keyStatus] = map[string]any{"allowed": true}
		return writeResult{code: http.StatusCreated, entry: newEntry(r.res, o, notStored)}, nil
	}
	return s.create(r, o)
}

// create validates and stores a new object, for a POST or for an update or apply of a missing
// object. It takes ownership of o, which must be normalised.
func (s *Server) create(r *Request, o *object) (writeResult, *apierrors.StatusError) {
	if err := s.admitToNamespace(r.res, o); err != nil {
		return writeResult{}, err
	}
	for _, key := range []string{"deletionTimestamp", "deletionGracePeriodSeconds", "selfLink"} {
		delete(metadata(o), key)
	}
	if r.mediaType != mediaApply {
		s.recordOwnership(r, o, r.res.rules.empty())
	}
	if o.GetName() == "" && o.GetGenerateName() != "" {
		s.generateName(r.res, o)
	}
	o.SetCreationTimestamp(metav1.NewTime(s.config.Now()))
	r.res.rules.prepare(o, nil, "")
	if err := invalidObject(r.res, o.GetName(), r.res.rules.validate(o, nil, "")); err != nil {
		return writeResult{}, err
	}
	if r.Verb == Create && o.GetResourceVersion() != "" {
		return writeResult{}, statusError(http.StatusInternalServerError, metav1.StatusReasonUnknown, "resourceVersion should not be set on objects to be created")
	}
	if existing := s.find(r.res, nameOf(o)); existing != nil {
		err := apierrors.NewAlreadyExists(r.res.groupResource(), o.GetName())
		if isDeleting(existing.object) {
			err.ErrStatus.Message = "object is being deleted: " + err.ErrStatus.Message
		}
		return writeResult{}, err
	}
	o.SetUID(uidFrom(s.config.Random("uid " + path.Join(r.Kind, r.Namespace, o.GetName()))))
	if r.dryRun() {
		return writeResult{code: http.StatusCreated, entry: newEntry(r.res, o, notStored)}, nil
	}
	e := s.store(r.res, nil, o)
	e.hiddenState = r.hiddenState
	if r.res.statusAddedOnRead && o.Object[keyStatus] != nil {
		e.hiddenState += keyStatus
	}
	return writeResult{code: http.StatusCreated, entry: e}, nil
}

// generateName names o with its generateName prefix and a random suffix. It draws again, a few
// times, if the name is taken.
func (s *Server) generateName(res *resource, o *object) {
	const (
		letters         = "bcdfghjklmnpqrstvwxz2456789" // no vowels, so no words
		suffixLength    = 5
		maxPrefixLength = 63 - suffixLength // 63 is the longest DNS label
		attempts        = 8
	)
	prefix := o.GetGenerateName()
	prefix = prefix[:min(len(prefix), maxPrefixLength)]
	for range attempts {
		n := s.config.Random("name " + path.Join(res.gvk.Kind, o.GetNamespace(), prefix))
		generated := []byte(prefix)
		for range suffixLength {
			generated = append(generated, letters[n%uint64(len(letters))])
			n /= uint64(len(letters))
		}
		o.SetName(string(generated))
		if s.find(res, nameOf(o)) == nil {
			return
		}
	}
}

// uidFrom expands one random number into a version 4 UUID.
func uidFrom(draw uint64) types.UID {
	var u uuid.UUID
	bits := rand.NewPCG(draw, draw)
	binary.BigEndian.PutUint64(u[:8], bits.Uint64())
	binary.BigEndian.PutUint64(u[8:], bits.Uint64())
	u[6] = u[6]&0x0f | 0x40 // version 4
	u[8] = u[8]&0x3f | 0x80 // the variant of RFC 4122
	return types.UID(u.String())
}
