package kube

import (
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kjson "sigs.k8s.io/json"
)

var accessReviewKind = authorizationv1.SchemeGroupVersion.WithKind("SelfSubjectAccessReview")

// builtinResources returns the built-in kinds that are modelled in full, with their defaults and validation.
func builtinResources() []*resource {
	return append(eventResources(),
		namespaceResource(),
		secretResource(),
		configMapResource(),
		leaseResource(),
		newBuiltinResource(accessReviewKind, clusterScope, builtinRules[authorizationv1.SelfSubjectAccessReview]{}),
		newBuiltinResource(apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition"), clusterScope, builtinRules[apiextensionsv1.CustomResourceDefinition]{}),
	)
}

// newResource returns a resource with the conventional names for its kind, no subresources and
// no rules.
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

// The values of a parameter that says whether a kind is namespaced.
const (
	namespaceScope = true
	clusterScope   = false
)

// newBuiltinResource returns the resource of a built-in kind whose Go type is T.
func newBuiltinResource[T any](gvk schema.GroupVersionKind, namespaced bool, r builtinRules[T]) *resource {
	res := newResource(gvk, namespaced)
	r.res = res
	res.rules = &r
	res.unconditionalUpdate = true
	res.fieldManagers = lazyFieldManagers(res, []*resource{res}, builtinTypeConverter)
	return res
}

// builtinRules implements kindRules for a built-in kind whose Go type is T. Every hook is
// optional. In the hooks, old is nil on create.
type builtinRules[T any] struct {
	res *resource
	// validName checks an object's name. By default it must be a DNS subdomain.
	validName apivalidation.ValidateNameFunc
	// setDefaults fills in the fields that a client left out.
	setDefaults func(*T)
	// setServerFields sets the fields that the server controls.
	setServerFields func(o, old *T, subresource string)
	// check validates everything but the metadata.
	check func(o, old *T) field.ErrorList
	// renames maps the top-level fields of the kind's other version to this one's.
	renames map[string]string
}

func (r *builtinRules[T]) empty() *object {
	o := toObject(new(T))
	o.SetGroupVersionKind(r.res.gvk)
	return o
}

// normalise passes o through the type T, which drops unknown fields, and applies the defaults.
func (r *builtinRules[T]) normalise(o, _ *object, _ bool) ([]string, error) {
	v := new(T)
	unknown, err := decodeInto(v, o)
	if err != nil {
		return nil, err
	}
	if r.setDefaults != nil {
		r.setDefaults(v)
	}
	o.Object = toObject(v).Object
	return unknown, nil
}

// decodeInto fills v, which points to an API type, from o. It returns the paths of the fields that v lacks.
func decodeInto(v any, o *object) ([]string, error) {
	strictErrs, err := kjson.UnmarshalStrict(encode(o.Object), v, kjson.DisallowUnknownFields)
	if err != nil {
		return nil, err
	}
	var unknown []string
	for _, e := range strictErrs {
		if f, ok := e.(kjson.FieldError); ok { //nolint:errorlint // These are never wrapped.
			unknown = append(unknown, f.FieldPath())
		}
	}
	return unknown, nil
}

func (r *builtinRules[T]) convert(o *object) *object {
	renamed := &object{Object: make(map[string]any, len(o.Object))}
	for k, v := range o.Object {
		if to, ok := r.renames[k]; ok {
			k = to
		}
		renamed.Object[k] = v
	}
	renamed.SetGroupVersionKind(r.res.gvk)
	return toObject(toTyped[T](renamed))
}

func (r *builtinRules[T]) prepare(o, old *object, subresource string) {
	if r.setServerFields != nil {
		v := toTyped[T](o)
		r.setServerFields(v, toTyped[T](old), subresource)
		o.Object = toObject(v).Object
	}
}

func (r *builtinRules[T]) validate(o, old *object, _ string) field.ErrorList {
	errs := validateBuiltinMetadata(r.res, o, old, r.validName)
	if r.check != nil {
		errs = append(errs, r.check(toTyped[T](o), toTyped[T](old))...)
	}
	return errs
}

// validateBuiltinMetadata is validateMetadata with the stricter rule that built-in kinds have for finalizers.
// If validName is nil, the name must be a DNS subdomain.
func validateBuiltinMetadata(res *resource, o, old *object, validName apivalidation.ValidateNameFunc) field.ErrorList {
	if validName == nil {
		validName = apivalidation.NameIsDNSSubdomain
	}
	errs := validateMetadata(res, o, old, validName)
	for i, f := range o.GetFinalizers() {
		if !strings.Contains(f, "/") && f != string(corev1.FinalizerKubernetes) && !isCollectorFinalizer(f) {
			errs = append(errs, field.Invalid(field.NewPath(keyMetadata, "finalizers").Index(i), f, "needs a domain, as in example.com/name"))
		}
	}
	return errs
}
