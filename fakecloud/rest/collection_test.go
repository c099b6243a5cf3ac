package rest_test

import (
	"fmt"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/fakecloud"
)

// projectFile describes projects that have hooks. What is appended to it belongs to the hooks.
const projectFile = `collections:
- kind: project
  create: POST /projects
  get: GET /projects/{id}
  delete: DELETE /projects/{id}
  ids: integer
  alias: path
  serverFields: {path: "team/{self.name}"}
- kind: hook
  create: POST /projects/{project}/hooks
  get: GET /projects/{project}/hooks/{id}
  list: GET /projects/{project}/hooks
  update: PATCH /projects/{project}/hooks/{id}
  delete: DELETE /projects/{project}/hooks/{id}
`

var _ = Describe("IDs and names", func() {
	It("shows integer IDs as numbers, and finds them as numbers or texts", func() {
		c := described(projectFile + "  serverFields: {project_id: '{project}'}\n  references: {mirror: project}")
		home, other := c.ok(`POST /projects {"name":"a"}`), c.ok(`POST /projects {"name":"b"}`).id()
		Expect(home.at("id")).To(MatchRegexp(`^[1-9][0-9]*$`))
		for _, mirror := range []string{other, `"` + other + `"`, `"team/b"`, "[" + other + "]"} {
			hook := c.ok(`POST /projects/%s/hooks {"mirror":%s}`, home.id(), mirror)
			Expect(hook.at("project_id")).To(Equal(home.at("id")))
			Expect(c.send("DELETE /projects/" + other)).To(fail(409, "InUse"))
			c.ok(`PATCH /projects/%s/hooks/%s {"mirror":null}`, home.id(), hook.id())
		}
		c.ok("DELETE /projects/%s", other)
		Expect(c.send(`POST /projects/team%2Fa/hooks {"mirror":` + other + "}")).To(notBeFound())
	})

	It("finds a parent by its alias, and nothing under another parent or a missing one", func() {
		c := described(projectFile)
		a := c.ok(`POST /projects {"name":"a"}`).id()
		c.ok(`POST /projects {"name":"b"}`)
		hook := c.ok(`POST /projects/team%%2Fa/hooks {"name":"ci"}`).id()
		Expect(c.ok("GET /projects/team%%2Fa").id()).To(Equal(a))
		Expect(c.ok("GET /projects/%s/hooks", a).names("")).To(Equal("ci"))
		Expect(c.ok("GET /projects/team%%2Fb/hooks").Body).To(MatchJSON("[]"))
		for _, method := range []string{"GET", "PATCH", "DELETE"} {
			Expect(c.send(method + " /projects/team%2Fb/hooks/" + hook)).To(notBeFound())
		}
		Expect(c.send("GET /projects/team%2Fc/hooks")).To(notBeFound())
		Expect(c.send("POST /projects/team%2Fc/hooks")).To(notBeFound())
	})

	It("keeps a name unique within its parent alone, through renames too", func() {
		c := described(projectFile + "  uniqueWithin: [project]\n  normalize: {name: lowercase}")
		a, b := c.ok(`POST /projects {"name":"a"}`).id(), c.ok(`POST /projects {"name":"b"}`).id()
		first := c.ok(`POST /projects/%s/hooks {"name":"ci"}`, a).id()
		c.ok(`POST /projects/%s/hooks {"name":"ci"}`, b)
		Expect(c.send("POST /projects/" + a + `/hooks {"name":"CI"}`)).To(fail(409, "AlreadyExists"))
		c.ok(`PATCH /projects/%s/hooks/%s {"name":"old"}`, a, first)
		c.ok(`POST /projects/%s/hooks {"name":"ci"}`, a)
		Expect(c.send("PATCH /projects/" + a + "/hooks/" + first + ` {"name":"ci"}`)).To(fail(409, "AlreadyExists"))
	})

	Context("that callers choose", func() {
		const file = `scopes: [region]
collections:
- kind: zone
  put: PUT /{region}/zones/{id}
  get: GET /{region}/zones/{id}
  list: GET /{region}/zones
  idField: name
`
		It("tells those of two scopes apart by their full IDs", func() {
			c := described(file + "  fullID: '{region}/{id}'")
			c.ok(`PUT /north/zones/a {"size":1}`)
			c.ok(`PUT /south/zones/a {"size":2}`)
			Expect(c.ok("GET /north/zones").Body).To(MatchJSON(`[{"name":"a","size":1}]`))
			Expect(c.ok("GET /-/zones").names("")).To(Equal("a a"))
			Expect(c.send("GET /west/zones/a")).To(notBeFound())
			Expect(c.Resources()).To(ConsistOf(HaveField("ID", "north/a"), HaveField("ID", "south/a")))
		})

		It("refuses to guess whether one may be used in a second scope", func() {
			c := described(file)
			c.ok(`PUT /north/zones/a {}`)
			Expect(c.send(`PUT /south/zones/a {}`)).To(beRefused("fullID"))
			c = described(file + "  uniqueNames: true")
			c.ok(`PUT /north/zones/a {}`)
			Expect(c.send(`PUT /south/zones/a {}`)).To(fail(409, "AlreadyExists"))
		})

		DescribeTable("lets a PUT create, and then update", func(mode, want string) {
			c := described(file + "  putMode: " + mode)
			Expect(c.ok(`PUT /north/zones/a {"size":1,"rules":{"in":1}}`).Status).To(Equal(201))
			Expect(c.ok(`PUT /north/zones/a {"rules":{"out":2}}`)).To(And(HaveField("Status", 200), HaveField("Body", MatchJSON(want))))
		},
			Entry(nil, "replace", `{"name":"a","rules":{"out":2}}`),
			Entry(nil, "overwrite", `{"name":"a","size":1,"rules":{"out":2}}`),
			Entry(nil, "merge", `{"name":"a","size":1,"rules":{"in":1,"out":2}}`),
		)

		It("lets exactly one of many PUTs at once create", func() {
			c := described(file)
			statuses := make([]int, 20)
			var all sync.WaitGroup
			for i := range statuses {
				all.Go(func() { statuses[i] = c.send(`PUT /north/zones/a {}`).Status })
			}
			all.Wait()
			var created []int
			Expect(statuses).To(And(HaveEach(BeElementOf(200, 201)), ContainElement(201, &created)))
			Expect(created).To(HaveLen(1))
		})
	})
})

