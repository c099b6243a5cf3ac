package kube_test

import (
	"encoding/json"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
)

const acceptMetadata = "application/json;g=meta.k8s.io;v=v1;as=PartialObjectMetadata"

func (c *contract) expectList(in collection, query, names string) reply {
	GinkgoHelper()
	r := c.get(200, in, query)
	Expect(strings.Join(r.names(), " ")).To(Equal(names))
	return r
}

var _ = Describe("contract: list", func() {
	contractCase("is empty, and then sorted by name", func(c *contract) {
		c.expectList(widgets, "", "")
		for _, name := range []string{"b", "a-b", "a"} {
			c.add(widgets, "name: "+name)
			c.add(secrets, "name: "+name)
		}
		c.expectList(widgets, "", "a a-b b")
		c.expectList(secrets, "", "a a-b b")
	})
	contractCase("spans namespaces in key order", func(c *contract) {
		c.add(namespaces, "name: NS-b")
		c.add(widgets, "name: a, labels: {of: NS}")
		c.send(201, "POST", strings.Replace(widgets.url, "NS", "NS-b", 1), asJSON, widgets.document("metadata: {name: b, labels: {of: NS}}, spec: {size: 1}"))
		c.expectList(collection{url: "/apis/test.soaksim.dev/v1/widgets"}, "?labelSelector=of=NS", "b a")
	})
	contractCase("selects by label", func(c *contract) {
		c.add(widgets, "name: a, labels: {tier: web}")
		c.add(widgets, "name: b, labels: {tier: db}")
		c.add(widgets, "name: c")
		c.expectList(widgets, "?labelSelector=tier=web", "a")
		c.expectList(widgets, "?labelSelector=tier!=web", "b c")
		c.expectList(widgets, "?labelSelector=tier+in+(web,db)", "a b")
		c.expectList(widgets, "?labelSelector=!tier", "c")
		c.get(400, widgets, "?labelSelector=((")
	})
	contractCase("selects by field", func(c *contract) {
		c.add(widgets, "name: a")
		c.post(201, widgets, "metadata: {name: b}, spec: {size: 1, colour: blue}")
		c.expectList(widgets, "?fieldSelector=metadata.name=b", "b")
		c.expectList(widgets, "?fieldSelector=spec.colour!=blue,metadata.namespace=NS", "a")
		c.get(400, widgets, "?fieldSelector=spec.size=1")
	})
	contractCase("pages through a snapshot", func(c *contract) {
		for _, name := range []string{"a", "b", "c", "d"} {
			c.add(widgets, "name: "+name)
		}
		first := c.expectList(widgets, "?limit=2", "a b").has("metadata.remainingItemCount", "2")
		c.delete(200, widgets, "c", "")
		c.update(200, widgets, "d", "spec: {size: 2}")
		c.add(widgets, "name: e")
		c.expectList(widgets, "?limit=2&continue="+first.text("metadata.continue"), "c d").has("metadata.continue", "null")
		c.get(400, widgets, "?continue=nonsense")
	})
	contractCase("reads the past at an exact version", func(c *contract) {
		version := c.add(widgets, "name: a").version()
		c.add(widgets, "name: b")
		c.expectList(widgets, "?resourceVersionMatch=Exact&resourceVersion="+version, "a")
		c.get(422, widgets, "?resourceVersionMatch=Exact")
	})
	contractCase("returns metadata alone on request", func(c *contract) {
		c.add(widgets, "name: a")
		c.accept = acceptMetadata
		c.get(200, widgets, "a").has("kind", "PartialObjectMetadata").has("spec", "null")
		c.merge(200, widgets, "a", "metadata: {labels: {a: b}}").has("spec", "null")
		c.expectEvents(c.watch(widgets, ""), "ADDED a").has("spec", "null")
		c.accept = acceptMetadata + "List"
		c.expectList(widgets, "", "a").has("kind", "PartialObjectMetadataList")
	})
})

