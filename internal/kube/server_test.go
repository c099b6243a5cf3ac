package kube_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/soaksim/soaksim/internal/kube"
)

var noon = time.Date(2001, time.February, 3, 12, 0, 0, 0, time.UTC)

func newFrozenModel() *model { return newModel(func() time.Time { return noon }) }

func httpRequest(method, url, media string, body []byte) *http.Request {
	req := must(http.NewRequestWithContext(context.Background(), method, strings.ReplaceAll(url, "NS", "default"), bytes.NewReader(body)))
	req.Header.Set("Content-Type", media)
	req.Header.Set("User-Agent", "test")
	return req
}

// request takes its body as YAML.
func request(method, url, media, body string) *kube.Request {
	var data []byte
	if body != "" {
		data = must(yaml.YAMLToJSON([]byte(body)))
	}
	return testTypes().Parse(httpRequest(method, url, media, data))
}

func bodyOf(resp *kube.Response) string {
	return string(must(io.ReadAll(resp.HTTP(httpRequest("GET", "/", "", nil)).Body)))
}

func widgetKey(name string) kube.Key {
	return kube.Key{Group: testGroup, Kind: "Widget", Namespace: "default", Name: name}
}

func (m *model) add(in collection, metadata string) *unstructured.Unstructured {
	return must(m.Create(parseObject(in.document("metadata: {" + metadata + "}, " + in.minimal))))
}

func (m *model) merge(url, change string) {
	GinkgoHelper()
	resp := m.Do(request("PATCH", url, asMerge, "{"+change+"}"))
	Expect(resp.Code).To(Equal(200), bodyOf(resp))
}

var _ = Describe("Parse", func() {
	DescribeTable("describes a request", func(method, url, body, want string) {
		r := request(method, url, asJSON, body)
		Expect(r.Unsupported).To(BeEmpty())
		Expect(strings.Join([]string{string(r.Verb), r.Group, r.Kind, r.Namespace, r.Name, r.Subresource}, "|")).To(Equal(want))
	},
		Entry(nil, "GET", "/apis?timeout=32s", "", "discovery|||||"),
		Entry(nil, "GET", secrets.at("?watch=false"), "", "list||Secret|default||"),
		Entry(nil, "GET", gadgets.at("?watch=1"), "", "watch|test.soaksim.dev|Gadget|||"),
		Entry(nil, "POST", secrets.url, "{metadata: {name: a, generateName: g-}}", "create||Secret|default|a|"),
		Entry(nil, "POST", secrets.url, "{metadata: {generateName: g-}}", "create||Secret|default|g-|"),
		Entry(nil, "PUT", widgets.at("a/status"), "", "update|test.soaksim.dev|Widget|default|a|status"),
		Entry(nil, "PUT", namespaces.at("a/finalize"), "", "update||Namespace||a|finalize"),
		Entry(nil, "DELETE", secrets.url, "", "deletecollection||Secret|default||"),
	)

	DescribeTable("refuses loudly what is not modelled", func(method, url, accept, why string) {
		req := httpRequest(method, url, asJSON, []byte("{}"))
		req.Header.Set("Accept", accept)
		r := testTypes().Parse(req)
		Expect(r.Unsupported).To(ContainSubstring(why))
		resp := newFrozenModel().Do(r)
		Expect(resp.Code).To(Equal(501))
		Expect(resp.Unsupported).To(Equal(r.Unsupported))
	},
		Entry(nil, "GET", "/api/v1/podtemplates?watch=true", "", "the kind PodTemplate is not modelled"),
		Entry(nil, "POST", "/apis/authentication.k8s.io/v1/tokenreviews", "", "TokenReview.authentication.k8s.io"),
		Entry(nil, "PUT", deployments.at("a/scale"), "", "the scale subresource is not modelled"),
		Entry(nil, "POST", pods.at("a/exec"), "", "the exec subresource"),
		Entry(nil, "GET", pods.at("a/log"), "", "the log subresource"),
		Entry(nil, "POST", pods.at("a/eviction"), "", "the eviction subresource"),
		Entry(nil, "POST", pods.at("a/binding"), "", "the binding subresource"),
		Entry(nil, "POST", serviceAccounts.at("a/token"), "", "the token subresource"),
		Entry(nil, "GET", services.at("a/proxy/healthz"), "", "the proxy subresource"),
		Entry(nil, "GET", "/apis/other.dev/v1/things", "", "is its CRD missing?"),
		Entry(nil, "GET", ranges.at("a/scale"), "", "scale subresource"),
		Entry(nil, "POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", "", "changing CustomResourceDefinitions"),
		Entry(nil, "GET", "/openapi/v3", "", "GET /openapi/v3: this path"),
		Entry(nil, "GET", secrets.url, "application/json;as=Table;v=v1;g=meta.k8s.io", "as=Table"),
		Entry(nil, "GET", secrets.url, "application/vnd.kubernetes.protobuf", "responses are JSON"),
	)
})

