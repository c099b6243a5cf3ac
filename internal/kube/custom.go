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

// customRules implements kindRules for one version of a CRD, from its OpenAPI schema.
type customRules struct {
	res *resource
	// schema is the CRD's schema. mergeSchema also declares apiVersion, kind and metadata,
	// which field ownership needs.
	schema, mergeSchema *structural.Structural
	// objectValidator checks a whole object, and statusValidator only its status.
	objectValidator, statusValidator validation.SchemaValidator
	// cel checks the rules in x-kubernetes-validations, and is nil if there are none.
	cel *cel.Validator
	// validStatuses remembers whether a status, given as JSON, is valid.
	validStatuses sharedCache[bool]
}

// compile takes in the schema of one version of a CRD. Only empty may be called before it.
func (c *customRules) compile(v *apiextensionsv1.CustomResourceValidation) error {
	if v == nil || v.OpenAPIV3Schema == nil {
		return errors.New("schema.openAPIV3Schema is required")
	}
	props := &apiextensions.JSONSchemaProps{}
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(v.OpenAPIV3Schema, props, nil); err != nil {
		return err
	}
	s, err := structural.NewStructural(props)
	if err != nil {
		return err
	}
	if errs := structural.ValidateStructural(field.NewPath("openAPIV3Schema"), s); len(errs) > 0 {
		return fmt.Errorf("the schema is not structural: %w", errs.ToAggregate())
	}
	c.schema, c.mergeSchema = s.DeepCopy(), mergeSchema(s)
	if err := defaulting.PruneDefaults(c.schema); err != nil {
		return err
	}
	c.objectValidator, _, err = validation.NewSchemaValidator(props)
	if err != nil {
		return err
	}
	if status, ok := props.Properties[keyStatus]; ok {
		c.statusValidator, _, err = validation.NewSchemaValidator(&status)
		if err != nil {
			return err
		}
	}
	c.cel = cel.NewValidator(c.schema, true /* isResourceRoot */, celconfig.PerCallLimit)
	return nil
}

func (c *customRules) empty() *object {
	o := &object{}
	o.SetGroupVersionKind(c.res.gvk)
	return o
}

// normalise removes the fields that the schema does not declare, returns their paths, and
// applies the schema's defaults. applied says that o is the result of a server-side apply.
func (c *customRules) normalise(o, old *object, applied bool) ([]string, error) {
	unknown, err := normaliseMetadata(o, old)
	if err != nil {
		return nil, err
	}
	// What is stored in this version is already normalised, so an unchanged copy needs no work.
	if old != nil && c.res == c.res.storage && equalExcept(o.Object, old.Object, keyMetadata) {
		return unknown, nil
	}
	unknown = append(unknown, pruning.PruneWithOptions(o.Object, c.schema, true /* isResourceRoot */, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})...)
	// After an apply the real server keeps nulls, so that validation refuses them.
	if !applied {
		defaulting.PruneNonNullableNullsWithoutDefaults(o.Object, c.schema)
	}
	if err := objectmeta.Coerce(nil, o.Object, c.schema, false /* isResourceRoot */, false /* dropInvalidFields */); err != nil {
		return nil, err
	}
	defaulting.Default(o.Object, c.schema)
	return unknown, nil
}

