package kube_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("contract: patch", func() {
	contractCase("merges maps, replaces lists and removes nulls", func(c *contract) {
		c.post(201, widgets, "metadata: {name: a}, spec: {size: 1, tags: {a: b, c: d}, steps: [one]}")
		c.merge(200, widgets, "a", "spec: {tags: {a: null, e: f}, steps: [two]}").has("spec.tags", "{c: d, e: f}").has("spec.steps", "[two]")
		c.merge(404, widgets, "b", "spec: {size: 2}")
	})
	contractCase("locks optimistically if it carries a resourceVersion", func(c *contract) {
		version := c.add(widgets, "name: a").version()
		c.merge(200, widgets, "a", "metadata: {resourceVersion: "+version+"}, spec: {size: 2}")
		c.merge(409, widgets, "a", "metadata: {resourceVersion: "+version+"}, spec: {size: 3}")
	})
	contractCase("stores nothing when it changes nothing", func(c *contract) {
		version := c.add(widgets, "name: a").version()
		for _, change := range []string{"", "spec: {size: 1}", "status: {id: x}"} {
			c.merge(200, widgets, "a", change).has("metadata.resourceVersion", version)
		}
	})
	contractCase("reaches the status", func(c *contract) {
		c.add(widgets, "name: a")
		c.merge(200, widgets, "a/status", "spec: {size: 2}, status: {id: x}").has("spec.size", "1").has("status.id", "x")
	})
	contractCase("cannot change identity or break the schema", func(c *contract) {
		c.add(widgets, "name: a")
		c.merge(400, widgets, "a", "metadata: {name: b}")
		c.merge(422, widgets, "a", "metadata: {uid: other}")
		c.merge(422, widgets, "a", "spec: {size: null}")
		c.merge(422, widgets, "a", "metadata: {labels: {a: 1}}")
		c.write(400, "PATCH", widgets, "a", asMerge, "{not: [json")
	})
	contractCase("runs JSON patches, all or nothing", func(c *contract) {
		c.post(201, widgets, "metadata: {name: a}, spec: {size: 1, steps: [one]}")
		c.write(200, "PATCH", widgets, "a", asJSONPatch, "[{op: test, path: /spec/size, value: 1}, {op: add, path: /spec/steps/-, value: two}]").has("spec.steps", "[one, two]")
		c.write(422, "PATCH", widgets, "a", asJSONPatch, "[{op: remove, path: /spec/steps}, {op: test, path: /spec/size, value: 2}]")
		c.write(422, "PATCH", widgets, "a", asJSONPatch, "[{op: remove, path: /spec/absent}]")
		c.write(400, "PATCH", widgets, "a", asJSONPatch, "{op: add}")
		c.get(200, widgets, "a").has("spec.steps", "[one, two]")
	})
	contractCase("merges strategically on built-in kinds only", func(c *contract) {
		c.add(configMaps, "name: a, finalizers: [example.com/one]")
		merged := c.write(200, "PATCH", configMaps, "a", asStrategic, "{metadata: {finalizers: [example.com/two]}, data: {a: b}}")
		Expect(merged.field("metadata.finalizers")).To(HaveLen(2))
		c.write(200, "PATCH", configMaps, "a", asStrategic, "{data: {$patch: replace, c: d}}").has("data", "{c: d}")
		c.add(widgets, "name: a")
		c.write(415, "PATCH", widgets, "a", asStrategic, "{spec: {size: 2}}")
	})
})

