package aws_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/soaksim/soaksim/fakecloud/aws"
	"github.com/soaksim/soaksim/fakecloud/ec2"
)

var _ = Describe("A description's file", func() {
	const clean = thingFile + "  defaults: {Title: café}\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)

	DescribeTable("gives the same service, however it was saved", func(text string) {
		path := filepath.Join(GinkgoT().TempDir(), "things.yaml")
		Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
		a := open(aws.API{Services: []aws.Service{aws.Must(aws.Load(path))}}, "")
		Expect(a.call("things", "CreateThing", `{"Name":"a"}`)).To(Equal(`200 {"Arn":"arn:aws:things:eu-west-1:123456789012:thing/a"}`))
		Expect(a.call("things", "GetThing", `{"Name":"a"}`)).To(Equal(`200 {"Name":"a","Title":"café"}`))
	},
		Entry("clean", clean),
		Entry("with a byte order mark and CRLF", "\ufeff"+strings.ReplaceAll(clean, "\n", "\r\n")),
		Entry("as UTF-16", utf16),
		Entry("with other spellings", strings.NewReplacer("json-1.1", "JSON-1.1", "does: get", "Does: Get", "service: things", "service: Things").Replace(clean)),
		Entry("with no quotes round its placeholders", strings.NewReplacer(`"{body.Name}"`, "{body.Name}", `"{arn}"`, "{arn}").Replace(clean)),
	)

	DescribeTable("is refused with the line and the cause", func(more, message string) {
		Expect(parse(thingFile + more)).Error().To(MatchError(MatchRegexp("^things.yaml:" + message)))
	},
		Entry(nil, "  idParm: Name", `13: .*did you mean "idParam"`),
		Entry(nil, "    Make: {does: make}", `13: .*unknown value "make"`),
		Entry(nil, "    Make: {}", "13: Make must say what it does"),
		Entry(nil, "    Show: {does: get}", "13: Show needs a reply"),
		Entry(nil, "    Show: {does: get, reply: {A: '{arns}'}}", `13: .*did you mean "arn"`),
		Entry(nil, "    Show: {does: get, reply: {A: '{tags}'}}", "13: {tags} needs the resource to give its tags"),
		Entry(nil, "    Show: {does: get, reply: {A: '{id.escape}'}}", `13: .*did you mean "escaped"`),
		Entry(nil, "    Show: {does: get, reply: [a]}", "13: the reply must be a mapping"),
		Entry(nil, "    Show: {does: get, reply: {}, route: GET /a}", "13: only rest-json and rest-xml have routes"),
		Entry(nil, "    Show: {does: get, reply: {}, sets: {A: 1}}", "13: sets, adds and removes are for"),
		Entry(nil, "    Show: {does: get, reply: {}, via: thing}", "13: a thing names no thing"),
		Entry(nil, "    All: {does: list, reply: {A: 1}}", "13: the reply of a list needs {items}"),
		Entry(nil, "    All: {does: list, reply: {A: '{items}'}}\n  paging: {param: Next}", "13: .*needs {next}"),
		Entry(nil, "    Tag: {does: tag}", "13: Tag needs tags"),
		Entry(nil, "    Back: {does: recover}", "13: .*softDelete"),
		Entry(nil, "    Set: {does: update, sets: {A: '{bod.A}'}}", `13: .*did you mean "body"`),
		Entry(nil, "    Set: {does: update, sets: {'A.{bod.A}': 1}}", `13: .*did you mean "body"`),
		Entry(nil, "    Set: {does: update, requires: [{value: '{state}', error: Busy}]}", "13: .*one of is and isNot"),
		Entry(nil, "    Set: {does: update, requires: [{value: '{state}', is: a}]}", "13: the condition's error"),
		Entry(nil, "  errors: {missing: NotFound 500}", "13: missing: the status must be a 4xx"),
		Entry(nil, "  errors: {throttled: Slow 200}", "13: .*not the status of an error"),
		Entry(nil, "  errors: {gone: NotFound}", `13: .*unknown value "gone"`),
		Entry(nil, "  references: {Box: box}", `13: there is no kind "box"`),
		Entry(nil, "  selectors: [{param: Id}]\n  serverFields: {Id: '{id}'}", "13: a selector cannot compare the server's field Id"),
		Entry(nil, "  ids: uuid", "7: callers choose this id"),
		Entry(nil, "  deploysIn: 1m", "13: deploysIn needs states"),
		Entry(nil, "  tags: {param: Tags, key: Key}", "13: tags needs"),
		Entry(nil, "  deletedWithParent: true", "13: .*needs a parent"),
		Entry(nil, "- kind: thing", "13: resource 2 needs a kind of its own"),
		Entry(nil, "- {kind: box, actions: {Open: {does: update}}}", "13: Open needs an idParam"),
		Entry(nil, "- {kind: box, idParam: Id, actions: {DeleteThing: {does: delete}}}", "13: DeleteThing is described twice"),
		Entry(nil, "actions: {Ping: {does: delete}}", "13: Ping belongs to no resource"),
	)

	DescribeTable("of a REST protocol is refused", func(actions, message string) {
		Expect(parse("apiVersion: soaksim/aws/v1\nservice: a\nprotocol: rest-xml\nactions:\n" + actions)).Error().To(MatchError(MatchRegexp("^things.yaml:" + message)))
	},
		Entry(nil, "  A: {reply: {A: 1}}", "5: A: the route needs a method"),
		Entry(nil, "  A: {reply: {A: 1}, route: 'GET /a{b}'}", "5: .*one whole segment"),
		Entry(nil, "  A: {reply: {A: 1}, route: 'GET /a?b={b}'}", "5: .*the query of a route"),
		Entry(nil, "  A: {reply: {A: 1, B: 2}, route: GET /a}", "5: .*root element"),
		Entry(nil, "  A: {reply: {A: 1}, route: 'GET /{a}'}\n  B: {reply: {A: 1}, route: 'GET /{b}'}", "6: A and B have the same route"),
	)

	It("must name the items of a list in XML", func() {
		Expect(parse(strings.Replace(thingFile, "json-1.1", "query", 1) + "    All: {does: list, reply: {Things: '{items}'}}")).Error().To(MatchError(ContainSubstring("13: in XML the items of a list have a name")))
	})

	It("has a schema, whose every key the manual explains", func() {
		manual, err := os.ReadFile("../../docs/aws.md")
		Expect(err).NotTo(HaveOccurred())
		Expect(json.Valid(aws.Schema())).To(BeTrue())
		keys := regexp.MustCompile(`"(\w+)": \{`).FindAllStringSubmatch(string(aws.Schema()), -1)
		Expect(len(keys)).To(BeNumerically(">", 60))
		for _, key := range keys {
			if !strings.HasSuffix(strings.ToLower(key[1]), "properties") && key[1] != "propertyNames" {
				Expect(string(manual)).To(MatchRegexp(`\b`+key[1]+"[`:}]"), key[1])
			}
		}
	})
})

