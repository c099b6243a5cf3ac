package openapi_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	. "github.com/onsi/gomega/gstruct"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/rest"
	"github.com/soaksim/soaksim/internal/openapi"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var v2, v3 = string(must(os.ReadFile("testdata/v2.json"))), string(must(os.ReadFile("testdata/v3.yaml")))

var _ = Describe("Describe", func() {
	var folder string
	BeforeEach(func() {
		folder = filepath.Join(GinkgoT().TempDir(), "api")
		Expect(os.Mkdir(folder, 0o700)).To(Succeed())
	})
	write := func(name, text string) string {
		GinkgoHelper()
		path := filepath.Join(folder, name)
		Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
		return path
	}
	describe := func(text string) string { return must(openapi.Describe(write("spec", text), "")).Text }
	load := func(description string) rest.API { return rest.Must(rest.Parse("cloud.yaml", []byte(description))) }

	It("works out the routes, IDs, envelopes and paging of OpenAPI 3", func() {
		api := load(describe(v3))
		Expect(api).To(And(HaveField("Hosts", ConsistOf("api.cloud.test")), HaveField("BasePath", "/v1")))
		Expect(api.Paging).To(PointTo(MatchFields(IgnoreExtras, Fields{"By": Equal(rest.ByNumber), "SizeParam": Equal("per_page"), "MaxSize": Equal(50)})))
		Expect(api.Collections).To(ConsistOf(
			Equal(rest.Collection{Kind: "bucket", Put: "PUT /buckets/{id}", Get: "GET /buckets/{id}", Delete: "DELETE /buckets/{id}", IDField: "name"}),
			Equal(rest.Collection{
				Kind: "disk", Create: "POST /servers/{server}/disks 200", Get: "GET /servers/{server}/disks/{id}", Delete: "DELETE /servers/{server}/disks/{id}",
				IDField: "uuid", IDs: fakecloud.UUIDs,
			}),
			MatchFields(IgnoreExtras, Fields{
				"Envelope": Equal("server"), "ListEnvelope": Equal("servers"), "IDs": Equal(fakecloud.IntegerIDs), "Filters": ConsistOf("name"),
				"States": HaveKeyWithValue(fakecloud.Ready, "running"), "ServerFields": HaveKeyWithValue("created", `"{created}"`),
			}),
		))
	})

	It("reads OpenAPI 2", func() {
		Expect(load(describe(v2))).To(Equal(rest.API{Strict: true, Hosts: []string{"api.cloud.test"}, BasePath: "/api", Collections: []rest.Collection{{
			Kind: "queue", Create: "POST /queues", Get: "GET /queues/{id}", List: "GET /queues", Delete: "DELETE /queues/{id}",
			IDs: fakecloud.IntegerIDs, NameField: "label",
		}}}))
	})

	It("shows no state that the specification lacks, and takes no switch for a state", func() {
		switched := strings.Replace(v3, "[provisioning, running, deleting]", "[enabled, disabled]", 1)
		Expect(load(describe(switched)).Collections[1].States).To(And(HaveLen(3), HaveEach("enabled")))
		updated := strings.Replace(switched, `patch:
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/New`, `patch:
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/`, 1)
		Expect(load(describe(updated)).Collections[1]).To(And(HaveField("StateField", ""), HaveField("Defaults", HaveKeyWithValue("status", `"enabled"`))))
	})

	It("marks its guesses, and says what it has left out and why", func() {
		text := describe(v3)
		Expect(text).To(ContainSubstring("idField: uuid  # guess: no property is named like the path's parameter\n"))
		Expect(text).To(ContainSubstring("envelope: server\n"))
		Expect(text).To(ContainSubstring("# A list is refused if it has near"))
		Expect(text).To(MatchRegexp(`# Because nothing creates such a resource.*\n#   GET /images/\{id\}\n`))
	})

	It("gives the same for JSON and YAML, however they were saved", func() {
		want := describe(v3)
		Expect(describe(string(must(yaml.YAMLToJSON([]byte(v3)))))).To(Equal(want))
		Expect(describe("\ufeff" + strings.ReplaceAll(v3, "\n", "\r\n"))).To(Equal(want))
		Expect(describe(must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(v3)))).To(Equal(want))
		Expect(describe(string(must(yaml.JSONToYAML([]byte(v2)))))).To(Equal(describe(v2)))
	})

	It("takes only some collections, and their parents", func() {
		part := must(openapi.Describe("testdata/v3.yaml", "DISKS"))
		Expect(load(part.Text).Collections).To(ConsistOf(HaveField("Kind", "server"), HaveField("Kind", "disk")))
		Expect(openapi.Describe("testdata/v3.yaml", "volumes")).Error().To(MatchError(ContainSubstring(`no path contains "volumes"`)))
	})

	It("keeps a specification's text from becoming a setting", func() {
		Expect(load(describe(strings.Replace(v3, "/images/{id}:", `"/images\nauthorization: x\n/{id}":`, 1))).Authorization).To(BeEmpty())
	})

	Context("with a reference to another file", func() {
		const queue = `{"properties": {"id": {"type": "integer"}}}`
		referringTo := func(ref string) string {
			return strings.Replace(v2, `{"Queue": {"properties": {"id": {"type": "integer", "readOnly": true},`,
				`{"Queue": {"allOf": [{"$ref": "`+ref+`"}], "properties": {"name": {"type": "string"},`, 1)
		}

		It("follows it within the folder", func() {
			write("queue.json", queue)
			Expect(describe(referringTo("./queue.json"))).To(And(ContainSubstring("ids: integer"), Not(ContainSubstring("not followed"))))
		})

		It("follows none that leaves the folder, and says so", func() {
			outside := write("../queue.json", queue)
			Expect(os.Symlink(outside, filepath.Join(folder, "link.json"))).To(Succeed())
			var requests atomic.Int64
			server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
			DeferCleanup(server.Close)
			for _, ref := range []string{"../queue.json", "%2E%2E/queue.json", outside, "file://" + outside, "link.json", server.URL + "/queue.json"} {
				Expect(describe(referringTo(ref))).To(And(Not(ContainSubstring("ids: integer")), ContainSubstring("not followed"), ContainSubstring(ref)))
			}
			Expect(requests.Load()).To(BeZero())
		})
	})

	DescribeTable("refuses a file with the cause", func(text, cause string) {
		_, err := openapi.Describe(write("spec", text), "")
		Expect(err).To(MatchError(And(ContainSubstring("spec: "), ContainSubstring(cause))))
	},
		Entry("empty", "", "this is not OpenAPI"),
		Entry("of another format", "apiVersion: soaksim/v1", "this is not OpenAPI"),
		Entry("cut off", v2[:300], "line 10"),
		Entry("in a code fence", "```yaml\n"+v3+"```", "line 1: not valid YAML or JSON: a Markdown code fence"),
		Entry("with a comment that JSON lacks", "// ours\n"+v2, "the // in line 1 starts no comment"),
		Entry("with no collection", "openapi: 3.1.0\npaths: {/health: {get: {}}}", "no collection was found"),
		Entry("with references in a circle", "openapi: 3.0.0\npaths: {/a: {$ref: '#/paths/~1a'}}", "200 levels"),
	)

	It("refuses a file beyond the limit without reading it", func() {
		path := write("spec", v3)
		Expect(os.Truncate(path, 1<<40)).To(Succeed())
		Expect(openapi.Describe(path, "")).Error().To(MatchError(ContainSubstring("limit of 64 MiB")))
	})
})

