package rest_test

import (
	"encoding/json"
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/rest"
)

var _ = Describe("An action", func() {
	const file = diskFile + `  immutable: [size]
  secretFields: [key]
  stateField: state
  actions:
  - {route: "POST /disks/{id}/resize", sets: {size: "{body.to}"}}
  - {route: "POST /disks/{id}:stop", sets: {state: stopped}, reply: {stopped: "{id}"}}
  - {route: "POST /disks/{id}/attach", adds: {servers: {id: "{body.server}", mode: rw}}}
  - {route: "POST /disks/{id}/detach", removes: {servers: {id: "{body.server}"}}}
  - {route: "POST /disks/{id}/rotate", replaces: true}
  - {route: "GET /disks/{id}/policy", field: policy}
  - {route: "PUT /disks/{id}/policy", field: policy}
  - {route: "PATCH /disks/{id}/policy", field: policy}
  - {route: "DELETE /disks/{id}/policy", field: policy}
`
	var c client
	var made reply
	var disk string
	BeforeEach(func() {
		c = described(file)
		made = c.ok(`POST /disks {"size":1}`)
		disk = "/disks/" + made.id()
	})

	It("sets what no update can", func() {
		Expect(c.ok(`POST %s/resize {"to":2}`, disk).at("size")).To(Equal("2"))
		Expect(c.ok("POST %s:stop", disk).text("stopped")).To(Equal(made.id()))
		Expect(c.ok("GET %s", disk).text("state")).To(Equal("stopped"))
		Expect(c.send(`POST /disks/other/resize {"to":2}`)).To(notBeFound())
	})

	It("adds and removes items", func() {
		c.ok(`POST %s/attach {"server":1}`, disk)
		c.ok(`POST %s/attach {"server":2}`, disk)
		Expect(c.ok(`POST %s/detach {"server":1}`, disk).at("servers")).To(MatchJSON(`[{"id":2,"mode":"rw"}]`))
	})

	It("is refused as a whole if its body has a field that it has no use for", func() {
		Expect(c.send("POST " + disk + `/resize {"to":2,"dryRun":true}`)).To(beRefused(`"dryRun"`))
		Expect(c.ok("GET %s", disk).at("size")).To(Equal("1"))
	})

	It("replaces a resource by one with a new ID and a new secret", func() {
		next := c.ok("POST %s/rotate", disk)
		Expect(next.at("size")).To(Equal("1"))
		Expect(next.text("key")).To(And(HavePrefix("secret-"), Not(Equal(made.text("key")))))
		Expect(c.Resources()).To(ConsistOf(HaveField("ID", next.id())))
		Expect(c.send("GET " + disk)).To(notBeFound())
	})

	It("stands for a field, as a sub-resource", func() {
		Expect(c.send("GET " + disk + "/policy")).To(notBeFound())
		c.ok(`PUT %s/policy {"read":true}`, disk)
		c.ok(`PATCH %s/policy {"write":false}`, disk)
		Expect(c.ok("GET %s/policy", disk).Body).To(MatchJSON(`{"read":true,"write":false}`))
		c.ok("DELETE %s/policy", disk)
		Expect(c.send("DELETE " + disk + "/policy")).To(notBeFound())
		Expect(c.Resources()).To(HaveLen(1))
	})
})

var _ = Describe("A side route", func() {
	It("gives its fixed reply, and needs no credentials", func() {
		c := described(diskFile + "authorization: Bearer dummy\nroutes: [{route: POST /token, reply: {access_token: dummy}}]")
		Expect(c.ok("POST /token grant_type=client_credentials").Body).To(MatchJSON(`{"access_token":"dummy"}`))
		Expect(c.send("GET /disks").Status).To(Equal(401))
		Expect(c.send("GET /disks", "Authorization", "Bearer dummy").Status).To(Equal(200))
		Expect(c.send("GET /token")).To(beRefused("GET /token: the API's description has no such route"))
	})
})

// cloneDisk answers POST /disks/{id}/clone.
func cloneDisk(cloud fakecloud.Tx, r rest.Request) (any, error) {
	source, err := cloud.Get(r.Key)
	if err != nil {
		return nil, err
	}
	return cloud.Create(fakecloud.CreateRequest{Kind: "disk", Fields: source.Fields})
}

var _ = Describe("A handler", func() {
	const file = diskFile + "  secretFields: [key]\n  actions: [{route: 'POST /disks/{id}/clone', handler: clone, does: create}]"
	withHandler := func(handler rest.Handler) (client, string) {
		api := rest.Must(parse(file))
		api.Handlers = map[string]rest.Handler{"clone": handler}
		c := start(Default, api)
		DeferCleanup(c.Stop)
		return c, c.ok(`POST /disks {"name":"a","size":5}`).id()
	}

	It("does what a description cannot say", func() {
		c, id := withHandler(cloneDisk)
		Expect(c.ok("POST /disks/%s/clone", id).at("size")).To(Equal("5"))
		Expect(c.ok("GET /disks").names("")).To(Equal("a a"))
		Expect(c.send("POST /disks/other/clone")).To(notBeFound())
	})

	It("reads the body, and may give any JSON or any error", func() {
		c, id := withHandler(func(_ fakecloud.Tx, r rest.Request) (any, error) {
			var numbers []int
			err := json.NewDecoder(r.Body).Decode(&numbers)
			return len(numbers), err
		})
		Expect(c.ok("POST /disks/%s/clone [5,6]", id).Body).To(MatchJSON("2"))
		Expect(c.send("POST /disks/" + id + "/clone no JSON")).To(fail(400, "Rejected"))
	})

	It("may not fail once it has written", func() {
		c, id := withHandler(func(cloud fakecloud.Tx, r rest.Request) (any, error) {
			return nil, errors.Join(cloud.Delete(r.Key), errors.New("too late"))
		})
		Expect(c.send("POST /disks/" + id + "/clone")).To(beRefused("nothing is rolled back"))
	})

	It("must be given", func() {
		Expect(rest.Must(parse(file)).Validate()).To(MatchError(ContainSubstring(`the handler "clone" is not among`)))
	})
})