var _ = Describe("An API", func() {
	It("joins all that ships", func() {
		api := aws.API{Services: []aws.Service{aws.CloudFront(), aws.DynamoDB(), aws.IAM(), aws.KMS(), aws.SQS()}, EC2: &ec2.API{}}
		Expect(api.Validate()).To(Succeed())
		Expect(api.Capabilities()).To(And(HaveField("Actions", ContainElements("CreateVpc", "CreateKey", "GetCallerIdentity")), HaveField("Pages", true), HaveField("Immediate", false)))
		Expect(things("").Capabilities()).To(And(HaveField("Pages", false), HaveField("Immediate", true)))
	})

	DescribeTable("is refused", func(message string, services ...aws.Service) {
		Expect(aws.API{Services: services}.Validate()).To(MatchError(ContainSubstring(message)))
	},
		Entry("with one service twice", `the service "kms" is described twice`, aws.KMS(), aws.KMS()),
		Entry("with one kind twice", `the kind "thing" is described twice`, aws.Must(parse(thingFile)), aws.Must(parse(strings.Replace(thingFile, "things", "other", 1)))),
		Entry("with a service that was never loaded", "must come from Load", aws.Service{}),
		Entry("without a handler", `Copy of things needs the handler "copy"`, things("    Copy: {does: create, handler: copy}").Services[0]),
	)
})
