package kube

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"
)

const (
	mediaJSON  = runtime.ContentTypeJSON
	mediaApply = string(types.ApplyPatchType)
)

var protobufCodec = protobuf.NewSerializer(scheme.Scheme, scheme.Scheme)

// object returns the decoded body, which the caller must not change.
func (r *Request) object() (*object, *apierrors.StatusError) {
	if r.decoded != nil {
		return r.decoded, nil
	}
	var err error
	switch {
	case r.media == mediaJSON || r.media == "":
		r.decoded, err = decodeJSON(r.body)
	case r.media == runtime.ContentTypeYAML || r.media == mediaApply && r.Verb == Patch:
		r.decoded, err = decodeYAML(r.body)
	case r.media == runtime.ContentTypeProtobuf && !r.res.isCustom():
		r.decoded, err = decodeProtobuf(r.body)
	default:
		return nil, unsupportedMedia(r.media)
	}
	if err != nil {
		return nil, apierrors.NewBadRequest(fmt.Sprintf("cannot decode the body as a %s: %v", r.Kind, err))
	}
	return r.decoded, nil
}

// takeObject returns the decoded body for the caller to keep.
func (r *Request) takeObject() (*object, *apierrors.StatusError) {
	o, err := r.object()
	r.decoded = nil
	return o, err
}

func decodeJSON(data []byte) (*object, error) {
	o := &object{}
	if err := json.Unmarshal(data, &o.Object); err != nil {
		return nil, err
	}
	if o.Object == nil {
		o.Object = map[string]any{}
	}
	if o.Object[keyMetadata] == nil {
		o.Object[keyMetadata] = map[string]any{}
	}
	return o, nil
}

func decodeYAML(data []byte) (*object, error) {
	data, err := yaml.YAMLToJSON(data)
	if err != nil {
		return nil, err
	}
	return decodeJSON(data)
}

func decodeProtobuf(data []byte) (*object, error) {
	v, _, err := protobufCodec.Decode(data, nil, nil)
	if err != nil {
		return nil, err
	}
	return untyped(v), nil
}

// normalise turns what the client sent into what the server would have decoded.
func (r *Request) normalise(o, old *object) *apierrors.StatusError {
	if !r.res.isCustom() {
		o.SetAPIVersion(cmp.Or(o.GetAPIVersion(), r.res.gvk.GroupVersion().String()))
		o.SetKind(cmp.Or(o.GetKind(), r.Kind))
	}
	if got := o.GroupVersionKind(); got != r.res.gvk {
		if r.res.isCustom() && got.Kind != "" && got.GroupVersion() == r.res.gvk.GroupVersion() {
			return invalid(r.res, r.Name, field.ErrorList{field.Invalid(field.NewPath("kind"), got.Kind, "must be "+r.Kind)})
		}
		return apierrors.NewBadRequest(fmt.Sprintf("the body is a %q, but the URL is for %q", got, r.res.gvk))
	}
	unknown, err := r.res.rules.normalise(o, old, r.media == mediaApply)
	if err == nil && len(unknown) > 0 && r.strict() {
		slices.Sort(unknown)
		err = fmt.Errorf(`strict decoding error: unknown field "%s"`, strings.Join(unknown, `", unknown field "`))
	}
	switch {
	case err != nil && r.Verb == Patch:
		return invalid(r.res, r.Name, field.ErrorList{field.Invalid(field.NewPath("patch"), string(r.body), err.Error())})
	case err != nil:
		return apierrors.NewBadRequest(fmt.Sprintf("%s in version %q cannot be handled as a %s: %v", r.Kind, r.res.gvk.Version, r.Kind, err))
	}
	dropRepeatedOwners(o)
	return r.matchURL(o)
}

func (r *Request) matchURL(o *object) *apierrors.StatusError {
	if r.Verb != Create && o.GetName() != r.Name {
		return apierrors.NewBadRequest(fmt.Sprintf("the name of the object (%s) does not match the name on the URL (%s)", o.GetName(), r.Name))
	}
	if ns := o.GetNamespace(); r.res.namespaced && ns != "" && ns != r.Namespace {
		return apierrors.NewBadRequest("the namespace of the provided object does not match the namespace sent on the request")
	}
	o.SetNamespace(r.Namespace)
	return nil
}

func dropRepeatedOwners(o *object) {
	owners, _ := metadata(o)["ownerReferences"].([]any)
	if len(owners) < 2 {
		return
	}
	var distinct []any
	for _, owner := range owners {
		if !slices.ContainsFunc(distinct, func(seen any) bool { return equal(seen, owner) }) {
			distinct = append(distinct, owner)
		}
	}
	metadata(o)["ownerReferences"] = distinct
}

// checkWriteOptions validates the query of a create, update or patch.
func (r *Request) checkWriteOptions() *apierrors.StatusError {
	if r.query == nil && r.Verb != Patch {
		return nil
	}
	options := &metav1.PatchOptions{
		DryRun:          r.query["dryRun"],
		FieldManager:    r.query.Get("fieldManager"),
		FieldValidation: r.query.Get("fieldValidation"),
	}
	if r.Verb == Patch && r.query.Has("force") {
		options.Force = new(r.flag("force"))
	}
	kind := map[Verb]string{Create: "CreateOptions", Update: "UpdateOptions", Patch: "PatchOptions"}[r.Verb]
	return invalidOptions(kind, metavalidation.ValidatePatchOptions(options, types.PatchType(r.media)))
}

// unowned hides managedFields from validation: they are the field manager's own
// output, and decoding them costs more than all the other checks together.
type unowned struct{ *object }

func (unowned) GetManagedFields() []metav1.ManagedFieldsEntry { return nil }

func validateMetadata(res *resource, o, old *object, validName apivalidation.ValidateNameFunc) field.ErrorList {
	path := field.NewPath(keyMetadata)
	if old == nil {
		return apivalidation.ValidateObjectMetaAccessor(unowned{o}, res.namespaced, validName, path)
	}
	if equalExcept(metadata(o), metadata(old), keyManagedFields, "generation") {
		return nil
	}
	return append(apivalidation.ValidateObjectMetaAccessorUpdate(unowned{o}, unowned{old}, path),
		apivalidation.ValidateFinalizers(o.GetFinalizers(), path.Child("finalizers"))...)
}

func unsupportedMedia(media string) *apierrors.StatusError {
	return statusError(http.StatusUnsupportedMediaType, metav1.StatusReasonUnsupportedMediaType,
		fmt.Sprintf("the body of the request was in an unknown format: %q", media))
}
