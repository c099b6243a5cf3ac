package kube

import (
	"net/http"

	jsonpatch "github.com/evanphx/json-patch/v5"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"
)

func (s *Server) patch(r *Request) (written, *apierrors.StatusError) {
	if r.media == mediaApply {
		return s.apply(r)
	}
	old := s.find(r.res, r.target())
	o, err := r.patched(old)
	if err != nil {
		return written{}, err
	}
	current := r.res.from(old.object)
	if err := r.normalise(o, current); err != nil {
		return written{}, err
	}
	return s.replace(r, old, current, o)
}

// patched returns old with the request's patch applied. old may be nil.
func (r *Request) patched(old *entry) (*object, *apierrors.StatusError) {
	var apply func(doc []byte) ([]byte, error)
	switch kind := types.PatchType(r.media); {
	case kind == types.MergePatchType:
		apply = func(doc []byte) ([]byte, error) { return jsonpatch.MergePatch(doc, r.body) }
	case kind == types.JSONPatchType:
		apply = r.applyJSONPatch
	case kind == types.StrategicMergePatchType && !r.res.isCustom():
		apply = r.applyStrategicPatch
	default:
		return nil, unsupportedMedia(r.media)
	}
	if old == nil {
		return nil, r.notFound()
	}
	doc, err := apply(old.json(r.res, formatObject))
	var o *object
	if err == nil {
		o, err = decodeJSON(doc)
	}
	switch {
	case apierrors.IsInvalid(err):
		return nil, asStatusError(err)
	case err != nil:
		return nil, apierrors.NewBadRequest("cannot apply the patch: " + err.Error())
	}
	return o, nil
}

func (r *Request) applyJSONPatch(doc []byte) ([]byte, error) {
	operations, err := jsonpatch.DecodePatch(r.body)
	if err != nil {
		return nil, err
	}
	if doc, err = operations.Apply(doc); err != nil {
		return nil, statusError(http.StatusUnprocessableEntity, metav1.StatusReasonInvalid, "cannot apply the patch: "+err.Error())
	}
	return doc, nil
}

func (r *Request) applyStrategicPatch(doc []byte) ([]byte, error) {
	goType, err := scheme.Scheme.New(r.res.gvk)
	if err != nil {
		return nil, err
	}
	return strategicpatch.StrategicMergePatch(doc, r.body, goType)
}

func (s *Server) apply(r *Request) (written, *apierrors.StatusError) {
	old := s.find(r.res, r.target())
	if old == nil {
		return s.applyNew(r)
	}
	current := r.res.from(old.object)
	o, err := s.mergeIntent(r, current)
	if err != nil {
		return written{}, err
	}
	if err := r.normalise(o, current); err != nil {
		return written{}, err
	}
	if r.residue == "" {
		keepTimesIfUnchanged(o, current)
	}
	return s.replace(r, old, current, o)
}

func (s *Server) applyNew(r *Request) (written, *apierrors.StatusError) {
	if r.Subresource != "" {
		return written{}, r.notFound()
	}
	o, err := s.mergeIntent(r, r.res.rules.empty())
	if err != nil {
		return written{}, err
	}
	if err := r.normalise(o, nil); err != nil {
		return written{}, err
	}
	if uid := o.GetUID(); uid != "" {
		return written{}, r.preconditionFailed("UID", string(uid), "")
	}
	return s.create(r, o)
}