// normaliseMetadata passes o's metadata through the type ObjectMeta, and returns the paths of
// the unknown fields that this drops. The conversion is slow, so it is skipped for whatever is
// the same as in old, which may be nil.
func normaliseMetadata(o, old *object) ([]string, error) {
	if old != nil && equalJSON(o.Object[keyMetadata], old.Object[keyMetadata]) {
		return nil, nil
	}
	if old != nil && equalExcept(metadata(o), metadata(old), "annotations", "finalizers") && annotationsAndFinalizersAreNormal(o) {
		return nil, nil
	}
	managed := metadata(o)[keyManagedFields]
	if old != nil && managed != nil && equalJSON(managed, metadata(old)[keyManagedFields]) {
		// Set the unchanged managedFields aside during the conversion.
		delete(metadata(o), keyManagedFields)
		defer func() { metadata(o)[keyManagedFields] = managed }()
	}
	m, found, unknown, err := objectmeta.GetObjectMetaWithOptions(o.Object, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err != nil || !found {
		return nil, err
	}
	err = objectmeta.SetObjectMeta(o.Object, m)
	return unknown, err
}

// annotationsAndFinalizersAreNormal reports whether normalising would leave both as they are:
// each is either absent, or is not empty and holds only strings.
func annotationsAndFinalizersAreNormal(o *object) bool {
	annotations, foundAnnotations, errAnnotations := unstructured.NestedStringMap(o.Object, keyMetadata, "annotations")
	finalizers, foundFinalizers, errFinalizers := unstructured.NestedStringSlice(o.Object, keyMetadata, "finalizers")
	emptyAnnotations := foundAnnotations && len(annotations) == 0
	emptyFinalizers := foundFinalizers && len(finalizers) == 0
	return errAnnotations == nil && errFinalizers == nil && !emptyAnnotations && !emptyFinalizers
}

func (c *customRules) convert(o *object) *object {
	o = o.DeepCopy()
	o.SetGroupVersionKind(c.res.gvk)
	pruning.Prune(o.Object, c.schema, true /* isResourceRoot */)
	if c.res == c.res.storage {
		// The real server applies these defaults each time it reads from etcd.
		defaulting.Default(o.Object, c.schema)
	}
	return o
}

// prepare sets o's generation, and enforces the status subresource if the CRD has one: a write
// to the status changes nothing else, and any other write leaves the status alone.
func (c *customRules) prepare(o, old *object, subresource string) {
	switch {
	case old == nil:
		delete(o.Object, c.res.protectedField(""))
		o.SetGeneration(1)
	case subresource == subStatus:
		kept := shallowCopy(old)
		copyField(kept.Object, o.Object, keyStatus)
		copyField(metadata(kept), metadata(o), keyManagedFields)
		o.Object = kept.Object
	default:
		copyField(o.Object, old.Object, c.res.protectedField(""))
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

// validate checks o's metadata, and checks o against the schema and its CEL rules. old is nil
// on create.
func (c *customRules) validate(o, old *object, subresource string) field.ErrorList {
	errs := validateMetadata(c.res, o, old, apivalidation.NameIsDNSSubdomain)
	if old == nil {
		errs = append(errs, validation.ValidateCustomResource(nil, o.Object, c.objectValidator)...)
		errs = append(errs, validateEmbedded(o, c.schema)...)
		errs = append(errs, listtype.ValidateListSetsAndMaps(nil, c.schema, o.Object)...)
		return c.appendCELErrors(errs, o, nil)
	}
	// As on the real server, an update may keep an invalid value that was already stored.
	// Kubernetes calls this ratcheting.
	pair := common.NewCorrelatedObject(o.Object, old.Object, &model.Structural{Structural: c.schema})
	// Of the metadata, a schema can constrain only name and generateName, so other changes to
	// the metadata need no check against it.
	if !equalExcept(o.Object, old.Object, keyMetadata) || o.GetGenerateName() != old.GetGenerateName() {
		errs = append(errs, c.validateUpdate(o, old, subresource, pair)...)
	}
	return c.appendCELErrors(errs, o, old.Object, cel.WithRatcheting(pair))
}

// validateUpdate checks an update against the schema: the whole object, or the status for a
// write to that subresource. pair matches o's values with old's, so that unchanged ones can be
// let through.
func (c *customRules) validateUpdate(o, old *object, subresource string, pair *common.CorrelatedObject) field.ErrorList {
	if subresource != "" && c.statusIsValid(o) {
		return nil
	}
	errs := listtype.ValidateListSetsAndMaps(nil, c.schema, o.Object)
	if subresource == "" {
		errs = append(errs, validation.ValidateCustomResourceUpdate(nil, o.Object, old.Object, c.objectValidator, validation.WithRatcheting(pair))...)
		return append(errs, validateEmbedded(o, c.schema)...)
	}
	if status, ok := o.Object[keyStatus]; ok {
		errs = append(errs, validation.ValidateCustomResourceUpdate(field.NewPath(keyStatus), status, old.Object[keyStatus], c.statusValidator, validation.WithRatcheting(pair.Key(keyStatus)))...)
	}
	return errs
}

// statusIsValid reports whether o's status is valid in itself, without any allowance for
// values that were already stored. Controllers write the same few statuses in every iteration,
// so the answer is cached.
func (c *customRules) statusIsValid(o *object) bool {
	status := o.Object[keyStatus]
	key := encode(status)
	valid, known := c.validStatuses.get(key)
	if !known {
		valid = len(validation.ValidateCustomResource(nil, status, c.statusValidator)) == 0 &&
			len(listtype.ValidateListSetsAndMaps(nil, c.schema, map[string]any{keyStatus: status})) == 0
		c.validStatuses.put(key, valid)
	}
	return valid
}

// appendCELErrors evaluates the schema's CEL rules, and appends their failures to errs, the
// errors found so far.
func (c *customRules) appendCELErrors(errs field.ErrorList, o *object, old any, options ...cel.Option) field.ErrorList {
	if c.cel == nil {
		return errs
	}
	// CEL rules assume an object of the right shape and size, so these errors prevent them from running.
	blocking := []field.ErrorType{field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTooLong, field.ErrorTypeTooMany, field.ErrorTypeTypeInvalid}
	if slices.ContainsFunc(errs, func(e *field.Error) bool { return slices.Contains(blocking, e.Type) }) {
		return append(errs, field.Invalid(nil, nil, "validation rules were skipped until the other errors are corrected"))
	}
	violations, _ := c.cel.Validate(context.Background(), nil, c.schema, o.Object, old, celconfig.RuntimeCELCostBudget, options...)
	return append(errs, violations...)
}

// validateEmbedded checks x-kubernetes-embedded-resource fields. Users' modules
// choose the library's version, and later ones added a context parameter.
func validateEmbedded(o *object, s *structural.Structural) field.ErrorList {
	switch validate := any(objectmeta.Validate).(type) {
	case func(*field.Path, any, *structural.Structural, bool) field.ErrorList:
		return validate(nil, o.Object, s, false /* isResourceRoot */)
	case func(context.Context, *field.Path, any, *structural.Structural, bool) field.ErrorList:
		return validate(context.Background(), nil, o.Object, s, false /* isResourceRoot */)
	default:
		panic(fmt.Sprintf("kube: this version of apiextensions-apiserver is not supported: objectmeta.Validate is a %T", validate))
	}
}