var _ = Describe("Fields", func() {
	It("sets those that are the server's, whatever a caller sends", func() {
		c := described(diskFile + `  serverFields: {meta.created: "{created}", meta.seconds: "{updated.unix}", url: "/disks/{id}", tier: 3}`)
		made := c.ok(`POST /disks {"tier":9,"meta":{"created":"never","note":"mine"}}`)
		Expect(time.Parse(time.RFC3339, made.text("meta.created"))).To(BeTemporally("~", time.Now(), time.Hour))
		Expect(made.at("meta.seconds")).To(MatchRegexp(`^[0-9]{10}$`))
		Expect([]string{made.at("tier"), made.text("url"), made.text("meta.note")}).To(Equal([]string{"3", "/disks/" + made.id(), "mine"}))
		Expect(c.ok(`PATCH /disks/%s {"tier":9}`, made.id()).Body).To(MatchJSON(made.Body))
	})

	It("gives defaults only to those that are left out, and normalizes values", func() {
		c := described(diskFile + "  defaults: {size: 10, title: 'disk {self.name}'}\n  normalize: {name: uppercase, zones: sorted, note: trimmed}")
		made := c.ok(`POST /disks {"name":"a","size":0,"zones":["y","x"],"note":" hi "}`)
		Expect(made.Body).To(MatchJSON(fmt.Sprintf(`{"id":%q,"name":"A","size":0,"title":"disk A","zones":["x","y"],"note":"hi"}`, made.id())))
		Expect(c.ok(`PATCH /disks/%s {"size":null}`, made.id()).at("size")).To(Equal("10"))
	})

	It("refuses to change one that is immutable, and then changes nothing", func() {
		c := described(diskFile + "  immutable: [zone]")
		id := c.ok(`POST /disks {"zone":"x","size":1}`).id()
		c.ok(`PATCH /disks/%s {"zone":"x","size":2}`, id)
		Expect(c.send("PATCH /disks/" + id + ` {"zone":"y","size":3}`)).To(fail(400, "cannot be changed"))
		Expect(c.ok("GET /disks/%s", id).at("size")).To(Equal("2"))
	})

	It("shows a secret to the create alone, and a write-only field to nobody", func() {
		c := described(diskFile + "  secretFields: [key]\n  writeOnly: [password]")
		made := c.ok(`POST /disks {"password":"dummy"}`)
		Expect(made.text("key")).To(HavePrefix("secret-"))
		Expect(made.text("key")).NotTo(Equal(c.ok("POST /disks").text("key")))
		Expect(made.Body).NotTo(ContainSubstring("password"))
		for _, request := range []string{"GET /disks", "GET /disks/" + made.id(), "PATCH /disks/" + made.id()} {
			Expect(c.ok("%s", request).Body).NotTo(MatchRegexp("key|password"))
		}
		Expect(c.Resources()[0].Fields).To(HaveKeyWithValue("password", `"dummy"`))
	})

	It("replies in another shape than the request", func() {
		c := described(diskFile + `  shownAs: {image: {name: "{value}"}}
  location: "{origin}/disks/{id}"
  replies: {create: {made: "{id}", asked: "{body.image}"}, update: null, delete: {was: "{resource.image}"}}`)
		made := c.ok(`POST /disks {"image":"debian"}`)
		id := made.text("made")
		Expect(made.text("asked")).To(Equal("debian"))
		Expect(c.ok("GET %s", made.Header.Get("Location")).at("image")).To(MatchJSON(`{"name":"debian"}`))
		Expect(c.ok(`PATCH /disks/%s {"image":"alpine"}`, id).Body).To(BeEmpty())
		Expect(c.ok("DELETE /disks/%s", id).Body).To(MatchJSON(`{"was":{"name":"alpine"}}`))
	})

	It("updates only those in a mask", func() {
		c := described(diskFile + "  maskParam: mask")
		id := c.ok(`POST /disks {"sizeGb":1,"name":"a","note":"x"}`).id()
		Expect(c.ok(`PATCH /disks/%s?mask=size_gb,note {"sizeGb":2,"name":"b"}`, id).Body).To(MatchJSON(`{"id":"` + id + `","name":"a","sizeGb":2}`))
	})
})

