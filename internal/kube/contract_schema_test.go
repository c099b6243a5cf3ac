package kube_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("contract: CRD schemas", func() {
	widget := func(spec string) string { return "metadata: {name: a}, spec: {" + spec + "}" }

	contractCase("apply defaults, inside lists too", func(c *contract) {
		c.post(201, widgets, widget("size: 1, rules: [{name: r}]")).has("spec", "{size: 1, colour: red, rules: [{name: r, weight: 1}]}")
	})
	contractCase("default a status that was dropped", func(c *contract) {
		version := c.post(201, ranges, "metadata: {name: a}, spec: {low: 1, high: 2}, status: {phase: Mine}").has("status.phase", "Pending").version()
		c.get(200, ranges, "a").has("status.phase", "Pending")
		Expect(c.update(200, ranges, "a", "").version()).NotTo(Equal(version), "the first write stores the default")
		c.update(200, ranges, "a/status", "status: {phase: Ready}")
		c.update(200, ranges, "a/status", "status: null").has("status.phase", "Pending")
	})
	contractCase("prune unknown fields, except where told not to", func(c *contract) {
		c.post(201, widgets, "metadata: {name: a, unknown: 1}, unknown: 1, spec: {size: 1, unknown: 1, extra: {kept: [1.5, {a: null}]}}").
			has("spec", "{size: 1, colour: red, extra: {kept: [1.5, {a: null}]}}").has("metadata.unknown", "null")
	})
	contractCase("refuse unknown fields under strict validation", func(c *contract) {
		c.write(400, "POST", widgets, "?fieldValidation=Strict", asJSON, widgets.document(widget("size: 1, unknown: 1")))
		c.write(400, "POST", secrets, "?fieldValidation=Strict", asJSON, secrets.document("metadata: {name: a}, unknown: 1"))
		c.add(widgets, "name: a")
		c.merge(422, widgets, "a?fieldValidation=Strict", "spec: {unknown: 1}")
	})
	contractCase("keep a null only where it is allowed", func(c *contract) {
		c.post(201, widgets, widget("size: 1, note: null, code: null, colour: null")).has("spec", "{size: 1, note: null, colour: red}")
	})
	contractCase("accept numbers, and integers or strings", func(c *contract) {
		c.post(201, widgets, widget("size: 1, ratio: 0.5, port: 80"))
		c.update(200, widgets, "a", "spec: {ratio: 2, port: http}").has("spec.port", "http")
	})
	for name, spec := range map[string]string{
		"a missing field":      "colour: red",
		"a wrong type":         "size: big",
		"a value out of range": "size: 101",
		"an unlisted value":    "size: 1, colour: pink",
		"a pattern mismatch":   "size: 1, code: X1",
		"a repeat in a set":    "size: 1, zones: [a, a]",
		"a repeated list key":  "size: 1, rules: [{name: r}, {name: r}]",
		"several faults":       "size: -1, colour: pink, tags: {a: 1}",
		"a kindless template":  "size: 1, template: {metadata: {name: t}}",
	} {
		contractCase("refuse "+name, func(c *contract) {
			c.post(422, widgets, widget(spec))
			version := c.add(widgets, "name: a").version()
			c.put(422, widgets, "a", "metadata: {name: a, resourceVersion: "+version+"}, spec: {"+spec+"}")
		})
	}
	contractCase("tidy the metadata of an embedded resource", func(c *contract) {
		c.post(201, widgets, widget("size: 1, template: {apiVersion: v1, kind: Pod, metadata: {name: t, unknown: 1}, spec: {a: b}}")).
			has("spec.template.metadata", "{name: t}")
	})
	contractCase("validate the status", func(c *contract) {
		c.add(widgets, "name: a")
		c.update(422, widgets, "a/status", "status: {phase: Lost}")
		c.update(422, widgets, "a/status", "status: {conditions: [{type: Ready}]}")
		c.update(200, widgets, "a/status", "spec: {size: 1000}, status: {phase: Ready}")
	})
	contractCase("run CEL rules", func(c *contract) {
		c.post(422, ranges, "metadata: {name: a}, spec: {low: 3, high: 2}")
		c.post(422, ranges, "metadata: {name: a}, spec: {low: 3}")
		c.add(ranges, "name: a")
		c.merge(422, ranges, "a", "spec: {low: 9}")
	})
	contractCase("run CEL transition rules, even when nothing changes", func(c *contract) {
		c.post(201, ranges, "metadata: {name: a}, spec: {low: 1, high: 2, region: east}")
		c.update(422, ranges, "a", "spec: {region: west}")
		c.update(200, ranges, "a/status", "status: {seen: 1}")
		c.update(422, ranges, "a/status", "")
		c.update(200, ranges, "a/status", "status: {seen: 2}")
	})
	contractCase("serve one object at several versions", func(c *contract) {
		c.audit(gadgets)
		c.post(201, oldGadgets, "metadata: {name: NS}, spec: {size: 1, legacy: lost}").has("spec", "{size: 1}")
		c.update(200, gadgets, "NS", "spec: {modern: kept}")
		c.get(200, oldGadgets, "NS").has("apiVersion", "test.soaksim.dev/v1beta1").has("spec", "{size: 1}")
		c.merge(200, oldGadgets, "NS", "spec: {size: 2}")
		c.get(200, gadgets, "NS").has("spec.size", "2")
		c.delete(200, oldGadgets, "NS", "")
	})
})
