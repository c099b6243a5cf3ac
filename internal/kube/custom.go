package kube

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"
)

// customRules are the rules that one version of a CRD lays down.
type customRules struct {
	res           *resource
	schema, merge *structural.Structural
	whole, status validation.SchemaValidator
	cel           *cel.Validator // nil without x-kubernetes-validations
	validStatuses memo[bool]
}

func newCustomRules(res *resource, v *apiextensionsv1.CustomResourceValidation) (*customRules, error) {
	if v == nil || v.OpenAPIV3Schema == nil {
		return nil, errors.New("schema.openAPIV3Schema is required")
	}
	props := &apiextensions.JSONSchemaProps{}
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(v.OpenAPIV3Schema, props, nil); err != nil {
		return nil, err
	}
	s, err := structural.NewStructural(props)
	if err != nil {
		return nil, err
	}
	if errs := structural.ValidateStructural(field.NewPath("openAPIV3Schema"), s); len(errs) > 0 {
		return nil, fmt.Errorf("the schema is not structural: %w", errs.ToAggregate())
	}
	c := &customRules{res: res, schema: s.DeepCopy(), merge: mergeSchema(s)}
	if err := defaulting.PruneDefaults(c.schema); err != nil {
		return nil, err
	}
	if c.whole, _, err = validation.NewSchemaValidator(props); err != nil {
		return nil, err
	}
	if status, ok := props.Properties[keyStatus]; ok {
		if c.status, _, err = validation.NewSchemaValidator(&status); err != nil {
			return nil, err
		}
	}
	c.cel = cel.NewValidator(c.schema, true, celconfig.PerCallLimit)
	return c, nil
}

func (c *customRules) empty() *object {
	o := &object{}
	o.SetGroupVersionKind(c.res.gvk)
	return o
}

func (c *customRules) normalise(o, old *object, applied bool) ([]string, error) {
	unknown, err := normaliseMetadata(o, old)
	if err != nil {
		return nil, err
	}
	// What is stored in this version is already normal.
	if old != nil && c.res == c.res.storage && equalExcept(o.Object, old.Object, keyMetadata) {
		return unknown, nil
	}
	unknown = append(unknown, pruning.PruneWithOptions(o.Object, c.schema, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})...)
	// The real server leaves the nulls of an apply for validation to refuse.
	if !applied {
		defaulting.PruneNonNullableNullsWithoutDefaults(o.Object, c.schema)
	}
	if err := objectmeta.Coerce(nil, o.Object, c.schema, false, false); err != nil {
		return nil, err
	}
	defaulting.Default(o.Object, c.schema)
	return unknown, nil
}

