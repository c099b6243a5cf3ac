package kube_test

import (
	"bytes"
	"encoding/json"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/client-go/kubernetes/scheme"
)

var _ = Describe("contract: namespaces", func() {
	contractCase("start Active, labelled and finalized", func(c *contract) {
		c.get(200, namespaces, "NS").has("status.phase", "Active").has("spec.finalizers", "[kubernetes]")
		c.post(422, namespaces, "metadata: {name: has.dot}")
		c.update(200, namespaces, "NS", "metadata: {labels: {a: b, kubernetes.io/metadata.name: null}}, spec: {finalizers: []}").has("spec.finalizers", "[kubernetes]")
		c.update(422, namespaces, "NS/status", "status: {phase: Terminating}")
	})
	contractCase("must exist before their contents", func(c *contract) {
		c.send(404, "POST", "/api/v1/namespaces/absent/secrets", asJSON, secrets.document("metadata: {name: a}"))
		c.send(200, "GET", "/api/v1/namespaces/absent/secrets", "", "")
	})
	contractCase("refuse new contents while terminating", func(c *contract) {
		c.add(widgets, "name: a")
		version := c.delete(200, namespaces, "NS", "").has("status.phase", "Terminating").version()
		c.delete(200, namespaces, "NS", "").has("metadata.resourceVersion", version)
		c.post(403, widgets, "metadata: {name: b}, spec: {size: 1}")
		c.update(200, widgets, "a", "spec: {size: 2}")
	})
	contractCase("go once they are finalized", func(c *contract) {
		c.delete(200, namespaces, "NS", "")
		c.update(200, namespaces, "NS/finalize", "spec: {finalizers: []}")
		c.get(404, namespaces, "NS")
	})
	contractCase("include a default that cannot be deleted", func(c *contract) {
		c.delete(403, namespaces, "default", "")
	})
})

var _ = Describe("contract: Secrets, ConfigMaps and Leases", func() {
	contractCase("stringData overrides data", func(c *contract) {
		version := c.post(201, secrets, "metadata: {name: a}, data: {a: eA==, b: eA==}, stringData: {a: b}").
			has("data", "{a: Yg==, b: eA==}").has("type", "Opaque").has("stringData", "null").version()
		c.update(200, secrets, "a", "stringData: {a: b}").has("metadata.resourceVersion", version)
		c.merge(200, secrets, "a", "stringData: {c: b}").has("data.c", "Yg==")
	})
	contractCase("a Secret's type is fixed, and selectable", func(c *contract) {
		c.post(201, secrets, "metadata: {name: a}, type: example.com/connection")
		c.add(secrets, "name: b")
		c.update(422, secrets, "a", "type: Opaque")
		c.expectList(secrets, "?fieldSelector=type=Opaque", "b")
	})
	contractCase("well-known Secret types need their keys", func(c *contract) {
		for _, kind := range []string{"tls", "ssh-auth", "basic-auth", "dockercfg", "dockerconfigjson", "service-account-token"} {
			c.post(422, secrets, "metadata: {name: a}, type: kubernetes.io/"+kind)
		}
		c.post(422, secrets, "metadata: {name: a}, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: text}")
		c.post(201, secrets, "metadata: {name: a}, type: kubernetes.io/basic-auth, stringData: {password: x}")
	})
	contractCase("keys, encodings and sizes are checked", func(c *contract) {
		c.post(422, secrets, "metadata: {name: a}, stringData: {a/b: c}")
		c.post(400, secrets, "metadata: {name: a}, data: {a: '!'}")
		c.post(422, configMaps, "metadata: {name: a}, data: {a: b}, binaryData: {a: Yg==}")
		c.post(422, secrets, "metadata: {name: a}, stringData: {a: "+strings.Repeat("x", 1<<20+1)+"}")
		c.post(422, configMaps, "metadata: {name: a}, data: {a: "+strings.Repeat("x", 1<<20+1)+"}")
	})
	contractCase("immutable freezes the data but not the metadata", func(c *contract) {
		for _, in := range []collection{secrets, configMaps} {
			c.post(201, in, "metadata: {name: a}, immutable: true, data: {a: Yg==}")
			c.update(422, in, "a", "data: {a: eA==}")
			c.update(422, in, "a", "immutable: false")
			c.update(200, in, "a", "metadata: {labels: {a: b}}")
		}
	})
	contractCase("finalizers need a domain on built-in kinds only", func(c *contract) {
		c.post(422, configMaps, "metadata: {name: a, finalizers: [plain]}")
		c.add(widgets, "name: a, finalizers: [plain]")
	})
	contractCase("a Lease is created by an update, and renewed under a lock", func(c *contract) {
		const lease = `metadata: {name: a}, spec: {holderIdentity: one, renewTime: "2020-01-01T00:00:00.123456Z"}`
		c.put(201, leases, "a", lease)
		c.put(422, leases, "a", lease)
		c.update(200, leases, "a", "spec: {holderIdentity: two, leaseDurationSeconds: 15}")
		c.update(422, leases, "a", "spec: {leaseDurationSeconds: 0, leaseTransitions: -1}")
	})
	contractCase("bodies may be protobuf, for built-in kinds", func(c *contract) {
		const media = runtime.ContentTypeProtobuf
		encoded := func(o runtime.Object, kind string) func(*side) []byte {
			var body bytes.Buffer
			o.GetObjectKind().SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind(kind))
			Expect(protobuf.NewSerializer(scheme.Scheme, scheme.Scheme).Encode(o, &body)).To(Succeed())
			return func(*side) []byte { return body.Bytes() }
		}
		secret := encoded(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "a"}, StringData: map[string]string{"a": "b"}}, "Secret")
		c.exchange(201, "POST", secrets.url, media, "", secret).has("data.a", "Yg==")
		c.exchange(200, "PUT", secrets.at("a"), media, "", secret)
		c.exchange(409, "DELETE", secrets.at("a"), media, "", encoded(metav1.NewPreconditionDeleteOptions("other"), "DeleteOptions"))
		c.exchange(200, "DELETE", secrets.at("a"), media, "", encoded(&metav1.DeleteOptions{}, "DeleteOptions"))
	})
	contractCase("an administrator's access review is allowed", func(c *contract) {
		for _, s := range c.sides {
			code, body := c.fetch(s, "POST", "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", asJSON,
				c.toJSON(s, "{spec: {resourceAttributes: {verb: watch, resource: secrets}}}"))
			var review reply
			Expect(json.Unmarshal(body, &review.Object)).To(Succeed())
			Expect(code).To(Equal(201))
			review.has("status.allowed", "true")
		}
	})
})

