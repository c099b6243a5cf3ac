package rest_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/rest"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/scenarios"
)

var _ = Describe("A collection", func() {
	It("creates, gets, lists and deletes, with keys in order", func() {
		s := serve(disks())
		Expect(s.do("GET /disks", "")).To(Equal(answer{200, `[]`}))
		id := s.create("/disks", `{"size": 9007199254740993, "name": "a&b", "id": "mine", "zone": {"b": 1, "a": 2}}`)
		shown := `{"id":"` + id + `","name":"a&b","size":9007199254740993,"zone":{"a":2,"b":1}}`
		Expect(id).To(HavePrefix("disk-"))
		Expect(s.do("GET /disks/"+id, "")).To(Equal(answer{200, shown}))
		Expect(s.do("GET /disks", "")).To(Equal(answer{200, "[" + shown + "]"}))
		Expect(s.Resources()[0].Fields).To(Equal(map[string]string{"name": `"a&b"`, "size": "9007199254740993", "zone": `{"a":2,"b":1}`}))

		Expect(s.do("DELETE /disks/"+id, "")).To(Equal(answer{204, ""}))
		Expect(s.Resources()).To(BeEmpty())
		Expect(s.do("GET /disks/"+id, "")).To(Equal(answer{404, `{"code":"NotFound","message":"NotFound: disk ` + id + `"}`}))
	})

	DescribeTable("updates", func(method, want string) {
		s := serve(disks(func(_ *rest.API, c *rest.Collection) { c.Update, c.TagsField = method+" /disks/{id}", "tags" }))
		id := s.create("/disks", `{"size":1,"old":true,"zone":{"a":1},"tags":{"x":"1"}}`)
		Expect(s.do(method+" /disks/"+id, `{"old":null,"zone":{"b":2},"tags":{"y":"2"}}`)).To(Equal(answer{200, `{"id":"` + id + `",` + want}))
	},
		Entry("by merging a PATCH", "PATCH", `"size":1,"tags":{"x":"1","y":"2"},"zone":{"a":1,"b":2}}`),
		Entry("by replacing with a PUT", "PUT", `"tags":{"y":"2"},"zone":{"b":2}}`),
	)

	It("has envelopes, statuses and an ID field of its own", func() {
		s := serve(disks(func(_ *rest.API, c *rest.Collection) {
			c.Create, c.Delete, c.IDField, c.IDPrefix = "POST /disks 202", "DELETE /disks/{id} 200", "uuid", "d"
			c.Envelope, c.ListEnvelope, c.RequestEnvelope = "disk", "items", "input"
		}))
		made := s.do("POST /disks", `{"input":{"size":1}}`)
		id := s.Resources()[0].ID
		Expect(id).To(MatchRegexp(`^d[0-9a-f]+$`))
		Expect(made).To(Equal(answer{202, `{"disk":{"size":1,"uuid":"` + id + `"}}`}))
		Expect(s.do("GET /disks", "").Body).To(Equal(`{"items":[{"size":1,"uuid":"` + id + `"}]}`))
		Expect(s.do("POST /disks", `{"size":1}`).Status).To(Equal(400))
		Expect(s.do("DELETE /disks/"+id, "")).To(Equal(answer{200, `{}`}))
	})

	It("shows server fields and the state of slow operations, which callers cannot set", func() {
		s := serve(disks(func(_ *rest.API, c *rest.Collection) {
			c.ServerFields = map[string]string{"link": `{"host":"{id}.cloud.test"}`}
			c.StateField, c.States = "status", map[fakecloud.State]string{fakecloud.Creating: "PENDING"}
		}), func(s *scenarios.Spec) {
			s.Cloud.CreateTime, s.Cloud.DeleteTime = scenarios.Fixed(time.Hour), scenarios.Fixed(time.Hour)
		})
		id := s.create("/disks", `{"status":"ready","link":1}`)
		Expect(s.do("GET /disks/"+id, "").Body).To(Equal(`{"id":"` + id + `","link":{"host":"` + id + `.cloud.test"},"status":"PENDING"}`))
		Expect(s.Resources()[0].Fields).To(BeEmpty())
		s.do("DELETE /disks/"+id, "")
		Expect(s.do("GET /disks/"+id, "").Body).To(HaveSuffix(`"status":"deleting"}`))
	})

	It("filters lists by fields and by tags", func() {
		s := serve(disks(func(_ *rest.API, c *rest.Collection) {
			c.TagsField, c.TagParam, c.Filters = "labels", "label", []string{"name", "size"}
		}))
		s.create("/disks", `{"name":"a","size":1,"labels":{"team":"red","env":"test"}}`)
		s.create("/disks", `{"name":"b","size":2,"labels":{"team":"red"}}`)
		s.create("/disks", `{"name":"c","size":2}`)
		Expect(s.names("/disks?label=team=red")).To(Equal([]string{"a", "b"}))
		Expect(s.names("/disks?label=team=red,env=test")).To(Equal([]string{"a"}))
		Expect(s.names("/disks?size=2&label=team=red")).To(Equal([]string{"b"}))
		Expect(s.names("/disks?name=a&name=c")).To(Equal([]string{"a", "c"}))
		Expect(s.do("GET /disks?label=team", "").Status).To(Equal(501))
		Expect(s.do("POST /disks", `{"labels":{"team":1}}`).Status).To(Equal(400))
	})

	It("keeps names unique", func() {
		s := serve(disks(func(_ *rest.API, c *rest.Collection) { c.UniqueNames, c.NameField = true, "title" }))
		id := s.create("/disks", `{"title":"a"}`)
		Expect(s.do("POST /disks", `{"title":"a"}`).Status).To(Equal(409))
		Expect(s.do("PATCH /disks/"+id, `{"title":"a","size":2}`).Status).To(Equal(200))
		Expect(s.do("PATCH /disks/"+id, `{"title":"b"}`).Body).To(ContainSubstring("Unsupported: a request renames"))
	})

	It("prefers a literal segment to an ID", func() {
		s := serve(disks(func(_ *rest.API, c *rest.Collection) { c.List = "GET /disks/all" }))
		Expect(s.do("GET /disks/all", "")).To(Equal(answer{200, `[]`}))
	})

	It("tells the cloud what drifts, and serves only its hosts", func() {
		api := disks(func(_ *rest.API, c *rest.Collection) { c.DriftField = "size" })
		Expect(api.Kinds()).To(Equal([]fakecloud.Kind{{Name: "disk", DriftField: "size"}}))
		Expect(api.Serves("API.cloud.test")).To(BeTrue())
		Expect(api.Serves("cloud.test")).To(BeFalse())
	})
})

