package aws_test

import (
	"errors"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/aws"
	"github.com/soaksim/soaksim/fakecloud/ec2"
)

var _ = Describe("A request", func() {
	all := aws.API{Services: []aws.Service{aws.CloudFront(), aws.DynamoDB(), aws.IAM(), aws.KMS(), aws.SQS()}, EC2: &ec2.API{}}
	signedFor := func(region, service string) []string {
		return []string{"Authorization", "AWS4-HMAC-SHA256 Credential=dummy/20260101/" + region + "/" + service + "/aws4_request, Signature=0"}
	}

	It("goes to the service and the region of its signature, or else of its host", func() {
		a := open(all, "")
		Expect(a.call("other", "CreateKey", "", signedFor("ap-south-1", "kms")...)).To(ContainSubstring("arn:aws:kms:ap-south-1:"))
		Expect(a.call("kms", "CreateKey", "")).To(ContainSubstring("arn:aws:kms:eu-west-1:"))
		Expect(a.send("other", "POST /", "Action=CreateInternetGateway", signedFor("eu-west-1", "ec2")...)).To(ContainSubstring("igw-"))
		Expect(a.send("sts", "POST /", "Action=GetCallerIdentity")).To(ContainSubstring("<Account>123456789012<"))
	})

	DescribeTable("that is not covered is refused by name, and does nothing", func(message string, send func(account) string) {
		a := open(all, "")
		Expect(send(a)).To(And(HavePrefix("refused"), ContainSubstring(message)))
		Expect(a.Resources()).To(BeEmpty())
	},
		Entry(nil, `"s3" is not among those described, which are [ec2 cloudfront`, func(a account) string { return a.send("s3", "GET /", "", signedFor("eu-west-1", "s3")...) }),
		Entry(nil, "not signed", func(a account) string { return a.send("s3", "GET /", "") }),
		Entry(nil, "kms has no action Encrypt", func(a account) string { return a.call("kms", "Encrypt", "") }),
		Entry(nil, "sts has no action AssumeRole", func(a account) string { return a.send("sts", "POST /", "Action=AssumeRole") }),
		Entry(nil, "no action GET /2020-05-31/function", func(a account) string { return a.send("cloudfront", "GET /2020-05-31/function", "") }),
		Entry(nil, `kms ListKeys: the API's description has no use for the parameter "Owner"`, func(a account) string { return a.call("kms", "ListKeys", `{"Owner":"a"}`) }),
		Entry(nil, `parameter "Staging"`, func(a account) string { return a.send("cloudfront", "GET /2020-05-31/distribution?Staging=true", "") }),
		Entry(nil, "no header X-Amz-Owner", func(a account) string { return a.call("kms", "CreateKey", "", "X-Amz-Owner", "a") }),
		Entry(nil, "has no KeyId, by which the description finds its kms-key; it has [KeyID]", func(a account) string { return a.call("kms", "DescribeKey", `{"KeyID":"a"}`) }),
		Entry(nil, "no CallerReference", func(a account) string { return a.send("cloudfront", "POST /2020-05-31/distribution", "<A/>") }),
		Entry(nil, "does not fit the key", func(a account) string { return a.call("kms", "CreateKey", `{"Tags":[{"Key":"a"}]}`) }),
		Entry(nil, "tags in Tags.a, and the description looks for them in tags", func(a account) string {
			return a.call("sqs", "CreateQueue", `{"QueueName":"a","Tags":{"a":"b"}}`)
		}),
		Entry(nil, "tags in Tags.Tag", func(a account) string {
			return a.send("iam", "POST /", "Action=CreateRole&RoleName=a&Tags.Tag.1.Key=a")
		}),
		Entry(nil, "parameter DryRun", func(a account) string { return a.call("kms", "CreateKey", `{"DryRun":true}`) }),
		Entry(nil, "parameter _tags", func(a account) string { return a.call("kms", "CreateKey", `{"_tags":{}}`) }),
		Entry(nil, "parameter Extra", func(a account) string {
			return a.send("cloudfront", "POST /2020-05-31/distribution?WithTags", "<A><DistributionConfig><Comment/></DistributionConfig><Extra>1</Extra></A>")
		}),
		Entry(nil, "not in the protocol json-1.0", func(a account) string { return a.send("sqs", "POST /", "Action=ListQueues") }),
		Entry(nil, "not in the protocol rest-xml", func(a account) string { return a.send("cloudfront", "POST /2020-05-31/distribution", "<a>") }),
		Entry(nil, "cannot be the name of a parameter", func(a account) string { return a.send("iam", "POST /", "Action=CreateRole&RoleName=a&%3Cb=1") }),
		Entry(nil, "limit of 16 MiB", func(a account) string { return a.call("kms", "CreateKey", strings.Repeat(" ", 16<<20+1)) }),
		Entry(nil, "is AWS's own", func(a account) string {
			return a.send("iam", "POST /", "Action=GetPolicy&PolicyArn=arn:aws:iam::aws:policy/ReadOnlyAccess")
		}),
	)

	It("is refused over an error for which the description has no code", func() {
		a := open(things(""), "quota: 1")
		a.call("things", "CreateThing", `{"Name":"a"}`)
		Expect(a.call("things", "CreateThing", `{"Name":"b"}`)).To(MatchRegexp(`^refused .*the cause "quota"`))
	})

	It("that is bad is answered as invalid, and one that a fault rejects as denied", func() {
		a := open(all, "", "{kind: error, action: CreateKey, definite: true}")
		Expect(a.call("kms", "DescribeKey", `{"KeyId":""}`)).To(MatchRegexp("^400 .*ValidationException.*KeyId"))
		Expect(a.call("kms", "ListAliases", `{"KeyId":""}`)).To(MatchRegexp("^400 .*ValidationException.*KeyId"))
		Expect(a.send("iam", "POST /", "Action=ListAttachedRolePolicies&RoleName=")).To(MatchRegexp("^400 .*InvalidInput.*RoleName"))
		Expect(a.call("kms", "ListKeys", `{"Marker":"x"}`)).To(MatchRegexp("^400 .*ValidationException.*Marker"))
		Expect(a.call("kms", "CreateKey", "")).To(MatchRegexp("^400 .*AccessDeniedException"))
	})

	DescribeTable("may name its resource by any other text", func(name string) {
		a := open(things("    All: {does: list, reply: {Things: '{items}'}}\n  selectors: [{param: Name, field: '{id}'}]"), "")
		body := `{"Name":"` + name + `"}`
		Expect(a.call("things", "All", body)).To(ContainSubstring("NoSuchThing"))
		for _, action := range []string{"CreateThing", "GetThing", "All", "DeleteThing"} {
			Expect(a.call("things", action, body)).To(HavePrefix("200"), action)
		}
		Expect(a.Resources()).To(BeEmpty())
	},
		Entry(nil, " "), Entry(nil, "."), Entry(nil, ".."), Entry(nil, "/"), Entry(nil, "a//b/"), Entry(nil, "%2F"), Entry(nil, "a?b#c"), Entry(nil, "a:b"), Entry(nil, "{region}"),
	)

	It("is one call, however many steps it takes", func() {
		a := open(all, "", "{kind: error, op: cloud.*, nth: 5}")
		key := `{"KeyId":"` + a.keyID() + `"}`
		for _, action := range []string{"EnableKeyRotation", "ScheduleKeyDeletion", "CancelKeyDeletion"} {
			Expect(a.call("kms", action, key)).To(HavePrefix("200"))
		}
		Expect(a.call("kms", "DescribeKey", key)).To(HavePrefix("500"))
	})

	It("reads with lag, while writes and their conditions go by the truth", func() {
		a := open(all, "readDelay: 1h")
		key := `{"KeyId":"` + a.keyID() + `"}`
		Expect(a.call("kms", "DescribeKey", key)).To(ContainSubstring("NotFoundException"))
		Expect(a.call("kms", "DisableKey", key)).To(HavePrefix("200"))
		Expect(a.call("kms", "EnableKeyRotation", key)).To(ContainSubstring("DisabledException"))
	})

	It("cannot refer to an ID that writes do not know yet", func() {
		a := open(all, "writeDelay: 1h")
		Expect(a.call("kms", "CreateAlias", `{"AliasName":"alias/a","TargetKeyId":"`+a.keyID()+`"}`)).To(ContainSubstring("NotFoundException"))
	})

	It("sees only its own region, and may not use an ID of another", func() {
		a := open(things(""), "")
		a.call("things", "CreateThing", `{"Name":"a"}`)
		Expect(a.call("things", "CreateThing", `{"Name":"a"}`)).To(ContainSubstring("ThingExists"))
		a.region = "us-west-2"
		Expect(a.call("things", "GetThing", `{"Name":"a"}`)).To(ContainSubstring("NoSuchThing"))
		Expect(a.call("things", "DeleteThing", `{"Name":"a"}`)).To(ContainSubstring("NoSuchThing"))
		Expect(a.call("things", "CreateThing", `{"Name":"a"}`)).To(MatchRegexp("^refused .*another region"))
	})

	DescribeTable("to create or to delete, in a slow cloud,", func(more string, state fakecloud.State, leftAfterDelete int) {
		a := open(things(more), "createTime: 1h, deleteTime: 1h")
		a.call("things", "CreateThing", `{"Name":"a"}`)
		Expect(a.Resources()).To(ConsistOf(HaveField("State", state)))
		a.call("things", "DeleteThing", `{"Name":"a"}`)
		Expect(a.Resources()).To(HaveLen(leftAfterDelete))
	},
		Entry("takes time if the resource has a word for that", "  states: {creating: NEW}", fakecloud.Creating, 1),
		Entry("is otherwise immediate", "", fakecloud.Ready, 0),
	)

	It("chooses by its ARN among the resources that share its action", func() {
		const show = "    Show: {does: get, idParam: Arn, reply: {Kind: %s}}\n"
		a := open(things(strings.Replace(show, "%s", "thing", 1)+`- kind: box
  id: "{body.Name}"
  arn: "arn:aws:things:{region}:{account}:box/{id}"
  actions:
    CreateBox: {does: create}
`+strings.Replace(show, "%s", "box", 1)), "")
		a.call("things", "CreateThing", `{"Name":"a"}`)
		a.call("things", "CreateBox", `{"Name":"a"}`)
		for _, kind := range []string{"thing", "box"} {
			Expect(a.call("things", "Show", `{"Arn":"arn:aws:things:eu-west-1:123456789012:`+kind+`/a"}`)).To(Equal(`200 {"Kind":"` + kind + `"}`))
		}
		Expect(a.call("things", "Show", `{"Arn":"a"}`)).To(MatchRegexp("^refused .*no resource with an ARN"))
	})

	It("finds a resource by its whole ARN, where that has more than its ID", func() {
		a := open(aws.API{Services: []aws.Service{aws.Must(parse(strings.Replace(thingFile, "/{id}", "/{id}-{uid}", 1) + "  idParam: Id"))}}, "")
		a.call("things", "CreateThing", `{"Name":"app"}`)
		byARN := strings.Replace(strings.TrimPrefix(a.call("things", "CreateThing", `{"Name":"app-db"}`), "200 "), "Arn", "Id", 1)
		Expect(a.call("things", "GetThing", strings.Replace(byARN, "app-db-", "app-db-0", 1))).To(ContainSubstring("NoSuchThing"))
		Expect(a.call("things", "DeleteThing", byARN)).To(HavePrefix("200"))
		Expect(a.Resources()).To(ConsistOf(HaveField("ID", "app")))
	})

	It("may give an ARN only where the description has an idParam", func() {
		a := open(all, "")
		a.send("iam", "POST /", "Action=CreateRole&RoleName=a")
		Expect(a.send("iam", "POST /", "Action=GetRole&RoleName=arn:aws:iam::123456789012:role/a")).To(ContainSubstring("NoSuchEntity"))
	})

	It("can list the one resource that it names, which must exist", func() {
		a := open(things(`    All: {does: list, reply: {Things: "{items}"}, item: {Name: "{id}", Parts: "{self.Parts}"}}
  selectors: [{param: Name, field: "{id}"}, {param: Color, field: Colour}]
  shownAs: {Parts: {Id: "{value}"}}
`), "")
		a.call("things", "CreateThing", `{"Name":"a","Color":"red"}`)
		a.call("things", "CreateThing", `{"Name":"b","Parts":["x","y"]}`)
		Expect(a.call("things", "All", `{"Name":"b"}`)).To(Equal(`200 {"Things":[{"Name":"b","Parts":[{"Id":"x"},{"Id":"y"}]}]}`))
		Expect(a.call("things", "All", `{"Name":"c"}`)).To(ContainSubstring("NoSuchThing"))
		Expect(a.call("things", "All", `{"Color":"red"}`)).To(MatchRegexp("^refused .*the field Colour, which no thing has"))
	})

	DescribeTable("sees a tombstone", func(softDelete string, inList bool) {
		a := open(things("    All: {does: list, reply: {Things: '{items}'}}\n    Restore: {does: recover}\n  softDelete: "+softDelete), "")
		for _, action := range []string{"CreateThing", "Restore", "DeleteThing", "GetThing"} {
			Expect(a.call("things", action, `{"Name":"a"}`)).To(HavePrefix("200"))
		}
		Expect(strings.Contains(a.call("things", "All", ""), "Name")).To(Equal(inList))
	},
		Entry("in gets and in lists", "{visible: true}", true),
		Entry("in gets alone", "{visible: true, unlisted: true}", false),
	)

	It("may hold an empty list of tags, but may not cancel a deletion that was never scheduled", func() {
		a := open(all, "")
		a.send("iam", "POST /", "Action=CreateRole&RoleName=a&Tags=")
		Expect(a.send("iam", "POST /", "Action=TagRole&RoleName=a&Tags=")).To(HavePrefix("200"))
		Expect(a.send("iam", "POST /", "Action=UntagRole&RoleName=a&TagKeys=")).To(HavePrefix("200"))
		Expect(a.call("kms", "CancelKeyDeletion", `{"KeyId":"`+a.keyID()+`"}`)).To(ContainSubstring("KMSInvalidStateException"))
	})

	It("is warned of if it lacks the token that its create is said to have", func() {
		a, warnings := open(things("  token: ClientToken"), ""), make(chan string, 2)
		a.SetLog(func(message string, _ bool) { warnings <- message })
		a.call("things", "CreateThing", `{"Name":"a","ClientToken":"t"}`)
		Expect(warnings).NotTo(Receive())
		a.call("things", "CreateThing", `{"Name":"b","Token":"t"}`)
		Expect(warnings).To(Receive(ContainSubstring("CreateThing has no ClientToken")))
	})

	It("can add and remove items, and set a field that it names", func() {
		a := open(things(`    Add: {does: update, adds: {Parts: "{body.Part}"}}
    Take: {does: update, removes: {Parts: "{body.Part}"}}
    Set: {does: update, sets: {"Options.{body.Key}": "{body.Value}"}}
`), "")
		a.call("things", "CreateThing", `{"Name":"a","Parts":[1]}`)
		a.call("things", "Add", `{"Name":"a","Part":2}`)
		a.call("things", "Take", `{"Name":"a","Part":1}`)
		a.call("things", "Set", `{"Name":"a","Key":"size","Value":3}`)
		Expect(a.call("things", "GetThing", `{"Name":"a"}`)).To(Equal(`200 {"Name":"a","Options":{"size":3},"Parts":[2]}`))
	})

	It("gets back in XML the lists, the maps and the texts that it sent as a query", func() {
		a := open(aws.API{Services: []aws.Service{aws.Must(parse(strings.Replace(thingFile, "json-1.1", "query", 1)))}}, "")
		a.send("things", "POST /", "Action=CreateThing&Name=a&Ids.Id.2=y&Ids.Id.1=%3Cx%3E&Map.entry.1.key=a.b&Map.entry.1.value=%26")
		Expect(a.send("things", "POST /", "Action=GetThing&Name=a")).
			To(ContainSubstring("<GetThingResult><Ids><Id>&lt;x&gt;</Id><Id>y</Id></Ids><Map><entry><key>a.b</key><value>&amp;</value></entry></Map><Name>a</Name></GetThingResult>"))
	})

	DescribeTable("can be answered by a handler", func(fail error, want string) {
		service := things("    Count: {does: list, handler: count}").Services[0]
		a := open(aws.API{Services: []aws.Service{service.WithHandler("count", func(cloud fakecloud.Tx, r aws.Request) (map[string]any, error) {
			return map[string]any{"Found": len(cloud.All(r.Key.Kind)), "In": []string{r.Region}, "For": r.Params["For"]}, fail
		})}}, "")
		Expect(a.call("things", "Count", `{"For":"me"}`)).To(MatchRegexp(want))
		Expect(aws.API{Services: []aws.Service{service}}.Validate()).NotTo(Succeed(), "the service that it was made from is unchanged")
	},
		Entry("with a reply", nil, `^200 {"For":"me","Found":0,"In":\["eu-west-1"\]}$`),
		Entry("with a refusal", aws.Refusal(409, "Busy", "Wait."), `^409 .*"Busy".*"Wait."`),
		Entry("with an error of the cloud", &fakecloud.Error{Code: fakecloud.NotFound}, "^400 .*NoSuchThing"),
		Entry("with any other error", errors.New("odd"), "^400 .*ValidationException.*odd"),
	)
})
