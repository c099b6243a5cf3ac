package kube

import (
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func namespaceResource() *resource {
	res := newBuiltinResource(corev1.SchemeGroupVersion.WithKind("Namespace"), clusterScope, builtinRules[corev1.Namespace]{
		validName:       apivalidation.ValidateNamespaceName,
		setDefaults:     defaultNamespace,
		setServerFields: prepareNamespace,
		check:           checkNamespace,
	})
	res.subresources = map[string]string{"": keyStatus, subStatus: keySpec, subFinalize: keyStatus}
	res.allowFieldSelectors("status.phase")
	return res
}

func defaultNamespace(ns *corev1.Namespace) {
	if ns.Name != "" {
		metav1.SetMetaDataLabel(&ns.ObjectMeta, corev1.LabelMetadataName, ns.Name)
	}
	if ns.Status.Phase == "" {
		ns.Status.Phase = corev1.NamespaceActive
	}
}

// prepareNamespace gives a new Namespace (old is nil) its initial status and finalizer. In an
// update it lets only the finalize subresource change the spec, and only the status
// subresource change the status.
func prepareNamespace(ns, old *corev1.Namespace, subresource string) {
	if old == nil {
		ns.Status = corev1.NamespaceStatus{}
		defaultNamespace(ns) // A generated name was not known the first time.
		if !slices.Contains(ns.Spec.Finalizers, corev1.FinalizerKubernetes) {
			ns.Spec.Finalizers = append(ns.Spec.Finalizers, corev1.FinalizerKubernetes)
		}
		return
	}
	if subresource != subFinalize {
		ns.Spec = old.Spec
	}
	if subresource != subStatus {
		ns.Status = old.Status
	}
}

// checkNamespace requires the phase to be Terminating exactly when the Namespace is being
// deleted.
func checkNamespace(ns, _ *corev1.Namespace) field.ErrorList {
	want := corev1.NamespaceActive
	if ns.DeletionTimestamp != nil {
		want = corev1.NamespaceTerminating
	}
	if ns.Status.Phase != want {
		return field.ErrorList{field.Invalid(field.NewPath(keyStatus, "Phase"), ns.Status.Phase, "must be "+string(want))}
	}
	return nil
}

// namespaceFinalizers returns the finalizers in a Namespace's spec, which are separate from
// those in its metadata.
func namespaceFinalizers(ns *object) []string {
	finalizers, _, _ := unstructured.NestedStringSlice(ns.Object, keySpec, "finalizers")
	return finalizers
}

// admitToNamespace refuses a new object whose namespace is missing or is being deleted.
func (s *Server) admitToNamespace(res *resource, o *object) *apierrors.StatusError {
	if !res.namespaced {
		return nil
	}
	ns := s.find(s.types.namespaces, objectName{name: o.GetNamespace()})
	if ns == nil {
		return apierrors.NewNotFound(s.types.namespaces.groupResource(), o.GetNamespace())
	}
	if !isDeleting(ns.object) {
		return nil
	}
	err := apierrors.NewForbidden(res.groupResource(), o.GetName(),
		fmt.Errorf("unable to create new content in namespace %s because it is being terminated", o.GetNamespace()))
	err.ErrStatus.Details.Causes = []metav1.StatusCause{{
		Type:    corev1.NamespaceTerminatingCause,
		Field:   "metadata.namespace",
		Message: fmt.Sprintf("namespace %s is being terminated", o.GetNamespace()),
	}}
	return err
}

// protectSystemNamespace returns an error if e is one of the namespaces that cannot be
// deleted.
func protectSystemNamespace(e *entry) *apierrors.StatusError {
	if slices.Contains([]string{metav1.NamespaceDefault, metav1.NamespaceSystem, metav1.NamespacePublic}, e.name.name) {
		return apierrors.NewForbidden(e.res.groupResource(), e.name.name, errors.New("this namespace may not be deleted"))
	}
	return nil
}

func (r *resource) isNamespace() bool { return r.gvk.Group == "" && r.gvk.Kind == "Namespace" }

// namespaceCleanup returns the namespace controller's next step for a namespace that is being
// deleted: to delete the objects in it or, once it is empty, to remove its finalizer. It
// returns nil if there is nothing to do but wait.
func (s *Server) namespaceCleanup(e *entry) func() {
	if !slices.Contains(namespaceFinalizers(e.object), string(corev1.FinalizerKubernetes)) {
		return nil
	}
	var undeleted idSet
	empty := true
	for _, t := range s.tables {
		for n, member := range t.entries {
			if n.namespace != e.name.name {
				continue
			}
			empty = false
			if !isDeleting(member.object) {
				undeleted.add(member.objectID)
			}
		}
	}
	switch {
	case empty:
		return func() { s.editAsController(e, removeNamespaceFinalizer) }
	case len(undeleted) == 0:
		return nil
	}
	return func() {
		for _, id := range undeleted.sorted() {
			s.mustDelete(s.find(id.res, id.name), withPropagation(metav1.DeletePropagationBackground))
		}
	}
}

// removeNamespaceFinalizer removes the namespace controller's finalizer from a Namespace's
// spec.
func removeNamespaceFinalizer(o *object) {
	ns := toTyped[corev1.Namespace](o)
	ns.Spec.Finalizers = slices.DeleteFunc(ns.Spec.Finalizers, func(f corev1.FinalizerName) bool { return f == corev1.FinalizerKubernetes })
	o.Object = toObject(ns).Object
}