var _ = DescribeTable("Compile refuses a CRD", func(why string, spoil func(*apiextensionsv1.CustomResourceDefinition)) {
	crds := testCRDs()
	spoil(crds[1])
	Expect(compile(crds)).Error().To(MatchError(ContainSubstring(why)))
},
	Entry("with an unknown way to convert", "must be None or Webhook", func(crd *apiextensionsv1.CustomResourceDefinition) {
		crd.Spec.Conversion = &apiextensionsv1.CustomResourceConversion{Strategy: "Magic"}
	}),
	Entry("with two storage versions", "exactly one version", func(crd *apiextensionsv1.CustomResourceDefinition) { crd.Spec.Versions[0].Storage = true }),
	Entry("without a schema", "openAPIV3Schema is required", func(crd *apiextensionsv1.CustomResourceDefinition) { crd.Spec.Versions[0].Schema = nil }),
	Entry("whose schema has no type", "not structural", func(crd *apiextensionsv1.CustomResourceDefinition) {
		crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Type = ""
	}),
	Entry("that is misnamed", "must be gadgets.test", func(crd *apiextensionsv1.CustomResourceDefinition) { crd.Name = "gadgets" }),
	Entry("whose kind is taken", "already defined", func(crd *apiextensionsv1.CustomResourceDefinition) { crd.Spec.Names.Kind = "Widget" }),
)