var _ = Describe("contract: watch", func() {
	const watchList = "sendInitialEvents=true&resourceVersionMatch=NotOlderThan&allowWatchBookmarks=true"

	contractCase("starts with what exists, and then follows it", func(c *contract) {
		c.add(widgets, "name: a")
		w := c.watch(widgets, "")
		c.expectEvents(w, "ADDED a")
		c.update(200, widgets, "a", "spec: {size: 2}")
		c.delete(200, widgets, "a", "")
		c.expectEvents(w, "MODIFIED a", "DELETED a").has("spec.size", "2")
	})
	contractCase("resumes after a version", func(c *contract) {
		version := c.add(widgets, "name: a").version()
		c.add(widgets, "name: b")
		c.delete(200, widgets, "a", "")
		c.expectEvents(c.watch(widgets, "resourceVersion="+version), "ADDED b", "DELETED a")
	})
	contractCase("marks the end of the initial events", func(c *contract) {
		c.add(configMaps, "name: a")
		w := c.watch(configMaps, watchList)
		c.expectEvents(w, "ADDED a", "BOOKMARK").has("metadata.annotations", `{k8s.io/initial-events-end: "true"}`)
		c.add(configMaps, "name: b")
		c.expectEvents(w, "ADDED b")
		c.get(422, widgets, "?watch=true&sendInitialEvents=true")
	})
	contractCase("reports entering and leaving a label selector", func(c *contract) {
		w := c.watch(widgets, "labelSelector=tier=web&resourceVersion="+c.add(widgets, "name: a").version())
		c.merge(200, widgets, "a", "metadata: {labels: {tier: web}}")
		c.merge(200, widgets, "a", "spec: {size: 2}")
		c.merge(200, widgets, "a", "metadata: {labels: {tier: db}}")
		c.expectEvents(w, "ADDED a", "MODIFIED a", "DELETED a").has("metadata.labels.tier", "web")
	})
	contractCase("follows one name", func(c *contract) {
		w := c.watch(widgets, "fieldSelector=metadata.name=c&resourceVersion="+c.add(widgets, "name: a").version())
		c.add(widgets, "name: b")
		c.add(widgets, "name: c")
		c.expectEvents(w, "ADDED c")
	})
	contractCase("fails in the stream when its version has expired", func(c *contract) {
		c.add(widgets, "name: a")
		c.expectEvents(c.watch(widgets, "resourceVersion=1"), "ERROR").has("code", "410").has("reason", "Expired")
	})
})

var _ = Describe("contract: discovery", func() {
	resources := func(e endpoint, legacy bool) map[string]metav1.APIResource {
		client := must(discovery.NewDiscoveryClientForConfigAndClient(&rest.Config{Host: e.host, QPS: -1}, e.client))
		client.UseLegacyDiscovery = legacy
		_, lists, err := client.ServerGroupsAndResources()
		Expect(err).NotTo(HaveOccurred())
		all := map[string]metav1.APIResource{}
		for _, list := range lists {
			for _, r := range list.APIResources {
				if !strings.Contains(r.Name, "/") && r.Kind != "Binding" && r.Kind != "ComponentStatus" {
					all[list.GroupVersion+"/"+r.Name] = metav1.APIResource{Kind: r.Kind, Namespaced: r.Namespaced, SingularName: r.SingularName}
				}
			}
		}
		return all
	}
	for name, legacy := range map[string]bool{"aggregated": false, "legacy": true} {
		contractCase("lists the kinds of a real cluster in the "+name+" form", func(c *contract) {
			Expect(resources(c.sides[1].endpoint, legacy)).To(And(
				HaveKey("test.soaksim.dev/v1/widgets"), BeComparableTo(resources(c.sides[0].endpoint, legacy))))
		})
	}
	contractCase("prefers a group's most mature version", func(c *contract) {
		c.send(200, "GET", "/apis/"+testGroup, "", "").has("preferredVersion.version", "v1")
		for _, s := range c.sides {
			code, _ := c.fetch(s, "GET", "/apis/absent.dev/v1", "", nil)
			Expect(code).To(Equal(404))
		}
	})
	contractCase("serves CRDs as Established objects", func(c *contract) {
		var crds [2]reply
		for i, s := range c.sides {
			_, body := c.fetch(s, "GET", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/widgets."+testGroup, "", nil)
			Expect(json.Unmarshal(body, &crds[i].Object)).To(Succeed())
			Expect(crds[i].field("status.conditions")).To(ContainElement(And(HaveKeyWithValue("type", "Established"), HaveKeyWithValue("status", "True"))))
		}
		for _, path := range []string{"kind", "spec", "status.acceptedNames", "status.storedVersions"} {
			Expect(crds[1].field(path)).To(BeComparableTo(crds[0].field(path)), path)
		}
	})
})