var _ = Describe("A caller's own ID", func() {
	It("comes from the path", func() {
		s := serve(disks(func(_ *rest.API, c *rest.Collection) { c.Create = "PUT /disks/{id}" }))
		Expect(s.do("PUT /disks/a%2Fb", "")).To(Equal(answer{201, `{"id":"a/b"}`}))
		Expect(s.do("PUT /disks/a%2Fb", "").Status).To(Equal(409))
	})

	It("lets one route both create and replace", func() {
		s := serve(disks(func(_ *rest.API, c *rest.Collection) { c.Create, c.Update = "PUT /disks/{id}", "PUT /disks/{id}" }))
		Expect(s.do("PUT /disks/a", `{"size":1}`)).To(Equal(answer{201, `{"id":"a","size":1}`}))
		Expect(s.do("PUT /disks/a", `{"size":2}`)).To(Equal(answer{200, `{"id":"a","size":2}`}))
	})

	It("comes from the name, where that is the ID field", func() {
		s := serve(disks(func(_ *rest.API, c *rest.Collection) { c.IDField = "name" }))
		Expect(s.do("POST /disks", `{"name":"a"}`)).To(Equal(answer{201, `{"name":"a"}`}))
		Expect(s.do("GET /disks/a", "").Status).To(Equal(200))
		Expect(s.do("POST /disks", `{}`).Status).To(Equal(400))
	})
})