var _ = Describe("contract: server-side apply", func() {
	const one, two = "a?fieldManager=one", "a?fieldManager=two"
	spec := func(fields string) string { return "metadata: {name: a}, spec: {" + fields + "}" }

	// Later versions of the libraries accept this, so the case holds only on those in go.mod.
	contractCase("does not let an applier give up a list that another manager has shortened", func(c *contract) {
		c.add(widgets, "name: a")
		c.apply(200, widgets, "a/status?fieldManager=one", "metadata: {name: a}, status: {conditions: [{type: Ready, status: bad, reason: r}, {type: Synced, status: ok}]}")
		c.merge(200, widgets, "a/status", "status: {conditions: [{type: Ready, status: ok}]}")
		c.apply(422, widgets, "a/status?fieldManager=one", "metadata: {name: a}, status: {phase: Ready}")
	})

	contractCase("creates, and is idempotent", func(c *contract) {
		version := c.apply(201, widgets, one, spec("size: 1, rules: [{name: r}]")).version()
		c.apply(200, widgets, one, spec("size: 1, rules: [{name: r}]")).has("metadata.resourceVersion", version)
	})
	contractCase("checks its options and its body", func(c *contract) {
		c.apply(422, widgets, "a", spec("size: 1"))
		c.merge(422, widgets, "a?force=true", "")
		c.apply(500, widgets, one, spec("size: 1, unknown: 1"))
		c.apply(422, widgets, one, spec("size: 101"))
		c.apply(400, widgets, "b?fieldManager=one", spec("size: 1"))
		c.apply(409, widgets, one, "metadata: {name: a, uid: other}, spec: {size: 1}")
		c.apply(400, widgets, one, "metadata: {name: a, managedFields: [{manager: me}]}, spec: {size: 1}")
	})
	contractCase("removes what its manager no longer wants", func(c *contract) {
		c.apply(201, widgets, one, spec("size: 1, colour: blue, code: x"))
		c.apply(200, widgets, one, spec("size: 1")).has("spec", "{size: 1, colour: red}")
	})
	contractCase("conflicts with another applier, unless forced", func(c *contract) {
		c.apply(201, widgets, one, spec("size: 1, code: x"))
		c.apply(409, widgets, two, spec("size: 2, code: z"))
		c.apply(200, widgets, two+"&force=true", spec("size: 2")).has("spec.size", "2")
		c.apply(409, widgets, one, spec("size: 1"))
	})
	contractCase("conflicts with an update", func(c *contract) {
		c.apply(201, widgets, one, spec("size: 1"))
		c.update(200, widgets, "a", "spec: {size: 2}")
		c.apply(409, widgets, one, spec("size: 1"))
	})
	contractCase("keeps a shared field until its last owner lets go", func(c *contract) {
		c.apply(201, widgets, one, spec("size: 1, code: x"))
		c.apply(200, widgets, two, spec("code: x"))
		c.apply(200, widgets, one, spec("size: 1")).has("spec.code", "x")
		c.apply(200, widgets, two, spec("")).has("spec.code", "null")
	})
	contractCase("merges lists by their declared type", func(c *contract) {
		c.apply(201, widgets, one, spec("size: 1, zones: [a], rules: [{name: r}], steps: [one]"))
		c.apply(200, widgets, two, spec("zones: [b], rules: [{name: s, weight: 2}]")).has("spec.zones", "[a, b]")
		c.apply(409, widgets, two, spec("steps: [two]"))
	})
	contractCase("refuses a null that an update would drop", func(c *contract) {
		c.apply(422, widgets, one, spec("size: 1, code: null"))
		c.apply(201, widgets, one, spec("size: 1, note: null, colour: null")).has("spec.colour", "red")
	})
	contractCase("merges metadata", func(c *contract) {
		owned := func(n string) string {
			return "metadata: {name: a, labels: {" + n + ": x}, finalizers: [example.com/" + n + "], ownerReferences: [{apiVersion: v1, kind: Secret, name: o, uid: " + n + "}]}, spec: {size: 1}"
		}
		c.apply(201, widgets, one, owned("one"))
		Expect(c.apply(200, widgets, two, owned("two")).field("metadata.ownerReferences")).To(HaveLen(2))
		c.apply(200, widgets, one, spec("size: 1")).has("metadata.finalizers", "[example.com/two]")
	})
	contractCase("merges unschematised fields and embedded resources", func(c *contract) {
		c.apply(201, widgets, one, spec("size: 1, extra: {a: {b: 1}}, template: {apiVersion: v1, kind: Pod, metadata: {finalizers: [example.com/a]}}"))
		c.apply(200, widgets, two, spec("extra: {a: {c: 2}}, template: {metadata: {finalizers: [example.com/b]}}")).has("spec.extra.a", "{b: 1, c: 2}")
	})
	contractCase("reaches the status of an object that exists", func(c *contract) {
		c.apply(404, widgets, "a/status?fieldManager=one", "metadata: {name: a}, status: {id: x}")
		c.apply(201, widgets, one, spec("size: 1")+", status: {id: ignored}")
		c.apply(200, widgets, "a/status?fieldManager=one", "metadata: {name: a}, status: {conditions: [{type: Ready, status: ok}]}")
		c.apply(200, widgets, "a/status?fieldManager=two", spec("size: 9")+", status: {conditions: [{type: Synced, status: ok}]}").has("spec.size", "1")
	})
	contractCase("can drop the last finalizer", func(c *contract) {
		c.apply(201, widgets, one, "metadata: {name: a, finalizers: [example.com/one]}, spec: {size: 1}")
		c.delete(200, widgets, "a", "")
		c.apply(200, widgets, one, spec("size: 1"))
		c.get(404, widgets, "a")
	})
	contractCase("works on built-in kinds", func(c *contract) {
		c.apply(201, configMaps, one, "metadata: {name: a}, data: {a: b}")
		c.apply(409, configMaps, two, "metadata: {name: a}, data: {a: c}")
		version := c.apply(201, secrets, one, "metadata: {name: a}, stringData: {a: b}").has("data.a", "Yg==").version()
		c.apply(200, secrets, one, "metadata: {name: a}, stringData: {a: b}").has("metadata.resourceVersion", version)
	})
	contractCase("tracks owners across versions", func(c *contract) {
		c.apply(201, oldGadgets, "NS?fieldManager=one", "metadata: {name: NS}, spec: {size: 1}")
		c.apply(409, gadgets, "NS?fieldManager=two", "metadata: {name: NS}, spec: {size: 2}")
		c.apply(500, gadgets, "NS?fieldManager=two", "metadata: {name: NS}, spec: {modern: x}")
		c.apply(200, gadgets, "NS?fieldManager=two&force=true", "metadata: {name: NS}, spec: {size: 2}").has("spec.size", "2")
	})
	contractCase("tells apart updates that differ only in which list elements they touch", func(c *contract) {
		for i, change := range []string{
			"rules: [{name: r, weight: 2}, {name: s}]", "rules: [{name: r, weight: 3}, {name: s}]", "rules: [{name: r}, {name: s, weight: 2}]",
			"rules: [{name: s}, {name: r}]", "rules: [{name: r}, {name: t}]", "rules: []", "rules: null",
			"zones: [a, b]", "zones: [a, c]", "zones: [b]", "tags: {}", "tags: {b: x}", "tags: {a: z}", "extra: {a: {b: 1}}", "extra: {a: 2}", "extra: {a: [1]}",
		} {
			name := fmt.Sprint("w", i)
			c.apply(201, widgets, name+"?fieldManager=one", "metadata: {name: "+name+"}, spec: {size: 1, rules: [{name: r, weight: 1}, {name: s, weight: 1}], zones: [a], tags: {a: x}, extra: {a: 1}}")
			c.update(200, widgets, name, "spec: {"+change+"}")
		}
	})
	contractCase("leaves an empty list in metadata, which the next write stores a new version to drop", func(c *contract) {
		applied := c.apply(201, widgets, one, "metadata: {name: a, finalizers: []}, spec: {size: 1}").has("metadata.finalizers", "null").version()
		tidied := c.update(200, widgets, "a", "").version()
		Expect(tidied).NotTo(Equal(applied))
		c.update(200, widgets, "a", "").has("metadata.resourceVersion", tidied)
	})
	contractCase("starts afresh when managedFields are cleared", func(c *contract) {
		c.add(widgets, "name: a")
		c.merge(200, widgets, "a", "metadata: {managedFields: [{}]}").has("metadata.managedFields", "null")
		c.update(200, widgets, "a", "spec: {size: 2}").has("metadata.managedFields", "null")
		c.apply(409, widgets, one, spec("size: 3"))
	})
})
