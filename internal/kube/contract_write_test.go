package kube_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("contract: create", func() {
	contractCase("sets the system fields and drops the status", func(c *contract) {
		c.post(201, widgets, `metadata: {name: a, uid: mine, generation: 7, deletionTimestamp: "2020-01-01T00:00:00Z"}, spec: {size: 1}, status: {id: x}`).
			has("metadata.generation", "1").has("status", "null").has("metadata.deletionTimestamp", "null")
		c.get(200, widgets, "a")
	})
	contractCase("refuses a name that is taken", func(c *contract) {
		c.add(widgets, "name: a")
		c.post(409, widgets, "metadata: {name: a}, spec: {size: 2}").has("reason", "AlreadyExists")
	})
	contractCase("gives a recreated object a new UID", func(c *contract) {
		first := c.add(widgets, "name: a")
		c.delete(200, widgets, "a", "")
		Expect(c.add(widgets, "name: a").uid()).NotTo(Equal(first.uid()))
	})
	contractCase("generates names, cutting a long prefix", func(c *contract) {
		name := c.add(widgets, "generateName: w-").text("metadata.name")
		Expect(c.add(widgets, "generateName: w-").text("metadata.name")).NotTo(Equal(name))
		c.get(200, widgets, name)
		c.add(widgets, "generateName: "+strings.Repeat("w", 70))
	})
	contractCase("validates metadata", func(c *contract) {
		for _, metadata := range []string{
			"", "name: Not_Valid", "name: a, labels: {a: 'not valid'}", "name: a, annotations: {'a b': c}",
			"name: a, ownerReferences: [{name: x}]", "name: a, finalizers: [orphan, foregroundDeletion]",
		} {
			c.post(422, widgets, "metadata: {"+metadata+"}, spec: {size: 1}")
		}
		c.post(400, widgets, "metadata: {name: a, labels: {a: 1}}, spec: {size: 1}")
	})
	contractCase("refuses a resourceVersion", func(c *contract) {
		c.post(500, widgets, `metadata: {name: a, resourceVersion: "5"}, spec: {size: 1}`)
	})
	contractCase("refuses a body that disagrees with its URL", func(c *contract) {
		c.post(400, widgets, "metadata: {name: a, namespace: other}, spec: {size: 1}")
		c.write(400, "POST", widgets, "", asJSON, "{apiVersion: other.dev/v1, kind: Widget, metadata: {name: a}}")
		c.write(422, "POST", widgets, "", asJSON, "{apiVersion: test.soaksim.dev/v1, kind: Other, metadata: {name: a}, spec: {size: 1}}")
		c.write(400, "POST", widgets, "", asJSON, "{metadata: {name: a}}")
	})
	contractCase("refuses a body that it cannot read", func(c *contract) {
		c.write(400, "POST", widgets, "", asJSON, "{not: [json")
		c.write(415, "POST", widgets, "", "text/plain", "{}")
	})
	contractCase("drops the namespace of a cluster-scoped object", func(c *contract) {
		c.add(gadgets, "name: NS, namespace: other").has("metadata.namespace", "null")
	})
	contractCase("drops repeated owner references", func(c *contract) {
		const ref = "{apiVersion: v1, kind: ConfigMap, name: o, uid: u}"
		Expect(c.add(widgets, "name: a, ownerReferences: ["+ref+", "+ref+"]").field("metadata.ownerReferences")).To(HaveLen(1))
	})
	contractCase("stores nothing in a dry run", func(c *contract) {
		c.write(201, "POST", widgets, "?dryRun=All", asJSON, widgets.document("metadata: {name: a}, spec: {size: 1}"))
		c.get(404, widgets, "a")
		c.add(widgets, "name: a")
		c.update(200, widgets, "a?dryRun=All", "spec: {size: 2}").has("spec.size", "2")
		c.merge(200, widgets, "a?dryRun=All", "spec: {size: 3}")
		c.delete(200, widgets, "a", "dryRun: [All]")
		c.merge(422, widgets, "a?dryRun=Some", "")
		c.get(200, widgets, "a").has("spec.size", "1")
	})
	contractCase("answers for routes that do not exist", func(c *contract) {
		c.add(gadgets, "name: NS")
		c.update(404, gadgets, "NS/status", "status: {a: b}")
		c.get(404, secrets, "a/status")
		c.send(405, "POST", "/api/v1/secrets", asJSON, secrets.document("metadata: {name: a}"))
		c.send(405, "DELETE", namespaces.url, asJSON, "")
	})
})

