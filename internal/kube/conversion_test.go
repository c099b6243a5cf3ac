package kube_test

import (
	"io"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/soaksim/soaksim/internal/kube"
)

// webhookTypes has Gadgets converted by a webhook. Their storage version is v1.
var webhookTypes = sync.OnceValue(func() *kube.Types {
	crds := testCRDs()
	gadget := &crds[1].Spec
	gadget.Conversion = &apiextensionsv1.CustomResourceConversion{Strategy: apiextensionsv1.WebhookConverter}
	gadget.Versions[1].SelectableFields = []apiextensionsv1.SelectableField{{JSONPath: ".spec.modern"}}
	return must(compile(crds))
})

var _ = Describe("a kind whose conversion is not modelled", func() {
	var server *kube.Server
	var refusedWatches []string
	key := kube.Key{Group: testGroup, Kind: "Gadget", Name: "a"}

	do := func(method, url, media, body string) *kube.Response {
		var data []byte
		if body != "" {
			data = must(yaml.YAMLToJSON([]byte(body)))
		}
		return server.Do(webhookTypes().Parse(httpRequest(method, url, media, data)))
	}
	create := func(in collection, fields string) *unstructured.Unstructured {
		return must(server.Create(parseObject(in.document(fields))))
	}

	BeforeEach(func() {
		var draws uint64
		refusedWatches = nil
		server = kube.New(webhookTypes(), kube.Config{
			Now:           func() time.Time { return noon },
			Random:        func(string) uint64 { draws++; return draws },
			OnUnsupported: func(what string) { refusedWatches = append(refusedWatches, what) },
		})
	})

	DescribeTable("is served whole in any one version", func(in collection, field string) {
		watch := do("GET", in.at("?watch=true"), "", "")
		watch.Watch.OnEvent(watch.Watch.Release)
		create(in, "metadata: {name: a, finalizers: [hold]}, spec: {"+field+": kept}")
		inItsVersion := And(ContainSubstring(`"`+field+`":"kept"`), ContainSubstring(`"apiVersion":"`+in.apiVersion+`"`))
		for _, resp := range []*kube.Response{
			do("GET", in.at("a"), "", ""),
			do("GET", in.url, "", ""),
			do("PATCH", in.at("a"), asMerge, "{spec: {size: 1}}"),
			do("PATCH", in.at("a?fieldManager=m&force=true"), asApply, in.document("metadata: {name: a}, spec: {size: 2}")),
			do("DELETE", in.at("a"), "", ""),
		} {
			Expect(resp.Code).To(Equal(200))
			Expect(bodyOf(resp)).To(inItsVersion)
		}
		released := server.Get(key).DeepCopy()
		Expect(released.Object["spec"]).To(HaveKeyWithValue(field, "kept"))
		released.SetFinalizers(nil)
		must(server.Update(released))
		Expect(server.Get(key)).To(BeNil())

		watch.Watch.Break()
		Expect(io.ReadAll(watch.HTTP(httpRequest("GET", "/", "", nil)).Body)).To(And(inItsVersion, ContainSubstring("DELETED")))
		Expect(refusedWatches).To(BeEmpty())
	},
		Entry("that is the storage version", gadgets, "modern"),
		Entry("that is not", oldGadgets, "legacy"),
	)

	It("has its garbage collected, whichever version the references name", func() {
		owner := create(oldGadgets, "metadata: {name: owner}").DeepCopy()
		other := create(gadgets, "metadata: {name: other}")
		owner.SetAPIVersion(gadgets.apiVersion)
		create(oldGadgets, "metadata: {name: a, "+ownedBy(true, owner, other)+"}, spec: {legacy: kept}")
		Expect(server.GarbagePending()).To(BeFalse())

		Expect(server.Delete(kube.Key{Group: testGroup, Kind: "Gadget", Name: "owner"})).To(Succeed())
		server.CollectGarbage()
		child := server.Get(key)
		Expect(child.GetOwnerReferences()).To(HaveLen(1))
		Expect(child.Object["spec"]).To(HaveKeyWithValue("legacy", "kept"))
		Expect(child.GetManagedFields()).To(HaveEach(HaveField("APIVersion", oldGadgets.apiVersion)))

		Expect(server.Delete(kube.Key{Group: testGroup, Kind: "Gadget", Name: "other"})).To(Succeed())
		server.CollectGarbage()
		Expect(server.Get(key)).To(BeNil())
	})

	const refusal = `converting the Gadget.test.soaksim.dev "a" from v1beta1 to v1 is not modelled`

	DescribeTable("refuses a request that needs converting", func(method, suffix, media, body string) {
		stored := create(oldGadgets, "metadata: {name: a}")
		resp := do(method, gadgets.at(suffix), media, body)
		Expect(resp.Code).To(Equal(501))
		Expect(resp.Unsupported).To(HavePrefix(refusal))
		Expect(server.Get(key)).To(BeIdenticalTo(stored))
	},
		EntryDescription("%s %s %s%.0s"),
		Entry(nil, "GET", "a", "", ""),
		Entry(nil, "GET", "", "", ""),
		Entry(nil, "GET", "?fieldSelector=spec.modern=x", "", ""),
		Entry(nil, "GET", "?watch=true", "", ""),
		Entry(nil, "PUT", "a", asJSON, gadgets.document("metadata: {name: a}")),
		Entry(nil, "PATCH", "a", asMerge, "{spec: {size: 1}}"),
		Entry(nil, "PATCH", "a?fieldManager=m", asApply, gadgets.document("metadata: {name: a}")),
		Entry(nil, "DELETE", "a", "", ""),
		Entry(nil, "DELETE", "", "", ""),
	)

	DescribeTable("serves a request in another version that reads no such object", func(want int, method, suffix, body string) {
		create(oldGadgets, "metadata: {name: a}")
		Expect(do(method, gadgets.at(suffix), asJSON, body).Code).To(Equal(want))
	},
		Entry(nil, 404, "GET", "b", ""),
		Entry(nil, 200, "GET", "?labelSelector=a=b", ""),
		Entry(nil, 200, "GET", "?fieldSelector=metadata.name=b", ""),
		Entry(nil, 201, "POST", "", gadgets.document("metadata: {name: b}")),
		Entry(nil, 409, "POST", "", gadgets.document("metadata: {name: a}")),
	)

	It("refuses a direct write in another version", func() {
		o := create(oldGadgets, "metadata: {name: a}").DeepCopy()
		o.SetAPIVersion(gadgets.apiVersion)
		Expect(server.Update(o)).Error().To(MatchError(ContainSubstring(refusal)))
	})

	It("refuses a watch that resumes from before such an object went", func() {
		version := create(oldGadgets, "metadata: {name: a}").GetResourceVersion()
		Expect(server.Delete(key)).To(Succeed())
		Expect(do("GET", gadgets.at("?watch=true&resourceVersion="+version), "", "").Unsupported).To(HavePrefix(refusal))
	})

	It("ends an open watch that comes to such an object, and says so", func() {
		all := do("GET", gadgets.at("?watch=true"), "", "").Watch
		others := do("GET", gadgets.at("?watch=true&labelSelector=a=b"), "", "").Watch
		create(oldGadgets, "metadata: {name: a}")
		Expect(refusedWatches).To(ConsistOf(ContainSubstring(refusal)))
		Expect(all.Closed()).To(BeTrue())
		Expect(others.Closed()).To(BeFalse())
	})

	It("may be a built-in one", func() {
		create(autoscalers, "metadata: {name: a}")
		Expect(do("GET", autoscalers.at("a"), "", "").Code).To(Equal(200))
		Expect(do("GET", oldAutoscalers.at("a"), "", "").Unsupported).To(ContainSubstring(`HorizontalPodAutoscaler.autoscaling "a" from v2 to v1`))
	})
})
