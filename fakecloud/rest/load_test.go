package rest_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/soaksim/soaksim/fakecloud/rest"
)

var _ = Describe("A description's file", func() {
	const clean = fileStart + diskFile + "  uniqueNames: true\n  defaults: {title: café, size: 1}\n"
	want := disks(func(a *rest.API, c *rest.Collection) {
		a.Strict, c.UniqueNames, c.Defaults = true, true, map[string]string{"title": `"café"`, "size": "1"}
	})
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)

	DescribeTable("gives the value that Go would, however it was saved", func(text string) {
		path := filepath.Join(GinkgoT().TempDir(), "cloud.yaml")
		Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
		Expect(rest.Load(path)).To(Equal(want))
	},
		Entry("clean", clean),
		Entry("with a byte order mark and CRLF", "\ufeff"+strings.ReplaceAll(clean, "\n", "\r\n")),
		Entry("as UTF-16", utf16),
		Entry("with other spellings", strings.NewReplacer("uniqueNames: true", "UniqueNames: yes", "[api.cloud.test]", "api.cloud.test").Replace(clean)),
		Entry("with anchors", strings.Replace(clean, "collections:\n- kind: disk", "x-shared: &shared {kind: disk}\ncollections:\n- <<: *shared", 1)),
	)

	DescribeTable("is refused with the line and the cause", func(more, message string) {
		Expect(parse(diskFile + more)).Error().To(MatchError(MatchRegexp("^cloud.yaml:" + message)))
	},
		Entry(nil, "  envelop: disk", `10: .*"envelop".*envelope`),
		Entry(nil, "  get: GET /other/{id}", "10: .*get"),
		Entry(nil, "  uniqueNames: perhaps", "10: .*perhaps"),
		Entry(nil, "  ids: integers", "10: .*integer"),
		Entry(nil, "\tenvelope: disk", "(9|10): "),
		Entry(nil, "  put: PUT /disks", "10: .*needs an {id}"),
		Entry(nil, "  serverFields:\n    a: 1\n    made: '{creatd}'", `12: .*did you mean "created"`),
		Entry(nil, "  references: {network: net}", `10: .*no kind "net"`),
		Entry(nil, "  deletedWithParent: true", "10: .*needs a parent"),
		Entry(nil, "  polled: create", "10: .*needs the API's Operations"),
		Entry(nil, "  softDelete: {retention: 30}", "10: .*unit"),
		Entry(nil, "  selectors:\n  - {param: a}\n  - {param: b, header: B}", "12: .*exactly one of"),
		Entry(nil, "  actions:\n  - route: GET /disks/{id}", "11: .*have the same route"),
		Entry(nil, "paging: {by: number}", "10: .*needs a Param"),
		Entry(nil, "operations: {style: aws, get: 'GET /ops/{id}'}", "10: .*aws"),
		Entry(nil, "routes: [{route: GET /me}]", "10: .*needs a Reply or a Handler"),
	)

	It("names all its mistakes at once", func() {
		Expect(parse(diskFile + "  ids: integer\n  tagParam: tag\n  polled: create")).Error().To(MatchError(MatchRegexp("^cloud.yaml:11: .*\ncloud.yaml:12: .*$")))
	})

	It("must be of this format, and within the limit", func() {
		Expect(rest.Parse("a.yaml", []byte("apiVersion: soaksim/v1\nname: a"))).Error().To(MatchError(ContainSubstring("soaksim/rest/v1")))
		Expect(rest.Parse("a.yaml", nil)).Error().To(MatchError(HavePrefix("a.yaml")))
		Expect(parse(diskFile + strings.Repeat("# more\n", 1<<18))).Error().To(MatchError(ContainSubstring("1 MiB")))
	})

	It("has a schema with its fields and keywords", func() {
		Expect(json.Valid(rest.Schema())).To(BeTrue())
		Expect(string(rest.Schema())).To(And(ContainSubstring(`"uniqueWithin"`), ContainSubstring(`"overwrite"`), Not(ContainSubstring(`"handlers"`))))
	})
})

var plainPath = regexp.MustCompile(`^/[\w/.:-]*$`)

// No file makes the parser panic, and no description that it accepts makes the server panic.
func FuzzParse(f *testing.F) {
	for _, text := range []string{diskFile, projectFile + "  uniqueWithin: project", styles[0].file(""), styles[1].file("  softDelete: {visible: true}\n")} {
		f.Add(fileStart + text)
	}
	examples, _ := filepath.Glob("../../examples/*/*.yaml")
	for _, path := range examples {
		if text, _ := os.ReadFile(path); len(text) < 5000 && strings.Contains(string(text), "soaksim/rest/v1") {
			f.Add(string(text))
		}
	}
	placeholders := strings.NewReplacer("{", "", "}", "", "*", "any")
	f.Fuzz(func(t *testing.T, text string) {
		g := NewWithT(t)
		api, err := rest.Parse("cloud.yaml", []byte(text))
		if err != nil {
			g.Expect(err.Error()).To(HavePrefix("cloud.yaml"))
			return
		}
		if api.Validate() != nil {
			g.Expect(api.Validate()).To(MatchError(ContainSubstring("Handlers")))
			return
		}
		c := start(g, api)
		defer c.Stop()
		for _, route := range api.Capabilities().Actions {
			method, path, _ := strings.Cut(route, " ")
			path = placeholders.Replace(api.BasePath + path)
			if plainPath.MatchString(path) {
				g.Expect(c.send(method + " " + path).Status).To(BeNumerically(">=", 200))
			}
		}
	})
}
