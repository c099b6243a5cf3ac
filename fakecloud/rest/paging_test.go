package rest_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/scenarios"
)

var _ = Describe("Paging", func() {
	const (
		byNumber = "{by: number, param: page, sizeParam: limit, size: 2, maxSize: 3, link: true}"
		byOffset = "{by: offset, param: skip, sizeParam: limit, size: 2, link: true}"
		byCursor = "{by: cursor, param: after, sizeParam: limit, size: 2, link: true}"
	)
	nextLink := regexp.MustCompile(`<([^>]*)>; rel="next"`)
	var c client
	var ids map[string]string
	fill := func(paging string, changes ...func(*scenarios.Cloud)) {
		c, ids = described(diskFile+"  listEnvelope: disks\n  filters: [kind]\npaging: "+paging, changes...), map[string]string{}
		for _, name := range strings.Fields("a b c d e") {
			ids[name] = c.ok(`POST /disks {"name":%q,"kind":"ssd"}`, name).id()
		}
	}
	// pages follows the links from a first page, and does something once it has that.
	pages := func(url string, meanwhile ...func()) (all []string) {
		for {
			page := c.ok("GET %s", url)
			all = append(all, page.names("disks"))
			if len(all) == 1 && meanwhile != nil {
				meanwhile[0]()
			}
			next := nextLink.FindStringSubmatch(page.Header.Get("Link"))
			if next == nil {
				return all
			}
			url = next[1]
		}
	}

	DescribeTableSubtree("in each style", func(paging, afterADelete string) {
		It("shows each item once, and keeps the filter in its links", func() {
			fill(paging)
			c.ok(`POST /disks {"name":"other"}`)
			Expect(pages("/disks?kind=ssd")).To(Equal([]string{"a b", "c d", "e"}))
			Expect(pages("/disks?limit=3")).To(Equal([]string{"a b c", "d e other"}))
		})

		It("has pages as small as the scenario says", func() {
			fill(paging, func(c *scenarios.Cloud) { c.PageSize = 1 })
			Expect(pages("/disks?limit=3")).To(Equal([]string{"a", "b", "c", "d", "e"}))
		})

		It("lets a list change between pages", func() {
			fill(paging)
			Expect(strings.Join(pages("/disks", func() { c.ok("DELETE /disks/%s", ids["b"]) }), " ")).To(Equal(afterADelete))
		})

		It("rejects a page that makes no sense", func() {
			fill(paging + "\nignoredParams: [page, skip, after]")
			Expect(c.send("GET /disks?page=x&skip=-1&after=x")).To(fail(400, "is not a valid"))
			Expect(c.send("GET /disks?limit=many")).To(fail(400, "whole number"))
		})
	},
		Entry("by number", byNumber, "a b d e"),
		Entry("by offset", byOffset, "a b d e"),
		Entry("by cursor", byCursor, "a b c d e"),
	)

	It("gives the metadata that SDKs read", func() {
		fill(`{by: number, param: page, size: 2, headers: {X-Next-Page: "{next}", X-Total: "{total}"},
  body: {meta: {page: "{page}", pages: "{pages}", next: "{next}", before: "{previous}", count: "{count}", more: "{more}"}}}`)
		first, last := c.ok("GET /disks"), c.ok("GET /disks?page=3")
		Expect(first.at("meta")).To(MatchJSON(`{"page":1,"pages":3,"next":2,"before":null,"count":2,"more":true}`))
		Expect(last.at("meta")).To(MatchJSON(`{"page":3,"pages":3,"next":null,"before":2,"count":1,"more":false}`))
		Expect(first.Header).To(And(HaveKeyWithValue("X-Next-Page", []string{"2"}), HaveKeyWithValue("X-Total", []string{"5"})))
		Expect(last.Header).NotTo(HaveKey("X-Next-Page"))
		Expect(c.ok("GET /disks?page=4").at("disks")).To(Equal("[]"))
	})

	It("gives no more than the largest size", func() {
		fill(byNumber)
		Expect(pages("/disks?limit=100")).To(Equal([]string{"a b c", "d e"}))
	})

	It("takes the ID of an item as a cursor", func() {
		fill(byCursor)
		Expect(c.ok("GET /disks?after=%s", ids["c"]).names("disks")).To(Equal("d e"))
	})

	It("is refused where the description has none", func() {
		Expect(described(diskFile).send("GET /disks?page=2")).To(beRefused(`"page"`))
	})
})

// Whatever is created and deleted between its pages, a walk by cursor shows once each item that is there throughout.
func TestACursorSurvivesAChangingList(t *testing.T) {
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		const file = diskFile + "  listEnvelope: disks\npaging: {by: cursor, param: after, body: {next: '{next}'}}"
		inVirtualTime(t, file, func(c *scenarios.Cloud) { c.PageSize = 1 + random.IntN(4) }, func(c client) {
			var lasting, seen []string
			for range 12 {
				lasting = append(lasting, c.ok("POST /disks").id())
			}
			for after, more := "", true; more; more = after != "" {
				page := c.ok("GET /disks?after=%s", after)
				for _, item := range jsonvalue.Items(page.value("disks")) {
					seen = append(seen, jsonvalue.Text(item.(jsonvalue.Object)["id"]))
				}
				after = page.text("next")
				if i := random.IntN(20); i < len(lasting) {
					c.ok("DELETE /disks/%s", lasting[i])
					lasting = slices.Delete(lasting, i, i+1)
				} else if i%2 == 0 {
					c.ok("POST /disks")
				}
			}
			c.Expect(seen).To(ContainElements(lasting), "seed %d", seed)
			c.Expect(slices.Compact(slices.Sorted(slices.Values(seen)))).To(HaveLen(len(seen)), "seed %d", seed)
		})
	}
}