// Kubernetes' client brings its own packages for the OpenAPI that an API server publishes, so those are not counted.
var _ = DescribeTable("The OpenAPI library", func(importer string, isLinked bool) {
	linked := must(exec.Command("go", "list", "-deps", "github.com/soaksim/soaksim/"+importer).Output())
	for _, library := range []string{"github.com/getkin/", "soaksim/internal/openapi"} {
		Expect(strings.Contains(string(linked), library)).To(Equal(isLinked), library)
	}
},
	Entry("is not linked by soaktest", "soaktest", false),
	Entry("nor by the REST kit", "fakecloud/rest", false),
	Entry("but by the command", "cli", true),
)

// largeSpecification returns JSON of at least a size, in which each collection has 120 documented properties.
func largeSpecification(size int) []byte {
	type object = map[string]any
	paths, schemas := object{}, object{}
	for i := 0; len(schemas)*20_000 < size; i++ {
		properties := object{"id": object{"type": "integer"}, "name": object{"type": "string"}}
		for j := range 120 {
			properties[fmt.Sprint("field", j)] = object{"type": "string", "description": strings.Repeat("Some words. ", 9), "example": "text"}
		}
		name := fmt.Sprint("thing", i)
		schemas[name] = object{"properties": properties}
		body := object{"content": object{"application/json": object{"schema": object{"$ref": "#/components/schemas/" + name}}}}
		read, write := object{"responses": object{"200": body}}, object{"requestBody": body, "responses": object{"200": body}}
		paths["/"+name+"s"], paths["/"+name+"s/{id}"] = object{"post": write}, object{"get": read, "patch": write, "delete": read}
	}
	return must(json.Marshal(object{"openapi": "3.0.3", "paths": paths, "components": object{"schemas": schemas}}))
}

// Each form of a 20 MB specification is set beside the time that only decoding its JSON takes.
func BenchmarkDescribe20MB(b *testing.B) {
	asJSON := largeSpecification(20_000_000)
	NewWithT(b).Expect(len(asJSON)).To(BeNumerically(">=", 20_000_000))
	b.Run("decode-only", func(b *testing.B) {
		for b.Loop() {
			var tree any
			NewWithT(b).Expect(json.Unmarshal(asJSON, &tree)).To(Succeed())
		}
	})
	for _, form := range []struct {
		name string
		data []byte
	}{{"json", asJSON}, {"yaml", must(yaml.JSONToYAML(asJSON))}} {
		b.Run(form.name, func(b *testing.B) {
			g, path := NewWithT(b), filepath.Join(b.TempDir(), "spec")
			g.Expect(os.WriteFile(path, form.data, 0o600)).To(Succeed())
			b.SetBytes(int64(len(form.data)))
			for b.Loop() {
				g.Expect(openapi.Describe(path, "")).To(HaveField("Collections", 1000))
			}
		})
	}
}
