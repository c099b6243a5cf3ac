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

func (s *Server) delete(r *Request) (*Response, *apierrors.StatusError) {
	options, err := r.deleteOptions()
	if err != nil {
		return nil, err
	}
	e, err := s.existing(r)
	if err != nil {
		return nil, err
	}
	lingering, err := s.deleteEntry(e, options)
	switch orphan := options.OrphanDependents; { //nolint:staticcheck // Deprecated, but still served.
	case err != nil:
		return nil, err
	case lingering != nil && orphan != nil && !*orphan:
		return r.respond(http.StatusAccepted, lingering), nil
	case lingering != nil:
		return r.respond(http.StatusOK, lingering), nil
	}
	return &Response{Code: http.StatusOK, body: encode(metav1.Status{
		TypeMeta: metaType("Status"),
		Status:   metav1.StatusSuccess,
		Details:  &metav1.StatusDetails{Group: r.Group, Kind: r.res.names.Plural, Name: r.Name, UID: e.object.GetUID()},
	})}, nil
}

func (s *Server) deleteCollection(r *Request) (*Response, *apierrors.StatusError) {
	options, err := r.deleteOptions()
	if err != nil {
		return nil, err
	}
	p, err := s.page(r)
	if err != nil {
		return nil, err
	}
	for _, e := range p.entries {
		if e = s.find(e.res, e.name); e == nil {
			continue
		}
		if _, err := s.deleteEntry(e, options); err != nil {
			return nil, err
		}
	}
	return r.respondWithPage(p), nil
}

func (r *Request) deleteOptions() (*metav1.DeleteOptions, *apierrors.StatusError) {
	options := &metav1.DeleteOptions{}
	var err error
	switch {
	case len(r.body) == 0:
		err = metav1.Convert_url_Values_To_v1_DeleteOptions(&r.query, options, nil)
	case r.media == runtime.ContentTypeProtobuf:
		_, _, err = protobufCodec.Decode(r.body, nil, options)
	default:
		err = json.Unmarshal(r.body, options)
	}
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	return options, invalidOptions("DeleteOptions", metavalidation.ValidateDeleteOptions(options))
}

func propagate(policy metav1.DeletionPropagation) *metav1.DeleteOptions {
	return &metav1.DeleteOptions{PropagationPolicy: &policy}
}

// deleteEntry returns the object if finalizers keep it, and nil if it is gone.
func (s *Server) deleteEntry(e *entry, options *metav1.DeleteOptions) (*entry, *apierrors.StatusError) {
	if err := checkDeletable(e, options.Preconditions); err != nil {
		return nil, err
	}
	o := editable(e.object)
	if !e.res.isNamespace() || !isDeleting(o) {
		setFinalizers(o, finalizersFor(o.GetFinalizers(), options))
	}
	dryRun := len(options.DryRun) > 0
	if !isHeld(e.res, o) {
		if !dryRun {
			s.remove(e)
		}
		return nil, nil
	}
	if !isDeleting(o) {
		s.markDeleting(e.res, o)
	}
	switch {
	case e.residue == "" && equal(o.Object, e.object.Object):
		return e, nil
	case dryRun:
		return newEntry(e.res, o, 0), nil
	default:
		return s.store(e.res, e, o), nil
	}
}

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

func (s *Server) markDeleting(res *resource, o *object) {
	o.SetDeletionTimestamp(new(metav1.NewTime(s.config.Now())))
	if res.isNamespace() {
		ns := typed[corev1.Namespace](o)
		ns.Status.Phase = corev1.NamespaceTerminating
		o.Object = untyped(ns).Object
		return
	}
	o.SetDeletionGracePeriodSeconds(new(int64(0)))
	if generation := o.GetGeneration(); generation > 0 {
		o.SetGeneration(generation + 1)
	}
}

// finalizersFor swaps in the garbage collector's finalizer for the requested
// propagation. If none is requested, one that is already there stands.
func finalizersFor(finalizers []string, options *metav1.DeleteOptions) []string {
	var want string
	switch policy, orphan := options.PropagationPolicy, options.OrphanDependents; { //nolint:staticcheck // Deprecated, but still served.
	case policy == nil && orphan == nil:
		return finalizers
	case isSet(orphan), policy != nil && *policy == metav1.DeletePropagationOrphan:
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

func isCollectorFinalizer(f string) bool {
	return f == metav1.FinalizerOrphanDependents || f == metav1.FinalizerDeleteDependents
}

func setFinalizers(o *object, finalizers []string) {
	if len(finalizers) == 0 {
		finalizers = nil
	}
	o.SetFinalizers(finalizers)
}

// isHeld reports whether finalizers keep o from being removed.
func isHeld(res *resource, o *object) bool {
	return len(o.GetFinalizers()) > 0 || res.isNamespace() && len(namespaceFinalizers(o)) > 0
}
