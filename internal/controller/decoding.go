package controller

import (
	"bufio"
	"bytes"
	"io"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/runtime/serializer/json"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// decodeOnce keeps a manager's client and cache from parsing each reply twice, once for its kind and once for the rest, and
// each event of a watch five times. They still decode the object with their own library, into the controller's own types.
// controller-runtime has no option for this, so their codecs are reached by reflection. If those are ever not found, iterations are only slower.
func decodeOnce(mgr manager.Manager) {
	for _, codecs := range codecsOf(mgr) {
		scheme := pointerTo[runtime.Scheme](fieldAt(codecs, "scheme"))
		formats := codecs.SupportedMediaTypes()
		for i, format := range formats {
			if scheme != nil && format.MediaType == runtime.ContentTypeJSON && format.StreamSerializer != nil {
				quick := json.NewSerializerWithOptions(kindFromPrefix{}, scheme, scheme, json.SerializerOptions{})
				formats[i].Serializer = quick
				format.StreamSerializer.Serializer = envelopeOpener{quick}
				format.StreamSerializer.Framer = lineFramer{format.StreamSerializer.Framer}
			}
		}
	}
}

// codecsOf returns the codecs of a manager's client, reader and cache, as far as those are controller-runtime's own.
func codecsOf(mgr manager.Manager) []*serializer.CodecFactory {
	var all []*serializer.CodecFactory
	for _, field := range []reflect.Value{
		fieldAt(mgr.GetClient(), "typedClient", "resources", "codecs"),
		fieldAt(mgr.GetAPIReader(), "typedClient", "resources", "codecs"),
		fieldAt(mgr.GetCache(), "Cache", "Informers", "codecs"),
	} {
		if codecs := pointerTo[serializer.CodecFactory](field); codecs != nil {
			all = append(all, codecs)
		}
	}
	return all
}

// pointerTo returns the address of a field, even an unexported one, or nil if that is no T.
func pointerTo[T any](field reflect.Value) *T {
	if !field.CanAddr() || field.Type() != reflect.TypeFor[T]() {
		return nil
	}
	return (*T)(field.Addr().UnsafePointer())
}

// fieldAt follows a path of fields from a struct, and returns the zero Value if one is missing.
func fieldAt(from any, path ...string) reflect.Value {
	v := concrete(reflect.ValueOf(from))
	for _, name := range path {
		v = fieldOf(v, name)
	}
	return v
}

// kindFromPrefix reads the kind of an object from the start of its JSON, where the API server model puts it. It implements
// json.MetaFactory, and leaves any other text to the usual one.
type kindFromPrefix struct{}

func (kindFromPrefix) Interpret(data []byte) (*schema.GroupVersionKind, error) {
	rest, hasVersion := bytes.CutPrefix(data, []byte(`{"apiVersion":"`))
	version, rest, _ := bytes.Cut(rest, []byte(`"`))
	rest, hasKind := bytes.CutPrefix(rest, []byte(`,"kind":"`))
	kind, _, _ := bytes.Cut(rest, []byte(`"`))
	if !hasVersion || !hasKind {
		return json.DefaultMetaFactory.Interpret(data)
	}
	return new(schema.FromAPIVersionAndKind(string(version), string(kind))), nil
}

// An envelopeOpener takes the object out of a watch event, as the API server model writes those, without parsing it.
type envelopeOpener struct{ runtime.Serializer }

func (o envelopeOpener) Decode(data []byte, defaults *schema.GroupVersionKind, into runtime.Object) (runtime.Object, *schema.GroupVersionKind, error) {
	event, wantsEvent := into.(*metav1.WatchEvent)
	rest, hasType := bytes.CutPrefix(data, []byte(`{"type":"`))
	eventType, rest, hasObject := bytes.Cut(rest, []byte(`","object":`))
	object, isWhole := bytes.CutSuffix(rest, []byte("}\n"))
	if !wantsEvent || !hasType || !hasObject || !isWhole {
		return o.Serializer.Decode(data, defaults, into)
	}
	event.Type, event.Object.Raw = string(eventType), bytes.Clone(object)
	return event, &schema.GroupVersionKind{}, nil
}

// A lineFramer splits a watch into its events by lines, since the API server model writes each on one.
type lineFramer struct{ runtime.Framer }

func (lineFramer) NewFrameReader(body io.ReadCloser) io.ReadCloser {
	return &lineReader{Closer: body, lines: bufio.NewReader(body)}
}

type lineReader struct {
	io.Closer
	lines *bufio.Reader
	// rest is what has yet to be read of the current line.
	rest []byte
}

// Read reads one line. As a frame reader must, it returns io.ErrShortBuffer if there is more of that than fits.
func (r *lineReader) Read(p []byte) (int, error) {
	if len(r.rest) == 0 {
		line, err := r.lines.ReadBytes('\n')
		if err != nil {
			return 0, err
		}
		r.rest = line
	}
	n := copy(p, r.rest)
	r.rest = r.rest[n:]
	if len(r.rest) > 0 {
		return n, io.ErrShortBuffer
	}
	return n, nil
}