var _ = Describe("contract: update", func() {
	contractCase("counts generations for the spec only", func(c *contract) {
		c.add(widgets, "name: a")
		c.update(200, widgets, "a", "spec: {size: 2}").has("metadata.generation", "2")
		c.update(200, widgets, "a", "metadata: {labels: {a: b}, generation: 9}").has("metadata.generation", "2")
		c.update(200, widgets, "a/status", "status: {id: x}").has("metadata.generation", "2")
	})
	contractCase("counts the status as spec without a status subresource", func(c *contract) {
		c.post(201, gadgets, "metadata: {name: NS}, status: {a: b}").has("status.a", "b")
		c.update(200, gadgets, "NS", "status: {a: c}").has("metadata.generation", "2")
	})
	contractCase("conflicts on a stale resourceVersion", func(c *contract) {
		stale := c.add(widgets, "name: a").version()
		c.update(200, widgets, "a", "spec: {size: 2}")
		c.update(409, widgets, "a", "metadata: {resourceVersion: "+stale+"}").has("reason", "Conflict")
		c.update(409, widgets, "a/status", "metadata: {resourceVersion: "+stale+"}")
	})
	contractCase("needs a resourceVersion for a custom resource, but not for a ConfigMap", func(c *contract) {
		c.add(widgets, "name: a")
		c.put(422, widgets, "a", "metadata: {name: a}, spec: {size: 2}")
		c.add(configMaps, "name: a")
		c.put(200, configMaps, "a", "metadata: {name: a}, data: {a: b}")
	})
	contractCase("conflicts on another incarnation's UID", func(c *contract) {
		c.add(widgets, "name: a")
		c.update(409, widgets, "a", "metadata: {uid: other}")
	})
	contractCase("does not revive a deleted object", func(c *contract) {
		gone := c.add(widgets, "name: a")
		c.delete(200, widgets, "a", "")
		c.put(404, widgets, "a", "metadata: {name: a, resourceVersion: "+gone.version()+"}, spec: {size: 1}")
		for _, target := range []string{"a", "a/status"} {
			c.put(anyCode, widgets, target, "metadata: {name: a, uid: "+gone.uid()+", resourceVersion: "+gone.version()+"}, spec: {size: 1}")
		}
		c.put(anyCode, secrets, "a", "metadata: {name: a, uid: "+gone.uid()+"}")
		c.get(404, widgets, "a")
	})
	contractCase("refuses a rename", func(c *contract) {
		c.add(widgets, "name: a")
		c.update(400, widgets, "a", "metadata: {name: b}")
	})
	contractCase("restores system fields that the client left out", func(c *contract) {
		first := c.add(widgets, "name: a")
		c.put(200, widgets, "a", "metadata: {name: a, resourceVersion: "+first.version()+"}, spec: {size: 1}").has("metadata.resourceVersion", first.version())
		c.update(422, widgets, "a", `metadata: {deletionTimestamp: "2020-01-01T00:00:00Z"}`)
	})
	contractCase("keeps the version, and sends no event, when nothing changes", func(c *contract) {
		c.add(widgets, "name: a")
		version := c.update(200, widgets, "a/status", "status: {id: x}").version()
		for range 2 {
			for _, change := range []string{"", "spec: {colour: null}", "spec: {unknown: 1}", "status: {id: z}", "metadata: {labels: {}}"} {
				c.update(200, widgets, "a", change).has("metadata.resourceVersion", version)
			}
			for _, change := range []string{"", "", "status: {unknown: 1}", "spec: {size: 9}"} {
				c.update(200, widgets, "a/status", change).has("metadata.resourceVersion", version)
			}
		}
	})
	contractCase("tells a repeated body apart by where it is sent, and when", func(c *contract) {
		body := "metadata: {name: a, resourceVersion: " + c.add(widgets, "name: a").version() + "}, spec: {size: 1, unknown: 1}, status: {id: x}"
		c.put(200, widgets, "a", body).has("status", "null")
		c.put(400, widgets, "a?fieldValidation=Strict", body)
		c.put(200, widgets, "a/status", body).has("status.id", "x")
		c.put(409, widgets, "a", body)
	})
	contractCase("changes only the status through the status subresource", func(c *contract) {
		c.add(widgets, "name: a")
		c.update(200, widgets, "a/status", "metadata: {annotations: {a: b}}, spec: {size: 5}, status: {id: x}").
			has("spec.size", "1").has("metadata.annotations", "null").has("status.id", "x")
		c.get(200, widgets, "a/status")
		c.update(200, widgets, "a/status", "status: null").has("status", "null")
	})
})

