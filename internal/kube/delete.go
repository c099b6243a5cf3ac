package kube

import (
	"net/http"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
)

// serveDelete serves the DELETE of one object. It responds with the object if finalizers keep
// it in place, and for most kinds with a Status if it is gone.
func (s *Server) serveDelete(r *Request) (*Response, *apierrors.StatusError) {
	options, err := r.deleteOptions()
	if err != nil {
		return nil, err
	}
	e, err := s.findTarget(r)
	if err != nil {
		return nil, err
	}
	remaining, err := s.deleteEntry(e, withDefaultPropagation(e, options))
	orphan := options.OrphanDependents //nolint:staticcheck // Deprecated, but still served.
	switch {
	case err != nil:
		return nil, err
	case remaining != nil && orphan != nil && !*orphan:
		// The real server answers 202 only if orphanDependents is explicitly false.
		return r.respond(http.StatusAccepted, remaining), nil
	case remaining != nil:
		return r.respond(http.StatusOK, remaining), nil
	case r.res.returnsDeleted && len(options.DryRun) > 0:
		return r.respond(http.StatusOK, e), nil
	case r.res.returnsDeleted:
		return r.respond(http.StatusOK, newEntry(e.res, shallowCopy(e.object), s.revision)), nil
	}
	// The real server gives the resource's plural as the Kind in these details.
	return &Response{Code: http.StatusOK, body: encode(metav1.Status{
		TypeMeta: v1TypeMeta("Status"),
		Status:   metav1.StatusSuccess,
		Details:  &metav1.StatusDetails{Group: r.Group, Kind: r.res.names.Plural, Name: r.Name, UID: e.object.GetUID()},
	})}, nil
}

// serveDeleteCollection deletes the objects that a list would return, and responds with that
// list.
func (s *Server) serveDeleteCollection(r *Request) (*Response, *apierrors.StatusError) {
	options, err := r.deleteOptions()
	if err != nil {
		return nil, err
	}
	p, err := s.listPage(r)
	if err != nil {
		return nil, err
	}
	for _, listed := range p.entries {
		// The list may be of an earlier revision, so each object is looked up again.
		e := s.find(listed.res, listed.name)
		if e == nil {
			continue
		}
		if _, err := s.deleteEntry(e, withDefaultPropagation(e, options)); err != nil {
			return nil, err
		}
	}
	return r.respondWithPage(p), nil
}

// deleteOptions decodes and validates the options in the body, or in the query if there is no
// body.
func (r *Request) deleteOptions() (*metav1.DeleteOptions, *apierrors.StatusError) {
	options := &metav1.DeleteOptions{}
	var err error
	switch {
	case len(r.body) == 0:
		err = metav1.Convert_url_Values_To_v1_DeleteOptions(&r.query, options, nil)
	case r.mediaType == runtime.ContentTypeProtobuf:
		_, _, err = protobufCodec.Decode(r.body, nil, options)
	default:
		err = json.Unmarshal(r.body, options)
	}
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	return options, invalidOptions("DeleteOptions", metavalidation.ValidateDeleteOptions(options))
}

func withPropagation(policy metav1.DeletionPropagation) *metav1.DeleteOptions {
	return &metav1.DeleteOptions{PropagationPolicy: &policy}
}

// withDefaultPropagation returns a client's options for deleting e. If e's kind orphans by default, and neither
// the options nor e's finalizers choose a policy, it returns a copy that asks for that.
func withDefaultPropagation(e *entry, options *metav1.DeleteOptions) *metav1.DeleteOptions {
	chosen := options.PropagationPolicy != nil || options.OrphanDependents != nil //nolint:staticcheck // Deprecated, but still served.
	if !e.res.orphansByDefault || chosen || slices.ContainsFunc(e.object.GetFinalizers(), isCollectorFinalizer) {
		return options
	}
	orphaning := *options
	orphaning.PropagationPolicy = new(metav1.DeletePropagationOrphan)
	return &orphaning
}