var _ = Describe("Server", func() {
	var m *model
	BeforeEach(func() { m = newFrozenModel() })

	It("starts with the system namespaces, at no cost in draws or changes", func() {
		for _, name := range []string{"default", "kube-system", "kube-public", "kube-node-lease"} {
			Expect(m.Get(kube.Key{Kind: "Namespace", Name: name})).NotTo(BeNil())
		}
		Expect(m.draws).To(BeEmpty())
		Expect(m.changes).To(BeEmpty())
	})

	It("lets the CRDs be watched", func() {
		resp := m.Do(request("GET", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions?watch=true", "", ""))
		resp.Watch.Break()
		Expect(strings.Count(bodyOf(resp), `{"type":"ADDED"`)).To(Equal(len(testCRDs())))
	})

	It("shares no state with another Server", func() {
		m.merge(namespaces.at("default"), "metadata: {labels: {a: b}}")
		Expect(newFrozenModel().Get(kube.Key{Kind: "Namespace", Name: "default"}).GetLabels()).NotTo(HaveKey("a"))
	})

	It("takes time and randomness from its Config", func() {
		w := m.add(widgets, "generateName: w-, finalizers: [example.com/a]")
		Expect(m.Delete(widgetKey(w.GetName()))).To(Succeed())
		w = m.Get(widgetKey(w.GetName()))
		Expect([]time.Time{w.GetCreationTimestamp().Time, w.GetDeletionTimestamp().Time, w.GetManagedFields()[0].Time.Time}).To(HaveEach(BeTemporally("==", noon)))
		Expect(m.draws).To(Equal([]string{"name Widget/default/w-", "uid Widget/default/" + w.GetName()}))
	})

	It("dates each owner by its last change", func() {
		now := noon
		m := newModel(func() time.Time { return now })
		m.add(widgets, "name: a")
		for i, manager := range []string{"one", "two", "one", "two", "one"} {
			now = now.Add(time.Minute)
			m.merge(widgets.at("a?fieldManager="+manager), fmt.Sprintf("spec: {tags: {%s: v%d}}", manager, i))
		}
		var dates []string
		for _, f := range m.Get(widgetKey("a")).GetManagedFields() {
			dates = append(dates, f.Manager+f.Time.UTC().Format(" 15:04"))
		}
		Expect(dates).To(Equal([]string{"soaksim 12:00", "two 12:04", "one 12:05"}))
	})

	It("reports each change, and no write that changes nothing", func() {
		created := m.add(widgets, "name: a")
		must(m.Update(created))
		next := created.DeepCopy()
		next.Object["status"] = map[string]any{"id": "x"}
		updated := must(m.UpdateStatus(next))
		Expect(m.Delete(widgetKey("a"))).To(Succeed())
		Expect(m.changes).To(Equal([]kube.Change{{New: created}, {Old: created, New: updated}, {Old: updated}}))
	})

	It("holds direct writes to the same rules", func() {
		stale := m.add(widgets, "name: a")
		m.merge(widgets.at("a"), "spec: {size: 2}")
		Expect(m.Update(stale)).Error().To(MatchError(apierrors.IsConflict, "IsConflict"))
		Expect(m.Create(parseObject(widgets.document("metadata: {name: b}, spec: {}")))).Error().To(MatchError(apierrors.IsInvalid, "IsInvalid"))
		Expect(m.UpdateStatus(m.add(gadgets, "name: g, namespace: dropped"))).Error().To(MatchError(apierrors.IsNotFound, "IsNotFound"))
		Expect(m.Delete(widgetKey("b"))).To(MatchError(apierrors.IsNotFound, "IsNotFound"))
		Expect(m.Create(parseObject("{apiVersion: v1, kind: PodTemplate}"))).Error().To(MatchError(ContainSubstring("not modelled")))
		Expect(m.Create(parseObject("{apiVersion: v1, kind: Other}"))).Error().To(MatchError(ContainSubstring("is its CRD missing?")))
	})

	It("says which annotations a write sets, without making it", func() {
		version := m.add(widgets, "name: a, annotations: {same: x, changed: x, removed: x}").GetResourceVersion()
		const annotations = "annotations: {same: x, changed: z, added: z}"
		whole := widgets.document(fmt.Sprintf("metadata: {name: a, resourceVersion: %q, %s}, spec: {size: 1}", version, annotations))
		update := request("PUT", widgets.at("a"), asJSON, whole)
		for _, r := range []*kube.Request{
			update,
			request("PATCH", widgets.at("a"), asMerge, "{metadata: {"+annotations+"}}"),
			request("PATCH", widgets.at("a?fieldManager=m"), asApply, whole),
		} {
			Expect(m.ChangedAnnotations(r)).To(Equal([]string{"added", "changed"}))
		}
		Expect(m.ChangedAnnotations(request("POST", secrets.url, asJSON, "{metadata: {name: a, "+annotations+"}}"))).To(Equal([]string{"added", "changed", "same"}))
		Expect(m.ChangedAnnotations(request("PUT", widgets.at("a/status"), asJSON, whole))).To(BeEmpty())
		Expect(m.ChangedAnnotations(request("PUT", widgets.at("a?dryRun=All"), asJSON, whole))).To(BeEmpty())
		Expect(m.changes).To(HaveLen(1))
		Expect(m.Do(update).Code).To(Equal(200))
	})

	It("gives the same bytes on every run, errors included", func() {
		transcript := func() []string {
			m := newFrozenModel()
			var lines []string
			do := func(method, url, media, fields string) {
				lines = append(lines, bodyOf(m.Do(request(method, url, media, widgets.document(fields)))))
			}
			do("POST", widgets.url, asJSON, "metadata: {name: a, labels: {a: '!', b: '!', c: '!'}}, spec: {size: -1, colour: x, code: X, tags: {a: 1, b: 2}}")
			for _, name := range []string{"a", "b", "c", "d"} {
				do("POST", widgets.url, asJSON, "metadata: {generateName: w-}, spec: {size: 1}")
				do("PATCH", widgets.at("a?fieldManager="+name), asApply, "metadata: {name: a}, spec: {size: 1}")
			}
			do("PATCH", widgets.at("a?fieldManager=e"), asApply, "metadata: {name: a}, spec: {size: 2}")
			do("PATCH", widgets.at("a?fieldManager=e"), asApply, "metadata: {name: a}, spec: {p: 1, q: 2, r: 3, size: big, code: 1}")
			do("PATCH", widgets.at("a?fieldManager=e"), asApply, "metadata: {name: a}, spec: {size: big, code: 1, colour: 2}")
			do("GET", widgets.url, "", "")
			return lines
		}
		first := transcript()
		for range 20 {
			Expect(transcript()).To(Equal(first))
		}
	})

	It("sends an injected failure as a Status, with its Retry-After", func() {
		failure := kube.Failure(apierrors.NewTooManyRequests("slow down", 3))
		Expect(failure.Reason).To(Equal(metav1.StatusReasonTooManyRequests))
		Expect(failure.HTTP(nil)).To(And(HaveHTTPStatus(429), HaveHTTPHeaderWithValue("Retry-After", "3"), HaveHTTPBody(ContainSubstring(`"kind":"Status"`))))
	})
})
