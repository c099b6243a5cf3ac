package kube

import (
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kjson "sigs.k8s.io/json"
)

var accessReviewKind = authorizationv1.SchemeGroupVersion.WithKind("SelfSubjectAccessReview")

func builtinResources() []*resource {
	return append(eventResources(),
		namespaceResource(),
		secretResource(),
		configMapResource(),
		leaseResource(),
		builtin(accessReviewKind, false, typedRules[authorizationv1.SelfSubjectAccessReview]{}),
		builtin(apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition"), false, typedRules[apiextensionsv1.CustomResourceDefinition]{}),
	)
}

func newResource(gvk schema.GroupVersionKind, namespaced bool) *resource {
	plural, _ := meta.UnsafeGuessKindToResource(gvk)
	res := &resource{
		gvk:          gvk,
		namespaced:   namespaced,
		subresources: map[string]string{"": ""},
		names: apiextensionsv1.CustomResourceDefinitionNames{
			Kind: gvk.Kind, ListKind: gvk.Kind + "List", Plural: plural.Resource, Singular: strings.ToLower(gvk.Kind),
		},
	}
	res.storage = res
	return res
}

func builtin[T any](gvk schema.GroupVersionKind, namespaced bool, r typedRules[T]) *resource {
	res := newResource(gvk, namespaced)
	r.res = res
	res.rules = &r
	res.unconditionalUpdate = true
	res.ownership = fieldManagers(res, []*resource{res}, builtinTypeConverter)
	return res
}

// typedRules are the rules of a built-in kind whose Go type is T. Every hook is optional.
type typedRules[T any] struct {
	res       *resource
	validName apivalidation.ValidateNameFunc
	defaults  func(*T)
	own       func(o, old *T, subresource string)
	check     func(o, old *T) field.ErrorList
	// renames maps the top-level fields of the kind's other version to this one's.
	renames map[string]string
}

func (r *typedRules[T]) empty() *object {
	o := untyped(new(T))
	o.SetGroupVersionKind(r.res.gvk)
	return o
}

func (r *typedRules[T]) normalise(o, _ *object, _ bool) ([]string, error) {
	v := new(T)
	strict, err := kjson.UnmarshalStrict(encode(o.Object), v, kjson.DisallowUnknownFields)
	if err != nil {
		return nil, err
	}
	var unknown []string
	for _, e := range strict {
		if f, ok := e.(kjson.FieldError); ok { //nolint:errorlint // These are never wrapped.
			unknown = append(unknown, f.FieldPath())
		}
	}
	if r.defaults != nil {
		r.defaults(v)
	}
	o.Object = untyped(v).Object
	return unknown, nil
}

func (r *typedRules[T]) convert(o *object) *object {
	renamed := &object{Object: make(map[string]any, len(o.Object))}
	for k, v := range o.Object {
		if to, ok := r.renames[k]; ok {
			k = to
		}
		renamed.Object[k] = v
	}
	renamed.SetGroupVersionKind(r.res.gvk)
	return untyped(typed[T](renamed))
}

func (r *typedRules[T]) prepare(o, old *object, subresource string) {
	if r.own != nil {
		v := typed[T](o)
		r.own(v, typed[T](old), subresource)
		o.Object = untyped(v).Object
	}
}

func (r *typedRules[T]) validate(o, old *object, _ string) field.ErrorList {
	validName := r.validName
	if validName == nil {
		validName = apivalidation.NameIsDNSSubdomain
	}
	errs := validateMetadata(r.res, o, old, validName)
	for i, f := range o.GetFinalizers() {
		if !strings.Contains(f, "/") && f != string(corev1.FinalizerKubernetes) && !isCollectorFinalizer(f) {
			errs = append(errs, field.Invalid(field.NewPath(keyMetadata, "finalizers").Index(i), f, "needs a domain, as in example.com/name"))
		}
	}
	if r.check != nil {
		errs = append(errs, r.check(typed[T](o), typed[T](old))...)
	}
	return errs
}

func leaseResource() *resource {
	res := builtin(coordinationv1.SchemeGroupVersion.WithKind("Lease"), true, typedRules[coordinationv1.Lease]{check: checkLease})
	res.createOnUpdate, res.unconditionalUpdate = true, false
	return res
}

func checkLease(l, _ *coordinationv1.Lease) field.ErrorList {
	var errs field.ErrorList
	if d := l.Spec.LeaseDurationSeconds; d != nil && *d <= 0 {
		errs = append(errs, field.Invalid(field.NewPath(keySpec, "leaseDurationSeconds"), *d, "must be positive"))
	}
	if n := l.Spec.LeaseTransitions; n != nil && *n < 0 {
		errs = append(errs, field.Invalid(field.NewPath(keySpec, "leaseTransitions"), *n, "must not be negative"))
	}
	return errs
}