var _ = Describe("contract: Events", func() {
	const about = "{kind: Widget, namespace: NS, name: w}"
	const legacy = "involvedObject: " + about + `, reason: Seen, message: hello, type: Normal, count: 1, source: {component: c}, firstTimestamp: "2020-01-01T00:00:00Z"`

	contractCase("written through the core API show in the new one", func(c *contract) {
		c.audit(newEvents)
		c.post(201, coreEvents, "metadata: {name: a}, "+legacy)
		c.write(200, "PATCH", coreEvents, "a", asStrategic, "{count: 2, message: again}")
		c.get(200, newEvents, "a").has("note", "again").has("deprecatedCount", "2").has("regarding.name", "w")
	})
	contractCase("written through the new API show in the core one", func(c *contract) {
		c.audit(coreEvents)
		c.post(201, newEvents, "metadata: {name: a}, note: hello, regarding: "+about+", "+newEvents.minimal)
		c.write(200, "PATCH", newEvents, "a", asStrategic, `{series: {count: 2, lastObservedTime: "2020-01-01T00:00:01.000000Z"}}`)
		c.get(200, coreEvents, "a").has("message", "hello").has("series.count", "2")
		c.delete(200, coreEvents, "a", "")
	})
	contractCase("live in the namespace of their object", func(c *contract) {
		c.post(422, coreEvents, "metadata: {name: a}, involvedObject: {kind: Widget, namespace: other, name: w}")
		c.post(422, coreEvents, "metadata: {name: a}, involvedObject: {kind: Gadget, name: g}")
		c.post(201, coreEvents, "metadata: {name: 'odd:Name'}, "+legacy)
	})
	contractCase("are checked strictly by the new API", func(c *contract) {
		valid := "metadata: {name: a}, regarding: " + about + ", " + newEvents.minimal
		c.post(422, newEvents, "metadata: {name: a}, type: Odd, deprecatedCount: 1, regarding: "+about)
		c.post(422, newEvents, `metadata: {name: a}, type: Normal, eventTime: "2020-01-01T00:00:00.000000Z", regarding: `+about)
		c.post(422, newEvents, valid+", note: "+strings.Repeat("x", 1025))
		c.post(201, newEvents, valid)
		c.merge(422, newEvents, "a", "note: changed, reportingController: example.com/d")
		c.merge(422, newEvents, "a", "series: {count: 1}")
	})
	contractCase("are selectable by their object", func(c *contract) {
		c.post(201, coreEvents, "metadata: {name: a}, "+legacy)
		c.expectList(coreEvents, "?fieldSelector=involvedObject.name=w,source=c", "a")
		c.expectList(newEvents, "?fieldSelector=regarding.name=w,reason=Seen", "a")
		c.expectList(newEvents, "?fieldSelector=regarding.name=other", "")
	})
})