// deleteEntry removes an object, or marks it as being deleted if finalizers keep it in place.
// It returns the object in the second case, and nil if it is gone.
func (s *Server) deleteEntry(e *entry, options *metav1.DeleteOptions) (*entry, *apierrors.StatusError) {
	if err := checkDeletable(e, options.Preconditions); err != nil {
		return nil, err
	}
	o := shallowCopy(e.object)
	// As on the real server, deleting a terminating Namespace again leaves its finalizers alone.
	terminatingNamespace := e.res.isNamespace() && isDeleting(o)
	if !terminatingNamespace {
		setFinalizers(o, finalizersFor(o.GetFinalizers(), options))
	}
	dryRun := len(options.DryRun) > 0
	if !hasFinalizers(e.res, o) {
		if !dryRun {
			s.remove(e)
		}
		return nil, nil
	}
	if !isDeleting(o) {
		s.markDeleting(e.res, o)
	}
	switch {
	case e.hiddenState == "" && equalJSON(o.Object, e.object.Object):
		// Nothing would change, not even the parts of the stored record that clients cannot read.
		return e, nil
	case dryRun:
		return newEntry(e.res, o, notStored), nil
	default:
		return s.store(e.res, e, o), nil
	}
}

// checkDeletable refuses a delete whose preconditions, which may be nil, do not hold, and the
// delete of a protected namespace.
func checkDeletable(e *entry, p *metav1.Preconditions) *apierrors.StatusError {
	switch {
	case p != nil && p.UID != nil && *p.UID != e.object.GetUID():
		return preconditionFailed(e.res, e.name.name, "UID", string(*p.UID), string(e.object.GetUID()))
	case p != nil && p.ResourceVersion != nil && *p.ResourceVersion != e.object.GetResourceVersion():
		return preconditionFailed(e.res, e.name.name, "ResourceVersion", *p.ResourceVersion, e.object.GetResourceVersion())
	case e.res.isNamespace():
		return protectSystemNamespace(e)
	default:
		return nil
	}
}

// markDeleting sets the deletion timestamp, and the other fields that change with it.
func (s *Server) markDeleting(res *resource, o *object) {
	o.SetDeletionTimestamp(new(metav1.NewTime(s.config.Now())))
	if res.isNamespace() {
		ns := toTyped[corev1.Namespace](o)
		ns.Status.Phase = corev1.NamespaceTerminating
		o.Object = toObject(ns).Object
		return
	}
	o.SetDeletionGracePeriodSeconds(new(int64(0)))
	if generation := o.GetGeneration(); generation > 0 {
		o.SetGeneration(generation + 1)
	}
}

// finalizersFor returns finalizers with the garbage collector's finalizer for the propagation
// policy that options request, and without the one for any other policy. If no policy is
// requested it changes nothing. It may modify the slice.
func finalizersFor(finalizers []string, options *metav1.DeleteOptions) []string {
	var want string
	policy := options.PropagationPolicy
	orphan := options.OrphanDependents //nolint:staticcheck // Deprecated, but still served.
	switch {
	case policy == nil && orphan == nil:
		return finalizers
	case isTrue(orphan), policy != nil && *policy == metav1.DeletePropagationOrphan:
		want = metav1.FinalizerOrphanDependents
	case policy != nil && *policy == metav1.DeletePropagationForeground:
		want = metav1.FinalizerDeleteDependents
	}
	finalizers = slices.DeleteFunc(finalizers, func(f string) bool { return f != want && isCollectorFinalizer(f) })
	if want != "" && !slices.Contains(finalizers, want) {
		finalizers = append(finalizers, want)
	}
	return finalizers
}

// isCollectorFinalizer reports whether f is one of the garbage collector's two finalizers.
func isCollectorFinalizer(f string) bool {
	return f == metav1.FinalizerOrphanDependents || f == metav1.FinalizerDeleteDependents
}

// setFinalizers sets o's finalizers, and removes the field if there are none.
func setFinalizers(o *object, finalizers []string) {
	if len(finalizers) == 0 {
		finalizers = nil
	}
	o.SetFinalizers(finalizers)
}

// hasFinalizers reports whether finalizers keep o from being removed. A Namespace also has
// finalizers in its spec.
func hasFinalizers(res *resource, o *object) bool {
	return len(o.GetFinalizers()) > 0 || res.isNamespace() && len(namespaceFinalizers(o)) > 0
}
