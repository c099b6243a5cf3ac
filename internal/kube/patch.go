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

// servePatch serves a PATCH of any type.
func (s *Server) servePatch(r *Request) (writeResult, *apierrors.StatusError) {
	if r.mediaType == mediaApply {
		return s.serveApply(r)
	}
	old := s.find(r.res, r.target())
	o, err := r.patched(old)
	if err != nil {
		return writeResult{}, err
	}
	current := r.res.inVersion(old.object)
	if err := r.normalise(o, current); err != nil {
		return writeResult{}, err
	}
	return s.replace(r, old, current, o)
}

// patched returns a copy of old with the request's patch applied. If old is nil it returns
// NotFound, unless the type of patch is unsupported, which is reported first.
func (r *Request) patched(old *entry) (*object, *apierrors.StatusError) {
	var apply func(doc []byte) ([]byte, error)
	kind := types.PatchType(r.mediaType)
	switch {
	case kind == types.MergePatchType:
		apply = func(doc []byte) ([]byte, error) { return jsonpatch.MergePatch(doc, r.body) }
	case kind == types.JSONPatchType:
		apply = r.applyJSONPatch
	case kind == types.StrategicMergePatchType && !r.res.isCustom():
		apply = r.applyStrategicPatch
	default:
		return nil, unsupportedMedia(r.mediaType)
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
	doc, err = operations.Apply(doc)
	if err != nil {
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