var _ = Describe("A delete", func() {
	DescribeTable("of a parent", func(setting string, status, left int) {
		c := described(projectFile + setting)
		id := c.ok(`POST /projects {"name":"a"}`).id()
		c.ok("POST /projects/%s/hooks", id)
		Expect(c.send("DELETE /projects/" + id).Status).To(Equal(status))
		Expect(c.Resources()).To(HaveLen(left))
	},
		Entry("is blocked by a child", "", 409, 2),
		Entry("can take its children along", "  deletedWithParent: true", 204, 0),
	)

	Context("that is soft", func() {
		const file = diskFile + `  uniqueNames: true
  stateField: state
  softDelete:
    fields: {gone: true}
    list: GET /trash
    purge: DELETE /trash/{id}
    recover: POST /trash/{id}/restore
`
		var c client
		var id string
		deleteOne := func(file string) {
			c = described(file)
			id = c.ok(`POST /disks {"name":"a","size":1}`).id()
			Expect(c.send("DELETE /trash/" + id)).To(notBeFound())
			c.ok("DELETE /disks/%s", id)
		}

		It("keeps the name until a purge", func() {
			deleteOne(file)
			Expect(c.Resources()).To(BeEmpty())
			Expect(c.send("GET /disks/" + id)).To(notBeFound())
			Expect(c.ok("GET /trash").Body).To(MatchJSON(`[{"id":"` + id + `","name":"a","size":1,"state":"deleted","gone":true}]`))
			Expect(c.send(`POST /disks {"name":"a"}`)).To(fail(409, "SoftDeleted"))
			c.ok("DELETE /trash/%s", id)
			Expect(c.ok(`POST /disks {"name":"a"}`).id()).NotTo(Equal(id))
		})

		It("can be undone", func() {
			deleteOne(file)
			Expect(c.ok("POST /trash/%s/restore", id).Body).To(MatchJSON(`{"id":"` + id + `","name":"a","size":1,"state":"ready"}`))
			Expect(c.Resources()).To(ConsistOf(HaveField("State", fakecloud.Ready)))
			Expect(c.send("POST /trash/" + id + "/restore")).To(notBeFound())
		})

		It("may leave a tombstone that reads show, and writes do not find", func() {
			deleteOne(file + "    visible: true")
			Expect(c.ok("GET /disks/%s", id).text("state")).To(Equal("deleted"))
			Expect(c.ok("GET /disks").names("")).To(Equal("a"))
			Expect(c.send("PATCH /disks/" + id)).To(notBeFound())
		})
	})
})
