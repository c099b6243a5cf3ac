package kube

import (
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"
)

const (
	mediaJSON  = runtime.ContentTypeJSON
	mediaApply = string(types.ApplyPatchType)
)

var protobufCodec = protobuf.NewSerializer(scheme.Scheme, scheme.Scheme)

// decodedBody returns the body as an object, which the caller must not change.
func (r *Request) decodedBody() (*object, *apierrors.StatusError) {
	if r.decoded != nil {
		return r.decoded, nil
	}
	var err error
	switch {
	case r.mediaType == mediaJSON || r.mediaType == "":
		r.decoded, err = decodeJSON(r.body)
	case r.mediaType == runtime.ContentTypeYAML || r.mediaType == mediaApply && r.Verb == Patch:
		r.decoded, err = decodeYAML(r.body)
	case r.mediaType == runtime.ContentTypeProtobuf && !r.res.isCustom():
		r.decoded, err = decodeProtobuf(r.body)
	default:
		return nil, unsupportedMedia(r.mediaType)
	}
	if err != nil {
		return nil, apierrors.NewBadRequest(fmt.Sprintf("cannot decode the body as a %s: %v", r.Kind, err))
	}
	return r.decoded, nil
}

// takeDecodedBody returns the body as an object that the caller may keep and change.
func (r *Request) takeDecodedBody() (*object, *apierrors.StatusError) {
	o, err := r.decodedBody()
	r.decoded = nil
	return o, err
}

// decodeJSON decodes an object, and gives it an empty metadata map if it has none.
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
	return toObject(v), nil
}
