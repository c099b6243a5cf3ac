package rest_test

import (
	"net/url"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/fakecloud/rest"
)

var _ = Describe("A filter", func() {
	const plain = diskFile + `  tagsField: labels
  actions: [{route: POST /disks/search, does: list}]
`
	const selecting = plain + `  filters: [size]
  tagParam: tag
  selectors:
  - {param: zone, field: zones}
  - {param: search, field: name, match: contains}
  - {param: prefix, field: name, match: prefix}
  - {param: selector, match: labels}
  - {param: where, match: expression, fields: [name, size, labels.*]}
  - {header: X-Filter, match: json, fields: [name, size]}
  - {header: X-Size, field: size}
  - {body: query.names, field: name}
  - {body: filter, match: json, fields: [size]}
  ignoredParams: [+order]
`
	filled := func(file string) client {
		c := described(file)
		c.ok(`POST /disks {"name":"web","size":9,"zones":["x","y"],"labels":{"team":"red"}}`)
		c.ok(`POST /disks {"name":"webcache","size":10,"zones":["y"],"labels":{"team":"blue","old":""}}`)
		c.ok(`POST /disks {"name":"db","size":10}`)
		return c
	}
	query := func(name, value string) []string {
		return []string{"GET /disks?" + name + "=" + url.QueryEscape(value)}
	}
	header := func(name, value string) []string { return []string{"GET /disks", name, value} }
	body := func(text string) []string { return []string{"POST /disks/search " + text} }

	DescribeTable("selects where the description covers it, and is refused by name where not", func(request []string, name, want string) {
		got := filled(selecting).send(request[0], request[1:]...)
		Expect(got.Status).To(Equal(200), got.Body)
		Expect(got.names("")).To(Equal(want))
		Expect(filled(plain).send(request[0], request[1:]...)).To(beRefused(name))
	},
		Entry("a field", query("size", "10"), `"size"`, "webcache db"),
		Entry("an item of an array", query("zone", "x"), `"zone"`, "web"),
		Entry("any of several values", []string{"GET /disks?zone=z&zone=y"}, `"zone"`, "web webcache"),
		Entry("two filters", []string{"GET /disks?size=10&zone=y"}, `"size"`, "webcache"),
		Entry("an empty value", query("size", ""), `"size"`, ""),
		Entry("tags", query("tag", "team=blue"), `"tag"`, "webcache"),
		Entry("a part", query("search", "CACHE"), `"search"`, "webcache"),
		Entry("a prefix", query("prefix", "web"), `"prefix"`, "web webcache"),
		Entry("labels", query("selector", "team in (red,blue),!old"), `"selector"`, "web"),
		Entry("an expression", query("where", `size = 10 AND labels.team != "blue"`), `"where"`, "db"),
		Entry("OData", query("where", `name eq 'web' and size ne 10`), `"where"`, "web"),
		Entry("a header", header("x-size", "9"), "X-Size", "web"),
		Entry("JSON in a header", header("X-Filter", `{"name":"db","+order":"asc"}`), "X-Filter", "db"),
		Entry("JSON with operators", header("X-Filter", `{"+or":[{"size":{"+lt":10}},{"name":{"+contains":"b"},"size":{"+neq":10}}]}`), "X-Filter", "web"),
		Entry("a field of the body", body(`{"query":{"names":["db","web"]}}`), `"query.names"`, "web db"),
		Entry("JSON in the body", body(`{"filter":{"size":{"$gte":10}}}`), `"filter.size.$gte"`, "webcache db"),
	)

	DescribeTable("is refused for a part that is not modelled", func(request []string, cause string) {
		Expect(filled(selecting).send(request[0], request[1:]...)).To(beRefused(cause))
	},
		Entry("tags", query("tag", "team"), "is not key=value"),
		Entry("labels", query("selector", "team ~ red"), "is not a label selector"),
		Entry("a field of an expression", query("where", "zones = x"), `"zones" is not among`),
		Entry("an operator of an expression", query("where", "size > 9"), `"size > 9"`),
		Entry("or in an expression", query("where", "size = 9 OR size = 10"), "OR size"),
		Entry("a wildcard", query("where", `name = "web*"`), "web*"),
		Entry("a field of JSON", header("X-Filter", `{"+and":[{"zones":"x"}]}`), `the header X-Filter: the field "zones"`),
		Entry("an operator of JSON", header("X-Filter", `{"name":{"+regex":"w"}}`), `"+regex"`),
		Entry("what is not JSON", header("X-Filter", "name=web"), "must be a JSON object"),
		Entry("a second field of the body", body(`{"query":{"names":["db"],"zone":"x"}}`), `"query.zone"`),
		Entry("a filter on a get", []string{"GET /disks/a?size=9"}, `"size"`),
		Entry("a filter in a header of a delete", []string{"DELETE /disks/a", "X-Size", "9"}, "X-Size"),
		Entry("a body in a delete", []string{`DELETE /disks/a {"force":true}`}, `"force"`),
	)
})

var _ = Describe("A header", func() {
	It("is refused unless it is standard or listed as ignored", func() {
		c := described(diskFile + "ignoredHeaders: [x-sdk-*, X-Client]")
		for _, name := range []string{"User-Agent", "Accept-Encoding", "Traceparent", "X-Sdk-Version", "x-client"} {
			Expect(c.send("GET /disks", name, "1").Status).To(Equal(200), name)
		}
		for _, name := range []string{"X-Client-Project", "If-Match", "Range"} {
			Expect(c.send("GET /disks", name, "1")).To(beRefused(name))
		}
	})

	It("only brings a warning, once, from a value that sets none of the strict fields", func() {
		c := start(Default, disks())
		DeferCleanup(c.Stop)
		var warnings []string
		c.SetLog(func(message string, refused bool) {
			Expect(refused).To(BeFalse())
			warnings = append(warnings, message)
		})
		for _, name := range []string{"User-Agent", "X-Filter", "X-Filter"} {
			Expect(c.send("GET /disks", name, "1").Status).To(Equal(200))
		}
		Expect(warnings).To(ConsistOf(ContainSubstring("X-Filter")))
	})

	It("is refused by a value that sets one of them", func() {
		c := start(Default, disks(func(_ *rest.API, c *rest.Collection) { c.Immutable = []string{"zone"} }))
		DeferCleanup(c.Stop)
		Expect(c.send("GET /disks", "X-Filter", "1")).To(beRefused("X-Filter"))
	})
})