var _ = Describe("A nested route", func() {
	It("makes a parent", func() {
		const base = "/*/disks/{disk}/snapshots"
		api := disks()
		api.Collections = append(api.Collections, rest.Collection{
			Kind: "snapshot", Create: "POST " + base, List: "GET " + base,
			Get: "GET " + base + "/{id}", Update: "PATCH " + base + "/{id}", Delete: "DELETE /snapshots/{id}",
			ServerFields: map[string]string{"of": `"{disk}"`},
		})
		s := serve(api)
		under := func(disk string) string { return "/eu/disks/" + disk + "/snapshots" }
		parent, other := s.create("/disks", `{}`), s.create("/disks", `{}`)
		child := s.create(under(parent), `{"name":"monday"}`)

		Expect(s.do("GET "+under(parent)+"/"+child, "").Body).To(HaveSuffix(`"of":"` + parent + `"}`))
		Expect(s.names(under(parent))).To(Equal([]string{"monday"}))
		Expect(s.names(under(other))).To(BeEmpty())
		Expect(s.do("GET "+under(other)+"/"+child, "").Status).To(Equal(404))
		Expect(s.do("PATCH "+under(other)+"/"+child, `{}`).Status).To(Equal(404))
		Expect(s.do("POST "+under("missing"), `{}`).Status).To(Equal(404))

		Expect(s.do("DELETE /disks/"+parent, "").Status).To(Equal(409))
		Expect(s.do("DELETE /snapshots/"+child, "").Status).To(Equal(204))
		Expect(s.do("DELETE /disks/"+parent, "").Status).To(Equal(204))
	})

	// twoDisks returns the paths of two disks' snapshots.
	twoDisks := func(snapshots rest.Collection) (s server, first, second string) {
		api := disks()
		snapshots.Kind = "snapshot"
		api.Collections = append(api.Collections, snapshots)
		s = serve(api)
		return s, "/disks/" + s.create("/disks", `{}`) + "/snapshots", "/disks/" + s.create("/disks", `{}`) + "/snapshots"
	}
	const all, one = " /disks/{disk}/snapshots", " /disks/{disk}/snapshots/{id}"

	It("deletes only under the right parent", func() {
		s, right, wrong := twoDisks(rest.Collection{Create: "POST" + all, Delete: "DELETE" + one})
		id := s.create(right, `{}`)
		Expect(s.do("DELETE "+wrong+"/"+id, "").Status).To(Equal(404))
		Expect(s.Resources()).To(ContainElement(HaveField("ID", id)))
		Expect(s.do("DELETE "+right+"/"+id, "").Status).To(Equal(204))
		Expect(s.Resources()).NotTo(ContainElement(HaveField("ID", id)))
	})

	DescribeTable("does not guess whether a name is taken under another parent", func(snapshots rest.Collection) {
		snapshots.Create = "POST" + all
		s, first, second := twoDisks(snapshots)
		Expect(s.do("POST "+first, `{"name":"monday"}`).Status).To(Equal(201))
		Expect(s.do("POST "+first, `{"name":"monday"}`).Status).To(Equal(409))
		Expect(s.do("POST /disks/missing/snapshots", `{"name":"monday"}`).Status).To(Equal(404))
		Expect(s.do("POST "+second, `{"name":"monday"}`).Body).To(HavePrefix(`Unsupported: the snapshot name "monday" is in use under another parent`))
		Expect(s.do("POST "+second, `{"name":"tuesday"}`).Status).To(Equal(201))
	},
		Entry("as an ID", rest.Collection{IDField: "name"}),
		Entry("as a unique name", rest.Collection{UniqueNames: true}),
	)
})

var _ = Describe("An idempotency token", func() {
	It("in a header replays, mismatches and is spent", func() {
		s := serve(disks(func(a *rest.API, _ *rest.Collection) { a.TokenHeader = "Key" }))
		id := s.create("/disks", `{"zone":{"a":1,"b":2}}`, "Key", "k")
		Expect(s.create("/disks", `{"zone": {"b":2, "a":1}}`, "Key", "k")).To(Equal(id))
		Expect(s.do("POST /disks", `{"size":2}`, "Key", "k").Status).To(Equal(422))
		s.do("DELETE /disks/"+id, "")
		Expect(s.do("POST /disks", `{"zone":{"a":1,"b":2}}`, "Key", "k").Status).To(Equal(410))
	})

	It("in a field is not stored, inside an envelope or beside it", func() {
		s := serve(disks(func(a *rest.API, c *rest.Collection) { a.TokenField, c.RequestEnvelope = "token", "disk" }))
		id := s.create("/disks", `{"disk":{"token":"k"}}`)
		Expect(s.create("/disks", `{"disk":{},"token":"k"}`)).To(Equal(id))
		Expect(s.Resources()).To(ConsistOf(HaveField("Fields", BeEmpty())))
	})
})

