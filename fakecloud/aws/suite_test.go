package aws_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/aws"
	"github.com/soaksim/soaksim/fakecloud/live"
	"github.com/soaksim/soaksim/scenarios"
)

func TestAWS(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "aws")
}

// thingFile describes a service with one resource. It has 12 lines, and tests add more to it.
const thingFile = `apiVersion: soaksim/aws/v1
service: things
protocol: json-1.1
errors: {missing: NoSuchThing, taken: ThingExists}
resources:
- kind: thing
  id: "{body.Name}"
  arn: "arn:aws:things:{region}:{account}:thing/{id}"
  actions:
    CreateThing: {does: create, reply: {Arn: "{arn}"}}
    GetThing: {does: get, reply: "{resource}"}
    DeleteThing: {does: delete}
`

func parse(text string) (aws.Service, error) { return aws.Parse("things.yaml", []byte(text)) }

func things(more string) aws.API {
	return aws.API{Services: []aws.Service{aws.Must(parse(thingFile + more))}}
}

// An account is an API on a live cloud. Its requests reach that with no network in between.
type account struct {
	*live.Cloud
	transport http.RoundTripper
	region    string
}

// open takes the cloud's settings and the faults as a scenario gives them.
func open(api aws.API, cloud string, faults ...string) account {
	GinkgoHelper()
	text := "{apiVersion: soaksim/v1, name: test, cloud: {latency: 1us, " + cloud + "}, faults: [" + strings.Join(faults, ", ") + "]}"
	parsed, err := scenarios.Parse("test.yaml", []byte(text))
	Expect(err).NotTo(HaveOccurred())
	specs, err := parsed[0].Specs(nil)
	Expect(err).NotTo(HaveOccurred())
	c, err := live.Start(specs[0], api.Kinds()...)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(c.Stop)
	return account{Cloud: c, transport: c.Transport(api), region: "eu-west-1"}
}

// send makes a request such as "GET /things", and returns its status and its body as one text. An error is
// returned as "refused" and its text. headers are names and values in turn.
func (a account) send(service, line, body string, headers ...string) string {
	GinkgoHelper()
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequest(method, "https://"+service+"."+a.region+".amazonaws.com"+path, strings.NewReader(body))
	Expect(err).NotTo(HaveOccurred())
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := a.transport.RoundTrip(request)
	if err != nil {
		Expect(fakecloud.CodeOf(err)).To(Equal(fakecloud.Unsupported))
		return "refused " + err.Error()
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	Expect(err).NotTo(HaveOccurred())
	return response.Status[:3] + " " + string(data)
}

// call is send for a JSON protocol.
func (a account) call(service, action, body string, headers ...string) string {
	GinkgoHelper()
	return a.send(service, "POST /", body, append(headers, "X-Amz-Target", "Prefix."+action)...)
}

// keyID returns that of a new KMS key.
func (a account) keyID() string {
	GinkgoHelper()
	Expect(a.call("kms", "CreateKey", "")).To(HavePrefix("200"))
	all := a.Resources()
	return all[len(all)-1].ID
}