var _ = Describe("contract: delete", func() {
	const held = "name: a, finalizers: [example.com/one, example.com/two]"

	contractCase("removes an object at once", func(c *contract) {
		c.add(widgets, "name: a")
		c.delete(200, widgets, "a", "").has("status", "Success")
		c.delete(404, widgets, "a", "")
	})
	contractCase("waits for the last finalizer", func(c *contract) {
		c.add(widgets, held)
		version := c.delete(200, widgets, "a", "").has("metadata.generation", "2").version()
		c.delete(200, widgets, "a", "").has("metadata.resourceVersion", version)
		c.post(409, widgets, "metadata: {name: a}, spec: {size: 1}")
		c.update(200, widgets, "a/status", "status: {id: x}")
		c.update(200, widgets, "a", "metadata: {finalizers: [example.com/two]}")
		c.update(200, widgets, "a", "metadata: {finalizers: [], labels: {last: write}}")
		c.get(404, widgets, "a")
	})
	contractCase("lets a patch drop the last finalizer of a built-in object", func(c *contract) {
		c.add(secrets, held)
		c.delete(200, secrets, "a", "")
		c.merge(200, secrets, "a", "metadata: {finalizers: null}")
		c.get(404, secrets, "a")
	})
	contractCase("cannot be undone, or given new finalizers", func(c *contract) {
		c.add(widgets, held)
		c.delete(200, widgets, "a", "")
		c.update(200, widgets, "a", "metadata: {deletionTimestamp: null}").has("metadata.deletionTimestamp", "masked")
		c.update(422, widgets, "a", "metadata: {finalizers: [example.com/three]}")
	})
	contractCase("checks preconditions", func(c *contract) {
		first := c.add(widgets, "name: a")
		current := c.update(200, widgets, "a", "spec: {size: 2}")
		c.delete(409, widgets, "a", "preconditions: {uid: other}")
		c.delete(409, widgets, "a", "preconditions: {resourceVersion: "+first.version()+"}")
		c.delete(200, widgets, "a", "preconditions: {uid: "+current.uid()+", resourceVersion: "+current.version()+"}")
	})
	contractCase("sets the collector's finalizer for each propagation policy", func(c *contract) {
		c.add(widgets, "name: a")
		c.delete(422, widgets, "a", "propagationPolicy: Sideways")
		c.delete(200, widgets, "a", "propagationPolicy: Foreground").has("metadata.finalizers", "[foregroundDeletion]")
		c.delete(200, widgets, "a", "").has("metadata.finalizers", "[foregroundDeletion]")
		c.delete(200, widgets, "a?propagationPolicy=Orphan", "").has("metadata.finalizers", "[orphan]")
		c.delete(200, widgets, "a", "propagationPolicy: Background")
		c.get(404, widgets, "a")
	})
	contractCase("honours orphanDependents", func(c *contract) {
		c.add(widgets, held)
		c.delete(200, widgets, "a", "orphanDependents: true")
		c.delete(202, widgets, "a", "orphanDependents: false")
	})
	contractCase("deletes a collection by selector", func(c *contract) {
		c.add(widgets, held+", labels: {go: now}")
		c.add(widgets, "name: b, labels: {go: now}")
		c.add(widgets, "name: c")
		Expect(c.delete(200, widgets, "?labelSelector=go", "").names()).To(Equal([]string{"a", "b"}))
		Expect(c.get(200, widgets, "").names()).To(Equal([]string{"a", "c"}))
	})
})
