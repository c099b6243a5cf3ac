package ec2_test

import (
	"encoding/xml"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/ec2"
	"github.com/soaksim/soaksim/fakecloud/live"
	"github.com/soaksim/soaksim/scenarios"
)

func TestEC2(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "ec2")
}

// An endpoint is a fake EC2 on a loopback port.
type endpoint struct {
	*live.Cloud
	url string
}

// start takes the cloud's settings and the faults as a scenario gives them.
func start(cloud string, faults ...string) endpoint {
	GinkgoHelper()
	return startWith(ec2.API{}, cloud, faults...)
}

func startWith(api ec2.API, cloud string, faults ...string) endpoint {
	GinkgoHelper()
	text := "{apiVersion: soaksim/v1, name: test, cloud: {latency: 1us, " + cloud + "}, faults: [" + strings.Join(faults, ", ") + "]}"
	parsed, err := scenarios.Parse("test.yaml", []byte(text))
	Expect(err).NotTo(HaveOccurred())
	specs, err := parsed[0].Specs(nil)
	Expect(err).NotTo(HaveOccurred())
	c, err := live.Start(specs[0], api.Kinds()...)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(c.Stop)
	server := httptest.NewServer(c.Handler(api))
	DeferCleanup(server.Close)
	return endpoint{c, server.URL}
}

// An answer is a response, with its XML as a tree.
type answer struct {
	Status int
	Body   string
	root   tree
}

type tree struct {
	XMLName  xml.Name
	Text     string `xml:",chardata"`
	Children []tree `xml:",any"`
}

// send takes parameters as name=value.
func (e endpoint) send(action string, params ...string) answer {
	GinkgoHelper()
	form := url.Values{"Action": {action}, "Version": {"2016-11-15"}}
	for _, p := range params {
		name, value, _ := strings.Cut(p, "=")
		form.Set(name, value)
	}
	response, err := http.PostForm(e.url, form)
	Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	Expect(err).NotTo(HaveOccurred())
	a := answer{Status: response.StatusCode, Body: string(body)}
	if a.Status != http.StatusNotImplemented {
		Expect(xml.Unmarshal(body, &a.root)).To(Succeed())
	}
	return a
}

// must is send for a request that has to succeed.
func (e endpoint) must(action string, params ...string) answer {
	GinkgoHelper()
	a := e.send(action, params...)
	Expect(a.Status).To(Equal(http.StatusOK), a.Body)
	Expect(a.root.XMLName.Local).To(Equal(action + "Response"))
	return a
}

// all returns the text of the elements at a path such as "vpcSet/item/vpcId".
func (a answer) all(path string) []string {
	level := []tree{a.root}
	for name := range strings.SplitSeq(path, "/") {
		var next []tree
		for _, parent := range level {
			for _, child := range parent.Children {
				if child.XMLName.Local == name {
					next = append(next, child)
				}
			}
		}
		level = next
	}
	var texts []string
	for _, t := range level {
		texts = append(texts, t.Text)
	}
	return texts
}

func (a answer) one(path string) string {
	GinkgoHelper()
	texts := a.all(path)
	Expect(texts).To(HaveLen(1), "%s in %s", path, a.Body)
	return texts[0]
}

func failWith(status int, code string) types.GomegaMatcher {
	return And(HaveField("Status", status), WithTransform(func(a answer) []string { return a.all("Errors/Error/Code") }, ConsistOf(code)))
}

func beRejected(code string) types.GomegaMatcher { return failWith(http.StatusBadRequest, code) }

func (e endpoint) vpc(params ...string) string {
	GinkgoHelper()
	return e.must("CreateVpc", append(params, "CidrBlock=10.0.0.0/16")...).one("vpc/vpcId")
}

func (e endpoint) subnet(vpc, block string) string {
	GinkgoHelper()
	return e.must("CreateSubnet", "VpcId="+vpc, "CidrBlock="+block).one("subnet/subnetId")
}

func (e endpoint) table(vpc string, params ...string) string {
	GinkgoHelper()
	return e.must("CreateRouteTable", append(params, "VpcId="+vpc)...).one("routeTable/routeTableId")
}

func (e endpoint) group(vpc, name string) string {
	GinkgoHelper()
	return e.must("CreateSecurityGroup", "VpcId="+vpc, "GroupName="+name, "GroupDescription=test").one("groupId")
}

// gateway attaches a new gateway to a VPC, unless that is "".
func (e endpoint) gateway(vpc string) string {
	GinkgoHelper()
	id := e.must("CreateInternetGateway").one("internetGateway/internetGatewayId")
	if vpc != "" {
		e.must("AttachInternetGateway", "InternetGatewayId="+id, "VpcId="+vpc)
	}
	return id
}

// requestedResources returns the resources that a request asked for.
func (e endpoint) requestedResources() []fakecloud.Resource {
	var made []fakecloud.Resource
	for _, r := range e.Resources() {
		if !r.CloudMade {
			made = append(made, r)
		}
	}
	return made
}

func where(name, value string) []string {
	return []string{"Filter.1.Name=" + name, "Filter.1.Value.1=" + value}
}
