package ec2_test

import (
	"context"
	"net/http"
	"net/url"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/ec2"
)

var _ = DescribeTable("A new VPC", func(pendingFor time.Duration, state string) {
	e := startWith(ec2.API{PendingFor: pendingFor}, "")
	id := e.vpc()
	Expect(e.must("DescribeVpcs", where("state", state)...).all("vpcSet/item/vpcId")).To(ConsistOf(id))
},
	Entry("is available by default", time.Duration(0), "available"),
	Entry("is pending for as long as it is told", time.Hour, "pending"),
	Entry("is available after that", time.Nanosecond, "available"),
)

var _ = Describe("A describe", func() {
	It("comes in pages only when it asks to, and a delete between two hides nothing", func() {
		e := start("pageSize: 2")
		ids := []string{e.vpc(), e.vpc(), e.vpc()}
		Expect(e.must("DescribeVpcs").all("vpcSet/item/vpcId")).To(Equal(ids))
		first := e.must("DescribeVpcs", "MaxResults=5")
		Expect(first.all("vpcSet/item/vpcId")).To(Equal(ids[:2]))
		e.must("DeleteVpc", "VpcId="+ids[1])
		second := e.must("DescribeVpcs", "MaxResults=5", "NextToken="+first.one("nextToken"))
		Expect(second.all("vpcSet/item/vpcId")).To(Equal(ids[2:]))
		Expect(second.all("nextToken")).To(BeEmpty())
	})

	DescribeTable("rejects a bad page", func(code, action string, params ...string) {
		Expect(start("").send(action, params...)).To(beRejected(code))
	},
		Entry("too small", "InvalidParameterValue", "DescribeVpcs", "MaxResults=4"),
		Entry("too large for tables", "InvalidParameterValue", "DescribeRouteTables", "MaxResults=101"),
		Entry("beside IDs", "InvalidParameterCombination", "DescribeVpcs", "MaxResults=5", "VpcId.1=vpc-1"),
		Entry("with another's token", "InvalidPaginationToken", "DescribeVpcs", "NextToken=x"),
	)
})

var _ = Describe("A user's handler", func() {
	api := ec2.API{}.WithHandler("DescribeVpcClassicLink", func(ctx context.Context, cloud fakecloud.Cloud, params url.Values) (string, error) {
		if !params.Has("VpcId.1") {
			return "", ec2.Refusal(http.StatusBadRequest, "MissingParameter", "It needs an ID.")
		}
		vpc, err := cloud.Get(ctx, fakecloud.Key{Kind: ec2.VPC, ID: params.Get("VpcId.1")})
		return "<vpcSet><item><vpcId>" + vpc.ID + "</vpcId></item></vpcSet>", err
	})

	It("answers an action that the fake lacks, with the cloud's errors and its own", func() {
		e := startWith(api, "", "{kind: error, action: DescribeVpcClassicLink, nth: 3}")
		id := e.vpc()
		Expect(e.must("DescribeVpcClassicLink", "VpcId.1="+id).one("vpcSet/item/vpcId")).To(Equal(id))
		Expect(e.send("DescribeVpcClassicLink", "VpcId.1=vpc-1")).To(beRejected("InvalidVpcID.NotFound"))
		Expect(e.send("DescribeVpcClassicLink", "VpcId.1="+id)).To(failWith(503, "Unavailable"))
		Expect(e.send("DescribeVpcClassicLink")).To(beRejected("MissingParameter"))
		Expect(api.Capabilities().Actions).To(ContainElement("DescribeVpcClassicLink"))
		Expect(start("").send("DescribeVpcClassicLink").Status).To(Equal(http.StatusNotImplemented))
	})

	It("is refused an error for which the fake has no code", func() {
		e := startWith(api.WithHandler("DescribeAddresses", func(context.Context, fakecloud.Cloud, url.Values) (string, error) {
			return "", &fakecloud.Error{Code: fakecloud.NotFound, Key: fakecloud.Key{Kind: "address"}}
		}), "")
		Expect(e.send("DescribeAddresses")).To(And(HaveField("Status", http.StatusNotImplemented), HaveField("Body", ContainSubstring("Refusal"))))
	})
})