var _ = Describe("An error", func() {
	fault := func(f scenarios.Fault) func(*scenarios.Spec) {
		f.Op = history.CloudCreate
		return func(s *scenarios.Spec) { s.Faults = []scenarios.Fault{f} }
	}

	DescribeTable("has a status that says whether the call may have taken effect", func(change func(*scenarios.Spec), status, made int) {
		s := serve(disks(), change)
		s.do("POST /disks", `{}`)
		Expect(s.do("POST /disks", `{}`).Status).To(Equal(status))
		Expect(s.Resources()).To(HaveLen(made))
	},
		Entry("a lost reply", fault(scenarios.Fault{Kind: scenarios.LoseReply}), 503, 2),
		Entry("an ambiguous error", fault(scenarios.Fault{Kind: scenarios.Error}), 503, 0),
		Entry("a rejection", fault(scenarios.Fault{Kind: scenarios.Error, Definite: true}), 400, 0),
		Entry("a quota", func(s *scenarios.Spec) { s.Cloud.Quota = 1 }, 403, 1),
		Entry("a throttle", func(s *scenarios.Spec) { s.Cloud.Throttle.Writes = scenarios.Bucket{Burst: 1, Rate: 0.001} }, 429, 1),
	)

	It("hides a new resource for as long as reads lag", func() {
		s := serve(disks(), func(s *scenarios.Spec) { s.Cloud.ReadDelay = scenarios.Fixed(time.Hour) })
		Expect(s.do("GET /disks/"+s.create("/disks", `{}`), "").Status).To(Equal(404))
		Expect(s.Resources()).To(HaveLen(1))
	})

	It("takes the API's own statuses and bodies", func() {
		s := serve(disks(func(a *rest.API, _ *rest.Collection) {
			a.ErrorBody = `{"error":{"type":"{code}"}}`
			a.Errors = map[fakecloud.Code]rest.Reply{fakecloud.NotFound: {Status: 400, Body: `{"missing":"{kind} {id}"}`}}
		}))
		Expect(s.do("GET /disks/a%22b", "")).To(Equal(answer{400, `{"missing":"disk a\"b"}`}))
		Expect(s.do("POST /disks", `{} and more`)).To(Equal(answer{400, `{"error":{"type":"Rejected"}}`}))
	})

	It("refuses the wrong credentials", func() {
		s := serve(disks(func(a *rest.API, _ *rest.Collection) { a.Authorization = "Bearer dummy" }))
		Expect(s.do("POST /disks", `{}`, "Authorization", "Bearer other").Status).To(Equal(401))
		s.create("/disks", `{}`, "Authorization", "Bearer dummy")
		Expect(s.Resources()).To(HaveLen(1))
	})

	It("is the context's own when the caller gives up", func() {
		s := serve(disks(), func(s *scenarios.Spec) { s.Cloud.Latency = scenarios.Fixed(time.Hour) })
		ctx, cancel := context.WithTimeout(context.Background(), time.Millisecond)
		defer cancel()
		Expect(disks().Serve(s.Cloud, httptest.NewRequestWithContext(ctx, "GET", "/disks", nil))).Error().To(MatchError(context.DeadlineExceeded))
	})

	It("names a stored field that is not JSON", func() {
		s := serve(disks())
		Expect(s.Create(context.Background(), fakecloud.CreateRequest{Kind: "disk", Fields: map[string]string{"zone": "eu"}})).Error().To(Succeed())
		Expect(s.do("GET /disks", "").Body).To(MatchRegexp(`^Unsupported: the field "zone" of disk \S+ is not JSON`))
	})
})

var _ = Describe("A request outside the description", func() {
	api := disks(func(a *rest.API, c *rest.Collection) {
		a.IgnoredParams, c.Filters = []string{"version"}, []string{"name"}
	})

	DescribeTable("is unsupported", func(method, target, cause string) {
		_, err := api.Serve(nil, httptest.NewRequest(method, target, nil))
		Expect(fakecloud.CodeOf(err)).To(Equal(fakecloud.Unsupported))
		Expect(err).To(MatchError(ContainSubstring(cause)))
	},
		Entry("by its path", "GET", "/volumes", "GET /volumes: the API's description has no such route"),
		Entry("by its method", "PUT", "/disks/a", "no such route"),
		Entry("by an empty ID", "DELETE", "/disks/", "no such route"),
		Entry("by a parameter", "GET", "/disks?page=2", `no query parameter "page"`),
		Entry("by a filter outside a list", "DELETE", "/disks/a?name=b", `no query parameter "name"`),
		Entry("by a malformed query", "GET", "/disks?name=%zz", "invalid URL escape"),
	)

	It("may have an ignored parameter", func() {
		Expect(serve(api).do("GET /disks?version=2", "").Status).To(Equal(200))
	})
})

var _ = Describe("an error of a given form, in real time,", func() {
	failing := func(form scenarios.Form) server {
		return serve(disks(), func(s *scenarios.Spec) {
			s.Faults = []scenarios.Fault{{Kind: scenarios.Error, Op: "cloud.list", As: form}}
		})
	}

	It("is a 429 with Retry-After", func() {
		Expect(http.Get(failing(scenarios.AsThrottled).url + "/disks")).To(And(HaveHTTPStatus(429), HaveHTTPHeaderWithValue("Retry-After", "1")))
	})

	It("drops the connection", func() {
		Expect(http.Get(failing(scenarios.AsReset).url + "/disks")).Error().To(MatchError(io.EOF))
	})
})
