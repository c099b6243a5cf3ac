package cli_test

import (
	"encoding/json"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
)

var _ = Describe("describe and serve", func() {
	var (
		server  *gexec.Session
		address string
	)
	BeforeEach(func() {
		specification, err := filepath.Abs("../internal/openapi/testdata/v2.json")
		Expect(err).NotTo(HaveOccurred())
		description, summary := soaksim(0, "describe", specification)
		Expect(summary).To(Equal("Described 1 collection, and left out 0 operations.\n"))
		write("cloud.yaml", description)
	})
	serve := func(args ...string) {
		GinkgoHelper()
		server = launch(append([]string{"serve", "cloud.yaml"}, args...)...)
		Eventually(server.Out).Should(gbytes.Say("\n"))
		address = strings.TrimSpace(string(server.Out.Contents()))
		Expect(url.Parse(address)).To(HaveField("Hostname()", "127.0.0.1"))
	}
	// curl returns the status and the body of the reply.
	curl := func(path string, args ...string) (status, body string) {
		GinkgoHelper()
		out, err := exec.Command("curl", append([]string{"-q", "-sS", "--noproxy", "*", "-w", "%{http_code}", address + "/api" + path}, args...)...).CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), string(out))
		return string(out[len(out)-3:]), string(out[:len(out)-3])
	}
	statusOf := func(path string, args ...string) string { status, _ := curl(path, args...); return status }
	create := func() string {
		GinkgoHelper()
		status, body := curl("/queues", "-d", `{"label":"jobs"}`)
		Expect(status).To(Equal("201"), body)
		var made struct{ ID json.Number }
		Expect(json.Unmarshal([]byte(body), &made)).To(Succeed())
		return made.ID.String()
	}

	It("lets curl see a read miss a new resource, and prints what is left", func() {
		serve(scenario("cloud: {readDelay: 1h}"))
		id := create()
		Expect(statusOf("/queues/" + id)).To(Equal("404"))
		Eventually(server.Interrupt()).Should(gexec.Exit(0))
		Expect(server.Out).To(gbytes.Say(`Still there: 1 resource.\n +queue +%s +ready +jobs\n`, id))
	})

	It("has no lag without a scenario", func() {
		serve()
		id := create()
		Expect(statusOf("/queues/" + id)).To(Equal("200"))
		Expect(statusOf("/queues/"+id, "-X", "DELETE")).To(Equal("204"))
		Eventually(server.Terminate()).Should(gexec.Exit(0))
		Expect(server.Out).To(gbytes.Say("Nothing exists."))
	})

	It("injects a scenario's faults", func() {
		serve(scenario("faults: [{kind: lose-reply, action: POST /queues, times: 1}]"))
		Expect(statusOf("/queues", "-d", "{}")).To(Equal("503"))
		create()
		Eventually(server.Interrupt()).Should(gexec.Exit(0))
		Expect(server.Out).To(gbytes.Say("2 resources"))
	})

	It("names a request that it has refused, and exits with 3", func() {
		serve()
		Expect(statusOf("/queues", "-H", "X-Filter: {}")).To(Equal("501"))
		Eventually(server.Interrupt()).Should(gexec.Exit(3))
		Expect(server.Err).To(gbytes.Say("GET /api/queues: .*X-Filter"))
	})

	DescribeTable("refuses to start", func(body, cause string) {
		_, stderr := soaksim(2, "serve", "cloud.yaml", scenario(body))
		Expect(stderr).To(ContainSubstring(cause))
	},
		Entry(nil, "faults: [{kind: crash, at: 1s}]", "s.yaml:4: the fault crash needs a simulation"),
		Entry(nil, "faults: [{kind: error, action: POST /queue}]", `did you mean "POST /queues"`),
		Entry(nil, "cases: [{name: a}, {name: b}]", "choose it with --case"),
	)

	It("refuses a file of the other sort", func() {
		_, stderr := soaksim(2, "describe", "cloud.yaml")
		Expect(stderr).To(ContainSubstring("cloud.yaml: this is not OpenAPI"))
		_, stderr = soaksim(2, "serve", scenario(""))
		Expect(stderr).To(ContainSubstring("soaksim/rest/v1"))
	})
})

var _ = Describe("serve, for AWS,", func() {
	const things = "apiVersion: soaksim/aws/v1\nservice: things\nprotocol: query\nresources: [{kind: thing, actions: {CreateThing: {does: create}}}]\n"

	DescribeTable("answers for all that it is given", func(argument string, actionsByService map[string]string) {
		write("things.yaml", things)
		server := launch("serve", argument)
		Eventually(server.Out).Should(gbytes.Say("\n"))
		for service, form := range actionsByService {
			out, err := exec.Command("curl", "-q", "-sS", "--noproxy", "*", "--aws-sigv4", "aws:amz:eu-west-1:"+service, "--user", "dummy:dummy",
				"-d", "Action="+form, strings.TrimSpace(string(server.Out.Contents()))).CombinedOutput()
			Expect(err).NotTo(HaveOccurred(), string(out))
			Expect(string(out)).To(And(ContainSubstring("Response"), Not(ContainSubstring("Error"))))
		}
		Eventually(server.Interrupt()).Should(gexec.Exit(0))
		Expect(server.Out).To(gbytes.Say("Still there: %d resource", len(actionsByService)))
	},
		Entry("one file", "things.yaml", map[string]string{"things": "CreateThing"}),
		Entry("a list", "aws:iam, AWS:EC2,things.yaml", map[string]string{"things": "CreateThing", "iam": "CreateRole&RoleName=a", "ec2": "CreateInternetGateway"}),
	)

	DescribeTable("refuses to start", func(argument, cause string) {
		write("things.yaml", things+"global: perhaps\n")
		_, stderr := soaksim(2, "serve", argument)
		Expect(stderr).To(ContainSubstring(cause))
	},
		Entry(nil, "aws:kmss", `did you mean "aws:kms"`),
		Entry(nil, "aws:kms,aws:kms", "described twice"),
		Entry(nil, "things.yaml", "things.yaml:5: global"),
	)
})