// normaliseMetadata passes o's metadata through ObjectMeta. That is slow, so it
// leaves out whatever is as it was in old.
func normaliseMetadata(o, old *object) ([]string, error) {
	if old != nil && equal(o.Object[keyMetadata], old.Object[keyMetadata]) {
		return nil, nil
	}
	if old != nil && equalExcept(metadata(o), metadata(old), "annotations", "finalizers") && plainAnnotationsAndFinalizers(o) {
		return nil, nil
	}
	if owners := metadata(o)[keyManagedFields]; old != nil && owners != nil && equal(owners, metadata(old)[keyManagedFields]) {
		delete(metadata(o), keyManagedFields)
		defer func() { metadata(o)[keyManagedFields] = owners }()
	}
	m, found, unknown, err := objectmeta.GetObjectMetaWithOptions(o.Object, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err != nil || !found {
		return nil, err
	}
	return unknown, objectmeta.SetObjectMeta(o.Object, m)
}

// plainAnnotationsAndFinalizers reports whether both are absent or hold text and nothing else.
func plainAnnotationsAndFinalizers(o *object) bool {
	annotations, hasAnnotations, errAnnotations := unstructured.NestedStringMap(o.Object, keyMetadata, "annotations")
	finalizers, hasFinalizers, errFinalizers := unstructured.NestedStringSlice(o.Object, keyMetadata, "finalizers")
	return errAnnotations == nil && errFinalizers == nil && hasAnnotations == (len(annotations) > 0) && hasFinalizers == (len(finalizers) > 0)
}

func (c *customRules) convert(o *object) *object {
	o = o.DeepCopy()
	o.SetGroupVersionKind(c.res.gvk)
	pruning.Prune(o.Object, c.schema, true)
	if c.res == c.res.storage {
		// The real server applies these defaults each time it reads from etcd.
		defaulting.Default(o.Object, c.schema)
	}
	return o
}

func (c *customRules) prepare(o, old *object, subresource string) {
	switch {
	case old == nil:
		delete(o.Object, c.res.subresources[""])
		o.SetGeneration(1)
	case subresource == subStatus:
		kept := editable(old)
		copyField(kept.Object, o.Object, keyStatus)
		copyField(metadata(kept), metadata(o), keyManagedFields)
		o.Object = kept.Object
	default:
		copyField(o.Object, old.Object, c.res.subresources[""])
		if !equalExcept(o.Object, old.Object, keyMetadata) {
			o.SetGeneration(old.GetGeneration() + 1)
		}
	}
	// A status that was dropped above gets its default back at the real server's next read.
	if status := c.schema.Properties[keyStatus]; o.Object[keyStatus] == nil && status.Default.Object != nil {
		o.Object[keyStatus] = runtime.DeepCopyJSONValue(status.Default.Object)
		defaulting.Default(o.Object[keyStatus], &status)
	}
}

func (c *customRules) validate(o, old *object, subresource string) field.ErrorList {
	errs := validateMetadata(c.res, o, old, apivalidation.NameIsDNSSubdomain)
	if old == nil {
		errs = append(errs, validation.ValidateCustomResource(nil, o.Object, c.whole)...)
		errs = append(errs, validateEmbedded(o, c.schema)...)
		errs = append(errs, listtype.ValidateListSetsAndMaps(nil, c.schema, o.Object)...)
		return c.applyCEL(errs, o, nil)
	}
	// Ratcheting forgives values that were already there, as the real server does.
	pair := common.NewCorrelatedObject(o.Object, old.Object, &model.Structural{Structural: c.schema})
	// A schema can constrain no metadata but the names.
	if !equalExcept(o.Object, old.Object, keyMetadata) || o.GetGenerateName() != old.GetGenerateName() {
		errs = append(errs, c.validateChange(o, old, subresource, pair)...)
	}
	return c.applyCEL(errs, o, old.Object, cel.WithRatcheting(pair))
}

func (c *customRules) validateChange(o, old *object, subresource string, pair *common.CorrelatedObject) field.ErrorList {
	if subresource != "" && c.statusIsValid(o) {
		return nil
	}
	errs := listtype.ValidateListSetsAndMaps(nil, c.schema, o.Object)
	if subresource == "" {
		errs = append(errs, validation.ValidateCustomResourceUpdate(nil, o.Object, old.Object, c.whole, validation.WithRatcheting(pair))...)
		return append(errs, validateEmbedded(o, c.schema)...)
	}
	if status, ok := o.Object[keyStatus]; ok {
		errs = append(errs, validation.ValidateCustomResourceUpdate(field.NewPath(keyStatus), status, old.Object[keyStatus], c.status, validation.WithRatcheting(pair.Key(keyStatus)))...)
	}
	return errs
}

// statusIsValid reports whether o's status needs no ratcheting to pass. Controllers
// write the same few statuses in every iteration, so the answer is remembered.
func (c *customRules) statusIsValid(o *object) bool {
	status := o.Object[keyStatus]
	key := encode(status)
	valid, known := c.validStatuses.find(key)
	if !known {
		valid = len(validation.ValidateCustomResource(nil, status, c.status)) == 0 &&
			len(listtype.ValidateListSetsAndMaps(nil, c.schema, map[string]any{keyStatus: status})) == 0
		c.validStatuses.remember(key, valid)
	}
	return valid
}

func (c *customRules) applyCEL(errs field.ErrorList, o *object, old any, options ...cel.Option) field.ErrorList {
	if c.cel == nil {
		return errs
	}
	// Rules are written for objects of the right shape and size.
	misshapen := []field.ErrorType{field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTooLong, field.ErrorTypeTooMany, field.ErrorTypeTypeInvalid}
	if slices.ContainsFunc(errs, func(e *field.Error) bool { return slices.Contains(misshapen, e.Type) }) {
		return append(errs, field.Invalid(nil, nil, "validation rules were skipped until the other errors are corrected"))
	}
	broken, _ := c.cel.Validate(context.Background(), nil, c.schema, o.Object, old, celconfig.RuntimeCELCostBudget, options...)
	return append(errs, broken...)
}

// validateEmbedded checks x-kubernetes-embedded-resource fields. Users' modules
// choose the library's version, and later ones added a context parameter.
func validateEmbedded(o *object, s *structural.Structural) field.ErrorList {
	switch validate := any(objectmeta.Validate).(type) {
	case func(*field.Path, any, *structural.Structural, bool) field.ErrorList:
		return validate(nil, o.Object, s, false)
	case func(context.Context, *field.Path, any, *structural.Structural, bool) field.ErrorList:
		return validate(context.Background(), nil, o.Object, s, false)
	default:
		panic(fmt.Sprintf("fakekube: this version of apiextensions-apiserver is not supported: objectmeta.Validate is a %T", validate))
	}
}
