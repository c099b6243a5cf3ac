package controller

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/json"
	"k8s.io/apimachinery/pkg/runtime/serializer/streaming"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/soaksim/soaksim/internal/iteration/recording"
)

func TestController(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "controller")
}

var _ = Describe("Decoding once", func() {
	It("reaches the codecs of a manager's client, reader and cache", func() {
		// The manager is not started, and asks nothing of its transport.
		host := &Host{Scheme: runtime.NewScheme(), Mapper: meta.NewDefaultRESTMapper(nil), Process: recording.NewRealTime(1).StartProcess("controller")}
		mgr, err := manager.New(restConfig(http.NewFileTransportFS(fstest.MapFS{})), host.managerOptions())
		Expect(err).NotTo(HaveOccurred())
		decodeOnce(mgr)
		Expect(codecsOf(mgr)).To(And(HaveLen(3), HaveEach(
			HaveField("SupportedMediaTypes()", ContainElement(HaveField("StreamSerializer.Framer", BeAssignableToTypeOf(lineFramer{})))),
		)))
	})

	DescribeTable("finds the kind that the library does", func(text string) {
		want, err := json.DefaultMetaFactory.Interpret([]byte(text))
		Expect(err).NotTo(HaveOccurred())
		Expect(kindFromPrefix{}.Interpret([]byte(text))).To(Equal(want))
	},
		EntryDescription("%s"),
		Entry(nil, `{"apiVersion":"example.org/v1","kind":"Disk","spec":{"kind":"other"}}`),
		Entry(nil, `{"apiVersion":"v1","data":{"a":"b","kind":"other"},"kind":"Secret"}`),
		Entry(nil, `{"kind":"Status","apiVersion":"v1"}`),
		Entry(nil, `{}`),
	)

	It("finds the events of a watch that the library does, however long they are", func() {
		var stream []byte
		for _, text := range []string{"short", strings.Repeat(`long\",\"object\":}\n`, 5000), "short again"} {
			stream = append(stream, `{"type":"MODIFIED","object":{"text":"`+text+`"}}`+"\n"...)
		}
		stream = append(stream, `{"object":{},"type":"ERROR"}`+"\n"...)
		scheme := runtime.NewScheme()
		usual := json.NewSerializerWithOptions(json.DefaultMetaFactory, scheme, scheme, json.SerializerOptions{})
		eventsIn := func(framer runtime.Framer, decoder runtime.Decoder) (events []metav1.WatchEvent) {
			frames := streaming.NewDecoder(framer.NewFrameReader(io.NopCloser(bytes.NewReader(stream))), decoder)
			for {
				var event metav1.WatchEvent
				if _, _, err := frames.Decode(nil, &event); err != nil {
					Expect(err).To(MatchError(io.EOF))
					return events
				}
				events = append(events, event)
			}
		}
		Expect(eventsIn(lineFramer{}, envelopeOpener{usual})).To(And(HaveLen(4), Equal(eventsIn(json.Framer, usual))))
	})
})
