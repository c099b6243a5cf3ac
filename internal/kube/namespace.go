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
	res := builtin(corev1.SchemeGroupVersion.WithKind("Namespace"), false, typedRules[corev1.Namespace]{
		validName: apivalidation.ValidateNamespaceName,
		defaults:  defaultNamespace,
		own:       prepareNamespace,
		check:     checkNamespace,
	})
	res.subresources = map[string]string{"": keyStatus, subStatus: keySpec, subFinalize: keyStatus}
	res.selectBy("status.phase")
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

func namespaceFinalizers(ns *object) []string {
	finalizers, _, _ := unstructured.NestedStringSlice(ns.Object, keySpec, "finalizers")
	return finalizers
}

// admitToNamespace refuses a new object whose namespace is missing or on its way out.
func (s *Server) admitToNamespace(res *resource, o *object) *apierrors.StatusError {
	if !res.namespaced {
		return nil
	}
	ns := s.find(s.types.namespaces, name{name: o.GetNamespace()})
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

func protectSystemNamespace(e *entry) *apierrors.StatusError {
	if slices.Contains([]string{metav1.NamespaceDefault, metav1.NamespaceSystem, metav1.NamespacePublic}, e.name.name) {
		return apierrors.NewForbidden(e.res.groupResource(), e.name.name, errors.New("this namespace may not be deleted"))
	}
	return nil
}

func (r *resource) isNamespace() bool { return r.gvk.Group == "" && r.gvk.Kind == "Namespace" }

// namespaceChore empties a terminating namespace, and then lets it go.
func (s *Server) namespaceChore(e *entry) func() {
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
			if empty = false; !isDeleting(member.object) {
				undeleted.add(member.id)
			}
		}
	}
	switch {
	case empty:
		return func() { s.edit(e, releaseNamespace) }
	case len(undeleted) == 0:
		return nil
	}
	return func() {
		for _, i := range undeleted.sorted() {
			s.discard(s.find(i.res, i.name), propagate(metav1.DeletePropagationBackground))
		}
	}
}

func releaseNamespace(o *object) {
	ns := typed[corev1.Namespace](o)
	ns.Spec.Finalizers = slices.DeleteFunc(ns.Spec.Finalizers, func(f corev1.FinalizerName) bool { return f == corev1.FinalizerKubernetes })
	o.Object = untyped(ns).Object
}
