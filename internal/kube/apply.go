package kube

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// serveApply serves a server-side apply, which creates the object if it is missing.
func (s *Server) serveApply(r *Request) (writeResult, *apierrors.StatusError) {
	old := s.find(r.res, r.target())
	if old == nil {
		return s.createByApply(r)
	}
	current := r.res.inVersion(old.object)
	o, err := s.mergeAppliedConfig(r, current)
	if err != nil {
		return writeResult{}, err
	}
	if err := r.normalise(o, current); err != nil {
		return writeResult{}, err
	}
	if r.hiddenState == "" {
		keepTimesIfUnchanged(o, current)
	}
	return s.replace(r, old, current, o)
}

// createByApply serves a server-side apply of an object that does not exist.
func (s *Server) createByApply(r *Request) (writeResult, *apierrors.StatusError) {
	if r.Subresource != "" {
		return writeResult{}, r.notFound()
	}
	o, err := s.mergeAppliedConfig(r, r.res.rules.empty())
	if err != nil {
		return writeResult{}, err
	}
	if err := r.normalise(o, nil); err != nil {
		return writeResult{}, err
	}
	if uid := o.GetUID(); uid != "" {
		return writeResult{}, r.preconditionFailed("UID", string(uid), "")
	}
	return s.create(r, o)
}

// mergeAppliedConfig merges the body of a server-side apply into current. The result shares
// nothing with current.
func (s *Server) mergeAppliedConfig(r *Request, current *object) (*object, *apierrors.StatusError) {
	applied, failure := r.takeDecodedBody()
	if failure != nil {
		return nil, failure
	}
	managers, err := r.res.fieldManagers()
	if err != nil {
		return nil, asStatusError(err)
	}
	merged, err := managers[r.Subresource].Apply(current, applied, r.managerName(), r.boolParam("force"))
	if err != nil {
		return nil, r.applyError(err, applied)
	}
	o, err := decodeJSON(encode(asObject(merged).Object))
	if err != nil {
		return nil, asStatusError(err)
	}
	s.correctManagerTime(o, current, r, metav1.ManagedFieldsOperationApply)
	if r.res.isCustom() && r.Subresource == "" {
		r.hiddenState = emptyMetadataFields(o)
	}
	return o, nil
}

// emptyMetadataFields returns the names of the empty lists and maps in o's metadata. After an
// apply the real server stores them, and drops them each time it reads.
func emptyMetadataFields(o *object) string {
	var names string
	for _, key := range []string{"annotations", "finalizers", "labels", "ownerReferences"} {
		if v, ok := metadata(o)[key]; ok && (v == nil || equalJSON(v, []any{}) || equalJSON(v, map[string]any{})) {
			names += key + " "
		}
	}
	return names
}

// undeclaredFieldMessage is part of the field manager's error for a field that the schema
// lacks.
const undeclaredFieldMessage = "field not declared in schema"

// applyError converts a field manager's error to the server's response. The library's wording
// depends on the order in which it walks maps, so this makes it the same in every run.
func (r *Request) applyError(err error, applied *object) *apierrors.StatusError {
	failure := asStatusError(err)
	status := &failure.ErrStatus
	switch {
	case status.Details != nil:
		slices.SortFunc(status.Details.Causes, func(a, b metav1.StatusCause) int {
			return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Message, b.Message))
		})
	case strings.Contains(status.Message, undeclaredFieldMessage):
		// The library names only the first such field that it meets, so list them all instead.
		unknown, _ := r.res.rules.normalise(applied.DeepCopy(), nil /* old */, true /* applied */)
		slices.Sort(unknown)
		status.Message = fmt.Sprintf("cannot apply: %s: %s", cmp.Or(strings.Join(unknown, ", "), "in another owner's version"), undeclaredFieldMessage)
	default:
		lines := strings.Split(status.Message, "\n")
		slices.Sort(lines[1:])
		status.Message = strings.Join(lines, "\n")
	}
	return failure
}
